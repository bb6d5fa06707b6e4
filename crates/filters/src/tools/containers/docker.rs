//! What each call to docker, podman or compose changes and prints.

use rtk_sh::Invocation;

use super::{BUILDKIT, DOCKER_TABLE, PROGRESS, inner};
use crate::tool::{Call, Prints};

const BUILDS: Prints = Prints::Formats(&[&BUILDKIT, &PROGRESS]);
const TABLE: Prints = Prints::Formats(&[&DOCKER_TABLE]);

/// The flags before a subcommand or an image that take no value. Listed because far more flags take one.
#[rustfmt::skip]
const SWITCHES: &[&str] = &[
    "--rm", "--detach", "--interactive", "--tty", "--privileged", "--init", "--read-only", "--publish-all",
    "--no-deps", "--no-TTY", "--no-tty", "--build", "--service-ports", "--use-aliases", "--remove-orphans",
    "--quiet", "--quiet-pull", "--no-healthcheck", "--oom-kill-disable", "--sig-proxy", "--replace", "--debug",
    "--tls", "--tlsverify", "--remote", "--compatibility", "--dry-run", "--all-resources", "--verbose",
    "--no-ansi", "--help", "--version",
];
const SHORT_SWITCHES: &str = "itdTPqD";

pub fn classify(command: &Invocation) -> Option<Call> {
    let (_, words) = split_flags(&command.args);
    let Some((first, rest)) = words.split_first() else { return Some(Call::read_only(Prints::Machine)) };
    Some(match first.as_str() {
        "compose" => compose(rest),
        "container" | "image" | "buildx" | "builder" | "network" | "volume" | "system" | "context"
        | "service" | "stack" | "node" | "manifest" | "pod" => match split_flags(rest).1.split_first() {
            Some((verb, args)) => call(verb, args),
            None => Call::read_only(Prints::Machine),
        },
        "config" | "secret" => Call::mutating(Prints::Machine),
        verb => call(verb, rest),
    })
}

pub fn classify_compose(command: &Invocation) -> Option<Call> {
    Some(compose(&command.args))
}

fn compose(args: &[String]) -> Call {
    let (flags, words) = split_flags(args);
    let Some((verb, args)) = words.split_first() else { return Call::read_only(Prints::Machine) };
    let call = match verb.as_str() {
        "config" | "convert" if with(args).flag_value(&["-o", "--output"]).is_some() => {
            Call::mutating(Prints::Machine)
        }
        "config" | "convert" => Call::read_only(Prints::Machine),
        "up" | "down" | "start" | "stop" | "restart" | "create" | "kill" | "pause" | "unpause" => {
            Call::mutating(BUILDS)
        }
        "rm" if !is_forced(&with(args)) => Call::mutating(BUILDS).interactive(),
        // Compose allocates a terminal by default, which a bare shell or client then needs.
        "exec" | "run" if is_bare_prompt(args) => call(verb, args).interactive(),
        verb => call(verb, args),
    };
    if has_json_progress(&with(flags)) { Call { prints: Prints::Machine, ..call } } else { call }
}

fn call(verb: &str, args: &[String]) -> Call {
    let command = with(args);
    let is_exact = command.has_flag(&["--format", "--quiet", "--services"])
        || command.has_short('q')
        || has_json_progress(&command);
    let unless_exact = |prints| if is_exact { Prints::Machine } else { prints };
    match verb {
        "run" | "exec" => {
            let (flags, words) = split_flags(args);
            let call = Call::mutating(inner::prints(words.get(1..).unwrap_or_default()));
            let mut clusters = flags.iter().filter_map(|flag| short_switches(flag));
            let has_tty = with(flags).has_flag(&["--tty"]) || clusters.any(|cluster| cluster.contains('t'));
            if has_tty { call.interactive() } else { call }
        }
        "build" if matches!(command.flag_value(&["-o", "--output"]), Some("-")) => {
            Call::mutating(Prints::Files)
        }
        "build" | "bake" | "pull" | "push" => Call::mutating(unless_exact(BUILDS)),
        "stats" if !command.has_flag(&["--no-stream"]) => Call::read_only(Prints::Machine).interactive(),
        "ps" | "ls" | "list" | "images" | "history" | "df" | "top" | "stats" | "search" => {
            Call::read_only(unless_exact(TABLE))
        }
        "logs" | "events" => Call::read_only(unless_exact(Prints::Anything)),
        "inspect" | "version" | "info" | "port" | "diff" | "show" | "help" => {
            Call::read_only(Prints::Machine)
        }
        "save" | "export" | "cp" => Call::mutating(Prints::Files),
        "attach" | "login" | "init" | "debug" => Call::mutating(Prints::Anything).interactive(),
        "start" if command.has_short('i') || command.has_flag(&["--interactive"]) => {
            Call::mutating(Prints::Anything).interactive()
        }
        "prune" if !is_forced(&command) => Call::mutating(Prints::Anything).interactive(),
        _ => Call::mutating(unless_exact(Prints::Anything)),
    }
}

fn with(args: &[String]) -> Invocation {
    Invocation { args: args.to_vec(), ..Invocation::default() }
}

fn is_forced(command: &Invocation) -> bool {
    command.has_short('f') || command.has_flag(&["--force"])
}

fn has_json_progress(command: &Invocation) -> bool {
    matches!(command.flag_value(&["--progress"]), Some("json" | "rawjson"))
}

fn is_bare_prompt(args: &[String]) -> bool {
    let (flags, words) = split_flags(args);
    let is_prompt = |program: &str| {
        matches!(program, "sh" | "bash" | "ash" | "zsh" | "python" | "node" | "psql" | "mysql" | "redis-cli")
    };
    !with(flags).has_short('T')
        && matches!(words, [_, program] if program.rsplit('/').next().is_some_and(is_prompt))
}

fn short_switches(flag: &str) -> Option<&str> {
    flag.strip_prefix('-').filter(|letters| letters.chars().all(|letter| SHORT_SWITCHES.contains(letter)))
}

/// The leading flags with their values, and the words from the first operand on.
fn split_flags(args: &[String]) -> (&[String], &[String]) {
    let mut at = 0;
    while let Some(flag) = args.get(at).filter(|arg| arg.starts_with('-')) {
        let wants_value = match flag.strip_prefix("--") {
            Some(name) => !name.is_empty() && !name.contains('=') && !SWITCHES.contains(&flag.as_str()),
            None => flag[1..].trim_start_matches(|letter| SHORT_SWITCHES.contains(letter)).len() == 1,
        };
        at += 1 + usize::from(wants_value);
    }
    args.split_at(at.min(args.len()))
}
