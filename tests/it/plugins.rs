//! `plugins.toml`, trust, and the narrower views.

use crate::sandbox::{Sandbox, assert_has, fake_token};

const RULES: &str = "[[plugin]]\nbin = \"checker\"\ndrop_prefixes = [\"DEBUG\", \"Analyzing\"]\nkeep_prefixes = [\"Error:\", \"Found\"]\n";
const FILTERED: &str = "plain\nFound 2\n";

fn with_checker() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.tool(
        "checker",
        "echo 'DEBUG loading the rules'; echo 'Analyzing every file'; echo plain; echo 'Found 2'",
    );
    sandbox
}

fn global(sandbox: &Sandbox, rules: &str) {
    sandbox.write(sandbox.home.join(".config/rtk/plugins.toml"), rules);
}

#[test]
fn a_global_plugin_applies_on_every_way_in() {
    let sandbox = with_checker();
    assert_eq!(sandbox.rtk(&["rewrite", "checker"]).code, 1);
    global(&sandbox, RULES);
    for line in [
        "rtk checker",
        "rtk plugin -- checker",
        "rtk sh -c 'cd . && checker | tail'",
        "checker | rtk pipe --command checker",
    ] {
        assert_eq!(sandbox.bash(line).stdout, FILTERED, "{line}");
    }
    assert_eq!(sandbox.rtk(&["rewrite", "checker ."]).stdout, "rtk checker .\n");
    assert!(sandbox.bash("rtk sh -c 'checker | grep DEBUG'").stdout.contains("DEBUG"));
}

#[test]
fn a_projects_plugin_needs_trust_which_an_edit_ends() {
    let sandbox = with_checker();
    let applies = || sandbox.rtk(&["checker"]).stdout == FILTERED;
    sandbox.write("plugins.toml", RULES);
    assert!(!applies());
    assert_eq!(sandbox.rtk(&["plugin", "--", "checker"]).stdout, FILTERED);
    assert!(sandbox.rtk(&["trust"]).stdout.ends_with("plugins for checker\n"));
    assert!(applies());
    sandbox.write("plugins.toml", format!("{RULES}# edited\n"));
    assert!(!applies());
    sandbox.bash("rtk trust && rtk untrust");
    assert!(!applies());
}

#[test]
fn arguments_and_patterns_choose() {
    let sandbox = with_checker();
    global(
        &sandbox,
        "[[plugin]]\nbin = 'checker'\nargs = ['run']\nargs_regex = '--level=\\d'\ndrop_regex = ['^[A-Z]{5} ', 'every']",
    );
    assert_eq!(sandbox.bash("rtk checker -q run --level=3").stdout, FILTERED);
    for args in ["run", "list --level=3"] {
        assert!(sandbox.bash(&format!("rtk checker {args}")).stdout.contains("DEBUG"));
    }
}

#[test]
fn a_plugin_hides_no_failure_and_shows_no_secret() {
    let sandbox = Sandbox::new();
    sandbox.tool("checker", &format!("seq 50; echo 'key {}'; echo 'error: it broke'; exit 4", fake_token()));
    global(&sandbox, "[[plugin]]\nbin = 'checker'\ndrop_regex = ['']\nkeep_prefixes = ['key']");
    let ran = sandbox.rtk(&["checker"]);
    assert_eq!((ran.code, ran.stdout.as_str()), (4, "key [REDACTED_API_KEY]\nerror: it broke\n[exit 4]\n"));
    assert!(sandbox.bash("rtk sh -c 'checker || true'").stdout.contains("error: it broke"));
}

#[test]
fn a_broken_file_is_named_with_its_line_and_the_command_runs() {
    let sandbox = with_checker();
    for rules in [
        "[[plugin]]\nbin = 'checker'\ndrop_prefix = []",
        "[[plugin]]\nbin = 'checker'\ndrop_regex = ['a', '(']",
        "\n\n[[plugin",
    ] {
        global(&sandbox, rules);
        for args in [&["checker"][..], &["plugin", "--", "checker"]] {
            let ran = sandbox.rtk(args);
            assert!(ran.code == 0 && ran.stdout.contains("Found 2"), "{ran:?}");
            assert_eq!(ran.stderr.matches("plugins.toml: line 3: ").count(), 1, "{ran:?}");
        }
        assert_eq!(sandbox.rtk(&["plugin", "test"]).code, 1);
    }
}

#[test]
fn examples_are_checked() {
    let sandbox = Sandbox::new();
    let example =
        |output: &str| format!("[[plugin.example]]\ninput = \"DEBUG a\\nb\"\noutput = \"{output}\"\n");
    sandbox.write("plugins.toml", format!("{RULES}{}", example("b")));
    assert_eq!(sandbox.rtk(&["plugin", "test"]).stdout, "examples: 1 passed, 0 failed\n");
    sandbox.write("plugins.toml", format!("{RULES}{}", example("c")));
    let ran = sandbox.rtk(&["plugin", "test"]);
    assert!(
        ran.code == 1 && ran.stdout.contains("plugins.toml:6: checker\n--- expected\nc\n--- got\nb\n"),
        "{ran:?}"
    );
}

#[test]
fn narrower_views_keep_the_problem_and_the_status() {
    let sandbox = Sandbox::new();
    let chatter = "for w in alpha beta gamma delta; do echo \"the $w stage has plenty to say\"; done";
    sandbox.tool("job", &format!("{chatter}; echo 'warning: old'; printf 'error: bad\\n  at x.c:3\\n'; {chatter}; echo one; echo two; exit 5"));
    let errors = sandbox.rtk(&["err", "job"]);
    assert_eq!(
        errors.stdout,
        "warning: old\nerror: bad\n  at x.c:3\none\ntwo\n[exit 5; 8 lines left out] rtk show-log 1\n"
    );
    let failures = sandbox.rtk(&["test", "job"]);
    assert!(failures.stdout.starts_with("error: bad\n  at x.c:3\none\n"), "{failures:?}");
    assert_eq!([errors.code, failures.code, sandbox.rtk(&["summary", "job"]).code], [5; 3]);
    assert_eq!(sandbox.rtk(&["sh", "-c", "rtk err job"]).stdout.lines().count(), 6);
    assert!(sandbox.rtk(&["recall", "last"]).stdout.contains("alpha"));
}

#[test]
fn a_failure_in_unknown_words_is_not_narrowed_away() {
    let sandbox = Sandbox::new();
    sandbox.tool(
        "job",
        "echo 'le disque est plein, et depuis longtemps'; seq -f 'étape numéro %g du travail' 9; exit 1",
    );
    assert!(sandbox.rtk(&["err", "job"]).stdout.contains("le disque est plein"));
}

#[test]
fn a_summary_is_short_and_a_log_is_collapsed() {
    let sandbox = Sandbox::new();
    sandbox.bash("{ seq -f 'served request %g' 900; echo 'ERROR lost the lease'; seq -f 'served request %g' 900; } > app.log");
    for line in ["rtk summary cat app.log", "rtk log app.log", "rtk log - < app.log"] {
        let view = sandbox.bash(line).stdout;
        assert_has(&view, &["ERROR lost the lease", "rtk show-log"]);
        assert!(view.len() <= 1_500, "{view}");
    }
}

#[test]
fn shorthands_find_the_projects_own_tools_and_rewrite_spares_them() {
    let sandbox = Sandbox::new();
    for tool in ["phpunit", "go", "kubectl"] {
        sandbox.tool(tool, &format!("echo global {tool} \"$@\""));
    }
    sandbox.tool("local", "echo local \"${0##*/}\" \"$@\"");
    assert_eq!(sandbox.rtk(&["rewrite", "phpunit"]).code, 3);
    sandbox.bash("git init -q; mkdir -p vendor/bin node_modules/.bin src; for t in vendor/bin/phpunit node_modules/.bin/{eslint,biome}; do cp ../bin/local $t; done");
    for (typed, ran) in [
        ("phpunit -c x", "local phpunit -c x"),
        ("lint", "local eslint ."),
        ("lint biome check", "local biome check"),
        ("go_test ./...", "global go test ./..."),
        ("kubectl pods -A", "global kubectl get pods -A"),
    ] {
        assert_eq!(sandbox.bash(&format!("cd src; rtk {typed}")).stdout.trim_end(), ran);
    }
    assert_eq!(sandbox.rtk(&["rewrite", "phpunit"]).code, 1);
    assert_eq!(sandbox.rtk(&["rewrite", "npx eslint ."]).code, 3);
}

#[test]
fn a_shorthand_meets_the_rules_of_what_it_runs() {
    let sandbox = Sandbox::new();
    let denied = r#"["Bash(go test:*)", "Bash(kubectl get:*)", "Bash(eslint:*)"]"#;
    sandbox.write(".claude/settings.json", format!(r#"{{"permissions": {{"deny": {denied}}}}}"#));
    for line in ["rtk go_test ./...", "rtk kubectl pods", "rtk lint", "rtk err go_test"] {
        assert_eq!(sandbox.rtk(&["rewrite", line]).code, 2, "{line}");
    }
    assert_eq!(sandbox.rtk(&["rewrite", "lint"]).code, 1);
}
