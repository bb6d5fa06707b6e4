//! What each call to cargo, rustc or rustfmt may change, and what it prints.

use rtk_sh::Invocation;

use super::{BUILD, FMT, NEXTEST, TEST};
use crate::filter::Filter;
use crate::tool::{Call, Prints};

const GLOBAL_FLAGS_WITH_VALUE: &[&str] = &["--color", "--config", "-C", "-Z", "--explain"];
static BUILDS: &[&Filter] = &[&BUILD];
static TESTS: &[&Filter] = &[&TEST];
static NEXTESTS: &[&Filter] = &[&NEXTEST];
static FORMATS: &[&Filter] = &[&FMT, &BUILD];

/// The subcommand and the words after it.
fn words(command: &Invocation) -> Vec<&str> {
    command.operands(GLOBAL_FLAGS_WITH_VALUE).into_iter().skip_while(|word| word.starts_with('+')).collect()
}

/// Whether the call's purpose is to change dependency versions.
pub(super) fn changes_dependencies(command: &Invocation) -> bool {
    matches!(words(command).first(), Some(&("add" | "remove" | "rm" | "update" | "upgrade")))
}

pub(super) fn cargo(command: &Invocation) -> Option<Call> {
    Some(match words(command).as_slice() {
        [] => Call::read_only(Prints::Machine),
        [name, rest @ ..] => subcommand(name, rest.first().copied(), command),
    })
}

/// `cargo-nextest nextest run`, or `cargo-clippy` alone.
pub(super) fn plugin(command: &Invocation) -> Option<Call> {
    let name = command.program.strip_prefix("cargo-")?.trim_end_matches(".exe");
    Some(subcommand(name, words(command).into_iter().find(|word| *word != name), command))
}

fn subcommand(name: &str, next: Option<&str>, command: &Invocation) -> Call {
    let builds = Prints::Formats(BUILDS);
    let call = match (name, next) {
        ("clippy", _) if command.has_flag(&["--fix"]) => Call::mutating(builds),
        ("doc" | "d", _) if command.has_flag(&["--open"]) => Call::mutating(builds),
        ("build" | "b" | "check" | "c" | "clippy" | "doc" | "d" | "fetch" | "package", _) => {
            Call::read_only(builds)
        }
        ("rustc" | "rustdoc", _) => Call::read_only(builds),
        ("test" | "t" | "bench", _) | ("miri", Some("test" | "t")) => Call::read_only(Prints::Formats(TESTS)),
        ("nextest", Some("list" | "show-config" | "help")) => Call::read_only(Prints::Machine),
        ("nextest", Some("self" | "archive")) => Call::mutating(builds),
        ("nextest", _) => Call::read_only(Prints::Formats(NEXTESTS)),
        ("fmt", _) => return formatter(command),
        ("run" | "r", _) | ("miri", Some("run" | "r")) => Call::mutating(builds),
        ("install", _) if command.has_flag(&["--list"]) => Call::read_only(Prints::Machine),
        ("update" | "add" | "remove" | "rm" | "publish", _) if command.has_flag(&["--dry-run"]) => {
            Call::read_only(builds)
        }
        ("install" | "uninstall" | "add" | "remove" | "rm" | "update" | "upgrade" | "fix", _) => {
            Call::mutating(builds)
        }
        ("generate-lockfile" | "vendor" | "publish" | "new" | "init" | "clean", _) => Call::mutating(builds),
        ("metadata" | "locate-project" | "pkgid" | "read-manifest" | "verify-project" | "config", _) => {
            Call::read_only(Prints::Machine)
        }
        ("tree" | "search" | "info" | "report" | "version" | "help", _) => Call::read_only(Prints::Machine),
        ("expand", _) => Call::read_only(Prints::Files),
        ("audit", Some("fix")) | ("deny", Some("init")) => Call::mutating(Prints::Anything),
        ("audit" | "deny" | "outdated" | "udeps" | "bloat", _) => Call::read_only(Prints::Anything),
        ("login" | "watch", _) | ("insta", Some("review")) => {
            Call::mutating(Prints::Anything).interactive().left_alone()
        }
        _ => Call::mutating(Prints::Anything),
    };
    let is_test = matches!(name, "test" | "t" | "bench");
    let asks_harness = |flag: &str| is_test && command.args.iter().any(|arg| arg == flag);
    let is_exact = names_machine_format(command, &["--message-format"])
        || command.has_flag(&["-h", "--unit-graph", "--explain", "--print"])
        || ["--list", "--help", "--format=json", "--format=junit"].into_iter().any(asks_harness)
        || is_test
            && command.args.windows(2).any(|pair| pair[0] == "--format" && is_machine_format(&pair[1]));
    if is_exact { Call { prints: Prints::Machine, ..call } } else { call }
}

pub(super) fn compiler(command: &Invocation) -> Option<Call> {
    let only_tells = command.has_flag(&["--print", "--explain", "--version", "-V", "-vV", "-h"]);
    let to_stdout = command.flag_value(&["-o"]) == Some("-")
        || command.args.iter().any(|arg| arg.contains("unpretty") || arg.ends_with("=-"));
    Some(if only_tells {
        Call::read_only(Prints::Machine)
    } else if to_stdout || names_machine_format(command, &["--error-format"]) {
        Call::mutating(Prints::Machine)
    } else {
        Call::mutating(Prints::Formats(BUILDS))
    })
}

pub(super) fn rustfmt(command: &Invocation) -> Option<Call> {
    let names_files = command.args.iter().any(|arg| arg.ends_with(".rs"));
    // Without a file it formats its stdin, and prints the source.
    Some(if names_files || command.has_flag(&["--check"]) {
        formatter(command)
    } else {
        Call::read_only(Prints::Files)
    })
}

fn formatter(command: &Invocation) -> Call {
    // rustfmt's flags may stand on either side of `--`.
    let args = command.args.iter().filter(|arg| *arg != "--").cloned().collect();
    let command = Invocation { args, ..command.clone() };
    match command.flag_value(&["--emit"]) {
        Some("stdout") => Call::read_only(Prints::Files),
        Some("json" | "checkstyle") => Call::read_only(Prints::Machine),
        _ if names_machine_format(&command, &["--message-format"]) => Call::read_only(Prints::Machine),
        _ if command.has_flag(&["--check"]) => Call::read_only(Prints::Formats(FORMATS)),
        _ => Call::mutating(Prints::Formats(FORMATS)),
    }
}

fn names_machine_format(command: &Invocation, flags: &[&str]) -> bool {
    command.flag_value(flags).is_some_and(is_machine_format)
}

fn is_machine_format(format: &str) -> bool {
    format.contains("json") || format == "junit"
}
