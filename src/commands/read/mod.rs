//! `rtk read`: files verbatim, as `cat`, `cat -n`, `head` and `tail` print them, or a view that says what it is.

mod args;
pub mod excerpts;
mod numbered;
pub mod places;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;

use clap::CommandFactory;
use rtk_cli::output;
use rtk_engine::OwnView;
use rtk_index::excerpt;
use rtk_read::{PrintOptions, Printer, View};
use rtk_run::{Exit, OutputReader, Stream};

use self::args::{Args, Level};
use self::excerpts::Answer;
use self::numbered::NumberedOutput;
use self::places::Place;
use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::codebase::Codebase;
use crate::digest;

pub const COMMAND: Command = Command { name: "read", definition: Args::command, run };

fn run(flags: Flags, words: &[OsString]) -> anyhow::Result<Exit> {
    let args: Args = cli::parse(words);
    let app = App::with_flags(flags);
    // A copy must never be made of a file that was only guessed at.
    let is_copy = rtk_run::stdout_is_file() && !rtk_run::streams_are_joined();
    let mut notes = Vec::new();
    let mut places: Vec<_> =
        args.operands().flat_map(|it| places::of(&app, &it, !is_copy, &mut notes)).collect();
    match args.view() {
        View::Text | View::Reduced(_) | View::Symbol(..) => {}
        // One letter too many for `--symbol`.
        View::Symbols if places.iter().all(|place| matches!(place, Place::Name(_))) => {}
        _ => places = places.into_iter().map(Place::into_whole_file).collect(),
    }
    let files: Vec<&Path> = places.iter().filter_map(Place::file).collect();
    let (names, has_only_files) = (args.names(), files.len() == places.len());
    let wants_parts = args.code
        || match &names[..] {
            [] => false,
            [name] if has_only_files && !files.is_empty() => {
                !args.narrows() && !excerpts::all_define(&app, &files, name)
            }
            _ => true,
        };
    if has_only_files && !wants_parts {
        notes.into_iter().for_each(output::warn);
        return print_files(&app, &args, words, &files, Exit::SUCCESS);
    }
    let codebase = Codebase::around(&app)?;
    let mut answer = Answer::new(&app, &codebase, args.window()?, notes);
    let (whole, parts): (Vec<_>, Vec<_>) =
        places.iter().partition(|place| !wants_parts && place.file().is_some());
    answer.add(&parts, &names);
    answer.look_up();
    if wants_parts || answer.has_parts() {
        answer.add(&whole, &[]);
        if args.narrows() && args.level != Some(Level::Minimal) && answer.has_parts() {
            answer.notes.push("flags that choose lines or a level do not apply to names and ranges".into());
        }
        if let Some(text) = compose(&app, &codebase, &args, &answer) {
            let view = OwnView::new(app.redactor());
            view.count_input(text.len(), 0);
            view.sample_input(text.as_bytes());
            // Some clients cut a failure's output short, so one bad name among good ones is no failure.
            return digest::finish(&app, &view, (COMMAND.name, words), &text, Exit::SUCCESS);
        }
    }
    answer.notes.iter().for_each(|note| output::warn(app.redactor().redact_command(note)));
    print_files(&app, &args, words, if wants_parts { &[] } else { &files }, Exit::Code(1))
}

/// A program or a person gets every number, and no limit.
fn compose(app: &App, codebase: &Codebase, args: &Args, answer: &Answer) -> Option<String> {
    let reader = rtk_run::reader(Stream::Out);
    let is_for_agent = !is_for_program(app, reader) && !io::stdout().is_terminal();
    codebase.with_excerpt_options(|options| {
        answer.text(excerpt::Options {
            max_bytes: if is_for_agent { options.max_bytes } else { usize::MAX },
            keeps_every_number: options.keeps_every_number || !is_for_agent,
            is_code_only: args.code || args.level == Some(Level::Minimal),
            ..options
        })
    })
}

fn print_files(
    app: &App,
    args: &Args,
    words: &[OsString],
    files: &[&Path],
    mut exit: Exit,
) -> anyhow::Result<Exit> {
    let reader = rtk_run::reader(Stream::Out);
    let (reading, options) = (digest::reading(app), options(app, args, reader)?);
    // An outer rtk thins the numbers itself, after it has folded repeats.
    let is_read_by_agent =
        reader == OutputReader::Agent && !app.is_inside_rtk() && !io::stdout().is_terminal();
    let thins =
        options.window.numbered && is_read_by_agent && app.plan(app.policy(), "rtk read -n").thins_numbers;
    let mut output = NumberedOutput::new(thins);
    let mut print = |stream, bytes: &[u8]| output.print(stream, bytes);
    let mut printer = Printer::new(&reading, options, &mut print);
    for file in files {
        let Err(error) = printer.print(file) else { continue };
        if error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
            break;
        }
        output::warn(format_args!("{}: {error:#}", file.display()));
        exit = Exit::Code(1);
    }
    let mut figures = reading.view.figures(exit.code());
    if let Some(thin) = output.finish()? {
        figures.view_bytes = thin.len() as u64;
        figures.estimated_view_tokens = Some(rtk_filters::estimate_tokens(&thin) as u64);
    }
    digest::record(app, (COMMAND.name, words), || reader, figures);
    Ok(exit)
}

fn options<'a>(app: &App, args: &'a Args, reader: OutputReader) -> anyhow::Result<PrintOptions<'a>> {
    let has_headers = match args.view() {
        _ if args.files.len() == 1 => false,
        View::Symbols => false,
        View::Text => reader == OutputReader::Agent,
        _ => true,
    };
    let is_for_program = is_for_program(app, reader);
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

fn is_for_program(app: &App, reader: OutputReader) -> bool {
    // An outer rtk could redact neither UTF-16 nor a range that starts inside a key, so this one must do it.
    let feeds_outer_rtk =
        || reader == OutputReader::Agent && rtk_run::streams_are_joined() && !rtk_run::stdout_is_file();
    matches!(reader, OutputReader::Nobody | OutputReader::Program)
        || app.is_inside_rtk() && !feeds_outer_rtk()
}
