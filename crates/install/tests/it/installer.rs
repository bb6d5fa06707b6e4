//! Every agent installs, repeats and uninstalls to the byte, alone and beside others.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rtk_agents::{AGENTS, Agent, Environment, Scope, claude};
use rtk_install::guidance::{Choices, ESSENTIALS, Profile, Text};
use rtk_install::{BlockSyntax, Change, Installation, Installer, Piece, Rivals, State, Target};
use serde_json::Value;
use tempfile::TempDir;

use crate::install::{Tree, tree};

const SCOPES: [Scope; 2] = [Scope::Global, Scope::Project];
const PLAIN: Choices = Choices { hooks: true, enforce: false, text: Text::Essentials, profile: None };
const ALL: Choices = Choices { enforce: true, profile: Some(Profile::Max), ..PLAIN };

struct World(TempDir);

impl World {
    fn new() -> World {
        let world = World(tempfile::tempdir().unwrap());
        ["home", "project"].iter().for_each(|name| fs::create_dir(world.path(name)).unwrap());
        world
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn tree(&self) -> Tree {
        tree(self.0.path())
    }

    fn installer(&self, program: &'static str) -> Installer {
        let backup_extension = if program == "rtk" { "bak" } else { "rgt.bak" };
        Installer { program, backup_extension, journal: self.path("home/data/installs.json") }
    }

    fn wants(&self, agent: &Agent, scope: Scope, choices: Choices, binary: &str) -> Installation {
        let (home, project_root) = (&self.path("home"), &self.path("project"));
        let environment = Environment { home, project_root, variable: &|_| None, permission_mode: None };
        let binary = Path::new(binary);
        let target = Target {
            environment,
            scope,
            program: "rtk",
            binary,
            command_stores: &[],
            hook_only: false,
            enforce: false,
        };
        let pieces = choices.pieces(agent, &target).unwrap();
        Installation { owner: format!("{} {scope:?}", agent.name), pieces, choices: choices.record() }
    }

    fn install(&self, wanted: &Installation) -> Vec<Change> {
        self.installer("rtk").install(wanted, Rivals::Keep).unwrap().apply().unwrap()
    }

    fn uninstall(&self, wanted: &Installation) -> Vec<Change> {
        self.installer("rtk").uninstall(wanted).unwrap().apply().unwrap()
    }

    fn is_current(&self, wanted: &Installation) -> bool {
        self.installer("rtk").parts(&wanted.pieces).unwrap().iter().all(|part| part.state == State::Current)
    }

    /// Gives each file that is merged into some content of the user's, in the form that `style` makes of it.
    fn furnish(&self, wanted: &Installation, style: fn(&Path, String)) {
        for piece in &wanted.pieces {
            let text = match piece {
                Piece::File { .. } => continue,
                Piece::Json(setup) => {
                    let mut theirs: Value = serde_json::from_str(&setup.snippet()).unwrap();
                    disown(&mut theirs);
                    format!("// mine\n{theirs:#} /* é */\n")
                }
                Piece::Block { syntax: BlockSyntax::Toml, .. } => {
                    "# mine\n[[hooks]]\nname = \"lint\" # é\ncommand = \"/bin/lint\"\n".into()
                }
                Piece::Block { .. } => "# Mine\n\n<!-- é -->\nUse tabs.\n".into(),
                Piece::Section { .. } => unreachable!("no agent's hooks have one"),
                Piece::YamlItem { .. } => "# mine\nplugins:\n  enabled:\n  - lint # é\nmodel: m\n".into(),
            };
            fs::create_dir_all(piece.path().parent().unwrap()).unwrap();
            style(piece.path(), text);
        }
    }
}

/// Makes hooks like rtk's into someone else's.
fn disown(value: &mut Value) {
    match value {
        Value::String(text) if text.contains("rtk") => *text = "/bin/lint".into(),
        Value::Array(items) => items.iter_mut().for_each(disown),
        Value::Object(map) => map.values_mut().for_each(disown),
        _ => {}
    }
}

fn one(piece: Piece) -> Installation {
    Installation { owner: "test".into(), pieces: vec![piece], choices: Default::default() }
}

fn block(path: PathBuf, syntax: BlockSyntax, text: &str) -> Installation {
    one(Piece::Block { label: "test", path, text: text.into(), syntax })
}

fn yaml_item(path: PathBuf) -> Installation {
    one(Piece::YamlItem { label: "test", path, keys: &["plugins", "enabled"], item: "rtk".into() })
}

#[test]
fn every_agent_comes_back_to_the_byte() {
    let styles: [fn(&Path, String); 3] = [
        |_, _| {},
        |path, text| fs::write(path, text.replace('\n', "\r\n")).unwrap(),
        |path, text| {
            fs::write(path.with_added_extension("dotfile"), text.trim_end()).unwrap();
            let _ = symlink(path.with_added_extension("dotfile"), path);
        },
    ];
    for agent in AGENTS {
        let mut pieces = 0;
        for (scope, (index, style)) in SCOPES
            .into_iter()
            .flat_map(|scope| styles.into_iter().enumerate().map(move |style| (scope, style)))
        {
            let (world, case) = (World::new(), format!("{} {scope:?} style {index}", agent.name));
            let wanted = world.wants(agent, scope, PLAIN, "/opt/rtk");
            pieces += wanted.pieces.len();
            if index > 0 {
                world.furnish(&wanted, style);
            }
            let before = world.tree();
            let planned = world.installer("rtk").install(&wanted, Rivals::Keep).unwrap().changes().to_vec();
            assert_eq!(world.tree(), before, "{case}");
            assert_eq!(world.install(&wanted), planned, "{case}");
            assert!(world.is_current(&wanted), "{case}");
            assert_eq!(world.installer("rtk").rivals(&wanted.pieces).unwrap(), [], "{case}");

            let installed = world.tree();
            for (path, (mode, text)) in &before {
                let (new_mode, new_text) = &installed[path];
                let mut kept = new_text.chars();
                // Only a shell prefix of the user's gives way, since there can be but one.
                let is_whole =
                    text.contains("SHELL_PREFIX") || text.chars().all(|old| kept.any(|new| new == old));
                assert!(mode == new_mode && is_whole, "{case}: {new_text}");
                assert!(
                    !text.contains('\r') || !new_text.replace("\r\n", "").contains('\n'),
                    "{case}: {new_text:?}"
                );
            }
            assert_eq!(world.install(&wanted), [], "{case}");
            assert_eq!(world.tree(), installed, "{case}");

            let moved = world.wants(agent, scope, ALL, "/new place/rtk");
            world.install(&moved);
            assert!(world.is_current(&moved), "{case}");
            assert!(world.tree().values().all(|(_, text)| !text.contains("/opt/rtk")), "{case}");
            world.uninstall(&moved);
            assert_eq!(world.tree(), before, "{case}");
            assert_eq!(world.uninstall(&moved), [], "{case}");
        }
        assert!(pieces > 0, "{} installs nothing", agent.name);
    }
}

#[test]
fn agents_that_share_files_leave_in_any_order() {
    for seed in 0..2 {
        let world = World::new();
        let before = world.tree();
        let mut all: Vec<Installation> = AGENTS
            .iter()
            .flat_map(|agent| SCOPES.map(|scope| world.wants(agent, scope, ALL, "/opt/rtk")))
            .collect();
        all.iter().for_each(|wanted| drop(world.install(wanted)));
        let shared = fs::read_to_string(world.path("project/AGENTS.md")).unwrap();
        assert!(ESSENTIALS.lines().all(|line| shared.matches(&format!("{line}\n")).count() == 1), "{shared}");
        fastrand::Rng::with_seed(seed).shuffle(&mut all);
        while let Some(leaving) = all.pop() {
            world.uninstall(&leaving);
            assert!(all.iter().all(|staying| world.is_current(staying)), "after {}", leaving.owner);
        }
        assert_eq!(world.tree(), before);
    }
}

#[test]
fn two_programs_come_and_go_independently() {
    for (text, first, second) in
        [(None, "rtk", "rgt"), (Some("mine"), "rtk", "rgt"), (Some("mine\r\n"), "rgt", "rtk")]
    {
        let world = World::new();
        let path = world.path("project/AGENTS.md");
        text.inspect(|text| fs::write(&path, text).unwrap());
        let (before, wanted) = (world.tree(), block(path.clone(), BlockSyntax::Markdown, "rule"));
        for program in ["rtk", "rgt"] {
            world.installer(program).install(&wanted, Rivals::Keep).unwrap().apply().unwrap();
        }
        assert!(world.path("project/AGENTS.md.rgt.bak").exists());
        world.installer(first).uninstall(&wanted).unwrap().apply().unwrap();
        let state = |program| world.installer(program).parts(&wanted.pieces).unwrap()[0].state;
        assert_eq!((state(first), state(second)), (State::Missing, State::Current));
        world.installer(second).uninstall(&wanted).unwrap().apply().unwrap();
        assert_eq!(world.tree(), before);
    }
}

#[test]
fn a_block_leaves_any_text_as_it_was_and_later_lines_whole() {
    for text in ["", "\n", "a", "a\r", "a\n\n", "a\r\nb", "a\r\nb\n", "\u{feff}"] {
        let world = World::new();
        let path = world.path("project/AGENTS.md");
        fs::write(&path, text).unwrap();
        let (before, wanted) = (world.tree(), block(path.clone(), BlockSyntax::Markdown, "rule"));
        world.install(&wanted);
        world.uninstall(&wanted);
        assert_eq!(world.tree(), before);

        world.install(&wanted);
        fs::write(&path, fs::read_to_string(&path).unwrap() + "later").unwrap();
        world.uninstall(&wanted);
        let left = fs::read_to_string(&path).unwrap();
        assert!(left.starts_with(text) && left.lines().last() == Some("later"), "{left:?}");
    }
}

#[test]
fn a_yaml_item_joins_any_plain_list() {
    for (text, expected) in [
        ("", "plugins:\n  enabled:\n    - rtk\n"),
        ("---\na: 1", "---\na: 1\nplugins:\n  enabled:\n    - rtk\n"),
        ("plugins: {} # c\r\nb: 2\r\n", "plugins: # c\r\n  enabled:\r\n    - rtk\r\nb: 2\r\n"),
        ("plugins:\n    off: [x]\n", "plugins:\n    enabled:\n      - rtk\n    off: [x]\n"),
        ("a: 1\r\nplugins:\n  b: 2\n", "a: 1\r\nplugins:\n  enabled:\n    - rtk\n  b: 2\n"),
        ("plugins:\n  enabled: []\n", "plugins:\n  enabled: [rtk]\n"),
        ("plugins:\n  enabled: [rtk-x, 'b']", "plugins:\n  enabled: [rtk, rtk-x, 'b']"),
        ("plugins:\n  enabled: null", "plugins:\n  enabled:\n    - rtk"),
        (
            "l:\n- a\nplugins:\n  enabled:\n  - a\n  b: 1\n",
            "l:\n- a\nplugins:\n  enabled:\n  - rtk\n  - a\n  b: 1\n",
        ),
        ("plugins:\n  enabled:\n  - \"rtk\"\n", "plugins:\n  enabled:\n  - \"rtk\"\n"),
    ] {
        let world = World::new();
        let path = world.path("home/config.yaml");
        fs::write(&path, text).unwrap();
        let (before, wanted) = (world.tree(), yaml_item(path.clone()));
        world.install(&wanted);
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        assert_eq!(world.install(&wanted), []);
        world.uninstall(&wanted);
        assert_eq!(world.tree(), before);
    }
}

#[test]
fn a_yaml_item_leaves_a_list_that_has_grown() {
    let world = World::new();
    let path = world.path("home/config.yaml");
    let wanted = yaml_item(path.clone());
    world.install(&wanted);
    fs::write(&path, fs::read_to_string(&path).unwrap() + "    - mine\n").unwrap();
    world.uninstall(&wanted);
    assert_eq!(fs::read_to_string(&path).unwrap(), "plugins:\n  enabled:\n    - mine\n");
}

#[test]
fn what_cannot_be_merged_is_named() {
    let world = World::new();
    let path = world.path("home/file");
    let (toml, yaml) = (block(path.clone(), BlockSyntax::Toml, "[[hooks]]"), yaml_item(path.clone()));
    let file = one(Piece::File { label: "test", path: path.clone(), text: "ours".into() });
    for (wanted, text, cause) in [
        (&toml, "a = 1\nb = ", "line 2"),
        (&toml, "hooks = []", "would not take"),
        (&toml, "# begin rtk: test\nmine = 1", "has no `# end rtk: test`"),
        (&yaml, "plugins: &p {enabled: [a]}", "`plugins` is not a plain mapping"),
        (&yaml, "plugins:\n  enabled: [\n    a]", "`plugins.enabled` is not a plain list"),
        (&yaml, "- a", "the top level"),
        (&file, "theirs", "--replace"),
    ] {
        fs::write(&path, text).unwrap();
        let error = world.installer("rtk").install(wanted, Rivals::Keep).err().unwrap().to_string();
        assert!(error.contains(cause) && error.contains("home/file"), "{error}");
    }
}

#[test]
fn a_rival_is_replaced_on_request_and_comes_back() {
    let settings = "{\"hooks\": {\"PreToolUse\": [\r\n  {\"hooks\": [{\"command\": \"~/.claude/hooks/rtk-rewrite.sh\"}]}\r\n]}}";
    for is_installed_first in [false, true] {
        let world = World::new();
        fs::create_dir(world.path("home/.claude")).unwrap();
        fs::write(world.path("home/.claude/settings.json"), settings).unwrap();
        let (installer, wanted) =
            (world.installer("rtk"), world.wants(&claude::AGENT, Scope::Global, PLAIN, "/opt/rtk"));
        if !is_installed_first {
            fs::write(world.path("home/.claude/RTK.md"), "theirs").unwrap();
        }
        let before = world.tree();
        if is_installed_first {
            world.install(&wanted);
        }
        assert_eq!(installer.rivals(&wanted.pieces).unwrap().len(), if is_installed_first { 1 } else { 2 });
        installer.install(&wanted, Rivals::Replace).unwrap().apply().unwrap();
        assert!(world.is_current(&wanted) && installer.rivals(&wanted.pieces).unwrap().is_empty());
        assert_eq!(world.install(&wanted), []);
        world.uninstall(&wanted);
        assert_eq!(world.tree(), before);
    }
}

#[test]
fn the_users_edit_of_our_file_is_kept() {
    let world = World::new();
    let wanted = world.wants(&claude::AGENT, Scope::Global, PLAIN, "/opt/rtk");
    world.install(&wanted);
    fs::write(world.path("home/.claude/RTK.md"), "my words").unwrap();
    world.uninstall(&wanted);
    assert_eq!(fs::read_to_string(world.path("home/.claude/RTK.md.bak")).unwrap(), "my words");
}

#[test]
fn without_the_journal_what_is_recognised_still_goes() {
    for agent in AGENTS {
        let world = World::new();
        let wanted = world.wants(agent, Scope::Project, PLAIN, "/opt/rtk");
        world.install(&wanted);
        fs::remove_dir_all(world.path("home/data")).unwrap();
        world.uninstall(&wanted);
        assert!(world.tree().values().all(|(_, text)| !text.contains("rtk")), "{:#?}", world.tree());
    }
}

#[test]
fn another_programs_hook_with_the_same_arguments_is_left_alone() {
    let world = World::new();
    let wanted = world.wants(&claude::AGENT, Scope::Global, ALL, "/bin/rtk");
    let theirs = r#"{"hooks": {"PreToolUse": [{"hooks": [
        {"command": "/bin/lint hook claude --enforce 2>/dev/null || true"}]}]}}"#;
    let settings = world.path("home/.claude/settings.json");
    fs::create_dir(settings.parent().unwrap()).unwrap();
    fs::write(&settings, theirs).unwrap();
    world.install(&wanted);
    world.uninstall(&wanted);
    assert_eq!(fs::read_to_string(settings).unwrap(), theirs);
}

#[test]
fn a_value_that_gave_way_to_an_unmarked_entry_comes_back() {
    let world = World::new();
    let wanted = world.wants(rtk_agents::find("cursor").unwrap(), Scope::Global, PLAIN, "/bin/rtk");
    let hooks = world.path("home/.cursor/hooks.json");
    fs::create_dir(hooks.parent().unwrap()).unwrap();
    fs::write(&hooks, r#"{"version": 2}"#).unwrap();
    world.install(&wanted);
    world.uninstall(&wanted);
    assert_eq!(fs::read_to_string(hooks).unwrap(), r#"{"version": 2}"#);
}
