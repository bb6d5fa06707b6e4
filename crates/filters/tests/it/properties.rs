//! Properties of every filter on truncated, shuffled and foreign input.

use rtk_filters::{Options, Status, ViewInput, view};

use crate::fixture::{self, requested, text, view_with};

/// No filter knows this line, so each must keep it.
const UNKNOWN_LINE: &str = "FATAL: the quorum was lost on shard omega\n";
const ROUNDS: usize = 3;
/// Keeps the test quick: longer recordings are mangled from a stretch of this many lines.
const MAX_LINES: usize = 150;

fn mangled(rng: &mut fastrand::Rng, own: &[u8], foreign: &[u8]) -> [Vec<u8>; 4] {
    let mut stretch = |output: &[u8]| {
        let lines: Vec<Vec<u8>> = output.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect();
        let start = rng.usize(..=lines.len().saturating_sub(MAX_LINES));
        lines.into_iter().skip(start).take(MAX_LINES).collect::<Vec<_>>()
    };
    let (mut lines, foreign) = (stretch(own), stretch(foreign).concat());
    let whole = lines.concat();
    let cut = rng.usize(..=whole.len());
    rng.shuffle(&mut lines);
    [whole[..cut].to_vec(), whole[cut..].to_vec(), lines.concat(), foreign]
}

#[test]
fn mangled_output_never_panics_grows_or_reads_as_success() {
    let fixtures = fixture::all();
    let mut rng = fastrand::Rng::with_seed(7);
    for fixture in &fixtures {
        let (name, command) = (&fixture.name, &fixture.case.command);
        for _ in 0..ROUNDS {
            let foreign = &fixtures[rng.usize(..fixtures.len())].output;
            for output in mangled(&mut rng, &fixture.output, foreign) {
                let exit = rng.i32(0..=1);
                let made = view_with(&requested(command), &output, exit, Some("1"), Options::default());
                let view = text(&made);
                assert!(made.text.len() <= output.len(), "{name}: grew to\n{view}");
                if made.omitted_lines > 0 {
                    assert!(view.ends_with("rtk show-log 1\n"), "{name}: no way to recall in\n{view}");
                }
                if exit != 0 && made.omitted_lines + made.noise_lines > 0 {
                    assert!(view.contains("[exit 1"), "{name}: no sign of the failure in\n{view}");
                }
            }
        }
    }
}

#[test]
fn an_unknown_failure_after_any_output_is_shown_under_a_zero_status() {
    let mut rng = fastrand::Rng::with_seed(11);
    for fixture in fixture::all() {
        let lines: Vec<&[u8]> = fixture.output.split_inclusive(|&byte| byte == b'\n').collect();
        for kept in [lines.len(), rng.usize(..=lines.len()), rng.usize(..=lines.len())] {
            let mut output = lines[..kept].concat();
            output.extend(output.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
            output.extend(UNKNOWN_LINE.bytes());
            let view = text(&view_with(
                &requested(&fixture.case.command),
                &output,
                0,
                Some("1"),
                Options::default(),
            ));
            assert!(
                view.contains(UNKNOWN_LINE.trim_end()),
                "{} cut after line {kept}:\n{view}",
                fixture.name
            );
        }
    }
}

#[test]
fn facts_survive_when_a_pause_splits_the_output() {
    let mut faults = Vec::new();
    for fixture in fixture::all() {
        // A seed of its own, so that a new fixture does not move the others' pauses.
        let mut rng = fastrand::Rng::with_seed(fixture.name.bytes().map(u64::from).sum());
        let raw = String::from_utf8_lossy(&fixture.output);
        let lines: Vec<&[u8]> = fixture.output.split_inclusive(|&byte| byte == b'\n').collect();
        let (before, after) = lines.split_at(rng.usize(..=lines.len()));
        let mut plan = requested(&fixture.case.command);
        let mut shown = String::new();
        for (part, status) in [(before, Status::Running), (after, Status::Exited(fixture.case.exit))] {
            let (output, options) = (&part.concat(), Options::default());
            let made = view(&ViewInput {
                plan: &plan,
                output,
                status,
                recall: Some("1"),
                omitted_before: 0,
                options,
            });
            assert!(!made.panicked, "{}", fixture.name);
            plan.continue_with(&made);
            shown += &text(&made);
        }
        let lost = fixture.case.keep.iter().filter(|fact| fact.is_in(&raw) && !fact.is_in(&shown));
        if !shown.contains("rtk show-log 1") {
            faults.extend(
                lost.map(|fact| format!("{}, split at {}: lost {fact:?}", fixture.name, before.len())),
            );
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
