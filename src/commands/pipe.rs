//! `rtk pipe`: the view of output that someone else captured.

use std::ffi::OsString;
use std::io;

use clap::{CommandFactory, Parser};
use rtk_engine::{Recipient, ToolResult, UNNAMED};
use rtk_run::Exit;

use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::view;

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
    // Only --session names a context. The agent's own variable does not, because subagents share it.
    let context =
        args.session.as_ref().and_then(|id| app.context_state(id, "", app.settings.output_limit_bytes));
    app.session = args.session.or(app.session.take());
    let line = args.command.as_ref().map_or(UNNAMED.into(), |line| line.to_string_lossy());

    let (recipient, mut stdin) = (Recipient { context, ..app.recipient() }, io::stdin().lock());
    let result = ToolResult::new(&mut stdin, Some(args.exit));
    view::of_captured(&app, &line, app.plan(app.policy(), &line), result, &recipient, &mut view::print)?;
    Ok(Exit::SUCCESS)
}
