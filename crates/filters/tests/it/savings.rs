//! A view that changes or omits anything must save enough tokens.

use rtk_filters::{Options, Plan, Status, ViewInput, estimate_tokens, view};

use crate::fixture::{self, FINISHED, default_view_of, lines, text, view_of, view_with};

#[test]
fn every_recording_is_unchanged_or_saves_enough() {
    for fixture in fixture::all() {
        let plan = Plan::for_line(&fixture.case.command);
        let made = view_with(&plan, &fixture.output, fixture.case.exit, Some("1"), Options::default());
        let saved = estimate_tokens(&fixture.output) - estimate_tokens(&made.text);
        let min_saving = if made.omitted_lines > 0 { 500 } else { 150 };
        assert!(made.text == fixture.output || saved >= min_saving, "{} saves {saved}", fixture.name);
    }
}

#[test]
fn a_small_output_passes_byte_for_byte_and_with_no_last_line() {
    for (command, output, exit) in [
        ("git status --short", " M pkg/a.py\n M pkg/b.py\n M pkg/sansio/request.py\n", 0),
        ("cargo build", "   Compiling a v0.1.0 (/a)\n\x1b[31merror\x1b[0m: could not compile `a`\n", 101),
        ("./fetch.sh", "10%\r50%\r100%\r\ndone", 0),
        ("go test -run TestTypo", "testing: warning: no tests to run\nPASS\nok  \tex\t0.005s\n", 0),
    ] {
        assert_eq!(default_view_of(command, output, exit), output, "{command}");
    }
}

fn compiling(crates: usize) -> String {
    lines(crates, |n| format!("   Compiling part{n} v0.1.0 (/home/dev/shop/part{n})"))
}

#[test]
fn a_small_gap_does_not_ride_on_the_noise_around_it() {
    let copies = lines(41, |n| format!("ok {n}"));
    let output = compiling(100) + FINISHED + &copies + &"=".repeat(700) + "\n";
    assert!(view_of("cargo run", &output, 0).contains("left out"));
    let view = default_view_of("cargo run", &output, 0);
    assert!(view.contains(&copies) && !view.contains("Compiling"), "{view}");
}

#[test]
fn exact_copies_are_counted_and_need_no_recall() {
    let view = default_view_of("./wait.sh", "waiting for the database ...\n".repeat(60) + "up\n", 0);
    assert_eq!(view, "waiting for the database ...\n[… the line above, 59 more times]\nup\n");
}

#[test]
fn noise_before_a_pause_waits_for_what_follows() {
    let (plan, output) = (&Plan::for_line("cargo build"), compiling(1));
    let (status, options) = (Status::Running, Options::default());
    let request =
        ViewInput { plan, output: output.as_bytes(), status, recall: Some("1"), omitted_before: 0, options };
    assert_eq!(text(&view(&request)), "");
}
