//! `rtk mcp install`

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, run};

const APPLICATIONS: &str = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };

/// A client, and its file for all projects and for one.
const FILES: [(&str, &str, &str); 16] = [
    ("claude", "APP/Claude/claude_desktop_config.json", ""),
    ("claude-code", ".claude.json", ".mcp.json"),
    ("cursor", ".cursor/mcp.json", ".cursor/mcp.json"),
    ("codex", ".codex/config.toml", ".codex/config.toml"),
    ("gemini", ".gemini/settings.json", ".gemini/settings.json"),
    ("copilot", ".copilot/mcp-config.json", ".github/mcp.json"),
    ("vscode", "APP/Code/User/mcp.json", ".vscode/mcp.json"),
    ("opencode", ".config/opencode/opencode.json", "opencode.json"),
    ("kilocode", ".config/kilo/kilo.json", "kilo.json"),
    ("vibe", ".vibe/config.toml", ""),
    ("hermes", ".hermes/config.yaml", ""),
    ("cline", ".cline/data/settings/cline_mcp_settings.json", ""),
    ("pi", ".pi/agent/mcp.json", ".pi/mcp.json"),
    ("roo-code", "", ".roo/mcp.json"),
    ("windsurf", ".codeium/windsurf/mcp_config.json", ""),
    ("antigravity", ".gemini/config/mcp_config.json", ""),
];

fn install(sandbox: &Sandbox, client: &str, flags: &[&str]) -> Ran {
    sandbox.rtk(&[&["mcp", "install", "--client", client], flags].concat())
}

#[track_caller]
fn succeed(sandbox: &Sandbox, client: &str, flags: &[&str]) -> String {
    install(sandbox, client, flags).succeeded_quietly()
}

fn global_file(sandbox: &Sandbox, client: &str) -> PathBuf {
    let (_, file, _) = FILES.iter().find(|(name, ..)| *name == client).unwrap();
    sandbox.home.join(file.replace("APP", APPLICATIONS))
}

fn servers(sandbox: &Sandbox, client: &str) -> Value {
    serde_json::from_str::<Value>(&sandbox.read(global_file(sandbox, client))).unwrap()["mcpServers"].take()
}

fn listing(sandbox: &Sandbox) -> String {
    sandbox.bash("find ~ . -mindepth 1 | sort").stdout
}

#[test]
fn every_client_gets_one_entry_and_the_uninstall_leaves_nothing() {
    let sandbox = Sandbox::new();
    let binary = sandbox.bin.join("rtk").display().to_string();
    for (client, global, project) in FILES {
        for (file, flag) in [(global, "--global"), (project, "--project")] {
            if file.is_empty() {
                let refused = install(&sandbox, client, &[flag]);
                assert!(refused.code == 1 && refused.stderr.contains("--project"), "{refused:?}");
                continue;
            }
            let path = if flag == "--global" { global_file(&sandbox, client) } else { file.into() };
            assert!(succeed(&sandbox, client, &[flag, "--dry-run"]).contains("would create"));
            assert_eq!(listing(&sandbox), "");
            succeed(&sandbox, client, &[flag]);
            let text = sandbox.read(&path);
            assert!(text.contains(&binary) && text.contains("\"start\""), "{text}");
            assert!(succeed(&sandbox, client, &[flag]).contains("nothing was changed"));
            succeed(&sandbox, client, &[flag, "--uninstall"]);
            assert_eq!(listing(&sandbox), "", "{client}");
        }
    }
}

#[test]
fn the_users_bytes_come_back_even_after_an_update() {
    let sandbox = Sandbox::new();
    let json = [
        "",
        "{}",
        "{\"a\":1}",
        "\u{feff}{\r\n\t// é\r\n\t\"mcpServers\": { },\r\n}\r\n",
        "{ \"mcpServers\": {\n  \"x\": {} // mine\n}}",
    ];
    let codex = ["", "a = 1", "# é\r\n[mcp_servers.x]\r\ncommand = 'x'\r\n\r\n", "[mcp_servers]\n# end"];
    let vibe = [
        "mcp_servers = []\n[t]\n",
        "mcp_servers = [\n  { name = 'x' },\n]\n",
        "[[mcp_servers]]\nname = 'x'\n",
    ];
    let hermes = [
        "",
        "a: 1",
        "a: 1\r\n",
        "mcp_servers: {} # none\nb: 2\n",
        "mcp_servers:\n    x:\n        command: x\n",
        "mcp_servers:",
        "mcp_servers:\n  x:\n    command: x\r\n",
        "a: 1\nmcp_servers:\r\n  x:\n    command: x\n",
    ];
    for (client, texts) in [("cursor", &json[..]), ("codex", &codex), ("vibe", &vibe), ("hermes", &hermes)] {
        let path = global_file(&sandbox, client);
        for text in texts {
            sandbox.write(&path, text);
            let before = listing(&sandbox);
            succeed(&sandbox, client, &[]);
            succeed(&sandbox, client, &["--root", "."]);
            assert_eq!(sandbox.read(&path).matches("\"--root\"").count(), 1);
            succeed(&sandbox, client, &["--uninstall"]);
            assert_eq!((sandbox.read(&path), listing(&sandbox)), (text.to_string(), before), "{client}");
        }
    }
}

#[test]
fn an_entry_that_its_agent_rewrote_is_updated_and_removed_alone() {
    let sandbox = Sandbox::new();
    let cases = [
        (
            "cursor",
            r#"{"mcpServers": {"#,
            r#""rtk": {"command": "/old/rtk", "args": ["mcp", "start"], "env": {"KEEP": "1"}},"#,
            r#""x": {}}}"#,
        ),
        (
            "codex",
            "a = 1\n",
            "\n[mcp_servers.rtk]\ncommand = '/old/rtk'\nargs = [\n 'mcp', 'start',\n]\n\n[mcp_servers.rtk.env]\nKEEP = '1'\n",
            "\n# trust\n[projects.x]\nb = 2\n",
        ),
        (
            "vibe",
            "[[mcp_servers]]\nname = 'x'\n",
            "\n[[mcp_servers]]\nname = 'rtk'\ncommand = '/old/rtk'\nargs = ['mcp', 'start']\nKEEP = 1\n",
            "\n[t]\n",
        ),
        (
            "hermes",
            "mcp_servers:\n",
            "  rtk:\n    args:\n    - mcp\n    - start\n    command: /old/rtk\n    env:\n      KEEP: '1'\n",
            "  x:\n    command: x\n",
        ),
    ];
    for (client, before, ours, after) in cases {
        let path = global_file(&sandbox, client);
        sandbox.write(&path, [before, ours, after].concat());
        succeed(&sandbox, client, &["--root", "."]);
        let text = sandbox.read(&path);
        assert!(text.contains("KEEP") && text.contains("--root") && !text.contains("/old/"), "{text}");
        succeed(&sandbox, client, &["--uninstall"]);
        assert_eq!(sandbox.read(&path), [before, after].concat());
    }
}

#[test]
fn a_broken_file_or_someone_elses_entry_is_left_as_it_is() {
    let sandbox = Sandbox::new();
    let cases = [
        ("cursor", "{\"mcpServers\": ", "line 1"),
        ("cursor", "{\"mcpServers\": []}", "not an object"),
        ("cursor", r#"{"mcpServers": {"rtk": {"command": "other"}}}"#, "someone else's"),
        ("codex", "a = 1\nb = \n", "line 2"),
        ("codex", "[mcp_servers.rtk]\nurl = 'x'\n", "someone else's"),
        ("codex", "mcp_servers = { x = {} }\n", "cannot be edited safely"),
        ("hermes", "mcp_servers: [x]\n", "not a plain mapping"),
    ];
    for (client, text, cause) in cases {
        let path = global_file(&sandbox, client);
        sandbox.write(&path, text);
        let ran = install(&sandbox, client, &[]);
        assert!(ran.code == 1 && ran.stderr.contains(cause), "{ran:?}");
        install(&sandbox, client, &["--uninstall"]);
        assert_eq!(sandbox.read(&path), text);
    }
}

#[test]
fn claude_desktop_is_given_the_project() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.project.join(".git")).unwrap();
    let from_home = || {
        run(
            sandbox.command("rtk").args(["mcp", "install", "--client", "claude"]).current_dir(&sandbox.home),
            b"",
        )
    };
    assert!(from_home().stdout.contains("outside any project"));
    assert_eq!(servers(&sandbox, "claude")["rtk"]["args"], json!(["mcp", "start"]));

    succeed(&sandbox, "claude,cursor", &[]);
    assert!(from_home().stdout.contains("nothing was changed"));
    assert_eq!(
        servers(&sandbox, "claude")["rtk"]["args"],
        json!(["mcp", "start", "--root", sandbox.project])
    );
    assert_eq!(servers(&sandbox, "cursor")["rtk"]["args"], json!(["mcp", "start"]));
    for root in ["/", sandbox.home.to_str().unwrap(), "missing"] {
        let ran = install(&sandbox, "claude", &["--root", root]);
        assert!(ran.code == 1 && ran.stderr.contains("--root"), "{ran:?}");
    }
}
