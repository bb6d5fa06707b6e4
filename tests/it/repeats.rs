//! Folding what a context has been shown, through `rtk pipe --session`.

use crate::sandbox::{Sandbox, assert_has};

pub const MARK: &str = "same as shown earlier";

pub fn source(name: &str, functions: usize) -> String {
    (0..functions)
        .map(|n| format!("def {name}_{n}(value):\n    return value * {n} + offset(\"{name}\")\n\n"))
        .collect()
}

fn numbered(text: &str) -> String {
    text.lines().zip(1..).map(|(line, number)| format!("{number:>6}\t{line}\n")).collect()
}

impl Sandbox {
    pub fn shown_in(&self, session: &str, command: &str, exit: i32, output: &str) -> String {
        self.rtk_with_input(
            &["pipe", "--command", command, "--exit", &exit.to_string(), "--session", session],
            output,
        )
        .stdout
    }

    pub fn shown(&self, command: &str, output: &str) -> String {
        self.shown_in("main", command, 0, output)
    }

    pub fn edit(&self) {
        self.shown("sed -i s/a/b/ a.py", "");
    }
}

#[test]
fn a_reread_is_folded_and_can_be_recalled() {
    let (sandbox, file) = (Sandbox::new(), source("f", 30));
    assert_eq!(sandbox.shown("cat a.py", &file), file);
    let view = sandbox.shown("cat a.py", &file);
    assert_eq!(view, "[90 lines of a.py, same as shown earlier] rtk show-log 2\n");
    assert_eq!(sandbox.shown("rtk show-log 2", &sandbox.rtk(&["show-log", "2"]).stdout), file);
    assert_eq!(sandbox.ledger()[1]["repeated_lines"], 90);
}

#[test]
fn after_an_edit_the_change_shows_with_context_and_true_numbers() {
    let (sandbox, file) = (Sandbox::new(), source("f", 30));
    sandbox.shown("nl -ba a.py", &numbered(&file));
    sandbox.edit();
    let view = sandbox.shown(
        "nl -ba a.py",
        &numbered(&file.replace("def f_15(value):\n", "def f_15(value):\n    check(value)\n")),
    );
    assert!(view.contains("[lines 2-43 of a.py, ") && view.contains("[lines 51-91 of a.py, "), "{view}");
    assert_has(&view, &["\n46\tdef f_15(value):\n    check(value)\n    return value * 15"]);
}

#[test]
fn an_undone_edit_and_a_deletion_show() {
    let (sandbox, file) = (Sandbox::new(), source("f", 40));
    let block = source("f", 20).replace(&source("f", 14), "");
    sandbox.shown("cat a.py", &file);
    sandbox.edit();
    let view = sandbox.shown("cat a.py", &file.replace(&block, ""));
    assert!(view.contains("value * 13 + offset(\"f\")\n\ndef f_20(value):"), "{view}");
    sandbox.edit();
    assert!(sandbox.shown("cat a.py", &file).contains(&block));
}

#[test]
fn asking_again_at_once_gives_it_in_full() {
    let (sandbox, file) = (Sandbox::new(), source("f", 30));
    for (again, text) in [("cat a.py", file.clone()), ("head -30 a.py", source("f", 10))] {
        sandbox.shown_in(again, "cat a.py", 0, &file);
        assert!(sandbox.shown_in(again, "cat a.py", 0, &file).contains(MARK));
        sandbox.shown_in(again, "ls", 0, "a.py\n");
        assert_eq!(sandbox.shown_in(again, again, 0, &text), text);
    }
}

#[test]
fn line_numbers_that_were_never_shown_are_news() {
    let (sandbox, file) = (Sandbox::new(), source("f", 30));
    sandbox.shown("cat a.py", &file);
    assert!(!sandbox.shown("cat -n a.py", &numbered(&file)).contains(MARK));
}

#[test]
fn nothing_is_folded_across_contexts_or_without_one() {
    let (sandbox, file) = (Sandbox::new(), source("f", 30));
    sandbox.write("a.py", &file);
    sandbox.shown("cat a.py", &file);
    assert_eq!(sandbox.shown_in("other", "cat a.py", 0, &file), file);
    for _ in 0..2 {
        assert_eq!(
            sandbox.bash("export CLAUDE_CODE_SESSION_ID=main; rtk pipe --command 'cat a.py' < a.py").stdout,
            file
        );
        assert_eq!(sandbox.shown_in("", "cat a.py", 0, &file), file);
    }
}

#[test]
fn what_was_left_out_cut_or_shown_long_ago_is_not_remembered() {
    let sandbox = Sandbox::new();
    let log: String = (0..300).map(|n| format!("copied batch {n} to the archive\n")).collect();
    assert!(!sandbox.shown("./job", &log).contains("batch 150 "));
    assert!(sandbox.shown("cat job.log", &log).contains("batch 150 "));

    let huge = source("huge", 700);
    sandbox.shown("cat huge.py", &huge);
    assert!(!sandbox.shown("head -90 huge.py", &source("huge", 30)).contains(MARK));

    sandbox.write(".rtk.toml", "repeats.memory_tokens = 1500");
    let file = source("f", 30);
    let mut views = Vec::new();
    for filler in ["a", "b", "c", "d"] {
        views.push(sandbox.shown("cat a.py", &file).contains(MARK));
        sandbox.shown("cat filler.py", &source(filler, 20));
        sandbox.edit();
    }
    // Folding does not make the memory any younger.
    assert!(views.starts_with(&[false, true]) && views[2..].contains(&false), "{views:?}");
}

#[test]
fn memory_reaches_back_over_thousands_of_lines_and_no_further() {
    let sandbox = Sandbox::new();
    let file = |number: usize| source(&format!("f{number}"), 40);
    let is_folded = |number: usize| sandbox.shown(&format!("cat {number}.py"), &file(number)).contains(MARK);
    // About 800 tokens and 120 lines each, so the first half is forgotten.
    sandbox.write(".rtk.toml", "repeats.memory_tokens = 25000");
    assert!(!(0..60).any(is_folded));
    assert!((38..60).all(is_folded));
    assert!(!is_folded(5));
}

#[test]
fn a_rerun_keeps_its_verdict_and_the_names_of_its_failures() {
    let sandbox = Sandbox::new();
    let detail = |name: &str| {
        (0..12)
            .map(|n| format!("    {name}{}: the {n}th step of the check\n", "x".repeat(n)))
            .collect::<String>()
    };
    let run = format!(
        "FAIL: first\n{}FAIL: second\n{}2 failed, 9 passed\nfinished\n",
        detail("one"),
        detail("two")
    );
    sandbox.shown_in("main", "./check", 1, &run);
    sandbox.edit();
    let view = sandbox.shown_in("main", "./check", 1, &run);
    assert_eq!(view.matches(MARK).count(), 2, "{view}");
    assert_has(&view, &["FAIL: first\n", "FAIL: second\n", "2 failed, 9 passed\n", "[exit 1; "]);
}

#[test]
fn short_runs_machine_formats_and_a_setting_stop_it() {
    let (sandbox, file) = (Sandbox::new(), source("f", 30));
    for (command, output) in [
        ("cat b.py", source("g", 2)),
        ("tool --json", source("h", 30)),
        ("RTK_DISABLED=1 cat c.py", source("i", 30)),
    ] {
        sandbox.shown(command, &output);
        assert_eq!(sandbox.shown(command, &output), output);
    }
    sandbox.shown("cat a.py", &file);
    sandbox.global_settings("repeats.enabled = false");
    assert_eq!(sandbox.shown("cat a.py", &file), file);
}

#[test]
fn every_line_is_in_the_view_or_an_earlier_one() {
    let sandbox = Sandbox::new();
    let mut rng = fastrand::Rng::with_seed(4);
    let mut file: Vec<String> = source("f", 40).lines().map(String::from).collect();
    let (mut seen, mut folds) = (String::from("\n"), 0);
    for round in 0..40 {
        let at = rng.usize(..file.len() - 5);
        file.splice(at..at + rng.usize(..4), (0..rng.usize(..4)).map(|n| format!("    edit_{round}_{n}()")));
        sandbox.edit();
        let start = rng.usize(..file.len() / 2);
        let read = &file[start..rng.usize(start + 1..=file.len())];
        let view = sandbox.shown("sed -n p a.py", &(read.join("\n") + "\n"));
        folds += view.matches(MARK).count();
        seen += &view;
        assert!(read.iter().all(|line| seen.contains(&format!("\n{line}\n"))), "round {round}:\n{view}");
    }
    assert!(folds > 20, "{folds}");
}

#[test]
fn no_deletion_hides_inside_a_fold() {
    let (sandbox, file) = (Sandbox::new(), source("f", 30));
    let lines: Vec<&str> = file.lines().collect();
    let mut rng = fastrand::Rng::with_seed(5);
    for round in 0..20 {
        let (session, start) = (round.to_string(), rng.usize(20..50));
        let edited = [&lines[..start], &lines[start + rng.usize(1..10)..]].concat().join("\n");
        sandbox.shown_in(&session, "cat a.py", 0, &file);
        assert_eq!(
            sandbox.shown_in(&session, "cat a.py", 0, &edited).matches(MARK).count(),
            2,
            "round {round}"
        );
    }
}

#[test]
fn a_redirection_is_an_edit_and_rtks_own_read_is_none() {
    let (sandbox, file) = (Sandbox::new(), source("f", 30));
    for (between, folded) in
        [("cat > b.py <<EOF\nx\nEOF", true), ("rtk read b.py", false), ("ls 2>/dev/null", false)]
    {
        sandbox.shown_in(between, "cat a.py", 0, &file);
        sandbox.shown_in(between, "cat a.py", 0, &file);
        sandbox.shown_in(between, between, 0, "");
        assert_eq!(sandbox.shown_in(between, "cat a.py", 0, &file).contains(MARK), folded, "{between}");
    }
}

#[test]
fn a_read_keeps_the_ends_that_could_be_news() {
    let (sandbox, file) = (Sandbox::new(), source("f", 30));
    sandbox.shown("cat a.py", &file);
    // Another request needs its first line to say what the fold is.
    assert_eq!(
        sandbox.shown("head -60 a.py", &source("f", 20)),
        "def f_0(value):\n[59 lines of a.py, same as shown earlier] rtk show-log 2\n"
    );

    sandbox.shown_in("cut", "cat a.py", 0, &file);
    sandbox.shown_in("cut", "sed -i '61,$d' a.py", 0, "");
    let view = sandbox.shown_in("cut", "cat a.py", 0, &source("f", 20));
    assert_has(&view, &[MARK, "value * 19 + offset(\"f\")\n\n[58 lines left out] rtk show-log "]);
}

#[test]
fn a_fold_to_the_end_hides_neither_new_numbers_nor_a_failure() {
    let (sandbox, file) = (Sandbox::new(), source("f", 30));
    let command = "nl -ba a.py | tail -90";
    sandbox.shown(command, &numbered(&file));
    sandbox.edit();
    let moved = numbered(&format!("import os\n{file}"));
    let view = sandbox.shown_in("main", command, 1, moved.split_once('\n').unwrap().1);
    assert!(view.starts_with("2\tdef f_0(value):\n[lines 3-91 of a.py, same as shown earlier]"), "{view}");
    assert!(view.lines().last().unwrap().starts_with("[exit 1; "), "{view}");
}

#[test]
fn what_one_log_repeats_is_folded_after_its_first_line_but_source_is_not() {
    let sandbox = Sandbox::new();
    let step =
        |name: &str| format!("  {name} the queue of invoices at the default address, and its replica\n");
    let names = "finding opening locking reading sorting merging checking copying packing signing sending timing \
        counting clearing closing";
    let steps: String = names.split(' ').map(step).collect();
    let log = format!("FAIL: first\n{steps}FAIL: second\n{steps}2 failed\n");
    let view = sandbox.shown_in("main", "./check", 1, &log);
    let folded = format!("FAIL: second\n{}[14 lines, same as shown earlier in this output]", step("finding"));
    assert!(view.starts_with(&format!("FAIL: first\n{steps}{folded}")), "{view}");
    assert!(view.contains("\n2 failed\n"), "{view}");
    assert_eq!(sandbox.shown_in("main", "./check", 1, &log), log);
    assert_eq!(sandbox.shown_in("other", "cat check.log", 0, &log), log);
}

#[test]
fn a_searchs_context_folds_and_its_matches_stay() {
    let (sandbox, file) = (Sandbox::new(), source("f", 30));
    let searched = |wanted: &str| -> String {
        let mark = |line: &str| if line.contains(wanted) { ':' } else { '-' };
        file.lines().zip(1..).map(|(line, number)| format!("{number}{}{line}\n", mark(line))).collect()
    };
    sandbox.shown("grep -n -A90 f_0 a.py", &searched("f_0"));
    let view = sandbox.shown("grep -n -C90 f_15 a.py", &searched("f_15"));
    assert!(view.contains(MARK) && view.contains("\n46:def f_15(value):\n"), "{view}");

    // A search is no read, so the first read after it is whole.
    sandbox.shown_in("read", "grep -n -A90 f_0 a.py", 0, &searched("f_0"));
    assert_eq!(sandbox.shown_in("read", "cat a.py", 0, &file), file);

    // In a file, such numbers are its text.
    sandbox.shown_in("data", "cat a.py", 0, &searched("f_0"));
    assert_eq!(sandbox.shown_in("data", "cat a.py", 0, &file), file);
}

#[test]
fn a_long_menu_in_a_printed_page_keeps_its_ends_and_its_selection() {
    let option = |n: usize| {
        format!("<option value=\"zone-{n}\"{}>Zone {n}</option>\n", if n == 60 { " selected" } else { "" })
    };
    let page = format!("<select>\n{}</select>\n", (0..120).map(option).collect::<String>());
    let sandbox = Sandbox::new();
    let view = sandbox.shown("python fetch.py", &page);
    assert!([0, 60, 119].iter().all(|&n| view.contains(&option(n))) && !view.contains(&option(30)), "{view}");
    assert_eq!(sandbox.shown_in("other", "cat page.html", 0, &page), page);
}

#[test]
fn an_overview_opens_one_suite_of_tests_and_counts_the_rest() {
    let files = |count: usize| (0..count).map(|n| format!("case_{n}.py\n")).collect::<String>();
    let suite = |name: &str, count| format!("\n./tests/{name}:\ntest_{name}.py\n{}", files(count));
    let suites = format!("cart\ntax\nzones\n{}{}{}", suite("cart", 2), suite("tax", 3), suite("zones", 299));
    let listing = format!(".:\nshop\ntests\n\n./shop:\ncart.py\ntax.py\n\n./tests:\n{suites}");
    let view = Sandbox::new().shown("ls -R", &listing);
    assert_has(&view, &["tests/: tax/ [4 entries] zones/ [300 entries]\n  cart/: test_cart.py case_0.py"]);
    assert!(Sandbox::new().shown("ls -R . tests", &listing).contains("test_tax.py"));
}

#[test]
fn a_log_of_repeated_blocks_loses_no_line_and_keeps_its_last() {
    let sandbox = Sandbox::new();
    let mut rng = fastrand::Rng::with_seed(6);
    let line = |n: usize| format!("    step_{n} = prepare(\"the input of stage {n}\", retries={n})");
    let (mut seen, mut folds) = (String::from("\n"), 0);
    for round in 0..40 {
        let blocks: Vec<_> = (0..4).map(|_| (rng.usize(round..round + 6), rng.usize(1..16))).collect();
        let lines: Vec<_> =
            blocks.iter().flat_map(|&(start, count)| start..start + count).map(line).collect();
        let view = sandbox.shown("./job", &(lines.join("\n") + ["\n", "\n\n"][round % 2]));
        sandbox.edit();
        folds += view.matches(MARK).count();
        seen += &view;
        assert!(lines.iter().all(|line| seen.contains(&format!("\n{line}\n"))), "round {round}:\n{view}");
        assert_eq!(
            view.lines().rfind(|line| line.starts_with(' ')),
            lines.last().map(String::as_str),
            "{view}"
        );
    }
    assert!(folds > 20, "{folds}");
}

/// A run of `go test -v` in which these tests fail, at this line.
fn go_run(failing: &[&str], line: usize) -> String {
    let passes = (0..60).map(|n| format!("=== RUN   Test{n}Ok\n--- PASS: Test{n}Ok (0.00s)\n"));
    let failures = failing.iter().map(|name| {
        let detail: String =
            (0..9).map(|n| format!("    a_test.go:{line}: {name} step {n} gave the wrong total\n")).collect();
        format!("=== RUN   {name}\n{detail}--- FAIL: {name} (0.00s)\n")
    });
    let verdict = if failing.is_empty() { "PASS\nok  " } else { "FAIL\nFAIL" };
    passes.chain(failures).collect::<String>() + verdict + "\texample.com/m\t0.04s\n"
}

#[test]
fn a_repeated_test_run_says_what_has_changed_in_its_own_context() {
    let sandbox = Sandbox::new();
    let run = |session, failing: &[&str], line| {
        sandbox.edit();
        sandbox.shown_in(session, "go test -v .", i32::from(!failing.is_empty()), &go_run(failing, line))
    };
    assert!(!run("main", &["TestTax", "TestTotal"], 7).contains("since"));
    assert!(!run("other", &["TestOther"], 7).contains("since"));

    let view = run("main", &["TestTax", "TestRefund"], 7);
    let note =
        "[since the last run, new among the failures: TestRefund; no longer among the failures: TestTotal]\n";
    assert!(view.starts_with(note), "{view}");
    assert!(view.contains("FAIL TestTax\n") && !view.contains("TestTax step 4"), "{view}");
    assert!(view.contains("TestRefund step 4") && view.contains("2 failed, 60 passed"), "{view}");

    let view = run("main", &["TestTax", "TestRefund"], 8);
    assert!(!view.contains("since") && view.contains("TestTax step 4"), "{view}");
    let view = run("main", &[], 8);
    assert!(view.starts_with("[since the last run, no longer failing: TestTax, TestRefund]\n"), "{view}");
}

#[test]
fn a_files_text_on_disk_shows_where_a_test_run_begins() {
    let saved = go_run(&["TestSaved"], 7);
    let sandbox = Sandbox::with(&[("sub/golden.txt", &saved)]);
    let view = sandbox.shown("cd sub; cat golden.txt; go test .", &(saved.clone() + &go_run(&[], 7)));
    assert_eq!(view.strip_prefix(&saved), Some("ok example.com/m\ntests: 60 passed\n"));
}
