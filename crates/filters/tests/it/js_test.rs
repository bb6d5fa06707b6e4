//! JavaScript test runners on runs that are too large or too odd to record, and the classes of their calls.

use rtk_filters::{Access, Plan, Treatment};

use crate::fixture::view_of;

fn jest_failure(file: &str, name: &str, received: usize) -> String {
    format!(
        "FAIL {file}\n  ● {name}\n\n    expect(received).toBe(expected) // Object.is equality\n\n    \
         Expected: 0\n    Received: {received}\n\n      at Object.toBe ({file}:8:24)\n\n"
    )
}

#[test]
fn jests_recap_repeats_no_failure_and_each_of_many_keeps_its_values_and_place() {
    let failures: String = (1..=90).map(|n| jest_failure(&format!("t{n}.test.js"), "adds", n)).collect();
    let counts = "Test Suites: 90 failed, 90 total\nTests:       90 failed, 90 total\n";
    let view = view_of("npm test", format!("{failures}Summary of all failing tests\n{failures}{counts}"), 1);
    assert_eq!(view.matches("FAILED adds").count(), 90, "{view}");
    assert!(view.contains("Received: 90; at t90.test.js:8:24"), "{view}");
}

#[test]
fn each_package_of_a_workspace_keeps_its_own_verdict() {
    let green = "PASS a.test.js\n\nTest Suites: 1 passed, 1 total\nTests:       9 passed, 9 total\n";
    let red = jest_failure("b.test.js", "adds", 1) + "Tests:       1 failed, 1 total\n";
    let view = view_of("npm test --workspaces", format!("{green}{red}{green}"), 1);
    assert!(view.starts_with("Tests: 9 passed, 9 total\nFAILED adds\n"), "{view}");
    assert!(view.contains("Tests: 1 failed, 1 total\nTests: 9 passed, 9 total\n"), "{view}");
}

#[test]
fn a_run_that_breaks_off_names_its_failures_and_last_tests_and_gives_no_verdict() {
    let passes: String = (0..30).map(|n| format!(" ✓ a.test.ts > case {n} 1ms\n")).collect();
    let output = format!(" RUN  v3.2.7 /p\n\n × a.test.ts > adds 3ms\n   → expected 1 to be 2\n{passes}");
    let view = view_of("vitest run | head -34", output, 0);
    for fact in ["case 29", "FAILED a.test.ts > adds\n→ expected 1 to be 2", "[no test summary"] {
        assert!(view.contains(fact), "{view}");
    }
}

#[test]
fn console_output_that_looks_like_a_result_is_kept() {
    let passes: String = (0..30).map(|n| format!(" ✓ t{n}.test.ts (1 test) 1ms\n")).collect();
    let output = format!("stdout | t1.test.ts\n ✓ seeded 40 rows\n\n{passes}      Tests  30 passed (30)\n");
    assert!(view_of("vitest run", output, 0).contains("✓ seeded 40 rows"));
}

#[test]
fn calls_are_classed_by_what_they_change_and_print() {
    use {Access::*, Treatment::*};
    for (line, access, treatment, interactive) in [
        ("npx vitest run", ReadOnly, Filtered, false),
        ("vitest run -u", Mutating, Filtered, false),
        ("vitest --reporter=json", ReadOnly, Capped, false),
        ("vitest watch", ReadOnly, Filtered, true),
        ("jest --watchAll=false", ReadOnly, Filtered, false),
        ("jest --listTests", ReadOnly, Capped, false),
        ("mocha -u tdd", ReadOnly, Filtered, false),
        ("playwright test --ui", ReadOnly, Filtered, true),
        ("playwright install", Mutating, Filtered, false),
        ("node --import tsx --test", ReadOnly, Filtered, false),
        ("node deploy.js --test", Mutating, Filtered, false),
        ("bun test", ReadOnly, Filtered, false),
    ] {
        let plan = Plan::for_line(line);
        assert_eq!(
            (plan.access, plan.treatment, plan.interactive),
            (access, treatment, interactive),
            "{line}"
        );
    }
}
