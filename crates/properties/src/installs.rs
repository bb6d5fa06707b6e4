//! Installing into a file of any content and uninstalling again, for the `settings` target.

use std::fs;
use std::path::Path;

use rtk_agents::{AGENTS, Agent, Environment, Scope};
use rtk_install::guidance::{Choices, Profile, Text};
use rtk_install::{Draft, Installation, Installer, Piece, Rivals, State, Target, mcp};

use crate::input::joined;
use crate::seeds;

const PROGRAM: &str = "rtk";
const BINARY: &str = "/opt/bin/rtk";

/// `number` is an index into the agent's [`pieces`].
pub fn check(agent: &str, number: &str, text: &str) {
    let (Some(agent), Ok(number)) = (rtk_agents::find(agent), number.parse()) else { return };
    let folder = tempfile::tempdir().expect("a scratch folder");
    let home = &folder.path().canonicalize().expect("a scratch folder");
    let Some(piece) = pieces(agent, home).into_iter().nth(number) else { return };
    let file = piece.path().to_owned();
    write(&file, text);

    let (installer, wanted) = installation(agent, piece, home);
    let install = || installer.install(&wanted, Rivals::Keep).and_then(Draft::apply);
    let content = || fs::read_to_string(&file).ok();
    if install().is_err() {
        return assert_eq!(content().as_deref(), Some(text), "a refused install changed the file");
    }
    let installed = content().unwrap_or_default();
    let parts = installer.parts(&wanted.pieces).unwrap_or_else(|error| panic!("{error} in\n{installed}"));
    assert!(parts.iter().all(|part| part.state == State::Current), "not installed in\n{installed}");
    install().unwrap_or_else(|error| panic!("{error} in\n{installed}"));
    assert_eq!(content().as_ref(), Some(&installed), "a second install changed the file");
    if file.extension().is_some_and(|ending| ending == "toml") && text.parse::<toml::Table>().is_ok() {
        assert!(installed.parse::<toml::Table>().is_ok(), "no longer TOML:\n{installed}");
    }

    let removed = installer.uninstall(&wanted).and_then(Draft::apply);
    removed.unwrap_or_else(|error| panic!("{error} in\n{installed}"));
    // Uninstalling also removes the user's entries that name rtk, so such a file may differ.
    if !text.to_lowercase().contains(PROGRAM) {
        assert_eq!(content().as_deref(), Some(text), "uninstalled from\n{installed}");
    }
}

fn installation(agent: &Agent, piece: Piece, home: &Path) -> (Installer, Installation) {
    let installer =
        Installer { program: PROGRAM, backup_extension: "bak", journal: home.join("installs.json") };
    (installer, Installation { owner: agent.name.into(), pieces: vec![piece], choices: Default::default() })
}

pub fn write(file: &Path, text: &str) {
    fs::create_dir_all(file.parent().expect("a file has a folder")).expect("a scratch folder");
    fs::write(file, text).expect("a scratch file");
}

/// The agent's pieces that are merged into a file of the user's.
fn pieces(agent: &Agent, home: &Path) -> Vec<Piece> {
    let environment =
        Environment { home, project_root: &home.join("project"), variable: &|_| None, permission_mode: None };
    let (scope, binary) = (Scope::Global, Path::new(BINARY));
    let target = Target {
        environment,
        scope,
        program: PROGRAM,
        binary,
        command_stores: &[],
        hook_only: false,
        enforce: false,
    };
    let choices = Choices { hooks: true, enforce: true, text: Text::Essentials, profile: Some(Profile::Max) };
    let mut pieces = choices.pieces(agent, &target).expect("an empty home takes any agent");
    let servers = mcp::find(agent.name).and_then(|client| (client.file)(&environment, scope));
    pieces.extend(servers.map(|servers| servers.piece(BINARY, None)));
    pieces.retain(|piece| !matches!(piece, Piece::File { .. }) && piece.path().starts_with(home));
    pieces
}

/// Two seeds for each piece: its file as a similar program would have written it, and one with unusual formatting.
pub fn seeds() -> Vec<Vec<u8>> {
    let mut all = Vec::new();
    for agent in AGENTS {
        for number in 0.. {
            let folder = tempfile::tempdir().expect("a scratch folder");
            let home = &folder.path().canonicalize().expect("a scratch folder");
            let Some(piece) = pieces(agent, home).into_iter().nth(number) else { break };
            let file = piece.path().to_owned();
            let (installer, wanted) = installation(agent, piece, home);
            installer.install(&wanted, Rivals::Keep).and_then(Draft::apply).expect("an empty home takes it");
            let neighbour = seeds::text(&file).replace(&*home.to_string_lossy(), "");
            let neighbour = neighbour.replace(PROGRAM, "abc").replace("RTK", "ABC");
            let odd = match file.extension().and_then(|ending| ending.to_str()) {
                Some("json" | "jsonc") => seeds::text("crates/properties/seeds/odd.jsonc"),
                Some("toml") => seeds::text("crates/properties/seeds/odd.toml"),
                Some("yaml") => seeds::text("crates/properties/seeds/odd.yaml"),
                _ => "# Mine\r\n\r\n```\r\ncode\r\n```".into(),
            };
            all.extend(
                [neighbour, odd].map(|text| joined(&[&"install", &agent.name, &number.to_string(), &text])),
            );
        }
    }
    all
}
