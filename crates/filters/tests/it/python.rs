//! Python's filters on output that is too large or too odd to record.

use crate::fixture::view_of;

fn ruled(mark: &str, title: &str) -> String {
    format!("{0} {title} {0}\n", mark.repeat(24))
}

fn failure(title: &str, path: &str, error: &str) -> String {
    let source = "\n    def test():\n>       check()\n";
    format!("{}{source}E       {error}\n\n{path}:3: AssertionError\n", ruled("_", title))
}

fn session(failures: &str, listed: &str, summary: &str) -> String {
    let (start, heading) = (ruled("=", "test session starts"), ruled("=", "FAILURES"));
    format!(
        "{start}{heading}{failures}{}{listed}{}",
        ruled("=", "short test summary info"),
        ruled("=", summary)
    )
}

#[test]
fn tests_of_one_name_keep_their_own_files_and_errors() {
    let failures = failure("test_x", "a.py", "assert 1 == 2") + &failure("test_x", "b.py", "assert 3 == 4");
    let view = view_of(
        "pytest",
        session(&failures, "FAILED a.py::test_x\nFAILED b.py::test_x\n", "2 failed in 1s"),
        1,
    );
    assert!(view.contains("FAILED a.py::test_x\na.py:3\n>       check()\nE assert 1 == 2\n"), "{view}");
    assert!(view.contains("FAILED b.py::test_x\nb.py:3\n>       check()\nE assert 3 == 4\n"), "{view}");
}

#[test]
fn among_many_failures_each_keeps_its_name_and_error() {
    let each = |write: &dyn Fn(usize) -> String| (0..60).map(write).collect::<String>();
    let failures = each(&|n| failure(&format!("test_{n}"), "a.py", &format!("assert {n} == -1")));
    let output = session(&failures, &each(&|n| format!("FAILED a.py::test_{n}\n")), "60 failed in 1s");
    let view = view_of("pytest", output, 1);
    assert!(
        view.contains("FAILED a.py::test_59\nE assert 59 == -1\n[… details of 35 failures]\n60 failed\n"),
        "{view}"
    );
    assert_eq!(view.matches("E assert").count(), 60);
}

#[test]
fn a_session_in_captured_output_is_not_the_verdict() {
    let inner = ruled("=", "test session starts") + &ruled("=", "9 passed in 1s");
    let failures = failure("test_x", "a.py", "assert False") + &ruled("-", "Captured stdout call") + &inner;
    let view = view_of("pytest | tail -50", session(&failures, "FAILED a.py::test_x\n", "1 failed in 1s"), 0);
    assert!(view.starts_with("FAILED a.py::test_x\n") && view.contains("\n1 failed\n"), "{view}");
    assert!(!view.contains("\n9 passed\n"), "{view}");
}

#[test]
fn a_run_that_breaks_off_shows_its_last_test_and_no_verdict() {
    let passes: String = (0..30).map(|n| format!("a.py::test_{n} PASSED      [ {n}%]\n")).collect();
    let view = view_of("pytest -v | head -31", ruled("=", "test session starts") + &passes, 0);
    assert!(view.contains("a.py::test_29 PASSED [29%]\n[no test summary in this output]\n"), "{view}");
}

#[test]
fn a_deep_stack_keeps_every_place_and_the_source_at_its_ends() {
    let frames: String =
        (0..20).map(|n| format!("  File \"m.py\", line {n}, in f{n}\n    return step_{n}(a, b)\n")).collect();
    let view =
        view_of("python m.py", format!("Traceback (most recent call last):\n{frames}KeyError: 1\n"), 1);
    for n in 0..20 {
        assert!(
            view.contains(&format!("line {n}, in f{n}\n")) || view.contains(&format!(":{n} f{n}")),
            "{view}"
        );
    }
    assert!(view.contains("step_0(") && view.contains("step_19(") && !view.contains("step_10("), "{view}");
}

#[test]
fn unittests_helpers_go_only_when_they_raise_a_failed_assertion() {
    let traceback = |last: &str| {
        let helper = "  File \"/home/dev/.pyenv/versions/3.9.20/lib/python3.9/unittest/case.py\"";
        let output = format!(
            "Traceback (most recent call last):\n  File \"t.py\", line 5, in test_rate\n    self.assertEqual(a, b)\n\
             {helper}, line 837, in assertEqual\n    assertion_func(first, second, msg=msg)\n\
             {helper}, line 830, in _baseAssertEqual\n    {last}\n"
        );
        view_of("python t.py", output, 1)
    };
    let failed = traceback("raise self.failureException(msg)\nAssertionError: 5 != 6");
    assert!(failed.contains("assertEqual(a, b)\nAssertionError: 5 != 6\n"), "{failed}");
    let broken = traceback("if not first == second:\nValueError: ambiguous");
    assert!(broken.contains("if not first == second:"), "{broken}");
}

#[test]
fn a_script_named_test_is_not_the_shells_test() {
    let output = "Cloning test database for alias 'default'...\n".repeat(9) + "Ran 3 tests in 0.1s\n\nOK\n";
    assert_eq!(view_of("bin/test core/test_a.py", output, 0), "Ran 3 tests: OK\n");
}

#[test]
fn listings_and_machine_formats_pass_untouched() {
    let output = "Requirement already satisfied: a in /x (from b) (1)\n".repeat(9);
    let lines = [
        "pip freeze",
        "uv pip list --format json",
        "uv export",
        "pytest --co",
        "ruff format --diff",
        "mypy -O json",
    ];
    for line in lines {
        assert_eq!(view_of(line, &output, 0), output, "{line}");
    }
}
