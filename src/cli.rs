//! Picks the command. Running a tool is the hot path, so no clap definition is built until one is needed.

use std::collections::BTreeSet;
use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use rtk_cli::args::{USAGE, exit_of, matches, parse_for};
use rtk_cli::output;
use rtk_index::likeness::is_slip;
use rtk_run::Exit;

use crate::app::Flags;
use crate::commands;

const READING_COMMANDS: &str = "read trace refs impact symbols rgai map pack smart json deps";

/// One of rtk's own commands.
pub struct Command {
    /// A name that starts with `--` is for rtk's own use, and stays out of the help.
    pub name: &'static str,
    pub definition: fn() -> clap::Command,
    /// Takes the words after the name.
    pub run: fn(Flags, &[OsString]) -> anyhow::Result<Exit>,
}

/// A [`Command`] whose function takes the loaded `App` and its parsed flags.
macro_rules! command {
    ($name:expr, $args:ty, $run:path) => {
        $crate::cli::Command {
            name: $name,
            definition: <$args as clap::CommandFactory>::command,
            run: |flags, words| {
                let args = $crate::cli::parse::<$args>(words);
                $run(&$crate::app::App::with_flags(flags), args)
            },
        }
    };
}
pub(crate) use command;

pub fn main(args: &[OsString]) -> Exit {
    let (mut flags, args) = leading_flags(args);
    let own = args.first().and_then(|name| commands::all().find(|command| name == command.name));
    let result = match own {
        Some(command) => {
            flags.add(flags_after_name(command, &args[1..]));
            prepare(flags);
            (command.run)(flags, &args[1..])
        }
        None => {
            prepare(flags);
            run_other(flags, args)
        }
    };
    exit_of(result, output::warn)
}

/// What every binary does first.
pub fn prepare(flags: Flags) {
    rtk_run::ignore_file_size_signal();
    if flags.verbosity == 0 {
        // A filter's panic is caught and made good; its message would only be noise in the view.
        std::panic::set_hook(Box::new(|panic| {
            if !panic.location().is_some_and(|place| place.file().contains("filters")) {
                output::warn(panic);
            }
        }));
    }
}

/// Runs a program, or answers `help` and the options of rtk itself.
fn run_other(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let Some((first, rest)) = args.split_first() else {
        output::to_stderr(definition().render_help().to_string().as_bytes())?;
        return Ok(USAGE);
    };
    match first.to_str() {
        Some("--") if !rest.is_empty() => Ok(commands::run::run(flags, rest)),
        Some(word) if word == "help" || word.starts_with('-') => {
            // clap prints the help, the version or the complaint, and exits.
            definition().get_matches_from([OsString::from("rtk")].iter().chain(args));
            Ok(USAGE)
        }
        _ => Ok(commands::run::run(flags, args)),
    }
}

fn leading_flags(mut args: &[OsString]) -> (Flags, &[OsString]) {
    let mut flags = Flags::default();
    while let Some(word) = args.first().and_then(|word| word.to_str()) {
        let letters = match word {
            "--verbose" => "v",
            "--ultra-compact" => "u",
            _ => word.strip_prefix('-').unwrap_or_default(),
        };
        if letters.is_empty() || letters.contains(|letter| !matches!(letter, 'u' | 'v')) {
            break;
        }
        flags.verbosity += letters.matches('v').count();
        flags.ultra_compact |= letters.contains('u');
        args = &args[1..];
    }
    (flags, args)
}

pub fn is_global_flag(word: &OsString) -> bool {
    leading_flags(std::slice::from_ref(word)).1.is_empty()
}

/// The global flags among a command's own arguments. Only clap can tell `-v` from a value or a flag of CMD's, so it
/// is asked when some word may be one.
fn flags_after_name(command: &Command, args: &[OsString]) -> Flags {
    let may_be_one = |word: &str| match word.strip_prefix("--") {
        Some(name) => matches!(name, "verbose" | "ultra-compact"),
        None => word.starts_with('-') && word.contains(['u', 'v']),
    };
    if !args.iter().filter_map(|word| word.to_str()).any(may_be_one) {
        return Flags::default();
    }
    let definition = (command.definition)().args(global_flags()).no_binary_name(true);
    definition.try_get_matches_from(args).map_or(Flags::default(), |found| Flags {
        verbosity: found.get_count("verbose").into(),
        ultra_compact: found.get_flag("ultra-compact"),
    })
}

fn global_flags() -> [clap::Arg; 2] {
    [
        clap::arg!(-v --verbose ... "On stderr: which filter; twice, what was dropped; three times, timings"),
        clap::arg!(-u --"ultra-compact" "A denser layout with the same facts"),
    ]
    .map(|flag| flag.global(true))
}

/// Parses the words after a command's name. On `--help` or a mistake, clap prints and exits.
pub fn parse<Args: clap::Parser>(args: &[OsString]) -> Args {
    let definition = Args::command().args(global_flags());
    let corrected = with_flags_corrected(&definition, args);
    parse_for("rtk", definition, corrected.as_deref().unwrap_or(args))
}

/// For a command that only reads, replaces each unknown flag that is one slip from exactly one of its own.
fn with_flags_corrected(definition: &clap::Command, args: &[OsString]) -> Option<Vec<OsString>> {
    rtk_text::is_among(READING_COMMANDS, definition.get_name()).then_some(())?;
    let commands = || std::iter::once(definition).chain(definition.get_subcommands());
    // Another backend is another program, which only its exact name may start.
    let flags = || {
        commands()
            .flat_map(clap::Command::get_arguments)
            .filter_map(clap::Arg::get_long)
            .filter(|&it| it != "backend")
    };
    let mut args = args.to_vec();
    while let Err(error) = definition.clone().no_binary_name(true).try_get_matches_from(&args) {
        let unknown =
            error.get(ContextKind::InvalidArg).filter(|_| error.kind() == ErrorKind::UnknownArgument);
        let Some(typed) = unknown.map(ToString::to_string) else { break };
        let name = typed.strip_prefix("--").filter(|name| name.len() > 2 && flags().all(|it| it != *name))?;
        let near: BTreeSet<_> =
            flags().filter(|flag| is_slip(name, flag) || flag.starts_with(name)).collect();
        let flag = near.first().filter(|_| near.len() == 1)?;
        let is_it =
            |word: &&mut OsString| word.to_str().is_some_and(|it| it.split('=').next() == Some(&typed));
        let word = args.iter_mut().find(is_it)?;
        *word = format!("--{flag}{}", &word.to_str()?[typed.len()..]).into();
        output::warn(format_args!("no {typed}; using --{flag}"));
    }
    Some(args)
}

/// The `CMD…` of a command that takes nothing else. clap would take a `--` out of its arguments, and costs
/// time, so it only gives the help and the errors.
pub fn command_to_run<'a>(command: &Command, args: &'a [OsString]) -> &'a [OsString] {
    let (_, args) = leading_flags(args);
    match args {
        [first, rest @ ..] if first == "--" && !rest.is_empty() => rest,
        [first, ..] if !first.as_encoded_bytes().starts_with(b"-") => args,
        _ => {
            matches("rtk", (command.definition)().args(global_flags()), args);
            args
        }
    }
}

/// The whole tree, for the help and the reference.
pub fn definition() -> clap::Command {
    let public = commands::all().filter(|command| !command.name.starts_with("--"));
    clap::Command::new("rtk")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Runs a command once, as typed, and prints a short view of its output that keeps the facts")
        .override_usage("rtk [OPTIONS] CMD [ARGS]...\n       rtk [OPTIONS] <COMMAND>")
        .help_template(format!(
            "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}{}\n{{options}}{{after-help}}",
            grouped_commands(),
            heading("Options")
        ))
        .after_help(
            "-v and -u may also follow the name of one of these commands.\n\
             To run a program that has such a name: rtk -- CMD",
        )
        .args(global_flags().map(|flag| flag.global(false)))
        .subcommands(public.map(|command| (command.definition)()))
}

/// clap lists subcommands under a single heading, so the groups are laid out here.
fn grouped_commands() -> String {
    let width = commands::GROUPS
        .iter()
        .flat_map(|(_, group)| *group)
        .map(|command| command.name.len())
        .max()
        .unwrap_or(0);
    let literal = *clap::builder::Styles::default().get_literal();
    let row = |name: &str, about: &str| format!("  {literal}{name:width$}{literal:#}  {about}\n");
    let mut text = String::new();
    for (index, (title, commands)) in commands::GROUPS.iter().enumerate() {
        text += &format!("{}\n", heading(title));
        for command in *commands {
            let about = (command.definition)().get_about().map(ToString::to_string);
            text += &row(command.name, &about.unwrap_or_default());
        }
        if index == 0 {
            text += &row("help", "Explain one of these commands");
        }
        text += "\n";
    }
    text
}

fn heading(title: &str) -> String {
    let style = *clap::builder::Styles::default().get_header();
    format!("{style}{title}:{style:#}")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::PathBuf;

    use rtk_sh::{Line, Place};

    #[test]
    fn the_shell_parser_knows_every_command_and_no_other() {
        let mut definition = super::definition();
        definition.build();
        let defined: BTreeSet<_> = definition.get_subcommands().map(clap::Command::get_name).collect();
        assert_eq!(defined, rtk_sh::OWN_COMMANDS.iter().copied().collect());
    }

    /// Permission rules are held against the files that the shell parser finds, so it must find each path and no other
    /// value.
    #[test]
    fn the_shell_parser_knows_which_arguments_are_paths() {
        // These only name a project, or are for the programs' own use.
        const UNREAD: [&str; 4] = ["rtk gain", "rtk stats", "rtk mcp install", "rgt hook"];
        let mut pending =
            [super::definition(), rtk_rgt::definition()].map(|tree| (String::new(), tree)).to_vec();
        while let Some((parent, mut command)) = pending.pop() {
            command.build();
            let words = format!("{parent}{}", command.get_name());
            pending.extend(command.get_subcommands().map(|child| (format!("{words} "), child.clone())));
            let (mut line, mut paths) = (words.clone(), BTreeSet::new());
            for argument in command.get_arguments().filter(|argument| argument.get_action().takes_values()) {
                let long =
                    argument.get_long().into_iter().chain(argument.get_all_aliases().unwrap_or_default());
                let flags = long
                    .map(|name| format!("--{name}"))
                    .chain(argument.get_short().map(|letter| format!("-{letter}")));
                for flag in flags.chain(argument.is_positional().then(String::new)) {
                    let value = format!("/{}{flag}", argument.get_id());
                    line += &format!(" {flag} {value}");
                    let is_path = argument.get_value_parser().type_id()
                        == clap::value_parser!(PathBuf).type_id()
                        || argument.get_value_names().is_some_and(|names| names[0].ends_with("PATH"));
                    paths.extend(is_path.then_some(value));
                }
            }
            let found =
                Line::new(&line, Place::UNKNOWN).hidden_files().into_iter().filter_map(|file| file.path);
            assert!(UNREAD.contains(&words.as_str()) || found.collect::<BTreeSet<_>>() == paths, "{line}");
        }
    }
}
