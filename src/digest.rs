//! What the commands that compose their own view share: `read`, `smart`, `json`, `deps` and `env`.

use std::ffi::OsString;

use rtk_cli::output;
use rtk_engine::OwnView;
use rtk_read::{ParseCache, Reading};
use rtk_run::{Exit, OutputReader, Stream};
use rtk_store::{Event, Record};

use crate::app::App;
use crate::execute;

pub fn reading(app: &App) -> Reading<'_> {
    // Without redaction, a cached parse could hold a secret.
    let parses = app.parses().ok().filter(|_| app.settings.redaction);
    Reading {
        view: OwnView::new(app.redactor()),
        cache: parses
            .map(|parses| ParseCache { parses, secret_patterns: app.settings.secret_patterns.clone() }),
        explain: Box::new(|detail| app.explain(1, || detail)),
    }
}

/// Prints and records `text`, the redacted view of `rtk NAME WORDS…`.
pub fn finish(
    app: &App,
    view: &OwnView,
    (name, words): (&str, &[OsString]),
    text: &str,
    exit: Exit,
) -> anyhow::Result<Exit> {
    output::to_stdout(text.as_bytes())?;
    view.name_view(name);
    view.count_shown(text.as_bytes());
    let figures = view.figures(exit.code());
    record(app, (name, words), || rtk_run::reader(Stream::Out), figures);
    Ok(exit)
}

/// Inside a line that rtk runs, the outer rtk keeps the record instead.
pub fn record(
    app: &App,
    (name, words): (&str, &[OsString]),
    reader: impl FnOnce() -> OutputReader,
    figures: Record,
) {
    if app.is_inside_rtk() {
        return;
    }
    // Output that goes to a program or a file has saved no agent anything.
    let event = if reader() == OutputReader::Agent { Event::Read } else { Event::Passthrough };
    app.record(event, &execute::line_of(&[&["rtk".into(), name.into()], words].concat()), figures);
}
