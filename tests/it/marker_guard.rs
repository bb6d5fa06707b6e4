//! A marker never overwrites its secret, and is ordinary text anywhere else. In a line, `MARK` stands for a marker.

use serde_json::json;

use crate::sandbox::{RTK, Ran, Sandbox, fake_token, run};

const SHELL: &str = env!("CARGO_BIN_EXE_rtk-shell");
const SECRET: &str = "Summer2024x";
const MARKER: &str = "[REDACTED_PASSWORD_2]";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in [".env", "conf/.env"] {
        sandbox.write(file, format!("PORT=1\nDB_PASSWORD={SECRET}\n"));
    }
    for file in ["app.py", "tests/test_app.py", "README.md"] {
        sandbox.write(file, format!("TOKEN = \"{}\"\n# TODO\n", fake_token()));
    }
    let shown = format!("PORT=2\nDB_PASSWORD={MARKER}\n");
    for file in ["new", "staged/.env"] {
        sandbox.write(file, &shown);
    }
    sandbox.write("fix.py", format!("open('.env', 'w').write({shown:?})\n"));
    sandbox.write("fix.sh", format!("cd conf\ncat > .env <<E\n{shown}E\n"));
    sandbox.write(
        "fix.patch",
        format!("--- a/.env\n+++ b/.env\n@@ -2 +2 @@\n-DB_PASSWORD={SECRET}\n+DB_PASSWORD={MARKER}\n"),
    );
    sandbox.write("plain.txt", "no secret\n");
    std::os::unix::fs::symlink(".env", sandbox.project.join("link")).unwrap();
    sandbox
}

fn marked(line: &str) -> String {
    line.replace("ESCAPED_MARK", &MARKER.replace('[', r"\[").replace(']', r"\]")).replace("MARK", MARKER)
}

fn shell(sandbox: &Sandbox, line: &str) -> Ran {
    run(sandbox.command(SHELL).args(["-c", &marked(line)]), b"")
}

fn is_refused(ran: &Ran) -> bool {
    ran.code == 2 && ran.stderr.contains("marker over a secret")
}

#[test]
fn every_route_to_the_secret_is_refused() {
    let sandbox = project();
    let lines = [
        "cat > .env <<'E'\nPORT=2\nDB_PASSWORD=MARK\nE",
        "cat <<E | sudo tee .env >/dev/null\nDB_PASSWORD=MARK\nE",
        "tee .env <<< 'DB_PASSWORD=MARK'",
        "echo DB_PASSWORD=ESCAPED_MARK >| link",
        "printf 'PORT=2\\nDB_PASSWORD=%s\\n' 'MARK' > \"$PWD/.env\"",
        "cd conf && { echo PORT=2; echo 'DB_PASSWORD=MARK'; } > .env",
        "echo PORT=2 > .env; echo 'DB_PASSWORD=MARK' >> .env",
        "rm .env && echo 'DB_PASSWORD=MARK' >> .env",
        "for pair in PORT=2 'DB_PASSWORD=MARK'; do echo \"$pair\"; done > .env",
        "f=.env; text='DB_PASSWORD=MARK'; echo \"$text\" > $f",
        "echo 'DB_PASSWORD=MARK' | sh -c 'cat > .env'",
        "bash -c \"echo 'DB_PASSWORD=MARK' > .env\"",
        "echo 'DB_PASSWORD=MARK' | dd of=.env",
        "sed -i 's/^DB_PASSWORD=.*/DB_PASSWORD=MARK/' .env",
        "sed -i.bak -e '2s|=.*|=ESCAPED_MARK|' conf/.e*",
        "sed -i '2c DB_PASSWORD=MARK' .env",
        "sed -i '/^DB/d' .env; echo 'DB_PASSWORD=MARK' >> .env",
        "for f in .env conf/.env; do sed -i '2s/=.*/=MARK/' \"$f\"; done",
        "find . -name .env -exec sed -i '2s/=.*/=MARK/' {} +",
        "sed '2s/=.*/=MARK/' .env > t && mv t .env",
        "perl -pi -e 's/(?<=PASSWORD=).*/MARK/' .env",
        "awk -i inplace 'NR == 2 { $0 = \"DB_PASSWORD=MARK\" } 1' .env",
        "ed -s .env <<E\n2c\nDB_PASSWORD=MARK\n.\nw\nE",
        "python3 -c \"open('.env', 'w').write('DB_PASSWORD=MARK')\"",
        "python3 - <<'E'\n# it's short\nfrom pathlib import Path\n(Path('conf') / '.env').write_text('A=1\\nDB_PASSWORD=MARK')\nE",
        "python3 - .env <<'E'\nimport sys\nopen(sys.argv[1], 'w').write('DB_PASSWORD=MARK')\nE",
        "node -e \"require('fs').writeFileSync('./.env', 'DB_PASSWORD=MARK')\"",
        "python3 -c \"import os; os.replace('new', '.env')\"",
        "python3 fix.py",
        "bash fix.sh",
        "cat > s.py <<'E'\nopen('.env', 'w').write('DB_PASSWORD=MARK')\nE\npython3 s.py",
        "git apply fix.patch",
        "patch -p1 < fix.patch",
        "cat fix.patch | patch .env",
        "apply_patch <<'E'\n*** Begin Patch\n*** Add File: .env\n+DB_PASSWORD=MARK\n*** End Patch\nE",
        "t=$(mktemp); echo 'DB_PASSWORD=MARK' > \"$t\"; mv \"$t\" .env",
        "mv new .env",
        "cp -f staged/.env conf/",
        "cp staged/.e* .",
        "install -m 600 new .env",
        "cat new > .env",
        "sort < new > .env",
        "rtk cp new .env",
        "cp -r staged/. conf",
        "sort -o .env new",
        "cp <(echo 'DB_PASSWORD=MARK') .env",
        "exec 3> .env; echo 'DB_PASSWORD=MARK' >&3",
        "cd \"$(git rev-parse --show-toplevel)\" && echo 'DB_PASSWORD=MARK' > .env",
        "for folder in conf; do echo 'DB_PASSWORD=MARK' > \"$folder/.env\"; done",
        "echo 'DB_PASSWORD=MARK' > t; cd conf; mv ../t ../.env",
        "python3 -c \"open('app.py', 'w').write('import os\\nTOKEN = \\\"MARK\\\"')\"",
        "echo 'TOKEN = \"MARK\"' > tests/test_app.py",
        "sed -i 's/^TOKEN.*/TOKEN = \"MARK\"/' README.md",
    ];
    let passed: Vec<_> =
        lines.iter().filter(|line| !is_refused(&sandbox.rtk(&["rewrite", &marked(line)]))).collect();
    assert!(passed.is_empty(), "{passed:#?}");
}

#[test]
fn a_marker_is_ordinary_text_anywhere_else() {
    let sandbox = project();
    sandbox.write("tests/test_cli.py", marked("(folder / '.env').write_text('MARK')\n"));
    let lines = [
        "echo 'DB_PASSWORD=MARK' > .env.example",
        "cat > plain.txt <<'E'\nDB_PASSWORD=MARK\nE",
        "echo '# shown as MARK' >> .env",
        "echo '# shown as MARK' | tee -a .env",
        "sed -i '$a # shown as MARK' .env",
        "sed -i 's/TODO/shown as ESCAPED_MARK/' app.py",
        "sed -i 's/^# T.*/assert \"MARK\" in out/' tests/test_app.py",
        "python3 -c \"p = 'README.md'; s = open(p).read(); open(p, 'w').write(s + 'MARK')\"",
        "echo '# MARK' | cat - app.py > t && mv t app.py",
        "sed -i 's/^PORT=.*/PORT=2/' .env; echo 'MARK'",
        "echo PORT=2 > .env",
        "cp plain.txt .env",
        "cp .env new",
        "mv new other",
        "cp -n new .env",
        "grep -rnF 'MARK' .env . > plain.txt",
        "grep -vF 'MARK' .env > t; mv t .env",
        "sed -i '/ESCAPED_MARK/d' .env",
        "python3 -c \"print('MARK' in open('.env').read())\"",
        "python3 -c \"open('.env.example', 'w').write(open('.env').read()[:19] + 'MARK')\"",
        "python3 tests/test_cli.py",
        "python3 -c \"open('.env', 'a').write('# MARK')\"",
        "python3 - <<'E'\nopen('guide.md', 'w').write(\"In '.env' it shows as MARK\")\nE",
        "sed -i 's/^# T.*/# shown as MARK/' app.py",
        "cd \"$(mktemp -d)\" && echo 'DB_PASSWORD=MARK' > .env",
        "git apply --check fix.patch",
        "git commit -m 'Show MARK' .env",
    ];
    let refused: Vec<_> =
        lines.iter().filter(|line| sandbox.rtk(&["rewrite", &marked(line)]).code == 2).collect();
    assert!(refused.is_empty(), "{refused:#?}");
}

#[test]
fn each_way_of_running_a_line_refuses_and_names_a_way_that_works() {
    let sandbox = project();
    let line = marked("echo 'DB_PASSWORD=MARK' > .env");
    let script = rtk_agents::claude::script_for(&line);
    for ran in [
        shell(&sandbox, &line),
        sandbox.rtk(&["claude-shell", "bash", "-c", &script]),
        sandbox.rtk(&["sh", "-c", &line]),
    ] {
        assert!(
            is_refused(&ran) && ran.stderr.contains("line 2 of .env") && !ran.stderr.contains(SECRET),
            "{ran:?}"
        );
    }
    for agent in rtk_agents::AGENTS {
        let ran = run(
            sandbox.command(RTK).args(["hook", agent.name]),
            (agent.hooks.sample)(&line).to_string().as_bytes(),
        );
        assert!((ran.stdout + &ran.stderr).contains("marker over a secret"), "{}", agent.name);
    }
    let advice = shell(&sandbox, &line).stderr.split('`').nth(1).unwrap().replace("FILE", ".env");
    assert_eq!(shell(&sandbox, &advice).code, 0);
    assert_eq!(sandbox.read(".env"), format!("PORT=2\nDB_PASSWORD={SECRET}\n"));
}

#[test]
fn a_file_is_guarded_however_it_was_saved() {
    let sandbox = project();
    let text = format!("PORT=1\r\nDB_PASSWORD={SECRET}");
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16, &[b"# caf\xe9\n", text.as_bytes()].concat()] {
        sandbox.write(".env", bytes);
        assert!(is_refused(&sandbox.rtk(&["rewrite", "mv new .env"])));
        assert_eq!(sandbox.rtk(&["rewrite", &marked("echo '# MARK' >> .env")]).code, 1);
    }
}

#[test]
fn the_native_tools_of_every_agent_are_guarded() {
    let sandbox = project();
    let (shown, comment) = (marked("PORT=2\nDB_PASSWORD=MARK\n"), marked("PORT=1 # not MARK"));
    let patch = |old: &str, new: &str| {
        format!(
            "*** Begin Patch\n*** Update File: .env\n@@\n-{old}\n+{}\n*** End Patch\n",
            new.replace('\n', "\n+")
        )
    };
    for (old, new, is_refused) in
        [(marked("DB_PASSWORD=MARK"), &shown, true), ("PORT=1".into(), &comment, false)]
    {
        let edit = json!({ "file_path": ".env", "old_string": old, "new_string": new });
        let named = |event: &str, tool: &str, input| json!({ "hook_event_name": event, "tool_name": tool, "tool_input": input });
        for (agent, payload) in [
            ("claude", named("PreToolUse", "Edit", edit.clone())),
            ("codex", named("PreToolUse", "apply_patch", json!({ "command": patch(&old, new) }))),
            ("gemini", named("BeforeTool", "replace", edit.clone())),
            ("vibe", named("pre_tool", "file_system.edit", edit.clone())),
            ("cursor", named("preToolUse", "Write", edit.clone())),
            (
                "copilot",
                named(
                    "PreToolUse",
                    "replace_string_in_file",
                    json!({ "filePath": ".env", "oldString": old, "newString": new }),
                ),
            ),
            ("copilot", json!({ "toolName": "apply_patch", "toolArgs": patch(&old, new) })),
            (
                "hermes",
                json!({ "event": "pre_tool_call", "tool_name": "patch", "args": { "patch": patch(&old, new) } }),
            ),
            (
                "kilocode",
                json!({ "event": "tool.execute.before", "tool": "apply_patch", "args": { "patchText": patch(&old, new) } }),
            ),
            (
                "pi",
                json!({ "type": "tool_call", "toolName": "edit", "input": { "path": ".env", "edits": [{ "oldText": old, "newText": new }] } }),
            ),
            (
                "cline",
                json!({ "hookName": "beforeTool", "tool_call": { "name": "editor", "input": { "path": ".env", "old_text": old, "new_text": new } } }),
            ),
            (
                "windsurf",
                json!({ "agent_action_name": "pre_write_code", "tool_info": { "file_path": ".env", "edits": [edit] } }),
            ),
        ] {
            let ran = sandbox.rtk_with_input(&["hook", agent], payload.to_string());
            let said = ran.stdout + &ran.stderr;
            assert_eq!(
                [said.contains("line 2 of .env"), said.trim().len() > 2],
                [is_refused; 2],
                "{agent}: {said}"
            );
        }
    }
}
