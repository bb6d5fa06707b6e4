//! `rgt init` and `rgt doctor`, alone and beside rtk.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use crate::sandbox::Sandbox;

/// A repository, with rgt on PATH.
pub fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    symlink(env!("CARGO_BIN_EXE_rgt"), sandbox.bin.join("rgt")).unwrap();
    sandbox.write(".git/HEAD", "ref: refs/heads/main\n");
    sandbox
}

/// Every file and folder of the home and the project, but the store.
fn files(sandbox: &Sandbox) -> BTreeMap<PathBuf, String> {
    fn walk(folder: &Path, found: &mut BTreeMap<PathBuf, String>) {
        let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| !path.ends_with(".rgt")) {
            found.insert(path.clone(), fs::read_to_string(&path).unwrap_or_default());
            if path.is_dir() {
                walk(&path, found);
            }
        }
    }
    let mut found = BTreeMap::new();
    [&sandbox.home, &sandbox.project].into_iter().for_each(|folder| walk(folder, &mut found));
    found
}

fn all_agents() -> String {
    rtk_agents::AGENTS.iter().map(|agent| agent.name).collect::<Vec<_>>().join(",")
}

const USERS_FILES: [(&str, &str); 9] = [
    (".claude/settings.json", "{\r\n\t\"model\": \"m\"\r\n}"),
    (".claude/settings.local.json", "{ }\n"),
    (".codex/hooks.json", r#"{"hooks":{"PostToolUse":[{"hooks":[{"command":"mine"}]}]}}"#),
    (".gemini/settings.json", "{\n  // mine\n  \"hooks\": {}\n}\n"),
    (".cursor/hooks.json", "{}"),
    (".hermes/config.yaml", "model: m"),
    (".vibe/hooks.toml", "# mine"),
    ("AGENTS.md", "Be kind."),
    (".clinerules/style.md", "Be brief.\n"),
];

#[test]
fn rtk_and_rgt_come_and_go_in_any_order() {
    for (scope, has_files) in [("-g", false), ("-g", true), ("", false), ("", true)] {
        let sandbox = project();
        for (path, text) in USERS_FILES.iter().filter(|_| has_files) {
            sandbox.write(if scope.is_empty() { &sandbox.project } else { &sandbox.home }.join(path), text);
        }
        let before = files(&sandbox);
        let [rtk, rgt] = ["rtk init --auto-patch", "rgt init"]
            .map(|init| format!("{init} {scope} --agent {}", all_agents()));
        for [first, second] in [[&rtk, &rgt], [&rgt, &rtk]] {
            for [leaving, staying] in [[first, second], [second, first]] {
                sandbox.bash(&format!("{first} && {second} && {leaving} --uninstall")).succeeded();
                let alone = files(&sandbox);
                sandbox.bash(staying).succeeded();
                let is_repaired = |(path, text): &(PathBuf, String)| {
                    alone.get(path) != Some(text) && !path.ends_with("installs.json")
                };
                assert_eq!(files(&sandbox).into_iter().find(is_repaired), None, "{leaving} broke the other");
                sandbox.bash(&format!("{staying} --uninstall")).succeeded();
                let after = files(&sandbox);
                let left: Vec<_> =
                    after.iter().filter(|(path, text)| before.get(*path) != Some(text)).collect();
                assert!(after == before, "{first} came first and {leaving} left first: {left:#?}");
            }
        }
    }
}

#[test]
fn a_settings_file_goes_with_the_last_of_the_hooks_and_the_server() {
    let sandbox = project();
    let before = files(&sandbox);
    let hooks = ("rtk init -g --agent gemini --auto-patch", "rtk init -g --agent gemini --uninstall");
    let server = ("rtk mcp install --client gemini", "rtk mcp install --client gemini --uninstall");
    for (first, second) in [(hooks, server), (server, hooks)] {
        sandbox.bash(&[first.0, second.0, first.1, second.1].join(" && ")).succeeded();
        assert_eq!(files(&sandbox), before, "{first:?}");
    }
}

#[test]
fn every_agent_is_told_and_a_second_run_changes_nothing() {
    for agent in rtk_agents::AGENTS {
        let sandbox = project();
        let init = format!("rgt init --agent {}", agent.name);
        sandbox.bash(&init).succeeded();
        let installed = files(&sandbox);
        assert!(installed.values().any(|text| text.contains("rgt record --stdin")), "{}", agent.name);
        assert!(sandbox.project.join(".rgt/store.db").is_file());
        assert!(sandbox.bash(&init).succeeded().contains("already set up"));
        assert_eq!(files(&sandbox), installed);
    }
}

#[test]
fn force_refreshes_only_its_own_block() {
    let sandbox = project();
    sandbox.write("AGENTS.md", "Mine.\n");
    sandbox.bash("rgt init --agent codex").succeeded();
    assert_eq!(sandbox.read("AGENTS.md.rgt.bak"), "Mine.\n");
    let wanted = sandbox.read("AGENTS.md") + "More of mine.\n";
    let edited = wanted.replace("PDFs", "scrolls");
    sandbox.write("AGENTS.md", &edited);
    assert!(sandbox.bash("rgt init --agent codex").succeeded().contains("--force"));
    assert_eq!(sandbox.read("AGENTS.md"), edited);
    sandbox.bash("rgt init --agent codex --force").succeeded();
    assert_eq!(sandbox.read("AGENTS.md"), wanted);
}

#[test]
fn a_broken_agent_fails_alone_and_an_unknown_one_is_refused() {
    let sandbox = project();
    assert_eq!(sandbox.bash("rgt init --agent nobody").code, 2);
    assert!(!sandbox.project.join(".rgt").exists());
    sandbox.write(sandbox.home.join(".claude/settings.json"), "{ broken");
    sandbox.write(sandbox.home.join(".codex/config.toml"), "");
    let ran = sandbox.bash("rgt init -g");
    assert!(ran.code == 1 && ran.stderr.contains("settings.json"), "{ran:?}");
    assert!(sandbox.read(sandbox.home.join(".codex/hooks.json")).contains("hook post --agent codex"));
}

#[test]
fn doctor_finds_a_missing_store_a_silent_hook_and_a_moved_binary() {
    let sandbox = project();
    assert_eq!(sandbox.bash("rgt doctor").code, 1);
    sandbox.bash("rgt init --agent cursor").succeeded();
    assert!(sandbox.bash("rgt doctor").succeeded().contains("nothing was ever captured"));
    sandbox.write("a.csv", "rent\n12\n");
    sandbox.bash(r#"echo '{"tool_name":"Read","tool_input":{"file_path":"a.csv"}}' | rgt hook post --agent cursor"#).succeeded();
    assert!(sandbox.bash("rgt doctor").succeeded().contains("0 broken, 0 warning"));

    let hooks = sandbox.read(".cursor/hooks.json");
    sandbox.write(".cursor/hooks.json", hooks.replace("/bin/rgt", "/gone/rgt"));
    assert_eq!(sandbox.bash("rgt doctor").code, 1);
    sandbox.bash("rgt init").succeeded();
    assert_eq!(sandbox.read(".cursor/hooks.json"), hooks);
}
