//! Prints the engine's views, and what `-v` says about them.

use std::io;

use rtk_cli::output;
use rtk_engine::{Call, Outcome, Recipient, Sink, Stream, ToolResult};
use rtk_filters::{Access, Plan};
use rtk_store::Record;

use crate::app::App;

pub fn print(stream: Stream, bytes: &[u8]) -> io::Result<()> {
    match stream {
        Stream::Out => output::to_stdout(bytes),
        Stream::Err => output::to_stderr(bytes),
    }
}

/// Sends the view of a line's output that is already complete to `sink`.
pub fn of_captured(
    app: &App,
    line: &str,
    plan: Plan,
    result: ToolResult,
    recipient: &Recipient,
    sink: Sink,
) -> io::Result<()> {
    of_call(app, &Call::Shell(line.into()), plan, result, recipient, sink)
}

/// Sends the view of any tool's complete result to `sink`.
pub fn of_call(
    app: &App,
    call: &Call,
    plan: Plan,
    result: ToolResult,
    recipient: &Recipient,
    sink: Sink,
) -> io::Result<()> {
    warn_of_bad_settings(app);
    let access = plan.access;
    let outcome = app.engine().view(call, plan, result, recipient, sink)?;
    explain(app, access, outcome);
    Ok(())
}

pub fn warn_of_bad_settings(app: &App) {
    app.problems().for_each(|problem| output::warn(format_args!("{problem}; showing the raw output")));
}

pub fn explain(app: &App, access: Access, outcome: Outcome) {
    let Outcome { record, noise_lines, filtering_time, problems, .. } = outcome;
    let Record { filter, raw_bytes, view_bytes, omitted_lines, redactions, log, .. } = record;
    problems.into_iter().for_each(|problem| app.explain(1, || problem));
    app.explain(1, || format!("filter: {filter} ({})", access.name()));
    app.explain(2, || {
        let log = log.map_or("none".into(), |id| id.to_string());
        format!(
            "{raw_bytes} bytes became {view_bytes}; dropped {noise_lines} lines of noise, left out {omitted_lines} \
             more; {redactions} redacted; log: {log}"
        )
    });
    app.explain(3, || {
        format!("{:.1?} in all, {filtering_time:.1?} filtering", app.elapsed().unwrap_or_default())
    });
}
