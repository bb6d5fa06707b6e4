//! Reads a git command line: its global options, an alias defined on it, and the commands that it runs.

use crate::launcher::{base_name, skip_options};
use crate::quoting;

/// The options before git's subcommand that take the next word, separated by spaces.
pub const GIT_OPTIONS_WITH_VALUE: &str =
    "-C -c --git-dir --work-tree --namespace --config-env --super-prefix --attr-source";

pub(crate) struct GitCall<'a> {
    pub subcommand: &'a str,
    pub args: Vec<&'a str>,
    /// The settings of `-c key=value`.
    pub settings: Vec<(&'a str, &'a str)>,
    /// `--help` or `--version` comes before the subcommand, which then does not run.
    pub only_informs: bool,
}

impl<'a> GitCall<'a> {
    /// `None` for another program. `git-push` is `git push`, and `-c alias.p=push p` is too.
    pub fn parse(words: &[&'a str]) -> Option<GitCall<'a>> {
        let (name, args) = words.split_first()?;
        let suffix = base_name(name).strip_prefix("git")?;
        if !suffix.is_empty() {
            return Some(GitCall {
                subcommand: suffix.strip_prefix('-')?,
                args: args.to_vec(),
                settings: Vec::new(),
                only_informs: false,
            });
        }
        let (options, rest) = args.split_at(skip_options(args, GIT_OPTIONS_WITH_VALUE));
        let settings: Vec<_> = (options.windows(2).filter(|pair| pair[0] == "-c"))
            .map(|pair| pair[1].split_once('=').unwrap_or((pair[1], "true")))
            .collect();
        let (&typed, args) = rest.split_first()?;
        // An alias cannot replace one of git's own commands.
        let alias = (settings.iter().rev().filter(|_| !matches!(typed, "push" | "reset")))
            .find(|(key, _)| key.strip_prefix("alias.") == Some(typed));
        let (subcommand, alias_args) = match alias {
            Some((_, value)) if value.starts_with('!') => (*value, ""),
            Some((_, value)) => value.trim_start().split_once(' ').unwrap_or((value, "")),
            None => (typed, ""),
        };
        Some(GitCall {
            subcommand,
            args: alias_args.split_whitespace().chain(args.iter().copied()).collect(),
            settings,
            only_informs: options
                .iter()
                .any(|option| matches!(*option, "--help" | "-h" | "--version" | "-v")),
        })
    }
}

/// The shell line that git is asked to run: `submodule foreach`, `rebase --exec`, `bisect run`, a `!` alias.
pub(crate) fn script(words: &[&str]) -> Option<String> {
    let git = GitCall::parse(words)?;
    let after = |verb: &str| Some(&git.args[git.args.iter().position(|arg| *arg == verb)? + 1..]);
    match git.subcommand {
        "submodule" => after("foreach").map(|rest| rest[skip_options(rest, "")..].join(" ")),
        "bisect" => after("run").map(quoting::join),
        "rebase" => {
            let separate =
                git.args.windows(2).filter(|pair| matches!(pair[0], "-x" | "--exec")).map(|pair| pair[1]);
            let attached = git.args.iter().filter_map(|arg| arg.strip_prefix("--exec="));
            Some(separate.chain(attached).collect::<Vec<_>>().join("\n"))
        }
        other => Some(format!("{} {}", other.strip_prefix('!')?, quoting::join(&git.args))),
    }
}
