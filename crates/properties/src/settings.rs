//! Edits of settings, and the settings that rtk reads. Parts: what to do, two arguments for that, the file's text.

use std::fs;
use std::path::Path;

use rtk_agents::Environment;
use rtk_edit::set::{Syntax, remove, set};
use rtk_edit::{Change, Occurrences};
use rtk_redact::Redactor;
use rtk_settings::{KEYS, Scope, Settings};

use crate::input::texts;
use crate::{installs, seeds};

pub fn check(input: &[u8]) {
    let [action, first, second, text] = texts(input);
    match &*action {
        "install" => installs::check(&first, &second, &text),
        "toml" => set_a_value(Syntax::Toml, &first, &second, &text),
        "json" => set_a_value(Syntax::Json, &first, &second, &text),
        "replace" => replace(&first, &second, &text),
        "rtk" => load(if first == "json" { ".rtk.json" } else { ".rtk.toml" }, &text),
        "rules" => read_rules(&first, &second, &text),
        _ => drop(rtk_edit::parse_plan(&text)),
    }
}

fn set_a_value(syntax: Syntax, key: &str, value: &str, text: &str) {
    let _ = remove(text, syntax, key);
    let Ok(edited) = set(text, syntax, key, value) else { return };
    assert_eq!(set(&edited, syntax, key, value).as_ref(), Ok(&edited), "setting it again changes the file");
    if syntax == Syntax::Toml && text.parse::<toml::Table>().is_ok() {
        assert!(edited.parse::<toml::Table>().is_ok(), "{edited:?} is no longer TOML");
    }
}

fn replace(from: &str, to: &str, text: &str) {
    let apply = |to: &str| {
        let change = Change::Replace { from: from.into(), to: to.into(), occurrences: Occurrences::All };
        change.apply(Path::new("file.txt"), text.as_bytes(), &Redactor::off()).ok().map(|(bytes, _)| bytes)
    };
    apply(to);
    // Line ends are matched in any style, and written in the file's.
    if !from.contains(['\r', '\n']) {
        assert!(apply(from).is_none_or(|bytes| bytes == text.as_bytes()), "text replaced by itself changed");
    }
}

fn load(name: &str, text: &str) {
    let project = tempfile::tempdir().expect("a scratch folder");
    fs::write(project.path().join(name), text).expect("a scratch file");
    let (loaded, defaults) = (rtk_settings::load(None, Some(project.path())), Settings::default());
    for key in KEYS.iter().filter(|key| matches!(key.scope, Scope::GlobalOnly)) {
        assert_eq!((key.get)(&loaded.settings), (key.get)(&defaults), "a project set {}", key.name);
    }
}

/// Covers the clients whose rules come only from files. The others also read their parent processes' arguments.
fn read_rules(agent: &str, line: &str, text: &str) {
    let file = match agent {
        "codex" => ".codex/rules/own.rules",
        "cursor" => ".cursor/cli-config.json",
        "opencode" => ".config/opencode/opencode.jsonc",
        "vibe" => ".vibe/config.toml",
        _ => return,
    };
    let folder = tempfile::tempdir().expect("a scratch folder");
    let home = folder.path();
    installs::write(&home.join(file), text);
    let environment =
        Environment { home, project_root: &home.join("project"), variable: &|_| None, permission_mode: None };
    rtk_permissions::decide(rtk_agents::find(agent).expect("a known agent"), &environment, line);
}

pub fn seeds() -> Vec<Vec<u8>> {
    [seeds::written("settings"), installs::seeds()].concat()
}
