//! `rtk pipe`: the view of output that someone else captured.

use std::ffi::OsString;
use std::io;

use clap::{CommandFactory, Parser};
use rtk_engine::{Call, Recipient, ToolResult, UNNAMED};
use rtk_run::{Exit, OutputReader, Stream};
use serde_json::Value;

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
    /// The agent's tool that returned it, by the agent's own name, such as Read, grep or mcp__server__tool
    #[arg(long, value_name = "NAME", conflicts_with = "command")]
    tool: Option<String>,
    /// That tool's input, as a JSON object
    #[arg(long, value_name = "JSON", requires = "tool", value_parser = json_object)]
    input: Option<Value>,
    /// The exit status. For a tool, anything but 0 means that it failed
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    exit: i32,
    /// The one context that will read the view. What it has been shown before is folded
    #[arg(long, value_name = "ID")]
    session: Option<String>,
}

fn json_object(text: &str) -> Result<Value, String> {
    match serde_json::from_str(text.trim_start_matches('\u{feff}')) {
        Ok(object @ Value::Object(_)) => Ok(object),
        Ok(_) => Err(r#"expected a JSON object, such as {"file_path":"src/main.rs"}"#.into()),
        Err(error) => Err(format!("not valid JSON: {error}")),
    }
}

fn run(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let args: Args = cli::parse(args);
    let mut app = App::with_flags(flags);
    // Only --session names a context. The agent's own variable does not, because subagents share it.
    let context =
        args.session.as_ref().and_then(|id| app.context_state(id, "", app.settings.output_limit_bytes));
    app.session = args.session.or(app.session.take());
    let call = match (&args.tool, &args.command) {
        (Some(tool), _) => rtk_agents::tools::call(tool, &args.input.unwrap_or_default()),
        (None, line) => {
            Call::Shell(line.as_ref().map_or(UNNAMED.into(), |line| line.to_string_lossy().into()))
        }
    };

    let (recipient, mut stdin) = (Recipient { context, ..app.recipient() }, io::stdin().lock());
    let is_piped_on = rtk_run::reader(Stream::Out) == OutputReader::Indirect;
    let result = ToolResult { is_piped_on, ..ToolResult::new(&mut stdin, Some(args.exit)) };
    let plan = match &call {
        Call::Shell(line) => app.plan(app.policy(), line),
        call => app.policy().plan(call),
    };
    view::of_call(&app, &call, plan, result, &recipient, &mut view::print)?;
    Ok(Exit::SUCCESS)
}
