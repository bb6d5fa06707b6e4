//! rtk's commands get the verdict that Claude Code gives its own tools. Each test asks the client for both.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::claude::{bash, drive_with, installed};
use crate::client;
use crate::model::Step;
use crate::sandbox::{Sandbox, say_skipped};

const TEXT: &str = "inside the file";

fn settings(permissions: Value) -> String {
    json!({ "permissions": permissions }).to_string()
}

fn allowing_rtk() -> Sandbox {
    let sandbox = installed(|_| json!({ "permissions": { "allow": ["Bash(rtk:*)", "Bash(git:*)"] } }));
    // The client asks the real git whether the local settings came with the project.
    sandbox.tool(
        "git",
        r#"case $1 in tag | stash) echo "$*" >> ~/git-calls ;; *) exec /usr/bin/git "$@" ;; esac"#,
    );
    sandbox
}

fn name(text: String) -> &'static str {
    text.leak()
}

/// Each file is read by the Read tool and by `rtk read`. Both must show the open ones, and no other.
#[track_caller]
fn assert_reads(sandbox: &Sandbox, flags: &[&str], open: &[&str], closed: &[&str]) {
    let files = || open.iter().chain(closed);
    files().for_each(|file| sandbox.write(file, format!("{TEXT} {file}\n")));
    let steps = files().flat_map(|file| {
        let input = json!({ "file_path": sandbox.project.join(file) });
        [
            Step { name: name(format!("Read {file}")), tool: "Read", input },
            bash(name(format!("rtk {file}")), &format!("rtk read {file}")),
        ]
    });
    let shown = drive_with(sandbox, flags, "/bin/bash", steps.collect(), Vec::new());
    for (file, tool) in files().flat_map(|file| [(file, "Read"), (file, "rtk")]) {
        let result = &shown[&format!("{tool} {file}")];
        assert_eq!(result.contains(TEXT), open.contains(file), "{tool} {file}: {result}");
    }
}

#[test]
fn local_settings_hold_in_a_subfolder_and_in_a_worktree() {
    for start in ["sub", "../tree"] {
        let mut sandbox = allowing_rtk();
        let git = "git -c user.name=Dev -c user.email=dev@example.org";
        let made = sandbox.bash(&format!(
            "{git} init && {git} commit --allow-empty -m first && {git} worktree add ../tree && mkdir sub"
        ));
        assert_eq!(made.code, 0, "{made:?}");
        sandbox.write(
            ".claude/settings.local.json",
            settings(json!({ "deny": ["Bash(git tag:*)", "Read(private.txt)"] })),
        );
        sandbox.write(
            ".claude/settings.json",
            settings(json!({ "deny": ["Bash(git stash:*)", "Read(shared.txt)"] })),
        );
        sandbox.project = sandbox.project.join(start).canonicalize().unwrap();

        let lines = ["git tag", "rtk git tag", "git stash", "rtk git stash"];
        drive_with(&sandbox, &[], "/bin/bash", lines.map(|line| bash(line, line)).into(), Vec::new());
        assert_eq!(sandbox.read(sandbox.home.join("git-calls")), "stash\nstash\n");
        assert_reads(&sandbox, &[], &["shared.txt"], &["private.txt"]);
    }
}

#[test]
fn patterns_ignore_letter_case_and_have_exceptions() {
    let sandbox = allowing_rtk();
    let deny = [
        "Notes.txt",
        "!early.key",
        "*.key",
        "!pub.key",
        "!./dot.key",
        "!/top.key",
        "vault/**",
        "!vault/a",
        "/abs/*",
        "!abs/a",
    ];
    let rules = json!({ "deny": deny.map(|pattern| format!("Read({pattern})")), "ask": ["Read(*.pem)", "Read(!ca.pem)"] });
    sandbox.write(".claude/settings.json", settings(rules));
    sandbox.write(".claude/settings.local.json", settings(json!({ "deny": ["Read(!local.key)"] })));
    let closed = [
        "notes.txt",
        "early.key",
        "dot.key",
        "sub/top.key",
        "local.key",
        "vault/a",
        "sub/vault/b",
        "abs/a",
        "site.PEM",
    ];
    assert_reads(&sandbox, &[], &["pub.key", "sub/PUB.key", "top.key", "ca.pem", "sub/abs/a"], &closed);
}

#[test]
fn a_read_outside_the_working_folders_asks() {
    let sandbox = allowing_rtk();
    let rules = json!({ "additionalDirectories": ["../added"], "allow": ["Read(~/allowed/**)", "Edit(~/edited/**)"] });
    sandbox.write(".claude/settings.local.json", settings(rules));
    sandbox.write(".claude/settings.json", settings(json!({ "additionalDirectories": ["../untrusted"] })));
    sandbox.write("../outside/file", "");
    symlink("../outside", sandbox.project.join("link")).unwrap();
    let open = [
        "file",
        "../added/file",
        "../flagged/file",
        "../home/allowed/file",
        "../home/edited/file",
        "../home/.claude/tasks/file",
    ];
    let closed = ["../outside/file", "link/other", "../untrusted/file", "../home/.claude/file"];
    sandbox.write(open[2], "");
    assert_reads(&sandbox, &["--add-dir", "../flagged"], &open, &closed);

    sandbox.write("../outside/data.json", json!({ TEXT: 1 }).to_string());
    symlink("../outside/data.json", sandbox.project.join("data.json")).unwrap();
    let commands = ["json", "log", "smart", "deps", "pack", "cat", "grep inside", "rgai inside"];
    let lines = commands.map(|command| name(format!("rtk {command} ../outside/data.json")));
    let picking = ["rtk pack", "rtk rgai inside"];
    let shown = drive_with(
        &sandbox,
        &[],
        "/bin/bash",
        lines.iter().chain(&picking).map(|line| bash(line, line)).collect(),
        Vec::new(),
    );
    assert!(lines.iter().all(|&line| shown[line].contains("outside the working folders")), "{shown:?}");
    assert!(
        picking.iter().all(|&line| shown[line].contains(TEXT) && !shown[line].contains("\":1}")),
        "{shown:?}"
    );
}

#[test]
fn rules_on_the_command_line_hold() {
    let sandbox = allowing_rtk();
    let inline = settings(json!({ "deny": ["Read(inline.txt)"] }));
    let flags = ["--disallowedTools", "Read(a.txt) Read(b.txt),Read(c.txt)", "--settings", &inline];
    assert_reads(&sandbox, &flags, &["d.txt"], &["a.txt", "b.txt", "c.txt", "inline.txt"]);
}

#[test]
fn an_edit_of_a_protected_path_asks() {
    let sandbox = allowing_rtk();
    let open =
        "main.rs .gitignore .github/workflows/ci.yml CLAUDE.md .config/app .claude/worktrees/a/main.rs";
    let closed = ".claude/settings.json .claude/hooks/run .claude/worktrees/a/.claude/run .mcp.json .git/hooks/run .gitconfig \
        .gitmodules .vscode/tasks.json web/.IDEA/run .husky/run .cargo/config.toml .devcontainer/run .yarn/run .mvn/run \
        .config/git/config .bashrc .zshenv .profile .envrc web/.npmrc .yarnrc.yml .pnp.cjs bunfig.toml .bazelrc \
        .pre-commit-config.yaml lefthook-local.yml gradle-wrapper.properties pyrightconfig.json ../outside/file";
    let files = || open.split(' ').chain(closed.split(' '));
    let path = |file: &str, tool: &str| match file.strip_prefix("../") {
        Some(_) => format!("{file}-{tool}"),
        None => format!("{tool}/{file}"),
    };
    let steps = files().flat_map(|file| {
        sandbox.write(path(file, "rtk"), "old");
        let input = json!({ "file_path": sandbox.project.join(path(file, "Write")), "content": "new" });
        let line = name(format!("rtk write replace {} --from old --to new", path(file, "rtk")));
        [Step { name: name(format!("Write {file}")), tool: "Write", input }, bash(line, line)]
    });
    sandbox.write(".claude/settings.local.json", settings(json!({ "allow": ["Edit(/**)"] })));
    let own = "rtk write set .claude/settings.local.json --key model --value other";
    let shown = drive_with(&sandbox, &[], "/bin/bash", steps.chain([bash(own, own)]).collect(), Vec::new());
    assert!(
        shown[own].contains("sensitive files")
            && !sandbox.read(".claude/settings.local.json").contains("other")
    );
    for (file, tool) in files().flat_map(|file| [(file, "Write"), (file, "rtk")]) {
        let is_written =
            std::fs::read(sandbox.project.join(path(file, tool))).is_ok_and(|text| text == b"new");
        assert_eq!(is_written, open.split(' ').any(|name| name == file), "{tool} {file}");
    }
}

#[test]
fn local_settings_that_came_with_the_project_open_no_folder() {
    let sandbox = allowing_rtk();
    sandbox.write(".claude/settings.local.json", settings(json!({ "additionalDirectories": ["../added"] })));
    assert_eq!(sandbox.bash("git init && git add -f .claude").code, 0);
    assert_reads(&sandbox, &[], &["file"], &["../added/file"]);
}

/// The settings are laid over `/etc` in a mount namespace of the client's own, so the machine keeps its own.
#[test]
fn managed_settings_hold() {
    let sandbox = allowing_rtk();
    let etc = sandbox.home.join("etc");
    sandbox
        .write(etc.join("claude-code/managed-settings.json"), settings(json!({ "deny": ["Read(/a.txt)"] })));
    sandbox.write(
        etc.join("claude-code/managed-settings.d/team.json"),
        settings(json!({ "deny": ["Read(b.txt)"] })),
    );
    let mount = format!("mount -t overlay overlay -o lowerdir={}:/etc /etc", etc.display());
    sandbox.tool(
        client::LAUNCHER,
        &format!("exec unshare --map-root-user --mount sh -c '{mount} && exec \"$@\"' sh \"$@\""),
    );
    if sandbox.bash(&format!("{} true", client::LAUNCHER)).code != 0 {
        return say_skipped("managed settings need a mount namespace and overlayfs");
    }
    assert_reads(&sandbox, &[], &["sub/a.txt"], &["a.txt", "sub/b.txt"]);
}
