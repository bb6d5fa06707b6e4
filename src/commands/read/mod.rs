//! `rtk read`: files verbatim, as `cat`, `cat -n`, `head` and `tail` print them, or a view that says what it is.

mod args;
mod changes;
pub mod code;
pub mod digest;
pub mod document;
mod git;
pub mod input;
mod printer;
mod window;

use std::ffi::OsString;
use std::io;

use clap::CommandFactory;
use rtk_run::{Exit, Stream};

use self::args::Args;
use self::printer::Printer;
use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::{execute, output};

pub const COMMAND: Command = Command { name: "read", definition: Args::command, run };

fn run(flags: Flags, words: &[OsString]) -> anyhow::Result<Exit> {
    let args: Args = cli::parse(words);
    let app = App::with_flags(flags);
    let reader = rtk_run::reader(Stream::Out);
    let mut printer = Printer::new(&app, &args, reader)?;
    let mut exit = Exit::SUCCESS;
    for file in &args.files {
        let Err(error) = printer.print(file) else { continue };
        if error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
            break;
        }
        output::warn(format_args!("{}: {error:#}", file.display()));
        exit = Exit::Code(1);
    }
    // Inside a line that rtk runs, the outer rtk keeps the record.
    if !app.is_inside_rtk() {
        app.record(
            execute::read_event(reader),
            &format!("rtk read {}", execute::line_of(words)),
            printer.into_record(exit),
        );
    }
    Ok(exit)
}
