//! A view is worth its risk: what it changes or leaves out must save enough.

use rtk_filters::{Options, Plan, Request, Status, estimate_tokens, view};

use crate::fixture::{self, default_view_of, text, view_of, view_with};

#[test]
fn every_recording_is_unchanged_or_saves_enough() {
    for fixture in fixture::all() {
        let plan = Plan::for_line(&fixture.case.command);
        let made = view_with(&plan, &fixture.output, fixture.case.exit, Some("1"), Options::default());
        let saved = estimate_tokens(&fixture.output) - estimate_tokens(&made.text);
        let least = if made.omitted_lines > 0 { 500 } else { 150 };
        assert!(made.text == fixture.output || saved >= least, "{} saves {saved}", fixture.name);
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
    (0..crates).map(|n| format!("   Compiling part{n} v0.1.0 (/home/dev/shop/part{n})\n")).collect()
}

#[test]
fn a_gap_must_pay_for_itself_however_much_noise_goes_with_it() {
    let copies: String = (0..45).map(|n| format!("copied batch {n} of the day\n")).collect();
    let output = compiling(100) + &copies;
    assert!(view_of("cargo run", &output, 0).contains("left out"));
    assert_eq!(default_view_of("cargo run", &output, 0), copies);
}

#[test]
fn noise_before_a_pause_waits_for_what_follows() {
    let (plan, output) = (&Plan::for_line("cargo build"), compiling(1));
    let (status, options) = (Status::Running, Options::default());
    let request =
        Request { plan, output: output.as_bytes(), status, recall: Some("1"), omitted_before: 0, options };
    assert_eq!(text(&view(&request)), "");
}
