//! `rtk json`, `rtk deps` and `rtk env`.

use crate::sandbox::{Sandbox, fake_token};

#[test]
fn json_shows_structure_redacts_keys_and_is_recorded() {
    let sandbox = Sandbox::new();
    let text = format!("\u{feff}{{\"password\": \"hunter2\", \"{}\": [1]}}", fake_token());
    sandbox.write("a.json", &text);
    let view = sandbox.rtk(&["json", "a.json"]).stdout;
    assert_eq!(view, "{password: string, \"[REDACTED_API_KEY]\": [1] number}\n");
    let record = &sandbox.ledger()[0];
    assert_eq!((&record["raw_bytes"], &record["view_bytes"]), (&text.len().into(), &view.len().into()));
    assert_eq!(sandbox.rtk_with_input(&["json", "--depth", "0", "-"], text).stdout, "{… 2 keys}\n");
}

#[test]
fn json_names_what_is_wrong() {
    let sandbox = Sandbox::new();
    for (input, cause) in [(&b"{\n\"a\" 1}"[..], "stdin: line 2: expected `:`"), (b"\x1f\x8b\x08", "gzip")] {
        let ran = sandbox.rtk_with_input(&["json", "-"], input);
        assert!(ran.code == 1 && ran.stdout.is_empty() && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn deps_follows_members_and_goes_on_after_a_broken_manifest() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = ['.', 'crates/*']\nexclude = ['crates/old']\n");
    sandbox.write("crates/a/Cargo.toml", "[package]\nname = 'a'\n[dependencies]\njsonwebtoken = '9'\n");
    sandbox.write("crates/old/Cargo.toml", "[package]\nname = 'old'\n");
    sandbox.write("package.json", "{\n,}");
    sandbox.write("requirements/dev.txt", "pytest\n");
    let ran = sandbox.rtk(&["deps"]);
    let expected = "Cargo.toml\n  members: ., crates/*\nrequirements/dev.txt\n  requirements: pytest\n\
        crates/a/Cargo.toml: a\n  dependencies: jsonwebtoken 9\n";
    assert_eq!((ran.code, ran.stdout.as_str()), (1, expected));
    assert!(ran.stderr.starts_with("rtk: package.json: line 2: "), "{ran:?}");
    assert_eq!(sandbox.rtk(&["deps", "Cargo.toml"]).stdout, "Cargo.toml\n  members: ., crates/*\n");

    sandbox.write("setup.py", "");
    assert!(sandbox.rtk(&["deps"]).stdout.ends_with("\nsetup.py: not read, and may declare more\n"));

    sandbox.write("src/main.rs", "");
    for (path, cause) in [("src", "no Cargo"), ("gone", "No such file")] {
        let ran = sandbox.rtk(&["deps", path]);
        assert!(ran.code == 1 && ran.stderr.contains(&format!("{path}: {cause}")), "{ran:?}");
    }
}

#[test]
fn env_masks_by_name_and_by_shape() {
    let sandbox = Sandbox::new();
    let set =
        format!("X_PASSWORD=1 X_TOKEN_CI=a X_TOKEN_FILE=/t X_SECRET= X_A={} X_B=$'a\\nb'", fake_token());
    let expected = "X_A=[REDACTED_API_KEY]\nX_B=a\n  b\nX_PASSWORD=[REDACTED_PASSWORD]\nX_SECRET=\n\
        X_TOKEN_CI=[REDACTED_SECRET]\nX_TOKEN_FILE=/t\n";
    assert_eq!(sandbox.bash(&format!("{set} rtk env -f x_")).stdout, expected);
    assert!(sandbox.rtk(&["env"]).stdout.contains("\nLANG=C.UTF-8\n"));
    assert_eq!(sandbox.rtk(&["env", "-f", "UTF-8"]).stdout, "no variable's name holds \"UTF-8\"\n");
}

#[test]
fn env_gives_a_long_path_list_a_line_each() {
    let long = "/folder".repeat(10);
    let ran = Sandbox::new().bash(&format!("LIST={long}:/b:{long} rtk env --filter=list"));
    assert_eq!(ran.stdout, format!("LIST=[2 paths, and 1 repeated]\n  {long}\n  /b\n"));
}

#[test]
fn env_with_a_command_runs_it_with_its_filter_and_guardrails() {
    let sandbox = Sandbox::new();
    let ran = sandbox.rtk(&["env", "-u", "LANG", "A=b", "sh", "-c", "echo $A$LANG -f; exit 3"]);
    assert!(ran.code == 3 && ran.stdout.starts_with("b -f\n"), "{ran:?}");

    sandbox.tool("git", "touch ran");
    assert_ne!(sandbox.rtk(&["env", "A=b", "git", "reset", "--hard"]).code, 0);
    assert!(!sandbox.project.join("ran").exists());

    sandbox.tool("pytest", "echo '=== test session starts ==='; echo 'rootdir: /p'; seq -f 'test_%g.py .. [100%%]' 50; echo '=== 100 passed in 0.01s ==='");
    let view = sandbox.rtk(&["env", "A=b", "pytest"]).stdout;
    assert!(view.contains("100 passed") && !view.contains("rootdir"), "{view}");
}

#[test]
fn the_shell_parser_sees_what_env_runs() {
    let program = |line| rtk_sh::commands(line).unwrap().remove(0).program;
    assert_eq!(program("rtk env -i A=b cargo test"), "cargo");
    assert_eq!(program("rtk env -f cargo"), "env");
}
