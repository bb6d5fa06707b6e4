//! Claude Code's permission rules, and what the hook makes of a typed `rtk`.

use std::fs;
use std::path::PathBuf;

use rtk_agents::Environment;
use rtk_agents::claude::AGENT;
use rtk_permissions::{claude, decide, decide_files};
use rtk_sh::Decision;
use serde_json::json;
use tempfile::TempDir;

/// A home with a project in it, whose name would be a pattern if it were read as one.
struct Home(TempDir);
const PROJECT: &str = "app [v2]";

impl Home {
    fn new(files: &[(&str, &str)]) -> Home {
        let home = Home(tempfile::tempdir().unwrap());
        for (name, text) in files {
            let path = home.path(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        home
    }

    /// Relative to the project, or with `~/` to the home.
    fn path(&self, name: &str) -> PathBuf {
        name.strip_prefix("~/")
            .map_or(self.0.path().join(PROJECT).join(name), |name| self.0.path().join(name))
    }

    /// For a client that was started in this folder of the project.
    fn with_environment<T>(&self, start: &str, mode: &str, read: impl FnOnce(&Environment) -> T) -> T {
        let (project_root, start) = (&self.path(""), self.path(start));
        let variable =
            &|name: &str| matches!(name, "PWD" | "CLAUDE_PROJECT_DIR").then(|| start.clone().into());
        read(&Environment { home: self.0.path(), project_root, variable, permission_mode: Some(mode) })
    }

    fn verdict(&self, line: &str) -> &'static str {
        self.verdict_in("", "default", line)
    }

    fn verdict_in(&self, start: &str, mode: &str, line: &str) -> &'static str {
        match self
            .with_environment(start, mode, |at| [decide, decide_files].map(|decide| decide(&AGENT, at, line)))
        {
            [Decision::Deny(_), _] | [_, Decision::Deny(_)] => "deny",
            [Decision::Ask(_), _] | [_, Decision::Ask(_)] => "ask",
            _ => "",
        }
    }

    #[track_caller]
    fn assert_verdicts(&self, cases: &[(&str, &str)]) {
        let found: Vec<_> = cases.iter().map(|&(line, _)| (line, self.verdict(line))).collect();
        let wrong: Vec<_> = found.iter().filter(|case| !cases.contains(case)).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}

fn settings(permissions: serde_json::Value) -> String {
    json!({ "permissions": permissions }).to_string()
}

#[test]
fn rules_come_from_all_three_files() {
    let home = Home::new(&[
        (
            "~/.claude/settings.json",
            "\u{feff}{\"permissions\":{\"allow\":[\"Bash(git:*)\",7,\"Read\"],\"ask\":null}}",
        ),
        (".claude/settings.json", r#"{"permissions":{"deny":["Bash(git push:*)"]}}"#),
        (
            ".claude/settings.local.json",
            r#"{"permissions":{"ask":["Bash(git tag:*)"],"allow":["Bash(ls)"],}} // x"#,
        ),
    ]);
    let rules = home.with_environment("", "default", claude::permission_rules);
    assert_eq!(rules.decide("git status"), Decision::Allow);
    assert!(matches!(rules.decide("git push"), Decision::Deny(_)));
    assert!(matches!(rules.decide("git tag v1"), Decision::Ask(_)));
    assert_eq!(rules.decide("ls"), Decision::Default, "Claude Code ignores a file with comments");
}

#[test]
fn a_typed_rtk_meets_the_rules_of_its_command() {
    let rules = json!({ "allow": ["Bash(rtk:*)", "Bash(ls)"], "ask": ["Bash(git tag:*)"], "deny": ["Bash(git push:*)"] });
    let home = Home::new(&[("~/.claude/settings.json", &json!({ "permissions": rules }).to_string())]);
    for (line, verdict) in [
        ("rtk git push", "deny"),
        ("rtk proxy git push origin", "deny"),
        ("ls && /opt/rtk -u git push", "deny"),
        ("rtk claude-shell bash -c 'git push'", "deny"),
        ("rtk git tag v1; rtk git push", "deny"),
        ("rtk proxy git tag v1", "ask"),
        ("rtk ls", ""),
        ("rtk make", ""),
        ("git tag v1", ""),
        ("echo 'rtk git push'", ""),
    ] {
        assert_eq!(home.verdict(line), verdict, "{line}");
    }
}

#[test]
fn a_typed_rtk_meets_the_rules_on_files() {
    let project =
        json!({ "deny": ["Read(./.env)", "Read(secrets/**)", "Read(/top)", "Read(a/[b-d]?/*.key)"] });
    let global =
        json!({ "deny": ["Read(~/.ssh/**)", "Read(//srv/vault)", "Read(/token)"], "ask": ["Read(*.pem)"] });
    let home = Home::new(&[
        (".claude/settings.json", &json!({ "permissions": project }).to_string()),
        ("~/.claude/settings.json", &json!({ "permissions": global }).to_string()),
        (".env", ""),
        ("site.pem", ""),
        ("notes", ""),
    ]);
    std::os::unix::fs::symlink(".env", home.path("link")).unwrap();
    for (line, verdict) in [
        ("rtk read .env", "deny"),
        ("rtk -v read --from 2 -n ./sub/../.env", "deny"),
        ("rtk read sub/.env", "deny"),
        ("rtk read link", "deny"),
        ("rtk read .e*", "deny"),
        ("rtk read sub/secrets/deep/key", "deny"),
        ("rtk read top", "deny"),
        ("rtk read a/c1/x.key", "deny"),
        ("rtk read ~/.ssh/id", "deny"),
        ("rtk read \"$HOME/.ssh/id\"", "deny"),
        ("cd ~/.ssh && rtk read id", "deny"),
        ("rtk read /srv/vault/key", "deny"),
        ("rtk read ~/.claude/token", "deny"),
        ("rtk cat .env", "deny"),
        ("rtk proxy grep -n KEY .env", "deny"),
        ("rtk proxy rtk read .env", "deny"),
        ("rtk read notes -l minimal sub/.env", "deny"),
        ("rtk read --outline .env", "deny"),
        ("rtk read --since --from .env", "deny"),
        ("rtk read --symbol=a --tail-lines 3 -- .env", "deny"),
        ("rtk read notes:1-9 .env:1-5", "deny"),
        ("rtk read --symbol .env --since .env notes", ""),
        ("rtk smart .env", "deny"),
        ("rtk log .env", "deny"),
        ("rtk wc -l .env", "deny"),
        ("rtk grep -l KEY .env", "deny"),
        ("rtk smart site.pem", "ask"),
        ("rtk read site.pem", "ask"),
        ("rtk cat site.pem", ""),
        ("rtk grep .env notes", ""),
        ("rtk read .env.example", ""),
        ("rtk read no*", ""),
        ("rtk read sub/top", ""),
        ("rtk read token", ""),
        ("rtk read a/e1/x.key", ""),
        ("rtk read /elsewhere/.env", "ask"),
        ("rtk ls .env", "deny"),
    ] {
        assert_eq!(home.verdict(line), verdict, "{line}");
    }
}

#[test]
fn a_rule_on_all_reads_leaves_stdin_alone() {
    let home = Home::new(&[(".claude/settings.json", r#"{"permissions":{"deny":["Read"]}}"#)]);
    assert_eq!(home.verdict("rtk read /anything"), "deny");
    assert_eq!(home.verdict("date | rtk read -"), "");
}

#[test]
fn local_settings_are_those_of_the_main_checkout() {
    let denying =
        |word: &str| settings(json!({ "deny": [format!("Bash(git {word}:*)"), format!("Read({word})")] }));
    let home = Home::new(&[
        (".claude/settings.local.json", &denying("log")),
        (".claude/settings.json", &denying("show")),
        ("sub/.claude/settings.local.json", &denying("tag")),
        ("~/.claude/remote-settings.json", &denying("gc")),
        (".git/worktrees/tree/commondir", "../..\n"),
        ("~/tree/.git", &format!("gitdir: ../{PROJECT}/.git/worktrees/tree\n")),
    ]);
    for (start, word, verdict) in [
        ("sub", "log", "deny"),
        ("sub", "tag", "deny"),
        ("sub", "gc", "deny"),
        ("sub", "show", ""),
        ("~/tree", "log", "deny"),
        ("~/tree", "show", ""),
    ] {
        for line in [format!("rtk git {word}"), format!("rtk read {word}")] {
            assert_eq!(home.verdict_in(start, "default", &line), verdict, "{line} in {start}");
        }
    }
}

#[test]
fn letter_case_is_ignored_and_an_exception_holds_within_its_list() {
    let deny = [
        "Read(Notes.txt)",
        "Read(!early.key)",
        "Read(*.key)",
        "Read(!pub.key)",
        "Read(vault/**)",
        "Read(!vault/a)",
    ];
    let home = Home::new(&[
        (".claude/settings.json", &settings(json!({ "deny": deny }))),
        (".claude/settings.local.json", &settings(json!({ "deny": ["Read(!other.key)"] }))),
    ]);
    home.assert_verdicts(&[
        ("rtk read notes.TXT", "deny"),
        ("rtk read sub/PUB.key", ""),
        ("rtk read early.key", "deny"),
        ("rtk read other.key", "deny"),
        ("rtk read vault/a", "deny"),
    ]);
}

#[test]
fn outside_the_working_folders_a_file_asks() {
    let rules = json!({ "additionalDirectories": ["../docs", "~/shared"], "allow": ["Read(~/open/**)", "Edit(~/drafts/**)"] });
    let home = Home::new(&[
        ("~/.claude/settings.json", &settings(rules)),
        ("~/out/f", ""),
        ("sub/f", ""),
        ("f", ""),
        ("routes/$id.tsx", ""),
    ]);
    std::os::unix::fs::symlink("../out", home.path("link")).unwrap();
    home.assert_verdicts(&[
        ("rtk read ../out/f", "ask"),
        ("rtk read link/f", "ask"),
        ("rtk read link/../out/f", "ask"),
        ("rtk read ../o*/f", "ask"),
        ("F=~/out/f; rtk json $F", "ask"),
        ("cd sub && rtk smart ../../out/f", "ask"),
        ("cd missing; rtk log ../out/f", "ask"),
        ("rtk pack ..", "ask"),
        ("rtk rgai secret ../out", "ask"),
        ("rgt record ../out/f", "ask"),
        ("rtk audit -o../report.md", "ask"),
        ("rtk cat ../out/f", "ask"),
        ("rtk proxy grep -rn x link", "ask"),
        ("rtk ls ..", "ask"),
        ("rtk cp f ../open/f", "ask"),
        ("rtk write replace ../open/f --from a --to b", "ask"),
        ("git ls-files | xargs rtk read", "ask"),
        ("cd sub && rtk read ../f", ""),
        ("rtk read ../docs/a ~/shared/b ../open/c ../drafts/d", ""),
        ("rtk write replace ../drafts/f --from /etc --to ..", ""),
        ("rtk rgai who calls /api/users", ""),
        ("rtk grep -rn /usr . && rtk cut -d / -f 1 f && rtk awk -F / 1 f", ""),
        ("rtk read - /dev/stdin", ""),
        ("rtk read 'routes/$id.tsx'", ""),
        ("cat ../out/f; rtk read f", ""),
    ]);
    assert_eq!(home.verdict_in("", "bypassPermissions", "rtk read ../out/f"), "");
    assert_eq!(home.verdict_in("", "auto", "rtk read ../out/f"), "");
    fs::write(home.path("~/.claude/settings.json"), settings(json!({ "allow": ["Bash(rtk read:*)"] })))
        .unwrap();
    assert_eq!(home.verdict_in("", "auto", "rtk read ../out/f"), "ask");
    fs::write(home.path("~/.claude/settings.json"), settings(json!({ "allow": ["Bash"] }))).unwrap();
    home.assert_verdicts(&[("rtk read ../out/f", ""), ("rtk write set .mcp.json --key a --value b", "ask")]);
}

#[test]
fn a_projects_own_settings_open_a_folder_only_once_it_is_trusted() {
    let opening = settings(json!({ "additionalDirectories": ["../docs"] }));
    let home = Home::new(&[(".claude/settings.json", &opening), ("~/.claude.json", "{}")]);
    assert_eq!(home.verdict("rtk read ../docs/a"), "ask");
    let state =
        json!({ "projects": { home.0.path().to_str().unwrap(): { "hasTrustDialogAccepted": true } } });
    fs::write(home.path("~/.claude.json"), state.to_string()).unwrap();
    assert_eq!(home.verdict("rtk read ../docs/a"), "");
}

#[test]
fn an_edit_of_a_protected_path_asks_whatever_is_allowed() {
    let plan = r#"[{"op": "set", "file": ".claude/settings.json", "key": "a", "value": "b"}]"#;
    let home = Home::new(&[
        ("~/.claude/settings.json", &settings(json!({ "allow": ["Edit"] }))),
        ("plan", plan),
        (".git/config", ""),
    ]);
    std::os::unix::fs::symlink(".git/config", home.path("link")).unwrap();
    home.assert_verdicts(&[
        ("rtk write set .claude/settings.json --key a --value b", "ask"),
        ("cd .claude && rtk write -v patch hooks/x --old a --new b", "ask"),
        ("rtk write replace web/.NPMrc --from a --to b", "ask"),
        ("rtk write replace link --from a --to b", "ask"),
        ("rtk write batch --plan @plan", "ask"),
        ("rtk write batch --plan - < plan", "ask"),
        ("rtk audit --force --output=.git/hooks/pre-commit", "ask"),
        ("rtk sed -i s/a/b/ .vscode/tasks.json", "ask"),
        ("rtk tee ~/.bashrc", "ask"),
        ("rtk read .claude/settings.json .git/config", ""),
        ("rtk write replace .gitignore --from a --to b", ""),
        ("rtk write replace .claude/worktrees/a/main.rs --from a --to b", ""),
    ]);
    let edit = "rtk write replace main.rs --from a --to b";
    assert_eq!([home.verdict_in("", "plan", edit), home.verdict_in("", "acceptEdits", edit)], ["ask", ""]);
}
