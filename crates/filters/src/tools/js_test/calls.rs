//! What each call to a runner changes and prints.

use rtk_sh::Invocation;

use super::{bun, jest, mocha, node_spec, node_tap, playwright, tape, vitest};
use crate::tool::{Call, Prints};

const MACHINE_REPORTERS: &[&str] = &["json", "json-stream", "junit", "xunit", "lcov"];

pub fn vitest(command: &Invocation) -> Option<Call> {
    let call = test_run(command, Prints::Formats(const { &[&vitest::VITEST] }), &["--reporter"]);
    Some(match subcommand(command) {
        "list" => Call::read_only(Prints::Machine),
        "init" => Call::mutating(Prints::Anything).interactive(),
        "bench" => Call::read_only(Prints::Anything),
        "watch" | "dev" => call.interactive(),
        _ if is_on(command, &["-w"]) => call.interactive(),
        _ => call,
    })
}

pub fn jest(command: &Invocation) -> Option<Call> {
    Some(if command.has_flag(&["--listTests", "--showConfig"]) {
        Call::read_only(Prints::Machine)
    } else if command.has_flag(&["--init"]) {
        Call::mutating(Prints::Anything).interactive()
    } else {
        test_run(command, Prints::Formats(const { &[&jest::JEST] }), &[])
    })
}

pub fn mocha(command: &Invocation) -> Option<Call> {
    let prints = Prints::Formats(const { &[&mocha::MOCHA] });
    Some(if command.has_flag(&["--dry-run", "--list-reporters", "--list-interfaces"]) {
        Call::read_only(Prints::Machine)
    } else if subcommand(command) == "init" {
        Call::mutating(Prints::Anything)
    } else {
        // Mocha's `-u` and `--ui` choose a test interface; they do not update snapshots or open a UI.
        let call = Call::read_only(unless_machine(command, prints, &["--reporter", "-R"]));
        if is_on(command, &["--watch", "-w"]) { call.interactive() } else { call }
    })
}

pub fn tape(_: &Invocation) -> Option<Call> {
    Some(Call::read_only(Prints::Formats(const { &[&tape::TAPE] })))
}

pub fn playwright(command: &Invocation) -> Option<Call> {
    let call = test_run(command, Prints::Formats(const { &[&playwright::PLAYWRIGHT] }), &["--reporter"]);
    Some(match subcommand(command) {
        "test" if command.has_flag(&["--list"]) => Call::read_only(Prints::Machine),
        "test" if command.has_flag(&["--debug"]) => call.interactive(),
        "test" => call,
        "codegen" | "open" | "show-report" | "show-trace" => Call::mutating(Prints::Anything).interactive(),
        _ => Call::mutating(Prints::Anything),
    })
}

pub fn node(command: &Invocation) -> Option<Call> {
    // After a script's name the flag is the script's own.
    let has_script = !subcommand(command).starts_with('-');
    let prints = Prints::Formats(const { &[&node_tap::NODE_TAP, &node_spec::NODE_SPEC] });
    (command.has_flag(&["--test"]) && !has_script).then(|| test_run(command, prints, &["--test-reporter"]))
}

pub fn bun(command: &Invocation) -> Option<Call> {
    (subcommand(command) == "test")
        .then(|| test_run(command, Prints::Formats(const { &[&bun::BUN_TEST] }), &[]))
}

fn test_run(command: &Invocation, prints: Prints, reporter_flags: &[&str]) -> Call {
    let prints = unless_machine(command, prints, reporter_flags);
    let updates = ["-u", "--update", "--updateSnapshot", "--update-snapshots", "--test-update-snapshots"];
    let call = if command.has_flag(&updates) { Call::mutating(prints) } else { Call::read_only(prints) };
    if is_on(command, &["--watch", "--watchAll", "--ui"]) { call.interactive() } else { call }
}

fn unless_machine(command: &Invocation, prints: Prints, reporter_flags: &[&str]) -> Prints {
    let reporter = command.flag_value(reporter_flags);
    if reporter.is_some_and(|name| MACHINE_REPORTERS.contains(&name)) { Prints::Machine } else { prints }
}

fn is_on(command: &Invocation, flags: &[&str]) -> bool {
    command.has_flag(flags) && command.flag_value(flags) != Some("false")
}

fn subcommand(command: &Invocation) -> &str {
    command.args.first().map_or("", String::as_str)
}
