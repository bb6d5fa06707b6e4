use crate::sandbox::{RTK, Sandbox, assert_has, run};

const FOUND: &str = "==> src/session.py <==\n1\tdef renew_session(user):\n2\t    return user\n";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "ref: refs/heads/main\n");
    sandbox.write("src/session.py", "def renew_session(user):\n    return user\n");
    sandbox.write("web/draw.js", "function drawChart() {}\n");
    sandbox
}

/// With nothing on PATH but the sandbox's own tools.
fn rgai_alone(sandbox: &Sandbox, args: &[&str]) -> crate::sandbox::Ran {
    run(sandbox.command(RTK).env("PATH", &sandbox.bin).arg("rgai").args(args), b"")
}

#[test]
fn prints_the_definition_for_a_query_quoted_or_not() {
    let sandbox = project();
    assert_eq!(sandbox.rtk(&["rgai", "user session refresh"]).stdout, FOUND);
    assert_eq!(sandbox.rtk(&["rgai", "user", "session", "refresh", "./src"]).stdout, FOUND);
    let by_synonyms = sandbox.rtk(&["rgai", "auth token refresh"]).stdout;
    assert!(by_synonyms.starts_with("[weak matches") && by_synonyms.ends_with(FOUND), "{by_synonyms}");
    assert_eq!(sandbox.bash("cd src && rtk rgai renew").stdout, FOUND.replace("src/", ""));
    assert_eq!(sandbox.rtk(&["rgai", "renew", "web"]).code, 1);
    assert!(sandbox.rtk(&["rgai", "renew it", "nowhere"]).stderr.contains("nowhere"));
    assert!(sandbox.rtk(&["rgai", "--jsn", "renew"]).stderr.contains("no such flag"));
}

#[test]
fn a_wrong_path_with_one_candidate_is_used() {
    let sandbox = project();
    for path in ["app/src", "lib/session.py", "session.py"] {
        let ran = sandbox.rtk(&["rgai", "renew chart", path]);
        assert!(ran.stdout == FOUND && ran.stderr.contains("using src"), "{ran:?}");
    }
    sandbox.write("web/session.py", "");
    let ran = sandbox.rtk(&["rgai", "renew", "lib/session.py"]);
    assert!(ran.code == 1 && ran.stderr.contains("src/session.py, web/session.py"), "{ran:?}");
}

#[test]
fn several_queries_are_answered_in_turn_and_no_body_twice() {
    let shown = project().rtk(&["rgai", "renew session", "drawChart", "renew it", "."]).succeeded();
    let chart = "[query: drawChart]\n==> web/draw.js <==\n1\tfunction drawChart() {}\n";
    let again = "[query: renew it]\nsrc/session.py:1 renew_session (1-2): def renew_session(user):\n";
    assert_eq!(shown, format!("[query: renew session]\n{FOUND}{chart}{again}"));
}

#[test]
fn long_bodies_are_cut_to_the_match_and_files_keep_their_rank() {
    let sandbox = project();
    let filler = "        total = total + some_rather_long_name * another_rather_long_name\n".repeat(150);
    let long = format!("class Shop:\n    def sell(self):\n{filler}        light(lantern)\n{filler}");
    (0..8).for_each(|n| sandbox.write(format!("shop{n}.py"), &long));
    let shown = sandbox.rtk(&["rgai", "lantern"]).succeeded();
    assert_has(&shown, &["class Shop:", "def sell(self):", "[part of Shop.sell; all of it: rtk read shop"]);
    assert!(shown.len() < 8_000 && shown.matches("light(lantern)").count() == 8, "{shown}");
    let ranked: serde_json::Value =
        serde_json::from_str(&sandbox.rtk(&["rgai", "lantern", "--json"]).stdout).unwrap();
    let hits = ranked["results"].as_array().unwrap().iter();
    assert!(hits.map(|hit| shown.find(hit["path"].as_str().unwrap()).unwrap()).is_sorted());
}

#[test]
fn flags_set_how_many_files_are_shown() {
    let sandbox = project();
    (0..12).for_each(|n| sandbox.write(format!("{n}.txt"), "lantern\n"));
    let count = |flags: &[&str]| {
        let ran = sandbox.rtk(&[&["rgai", "lantern", "--json"], flags].concat());
        serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()["results"].as_array().unwrap().len()
    };
    assert_eq!([count(&[]), count(&["--compact"]), count(&["--max", "11"])], [8, 5, 11]);
}

#[test]
fn no_backend_shows_a_secret_or_a_denied_or_ignored_file() {
    let sandbox = project();
    let token = ["ghp", "_", "Zq8xW2mK9vB4nT7cR1yL5pD3hF6jS0aGuE2i"].concat();
    sandbox.write("deploy.py", format!("lantern = '{token}'\n"));
    sandbox.write("private/a.py", "lantern = 1\n");
    sandbox.write("ignored.py", "lantern = 2\n");
    sandbox.write(".rtkignore", "ignored.py\n");
    sandbox.write(".claude/settings.json", r#"{"permissions": {"deny": ["Read(./private/**)"]}}"#);
    let files = ["private/a.py", "ignored.py", "../outside.py", "deploy.py"];
    let found = files
        .map(|file| serde_json::json!({"file_path": file, "start_line": 1, "score": 0.5, "content": token}));
    sandbox.tool("grepai", &format!("echo '{}'", serde_json::json!(found)));
    sandbox.tool(
        "rg",
        &format!("printf './%s\\000%s\\n' {}", files.map(|file| format!("{file} 1:lantern")).join(" ")),
    );
    for backend in ["grepai", "rg", "builtin"] {
        let ran = rgai_alone(&sandbox, &["lantern", "--backend", backend]);
        assert!(
            ran.stdout.starts_with("==> deploy.py") && !ran.stdout.contains(&token),
            "{backend}: {ran:?}"
        );
        assert_eq!((ran.stdout.lines().count(), &*ran.stderr), (2, ""), "{backend}: {ran:?}");
    }
}

#[test]
fn a_backend_that_fails_or_is_missing_gives_way_and_says_so() {
    let sandbox = project();
    sandbox.global_settings("[search]\nbackend = 'grepai'\n");
    sandbox.tool("grepai", r#"echo '{"error": "no embedder"}'"#);
    let ran = rgai_alone(&sandbox, &["renew"]);
    assert_eq!(ran.stdout, FOUND);
    assert!(ran.stderr.contains("grepai failed") && ran.stderr.contains("rg is not installed"), "{ran:?}");
}

#[test]
fn a_typed_search_is_rewritten_only_where_it_would_not_be_found() {
    let sandbox = project();
    let rewrite = |line: &str| sandbox.rtk(&["rewrite", line]).stdout;
    assert_eq!(rewrite("rgai 'a b' src | wc -l"), "rtk rgai 'a b' src | wc -l\n");
    assert_eq!(rewrite("grepai search 'a b' && git status"), "rtk rgai 'a b' && rtk git status\n");
    assert_eq!(rewrite("grepai \"a b\""), "rtk rgai \"a b\"\n");
    for line in ["grepai init", "./rgai a", "echo rgai a", "rgai() { :; }; rgai a", "PATH=bin rgai a"] {
        assert_eq!(rewrite(line), "", "{line}");
    }
    sandbox.tool("grepai", "true");
    assert_eq!(rewrite("grepai search a"), "");
}

#[test]
fn a_typed_search_runs_under_the_shell_wrappers_unless_the_name_is_taken() {
    let sandbox = project();
    let shell = |line: &str| {
        let mut shell = sandbox.command(env!("CARGO_BIN_EXE_rtk-shell"));
        run(shell.env("SHELL", "/bin/sh").args(["-c", line]), b"").stdout
    };
    assert_eq!(shell("rgai renew"), FOUND);
    assert_eq!(shell("grepai search renew | cat"), FOUND);
    let script = rtk_agents::claude::script_for("rgai 'renew it' src");
    assert_eq!(sandbox.rtk(&["claude-shell", "bash", "-c", &script]).stdout, FOUND);
    sandbox.tool("rgai", "echo the real one");
    assert_eq!(shell("rgai renew"), "the real one\n");
}
