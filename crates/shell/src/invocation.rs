//! The program that a command really runs, and the questions that filters ask of its arguments.

use crate::launcher::{self, Launcher};

/// A command, seen through its launchers: `sudo -E /usr/bin/git log` is `git` with `["log"]`.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Invocation {
    /// The base name, or the module of `python -m`.
    pub program: String,
    pub args: Vec<String>,
    /// The assignments seen on the way to the program.
    pub env: Vec<(String, String)>,
    /// It runs under `xargs`, so its input names its operands.
    pub under_xargs: bool,
    pub lookup: Lookup,
}

/// How the program is found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Lookup {
    /// As a builtin or on PATH.
    #[default]
    Shell,
    /// By a launcher's own lookup: `npx`, `sudo`.
    Launcher,
    /// By a relative path, so `bin/test` is the project's script and not the builtin.
    Relative,
    Absolute,
}

impl Invocation {
    /// Looks through env prefixes, paths, launchers (`sudo`, `timeout`, `uv run`, `npx`, `python -m`, …) and a
    /// typed `rtk`. rtk's own commands stay as the program `rtk`. `None` if no word names a program.
    pub fn from_argv<S: AsRef<str>>(argv: &[S]) -> Option<Invocation> {
        let words: Vec<&str> = argv.iter().map(AsRef::as_ref).collect();
        let mut env = Vec::new();
        let (mut at, mut named, mut outer) = (0, None, "");
        for layer in launcher::layers(&words).take_while(|layer| layer.kind != Launcher::RtkCommand) {
            if layer.kind == Launcher::Assignment {
                env.extend(
                    words[layer.start].split_once('=').map(|(name, value)| (name.into(), value.into())),
                );
            }
            (at, named, outer) = (layer.next, layer.program, launcher::base_name(words[layer.start]));
        }
        let first = words.get(at).filter(|word| !launcher::is_assignment(word))?;
        let (program, args) = match named {
            Some(name) => (name, &words[at + 1..]),
            None if first.ends_with(".py") && matches!(outer, "uv" | "poetry" | "pdm") => {
                ("python", &words[at..])
            }
            None => (launcher::base_name(first), &words[at + 1..]),
        };
        let under_xargs = words[..at].iter().any(|word| launcher::base_name(word) == "xargs");
        let args = args.iter().map(|&arg| arg.into()).collect();
        let lookup = match first.contains('/') && named.is_none() {
            true if first.starts_with(['/', '~']) => Lookup::Absolute,
            true => Lookup::Relative,
            false if launcher::layers(&words).any(|layer| layer.kind == Launcher::Runner) => Lookup::Launcher,
            false => Lookup::Shell,
        };
        Some(Invocation { program: program.into(), args, env, under_xargs, lookup })
    }

    /// Whether one of the flags stands before `--`. `--name=value` counts as `--name`.
    pub fn has_flag(&self, names: &[&str]) -> bool {
        self.options().any(|arg| names.iter().any(|name| arg == *name || after_equals(arg, name).is_some()))
    }

    /// Whether the one-letter flag stands before `--`, alone or in a cluster such as `-rn`.
    pub fn has_short(&self, letter: char) -> bool {
        self.options()
            .filter_map(|arg| arg.strip_prefix('-'))
            .any(|cluster| cluster.chars().take_while(char::is_ascii_alphanumeric).any(|c| c == letter))
    }

    /// The value of the first of these flags: `--name value`, `--name=value`, `-n value` or `-nvalue`.
    pub fn flag_value(&self, names: &[&str]) -> Option<&str> {
        self.options().enumerate().find_map(|(index, arg)| {
            names.iter().find_map(|name| {
                if arg == *name {
                    return self.args.get(index + 1).map(String::as_str);
                }
                let is_short = name.len() == 2 && name.starts_with('-');
                after_equals(arg, name).or_else(|| arg.strip_prefix(name).filter(|_| is_short))
            })
        })
    }

    /// The words that are neither flags nor the values of `flags_with_value`. The first is the subcommand.
    pub fn operands(&self, flags_with_value: &[&str]) -> Vec<&str> {
        let mut operands = Vec::new();
        let mut args = self.args.iter().map(String::as_str);
        while let Some(arg) = args.next() {
            if arg == "--" {
                operands.extend(args.by_ref());
            } else if flags_with_value.contains(&arg) {
                args.next();
            } else if arg == "-" || !arg.starts_with('-') {
                operands.push(arg);
            }
        }
        operands
    }

    fn options(&self) -> impl Iterator<Item = &str> {
        self.args.iter().map(String::as_str).take_while(|arg| *arg != "--")
    }
}

fn after_equals<'a>(arg: &'a str, name: &str) -> Option<&'a str> {
    arg.strip_prefix(name)?.strip_prefix('=')
}
