//! `rtk rewrite LINE`: what a hook should run in place of a line. The exit status is the verdict.

use std::ffi::OsString;

use clap::{CommandFactory, Parser};
use rtk_agents::claude;
use rtk_cli::output;
use rtk_run::Exit;
use rtk_sh::Decision;

use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::rewriting::rewritten;
use crate::{execute, hooks};

pub const COMMAND: Command = Command { name: "rewrite", definition: Args::command, run };

const ALLOWED: Exit = Exit::Code(0);
const LEAVE: Exit = Exit::Code(1);
const NEEDS_APPROVAL: Exit = Exit::Code(3);

/// Print a shell line with rtk put before its commands, without running it
#[derive(Parser)]
#[command(
    name = "rewrite",
    after_help = "Exit status: 0 rewritten and allowed by the user's rules; 3 rewritten, normal approval applies; \
                  1 leave the line as it is; 2 denied, with the reason on stderr"
)]
struct Args {
    /// The line, as one argument
    line: OsString,
}

fn run(flags: Flags, words: &[OsString]) -> anyhow::Result<Exit> {
    // A hook's call has one of the first two shapes, and does not pay for clap.
    let typed = match words {
        [line] if line != "-h" && line != "--help" => line.clone(),
        [dashes, line] if dashes == "--" => line.clone(),
        _ => cli::parse::<Args>(words).line,
    };
    let line = typed.to_string_lossy();
    let app = App::with_flags(flags);
    if let Some(refused) = execute::refuse(&app, &line) {
        return Ok(refused);
    }
    // A line that is not UTF-8 could not be printed back byte for byte.
    let is_left = app.filtering_is_disabled() || typed.to_str().is_none();
    let rewritten = if is_left { None } else { rewritten(&app, &line) };
    // The agent checks the file of `cat FILE`, but not that of `rtk read FILE`.
    let on_files = hooks::file_rule(&app, &claude::AGENT, rewritten.as_deref().unwrap_or(&line));
    let verdict = match (app.permission_rules().decide(&line), on_files) {
        (Decision::Deny(rule), _) | (_, Decision::Deny(rule)) => {
            output::warn(format_args!(
                "The permission rule {rule} denies this command. Do without it, or ask the user to run it."
            ));
            return Ok(execute::REFUSED);
        }
        (Decision::Allow, Decision::Default) => ALLOWED,
        _ => NEEDS_APPROVAL,
    };
    match rewritten {
        Some(rewritten) => output::say(rewritten).map(|()| Ok(verdict))?,
        None => Ok(LEAVE),
    }
}
