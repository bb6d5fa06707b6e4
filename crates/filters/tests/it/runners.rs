//! What holds for every test runner, with enough other output around it to get a view.

use rtk_filters::{Focus, Options};

use crate::fixture::{FINISHED, default_view_of, lines, requested, text, view_with};

fn downloads() -> String {
    lines(80, |n| format!("  Downloaded part{n} v0.1.0")) + FINISHED
}

fn ruled(title: &str) -> String {
    format!("{0} {title} {0}\n", "=".repeat(24))
}

/// The command, what it prints when no test runs, and the words that say so.
fn empty_runs() -> Vec<(&'static str, String, &'static str)> {
    let libtest = "\nrunning 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 5 filtered out; finished in 0.00s\n\n";
    let pytest = |counts: &str| {
        ruled("test session starts") + "collected 5 items / 5 deselected / 0 selected\n\n" + &ruled(counts)
    };
    let unittest = format!("Found 0 test(s).\n\n{}\nRan 0 tests in 0.000s\n\nOK\n", "-".repeat(70));
    let maven = "[INFO] Scanning for projects...\n[INFO] --- surefire:3.2.5:test (default-test) @ shop ---\n";
    vec![
        ("cargo test typo", libtest.repeat(9), "0 passed"),
        ("cargo nextest run typo", "    Starting 0 tests across 2 binaries (5 tests skipped)\n────────────\n     Summary [   0.000s] 0 tests run: 0 passed, 5 skipped\n".into(), "0 tests run"),
        ("go test -run Typo", "testing: warning: no tests to run\nPASS\nok  \tex\t0.005s\n".into(), "no tests to run"),
        ("go test -run Typo ./...", lines(40, |n| format!("ok  \tex/p{n}\t0.005s [no tests to run]")), "no tests to run"),
        ("go test -v -run Typo ./...", "testing: warning: no tests to run\nPASS\nok  \tex\t0.005s [no tests to run]\n".repeat(9), "no tests to run"),
        ("go test ./...", lines(40, |n| format!("?   \tex/p{n}\t[no test files]")), "no test files"),
        ("pytest -k typo", pytest("5 deselected in 0.01s"), "no tests ran"),
        ("pytest", pytest("5 skipped, 1 warning in 0.01s"), "no tests ran"),
        ("pytest empty", pytest("no tests ran in 0.01s"), "no tests ran"),
        ("python -m unittest", unittest.clone(), "Ran 0 tests"),
        ("./manage.py test", unittest, "Ran 0 tests"),
        ("bin/test -k typo", ruled("test process starts") + &ruled("tests finished: 0 passed, in 0.00 seconds"), "0 passed"),
        ("jest -t typo", "Test Suites: 3 skipped, 0 of 3 total\nTests:       9 skipped, 9 total\nSnapshots:   0 total\nTime:        0.4 s\n".into(), "no tests ran"),
        ("jest --passWithNoTests", "No tests found, exiting with code 0\n".into(), "No tests found"),
        ("vitest run -t typo", " RUN  v4.1.12 /shop\n\n ↓ a.test.ts (5 tests | 5 skipped)\n\n Test Files  1 skipped (1)\n      Tests  5 skipped (5)\n".into(), "no tests ran"),
        ("vitest run --passWithNoTests", " RUN  v4.1.12 /shop\n\nNo test files found, exiting with code 0\n".into(), "No test files found"),
        ("mocha -g typo", "\n\n  0 passing (1ms)\n\n".into(), "0 passing"),
        ("node --test", "ℹ tests 0\nℹ suites 0\nℹ pass 0\nℹ fail 0\nℹ duration_ms 3.1\n".into(), "tests 0"),
        ("tape t.js", "TAP version 13\n\n1..0\n# tests 0\n# pass  0\n\n# ok\n".into(), "tests 0"),
        ("bun test", "bun test v1.3.0\n\n 0 pass\n 0 fail\nRan 0 tests across 1 file. [9.00ms]\n".into(), "0 pass"),
        ("playwright test", "Running 2 tests using 1 worker\n\n  2 skipped\n".into(), "no tests ran"),
        ("playwright test -g typo", "Error: No tests found\n".into(), "No tests found"),
        ("mvn test", format!("{maven}[INFO] No tests to run.\n[INFO] BUILD SUCCESS\n"), "No tests to run"),
        ("mvn test", format!("{maven}[INFO] Tests run: 0, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS\n"), "Tests run: 0"),
        ("mvn test -DskipTests", format!("{maven}[INFO] Tests are skipped.\n[INFO] BUILD SUCCESS\n"), "Tests are skipped"),
        ("gradle test", "> Task :compileJava\n> Task :test NO-SOURCE\n\nBUILD SUCCESSFUL in 1s\n1 actionable task: 1 executed\n".into(), "no tests ran"),
        ("dotnet test --filter Typo", "Test run for /a/T.dll (.NETCoreApp,Version=v8.0)\nVSTest version 17.11.1 (x64)\n\nNo test matches the given testcase filter `Typo` in /a/T.dll\n".into(), "No test matches"),
        ("ctest -R typo", "Test project /shop/build\nNo tests were found!!!\n".into(), "No tests were found"),
        ("./shop_test --gtest_filter=Typo", "[==========] Running 0 tests from 0 test suites.\n[==========] 0 tests from 0 test suites ran. (0 ms total)\n[  PASSED  ] 0 tests.\n".into(), "0 passed"),
        ("rspec -e typo", "All examples were filtered out\n\nFinished in 0.0003 seconds (files took 0.1 seconds to load)\n0 examples, 0 failures\n".into(), "0 examples"),
        ("rails test -n typo", "# Running:\n\nFinished in 0.0004s, 0.0 runs/s, 0.0 assertions/s.\n0 runs, 0 assertions, 0 failures, 0 errors, 0 skips\n".into(), "0 runs"),
        ("phpunit --filter typo", "PHPUnit 11.5.0 by Sebastian Bergmann and contributors.\n\nNo tests executed!\n".into(), "No tests executed"),
        ("pest --filter typo", "\n   INFO  No tests found.\n\n".into(), "No tests found"),
    ]
}

#[test]
fn a_run_of_no_tests_says_so() {
    for (command, run, words) in empty_runs() {
        let output = downloads() + &run;
        for line in [format!("cargo build && {command}"), "make check".into()] {
            let view = default_view_of(&line, &output, 0);
            assert!(view.len() < output.len() && view.contains(words), "{command} as `{line}`:\n{view}");
        }
    }
}

#[test]
fn it_says_so_too_where_only_failures_were_asked_for() {
    for (command, run, words) in empty_runs() {
        let mut plan = requested(command);
        plan.focus = Focus::Failures;
        let output = format!("{run}{}", lines(60, |n| format!("cleaning up after step {n}")));
        let view = text(&view_with(&plan, output.as_bytes(), 0, Some("1"), Options::default()));
        assert!(view.contains(words), "{command}:\n{view}");
    }
}

#[test]
fn the_empty_suites_at_the_end_of_a_run_are_not_taken_for_all_of_it() {
    let (_, suites, _) = &empty_runs()[0];
    assert!(default_view_of("cargo test", suites, 0).starts_with("no tests ran: 0 passed"));
    assert!(default_view_of("cargo test | tail -45", suites, 0).starts_with("0 passed"));
}

#[test]
fn node_names_a_file_in_which_no_test_ran() {
    let run = "✔ cart.test.js (31.2ms)\nℹ tests 1\nℹ suites 0\nℹ pass 1\nℹ fail 0\nℹ duration_ms 40.1\n";
    let view = default_view_of("npm test", downloads() + run, 0);
    assert!(view.contains("✔ cart.test.js") && !view.contains("duration_ms"), "{view}");
}

const PASSES: usize = 90;

/// A flag that asks for names, and a run in which the tests `case_N` pass and `refunds` is skipped.
fn runs_with_a_skip() -> Vec<(&'static str, String)> {
    let run = |before: &str, passed: &str, skipped: &str, after: &str| {
        format!(
            "{before}{}{skipped}\n{after}",
            lines(PASSES, |n| passed.replace("NAME", &format!("case_{n}_x")))
        )
    };
    let dashes = "-".repeat(70);
    vec![
        (
            "pytest -xvs",
            run(
                &ruled("test session starts"),
                "t/a.py::NAME PASSED      [ 50%]",
                "t/a.py::refunds SKIPPED (later) [100%]",
                &ruled("90 passed, 1 skipped in 1s"),
            ),
        ),
        (
            "python -m unittest -v",
            run(
                "",
                "NAME (t.Cart.NAME) ... ok",
                "refunds (t.Cart.refunds) ... skipped 'later'",
                &format!("\n{dashes}\nRan 91 tests in 0.1s\n\nOK (skipped=1)\n"),
            ),
        ),
        (
            "cargo test -- --nocapture",
            run(
                "running 91 tests\n",
                "test cart::NAME ... ok",
                "test cart::refunds ... ignored",
                "\ntest result: ok. 90 passed; 0 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s\n",
            ),
        ),
        (
            "cargo nextest run --status-level all",
            run(
                "",
                "        PASS [   0.003s] shop NAME",
                "        SKIP [         ] shop refunds",
                "     Summary [   0.1s] 90 tests run: 90 passed, 1 skipped\n",
            ),
        ),
        (
            "go test -v",
            run(
                "",
                "=== RUN   NAME\n--- PASS: NAME (0.00s)",
                "=== RUN   refunds\n--- SKIP: refunds (0.00s)",
                "PASS\nok  \tex\t0.1s\n",
            ),
        ),
        (
            "npm test -- --verbose",
            run(
                "PASS a.test.js\n  cart\n",
                "    ✓ NAME (1 ms)",
                "    ○ skipped refunds",
                "\nTest Suites: 1 passed, 1 total\nTests:       1 skipped, 90 passed, 91 total\n",
            ),
        ),
        (
            "vitest run --reporter=verbose",
            run(
                " RUN  v4.1.12 /shop\n\n",
                " ✓ a.test.ts > cart > NAME 1ms",
                " ↓ a.test.ts > cart > refunds",
                "\n Test Files  1 passed (1)\n      Tests  90 passed | 1 skipped (91)\n",
            ),
        ),
        (
            "mocha -R spec",
            run("\n  cart\n", "    ✔ NAME", "    - refunds", "\n  90 passing (9ms)\n  1 pending\n"),
        ),
        (
            "node --test --test-reporter=spec",
            run(
                "",
                "✔ NAME (0.1ms)",
                "﹣ refunds (0.1ms) # later",
                "ℹ tests 91\nℹ pass 90\nℹ skipped 1\nℹ duration_ms 40\n",
            ),
        ),
        (
            "node --test --test-reporter tap",
            run(
                "TAP version 13\n",
                "# Subtest: NAME\nok 1 - NAME",
                "ok 91 - refunds # SKIP",
                "# tests 91\n# suites 0\n# pass 90\n# duration_ms 40\n",
            ),
        ),
        (
            "playwright test --reporter=list",
            run(
                "Running 91 tests using 1 worker\n\n",
                "  ✓   1 a.spec.ts:7:5 › NAME (40ms)",
                "  -  91 a.spec.ts:9:5 › refunds",
                "\n  1 skipped\n  90 passed (2.1s)\n",
            ),
        ),
        (
            "bun test --verbose",
            run(
                "bun test v1.3.0\n\na.test.ts:\n",
                "(pass) NAME [0.10ms]",
                "(skip) refunds",
                "\n 90 pass\n 1 skip\n 0 fail\nRan 91 tests across 1 file. [9.00ms]\n",
            ),
        ),
        (
            "gradle test --info",
            run(
                "> Task :test\n",
                "CartTest > NAME PASSED",
                "CartTest > refunds SKIPPED",
                "BUILD SUCCESSFUL in 1s\n",
            ),
        ),
        (
            "dotnet test -v n",
            run(
                "VSTest version 17.11.1 (x64)\n",
                "  Passed Shop.NAME [1 ms]",
                "  Skipped Shop.refunds [1 ms]",
                "Test Run Successful.\nTotal tests: 91\n",
            ),
        ),
        (
            "ctest -V",
            run(
                "",
                " 1/91 Test  #1: NAME ......   Passed    0.01 sec",
                "91/91 Test #91: refunds ....***Skipped   0.01 sec",
                "\n100% tests passed, 0 tests failed out of 91\n",
            ),
        ),
        (
            "./shop_test --verbose",
            run(
                "",
                "[ RUN      ] Cart.NAME\n[       OK ] Cart.NAME (0 ms)",
                "[ RUN      ] Cart.refunds\n[  SKIPPED ] Cart.refunds (0 ms)",
                "[  PASSED  ] 90 tests.\n",
            ),
        ),
        (
            "rspec -fd",
            run(
                "\nCart\n",
                "  does NAME",
                "\nPending: (Failures listed here are expected and do not affect your suite's status)\n\n  1) Cart refunds\n     # later\n     # ./a_spec.rb:9",
                "\nFinished in 0.1 seconds (files took 0.1 seconds to load)\n91 examples, 0 failures, 1 pending\n",
            ),
        ),
        (
            "rails test -v",
            run(
                "# Running:\n\n",
                "CartTest#NAME = 0.00 s = .",
                "CartTest#refunds = 0.00 s = S",
                "\n91 runs, 90 assertions, 0 failures, 0 errors, 1 skips\n",
            ),
        ),
        (
            "phpunit --testdox",
            run(
                "PHPUnit 11.5.0 by Sebastian Bergmann and contributors.\n\nCart\n",
                " ✔ NAME",
                " ↩ refunds",
                "\nTests: 91, Assertions: 90, Skipped: 1.\n",
            ),
        ),
    ]
}

#[test]
fn a_verbose_run_names_every_test() {
    for (command, run) in runs_with_a_skip() {
        let output = downloads() + &run;
        let view = default_view_of(&format!("cargo build && {command}"), &output, 0);
        let is_named = (0..PASSES).all(|n| view.contains(&format!("case_{n}_x"))) && view.contains("refunds");
        assert!(is_named && view.len() < output.len(), "{command}:\n{view}");
    }
}

#[test]
fn without_a_flag_only_the_skipped_test_is_named() {
    for (command, run) in runs_with_a_skip() {
        let view = default_view_of("make check", downloads() + &run, 0);
        assert!(view.contains("refunds") && !view.contains("case_40_x"), "{command}:\n{view}");
    }
}

#[test]
fn any_verbose_command_keeps_what_it_was_asked_to_say() {
    let copies = lines(300, |n| format!("copied file number {n} to the archive"));
    for command in
        ["./sync.sh --verbose", "rsync -avz a b", "tar -xvf a.tar", "npm run sync --loglevel verbose"]
    {
        assert_eq!(default_view_of(command, &copies, 0), copies, "{command}");
    }
    for command in
        ["docker run -v a:b sync", "./sync.sh --verbosity 0", "./sync.sh -cover", "./sync.sh | grep -v x"]
    {
        assert!(default_view_of(command, &copies, 0).contains("left out"), "{command}");
    }
}
