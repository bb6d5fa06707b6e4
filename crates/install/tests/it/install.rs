//! Installing keeps every other byte, and uninstalling gives the files back.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use rtk_install::claude;
use rtk_install::{Change, Setup, State};
use serde_json::{Value, json};
use tempfile::TempDir;

const HOOK: &str = "/opt/rtk hook claude 2>/dev/null || true";
const HOOKS: usize = 8;

pub type Tree = BTreeMap<PathBuf, (u32, String)>;

/// Each path, with its mode and its link or content.
pub fn tree(top: &Path) -> Tree {
    let (mut tree, mut folders) = (BTreeMap::new(), vec![top.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().unwrap().map(Result::unwrap) {
            let (path, metadata) = (entry.path(), entry.metadata().unwrap());
            let link = path.read_link().map(|target| target.display().to_string());
            let content = link.or_else(|_| fs::read_to_string(&path)).unwrap_or_default();
            folders.extend(metadata.is_dir().then(|| path.clone()));
            tree.insert(path, (metadata.permissions().mode(), content));
        }
    }
    tree
}

struct Home(TempDir);

impl Home {
    fn new(settings: Option<&str>) -> Home {
        let home = Home(tempfile::tempdir().unwrap());
        if let Some(text) = settings {
            fs::create_dir(home.path(".claude")).unwrap();
            fs::write(home.settings(), text).unwrap();
        }
        home
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    fn settings(&self) -> PathBuf {
        self.path(".claude/settings.json")
    }

    fn text(&self) -> String {
        fs::read_to_string(self.settings()).unwrap()
    }

    fn json(&self) -> Value {
        let text = self.text();
        jsonc_parser::parse_to_serde_value(text.trim_start_matches('\u{feff}'), &Default::default()).unwrap()
    }

    fn setup_at(&self, rtk: &str) -> Setup {
        claude::setup(&self.path(".claude"), Path::new(rtk), None).unwrap()
    }

    fn setup(&self) -> Setup {
        self.setup_at("/opt/rtk")
    }

    fn tree(&self) -> Tree {
        tree(self.0.path())
    }

    fn check_round_trip(&self) {
        let before = self.tree();
        assert_ne!(self.setup().install().unwrap(), []);
        let (installed, json) = (self.tree(), self.json());
        assert_eq!(json["env"]["CLAUDE_CODE_SHELL_PREFIX"], json!(self.path(".claude/rtk/shell-prefix")));
        assert_eq!(
            json["hooks"]["PreToolUse"].as_array().unwrap().iter().nth_back(1).unwrap()["hooks"][0]["command"],
            HOOK
        );
        assert!(json["permissions"]["allow"].as_array().unwrap().contains(&json!("Bash(rtk show-log:*)")));
        assert!(self.setup().states().unwrap().iter().all(|(_, state)| *state == State::Current));

        assert_eq!(self.setup().install().unwrap(), []);
        assert_eq!(self.tree(), installed);

        self.setup_at("/new place/rtk").install().unwrap();
        for command in [" hook claude 2>", "'/new place/rtk' hook claude"] {
            assert_eq!(self.text().matches(command).count(), HOOKS);
        }

        self.setup().uninstall().unwrap();
        assert_eq!(self.tree(), before, "installed: {installed:#?}");
        assert_eq!(self.setup().uninstall().unwrap(), []);
        assert_eq!(self.tree(), before);
    }
}

#[test]
fn any_settings_come_back_to_the_byte() {
    Home::new(None).check_round_trip();
    for text in [
        "",
        " \n",
        "\u{feff}",
        "// nothing yet",
        "{}",
        "\u{feff}{\r\n}\r\n",
        "{ /* empty */ }",
        "{ // empty \r\n}",
        r#"{"model":"é","env":{},"hooks":{"PreToolUse":[ ]},"permissions":{"allow":["Bash(ls)",]}}"#,
        r#"{"env":{"CLAUDE_CODE_SHELL_PREFIX":"\u002fbin/log -v"},"permissions":{"allow":["Bash(rtk show-log:*)"]}}"#,
        r#"{"env":{"CLAUDE_CODE_SHELL_PREFIX":null},"hooks":{"Stop":[]},"hooks":{}}"#,
        r#"{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"command":"rtk hook claude"}]},7,{"hooks":{}}]}}"#,
    ] {
        Home::new(Some(text)).check_round_trip();
    }
}

#[test]
fn settings_in_any_layout_come_back_to_the_byte() {
    const GAPS: &[&str] =
        &["", "", " ", "\n  ", "\r\n\t", "\n\n", " /* a, \"b\" } */", " // c, ] \n", "//é\r\n  "];
    fn gap(random: &mut fastrand::Rng) -> &'static str {
        random.choice(GAPS).unwrap()
    }
    /// Writes the value with some of its items left out.
    fn write(value: &Value, random: &mut fastrand::Rng) -> String {
        let (open, close, items): (_, _, Vec<_>) = match value {
            Value::Object(map) => {
                ('{', '}', map.iter().map(|(key, item)| (format!("\"{key}\":"), item)).collect())
            }
            Value::Array(list) => ('[', ']', list.iter().map(|item| (String::new(), item)).collect()),
            _ => return value.to_string(),
        };
        let items: Vec<_> = items.into_iter().filter(|_| random.u8(..3) > 0).collect();
        let items: Vec<String> = (items.into_iter())
            .map(|(key, item)| {
                format!("{}{key}{}{}{}", gap(random), gap(random), write(item, random), gap(random))
            })
            .collect();
        let comma = if !items.is_empty() && random.u8(..4) == 0 { "," } else { "" };
        format!("{open}{}{comma}{}{close}", items.join(","), gap(random))
    }

    let full = json!({
        "env": { "A": "1", "CLAUDE_CODE_SHELL_PREFIX": "/bin/log" },
        "permissions": { "allow": ["Bash(ls)", "Read"], "deny": ["Bash(rm:*)"] },
        "hooks": { "PreToolUse": [{ "hooks": [{ "command": "x" }] }], "Stop": [] },
        "model": "m",
    });
    for seed in 0..60 {
        let random = &mut fastrand::Rng::with_seed(seed);
        Home::new(Some(&format!("{}{}{}", gap(random), write(&full, random), gap(random))))
            .check_round_trip();
    }
}

#[test]
fn additions_follow_the_layout_and_leave_comments_in_place() {
    let before =
        "{\r\n\t\"permissions\": {\r\n\t\t\"allow\": [\r\n\t\t\t\"Bash(ls)\" // safe\r\n\t\t]\r\n\t}\r\n}";
    let home = Home::new(Some(before));
    let changes = home.setup().install().unwrap();
    let text = home.text();
    assert!(text.contains("\"Bash(ls)\", // safe\r\n\t\t\t\"Bash(rtk show-log:*)\"\r\n\t\t]"), "{text}");
    assert!(text.contains("\r\n\t\"env\": {\r\n\t\t\"CLAUDE_CODE_SHELL_PREFIX\""), "{text}");
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    let backup = home.path(".claude/settings.json.bak");
    assert_eq!(fs::read_to_string(&backup).unwrap(), before);
    assert!(changes.contains(&Change::BackedUp(backup)));
}

#[test]
fn links_modes_and_older_backups_stay() {
    let home = Home::new(Some("{}"));
    fs::rename(home.settings(), home.path("dotfile")).unwrap();
    symlink("../dotfile", home.settings()).unwrap();
    fs::set_permissions(home.path("dotfile"), fs::Permissions::from_mode(0o640)).unwrap();
    fs::write(home.path(".claude/settings.json.bak"), "mine").unwrap();
    home.check_round_trip();

    home.setup().install().unwrap();
    let tree = home.tree();
    assert_eq!(tree[&home.settings()].1, "../dotfile");
    assert_eq!(tree[&home.path("dotfile")].0 & 0o777, 0o640);
    assert_eq!(tree[&home.path(".claude/settings.json.bak")].1, "mine");
    assert_eq!(tree[&home.path(".claude/settings.json.1.bak")], (tree[&home.path("dotfile")].0, "{}".into()));
}

#[test]
fn a_link_to_a_missing_file_stays_a_link() {
    let home = Home::new(None);
    fs::create_dir(home.path(".claude")).unwrap();
    symlink("../dotfile", home.settings()).unwrap();
    home.check_round_trip();
}

#[test]
fn uninstall_keeps_what_the_user_changed_since() {
    let home = Home::new(None);
    home.setup().install().unwrap();
    let mut json = home.json();
    json["model"] = json!("m");
    json["permissions"]["allow"].as_array_mut().unwrap().push(json!("Bash(ls)"));
    json["hooks"]["PreToolUse"][0]["hooks"].as_array_mut().unwrap().push(json!({ "command": "mine" }));
    fs::write(home.settings(), json.to_string()).unwrap();
    assert_eq!(home.setup().install().unwrap(), []);

    home.setup().uninstall().unwrap();
    let hooks = json!({ "PreToolUse": [{ "matcher": "Bash", "hooks": [{ "command": "mine" }] }] });
    assert_eq!(
        home.text(),
        json!({ "hooks": hooks, "permissions": { "allow": ["Bash(ls)"] }, "model": "m" }).to_string()
    );
    assert!(!home.path(".claude/rtk").exists());
}

#[test]
fn a_prefix_set_after_the_install_is_the_users() {
    let home = Home::new(Some(r#"{"env":{"CLAUDE_CODE_SHELL_PREFIX":"/first"}}"#));
    let ours = home.path(".claude/rtk/shell-prefix").display().to_string();
    home.setup().install().unwrap();
    assert_eq!(claude::earlier_prefix(&home.setup()), Some("/first"));
    fs::write(home.settings(), home.text().replace(&ours, "/second")).unwrap();
    home.setup().install().unwrap();
    assert_eq!(claude::earlier_prefix(&home.setup()), Some("/second"));
    home.setup().uninstall().unwrap();
    assert_eq!(home.text(), r#"{"env":{"CLAUDE_CODE_SHELL_PREFIX":"/second"}}"#);
}

#[test]
fn a_pasted_snippet_uninstalls_too() {
    let home = Home::new(Some("{}"));
    fs::write(home.settings(), home.setup().snippet()).unwrap();
    home.setup().uninstall().unwrap();
    assert_eq!(home.json(), json!({}));
}

#[test]
fn settings_that_cannot_be_merged_are_named_and_left_alone() {
    for (text, cause) in [
        ("{\"a\": 1\n\"b\": 2}", "line 1"),
        ("[]", "the top level is not an object"),
        (r#"{"env": null}"#, "`env` is not an object"),
        (r#"{"permissions": {"allow": "Bash"}}"#, "`permissions.allow` is not an array"),
        (&"[".repeat(100_000), "nesting"),
    ] {
        let home = Home::new(Some(text));
        let before = home.tree();
        let setup = claude::setup(&home.path(".claude"), Path::new("/opt/rtk"), None);
        let error = setup.and_then(|setup| setup.install()).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("settings.json"), "{error}");
        assert_eq!(home.tree(), before);
    }
}

#[test]
fn a_failed_write_undoes_the_others() {
    let home = Home::new(None);
    fs::create_dir(home.path(".claude")).unwrap();
    symlink("../no-such-folder/dotfile", home.settings()).unwrap();
    let before = home.tree();
    assert!(home.setup().install().unwrap_err().to_string().starts_with("cannot write"));
    assert_eq!(home.tree(), before);
}

#[test]
fn a_folder_that_claude_code_would_split_is_refused() {
    let error = claude::setup(Path::new("/home/me - work/.claude"), Path::new("/opt/rtk"), None).unwrap_err();
    assert!(error.to_string().contains("dash after a space"), "{error}");
}

#[test]
fn a_prefix_that_calls_ours_is_not_chained() {
    let home = Home::new(None);
    fs::write(home.path("mine"), "#!/bin/sh\nexec ~/.claude/rtk/shell-prefix \"$1\"").unwrap();
    let error =
        claude::setup(&home.path(".claude"), Path::new("/opt/rtk"), home.path("mine").to_str()).unwrap_err();
    assert!(error.to_string().contains("each other forever"), "{error}");
}

#[test]
fn an_installation_with_fewer_hooks_is_upgraded_and_uninstalls_exactly() {
    for settings in
        [None, Some("{}"), Some("{\n  \"hooks\": { \"PreToolUse\": [ ], \"PostToolUse\": [] }\n}\n")]
    {
        let home = Home::new(settings);
        let before = home.tree();
        let mut earlier = home.setup();
        earlier.entries.retain(|entry| entry.path[0] != "hooks" || entry.label == "PreToolUse hook");
        earlier.install().unwrap();
        assert_eq!(home.text().matches(HOOK).count(), 1);
        home.setup().install().unwrap();
        assert_eq!(home.text().matches(HOOK).count(), HOOKS);
        home.setup().uninstall().unwrap();
        assert_eq!(home.tree(), before);
    }
}
