//! `rtk read`: files verbatim, as `cat`, `cat -n`, `head` and `tail` print them, or a view that says what it is.

mod args;
mod numbered;

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use clap::CommandFactory;
use rtk_cli::output;
use rtk_read::{PrintOptions, Printer, View};
use rtk_run::{Exit, OutputReader, Stream};

use self::args::{Args, Level};
use self::numbered::NumberedOutput;
use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::digest;

pub const COMMAND: Command = Command { name: "read", definition: Args::command, run };

fn run(flags: Flags, words: &[OsString]) -> anyhow::Result<Exit> {
    let args: Args = cli::parse(words);
    let app = App::with_flags(flags);
    let reader = rtk_run::reader(Stream::Out);
    let (reading, options) = (digest::reading(&app), options(&app, &args, reader)?);
    // An outer rtk thins the numbers itself, after it has folded repeats.
    let is_read_by_agent =
        reader == OutputReader::Agent && !app.is_inside_rtk() && !io::stdout().is_terminal();
    let thins =
        options.window.numbered && is_read_by_agent && app.plan(app.policy(), "rtk read -n").thins_numbers;
    let mut output = NumberedOutput::new(thins);
    let mut print = |stream, bytes: &[u8]| output.print(stream, bytes);
    let mut printer = Printer::new(&reading, options, &mut print);
    let mut exit = Exit::SUCCESS;
    for file in &args.files {
        let Err(error) = printer.print(file) else { continue };
        if error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
            break;
        }
        output::warn(format_args!("{}: {error:#}", file.display()));
        exit = Exit::Code(1);
    }
    let mut figures = reading.view.figures(exit.code());
    figures.view_bytes = figures.view_bytes.saturating_sub(output.finish()? as u64);
    digest::record(&app, (COMMAND.name, words), || reader, figures);
    Ok(exit)
}

fn options<'a>(app: &App, args: &'a Args, reader: OutputReader) -> anyhow::Result<PrintOptions<'a>> {
    let has_headers = match args.view() {
        _ if args.files.len() == 1 => false,
        View::Symbols => false,
        View::Text => reader == OutputReader::Agent,
        _ => true,
    };
    // An outer rtk could redact neither UTF-16 nor a range that starts inside a key, so this one must do it.
    let feeds_outer_rtk =
        || reader == OutputReader::Agent && rtk_run::streams_are_joined() && !rtk_run::stdout_is_file();
    let is_for_program = matches!(reader, OutputReader::Nobody | OutputReader::Program)
        || app.is_inside_rtk() && !feeds_outer_rtk();
    let may_digest = args.leaves_the_view_open()
        && reader == OutputReader::Agent
        && !is_for_program
        && !app.filtering_is_disabled();
    let max_data_bytes = may_digest.then(|| {
        let clients_limit = rtk_agents::output_limit(app.agent.as_deref(), app.claude_limit(), 0);
        clients_limit.max(app.settings.output_limit_bytes) as u64
    });
    Ok(PrintOptions {
        view: args.view(),
        window: args.window()?,
        has_headers,
        is_for_program,
        prints_binary: args.level == Some(Level::None) || reader == OutputReader::Indirect,
        max_data_bytes,
    })
}
