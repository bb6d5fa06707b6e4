//! `rtk pipe`: the view of output that someone else captured.

use std::ffi::OsString;
use std::io;

use clap::{CommandFactory, Parser};
use rtk_run::Exit;

use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::conversation::Conversation;
use crate::viewer::{self, Captured, UNNAMED};

pub const COMMAND: Command = Command { name: "pipe", definition: Args::command, run };

/// Print the view of the output on stdin, and exit 0
#[derive(Parser)]
#[command(name = "pipe")]
struct Args {
    /// The shell line that printed it. Without one, the content alone chooses the filter
    #[arg(long, value_name = "LINE", allow_hyphen_values = true)]
    command: Option<OsString>,
    /// That line's exit status
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    exit: i32,
    /// The one context that will read the view. What it has been shown before is folded
    #[arg(long, value_name = "ID")]
    session: Option<String>,
}

fn run(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let args: Args = cli::parse(args);
    let mut app = App::with_flags(flags);
    // Never the agent's own variable: subagents share it.
    let conversation = args.session.as_ref().and_then(|session| Conversation::open(&app, session, ""));
    app.session = args.session.or(app.session.take());
    let line = args.command.as_ref().map_or(UNNAMED.into(), |line| line.to_string_lossy());

    let captured = Captured { command: &line, status: args.exit, conversation: conversation.as_ref() };
    captured.view(&app, viewer::plan_for(&app, &line), io::stdin().lock(), &mut viewer::print)?;
    Ok(Exit::SUCCESS)
}
