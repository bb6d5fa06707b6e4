//! `rtk claude-shell SHELL… SCRIPT`, which Claude Code's prefix script calls for each command.

use std::ffi::OsString;

use clap::{CommandFactory, Parser};
use rtk_agents::claude;
use rtk_filters::Plan;
use rtk_run::Exit;

use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::execute;
use crate::typed_search;

pub const COMMAND: Command = Command { name: "claude-shell", definition: Args::command, run };

/// Run a script of Claude Code's, and print the view of the command in it
#[derive(Parser)]
#[command(name = "claude-shell", hide = true)]
struct Args {
    /// The shell or the user's earlier prefix, its arguments, and last the script
    #[arg(value_name = "ARG", required = true, trailing_var_arg = true)]
    argv: Vec<OsString>,
}

fn run(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let argv = match args {
        [_, _, ..] => args,
        _ => &cli::parse::<Args>(args).argv,
    };
    let script = argv.last().map(|script| script.to_string_lossy()).unwrap_or_default();
    let Some(line) = claude::command_in(&script) else {
        // What Claude Code starts for itself talks to it over a socket. Anything else may be the agent's command.
        if rtk_run::stdout_is_socket() && !claude::resembles_command(&script) {
            return Ok(execute::not_started(argv, &rtk_run::replace_process(argv)));
        }
        return Ok(execute::run_line(&App::with_flags(flags), argv, &script, Plan::decline));
    };
    let (argv, line) = typed_search::with_functions(argv, &script, &line).unwrap_or((argv.to_vec(), line));
    Ok(execute::run_line(&App::with_flags(flags), &argv, &line, decline_for_monitor))
}

/// The Bash tool's output goes to a file. The Monitor tool reads a socket and makes an event of each line on
/// stdout, so no line may wait, be folded, or come over from stderr.
fn decline_for_monitor(plan: &mut Plan) {
    if rtk_run::stdout_is_socket() {
        plan.decline();
    }
}
