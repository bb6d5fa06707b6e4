//! The one path from a command's bytes to its reader: redact, store, filter, print, record.

mod captured;
mod plan;

use std::io;
use std::time::{Duration, Instant};

use rtk_filters::{Plan, Status, Treatment, View, ViewInput, WorkingSet};
use rtk_redact::{Mode, Origin};
use rtk_run::Stream;
use rtk_store::{Event, LogId, LogWriter, Record};

pub use self::captured::{Captured, UNNAMED};
pub use self::plan::{origin_of, plan_for, plan_for_agent, plan_without_plugins, redaction_mode};
use crate::app::App;
use crate::conversation::Conversation;
use crate::{expiry, output};

/// Where the view goes.
pub type Sink<'s> = &'s mut dyn FnMut(Stream, &[u8]) -> io::Result<()>;

pub fn print(stream: Stream, bytes: &[u8]) -> io::Result<()> {
    match stream {
        Stream::Out => output::to_stdout(bytes),
        Stream::Err => output::to_stderr(bytes),
    }
}

pub struct Viewer<'v> {
    app: &'v App,
    sink: Sink<'v>,
    plan: Plan,
    /// For stdout and stderr.
    redactors: [rtk_redact::Stream; 2],
    /// Made at the first output: a silent command needs none.
    log: Option<LogWriter>,
    log_failed: bool,
    pending: WorkingSet,
    /// The context to fold repeats for, and the command. Only output that is shown in one part is folded.
    folding: Option<(&'v Conversation, &'v str)>,
    totals: Totals,
}

#[derive(Default)]
struct Totals {
    parts: usize,
    filters: Vec<&'static str>,
    raw_bytes: u64,
    /// How many of the raw bytes the parts so far have covered.
    shown_bytes: u64,
    view_bytes: u64,
    noise_lines: usize,
    omitted_lines: usize,
    repeated_lines: usize,
    filtering: Duration,
}

impl<'v> Viewer<'v> {
    pub fn new(app: &'v App, line: &str, plan: Plan, sink: Sink<'v>) -> Self {
        app.problems().for_each(|problem| output::warn(format_args!("{problem}; showing the raw output")));
        let origin = origin_of(line, &plan);
        let redactors = [origin.clone(), origin].map(|origin| app.redactor().stream(origin));
        let (pending, totals) = Default::default();
        Self { app, sink, plan, redactors, log: None, log_failed: false, pending, folding: None, totals }
    }

    pub fn push(&mut self, stream: Stream, chunk: &[u8]) -> io::Result<()> {
        self.redacted(stream, |redactor, out| redactor.push(chunk, out))
    }

    /// Takes in what redaction was holding for want of a line end, such as a prompt or a row of dots.
    pub fn release_unfinished_lines(&mut self) -> io::Result<()> {
        self.release(rtk_redact::Stream::flush_idle)
    }

    /// Shows the pending lines, unless all are noise: those wait, to be read with what follows.
    pub fn show_progress(&mut self) -> io::Result<()> {
        self.show_part(Status::Running, false)
    }

    /// Shows the pending lines, and passes on what follows as it comes.
    pub fn stop_filtering(&mut self) -> io::Result<()> {
        let shown = self.show_part(Status::Running, true);
        self.plan.treatment = Treatment::Verbatim;
        shown
    }

    /// The log that has the pending output, and where in it that starts. `None` if output is never held back, or
    /// not stored.
    pub fn pending_in_log(&self) -> Option<(LogId, u64)> {
        let log =
            self.log.as_ref().filter(|_| !self.log_failed && self.plan.treatment != Treatment::Verbatim)?;
        Some((log.id(), self.totals.shown_bytes))
    }

    /// Shows the rest, and records the run even if the reader has gone.
    pub fn finish(mut self, event: Event, command: &str, status: i32) -> io::Result<()> {
        let shown = self
            .release(rtk_redact::Stream::finish)
            .and_then(|()| self.show_part(Status::Exited(status), true));
        let figures = Record {
            filter: self.filter_name(),
            status,
            raw_bytes: self.totals.raw_bytes,
            view_bytes: self.totals.view_bytes,
            omitted_lines: self.totals.omitted_lines as u64,
            repeated_lines: self.totals.repeated_lines as u64,
            redactions: self.redactors.iter().map(|redactor| redactor.count() as u64).sum(),
            log: self.log.as_ref().map(LogWriter::id),
            is_echo: event == Event::Pipe && self.plan.declined && rtk_sh::typed_rtk(command),
            ..Record::default()
        };
        self.explain(&figures);
        self.app.record(if self.plan.declined { Event::Proxy } else { event }, command, figures);
        self.log.into_iter().for_each(expiry::close_log);
        shown
    }

    fn release(&mut self, step: fn(&mut rtk_redact::Stream, &mut Vec<u8>)) -> io::Result<()> {
        [Stream::Out, Stream::Err].into_iter().try_for_each(|stream| self.redacted(stream, step))
    }

    fn redacted(
        &mut self,
        stream: Stream,
        step: impl FnOnce(&mut rtk_redact::Stream, &mut Vec<u8>),
    ) -> io::Result<()> {
        let mut text = Vec::new();
        step(&mut self.redactors[stream as usize], &mut text);
        if text.is_empty() {
            return Ok(());
        }
        self.totals.raw_bytes += text.len() as u64;
        if let Err(error) = self.store(&text) {
            self.app.explain(1, || format!("raw output not stored: {error:#}"));
            // What is pending is in the log, and may yet be shortened. What follows is not.
            self.show_part(Status::Running, true)?;
            self.log_failed = true;
        }
        let is_verbatim = self.plan.treatment == Treatment::Verbatim;
        if is_verbatim && self.pending.would_overflow(text.len()) {
            self.show_part(Status::Running, true)?;
        }
        if is_verbatim && self.folding.is_none() || stream == Stream::Err {
            return self.show(stream, &text);
        }
        if self.log_failed && self.pending.would_overflow(text.len()) {
            self.show_part(Status::Running, true)?;
        }
        self.pending.push(&text);
        Ok(())
    }

    fn store(&mut self, text: &[u8]) -> anyhow::Result<()> {
        if self.log_failed || self.plan.is_rtks_own && !(self.folding.is_some() && self.plan.may_fold()) {
            return Ok(());
        }
        let log = match &mut self.log {
            Some(log) => log,
            None => self.log.insert(self.app.logs()?.create()?),
        };
        Ok(log.append(text)?)
    }

    fn show_part(&mut self, status: Status, even_if_noise: bool) -> io::Result<()> {
        let is_last = status != Status::Running;
        if self.pending.is_empty() && !(is_last && (self.totals.omitted_lines > 0 || self.folding.is_some()))
        {
            return Ok(());
        }
        let started = Instant::now();
        let log = self.log.as_ref().filter(|_| !self.log_failed);
        let recall = log.map(|log| log.id().to_string());
        let (output, overflow) = self.pending.contents();
        // The last part repeats the way to recall, so that the view as a whole ends with it.
        let earlier = if is_last && recall.is_some() { self.totals.omitted_lines } else { 0 };
        let request = ViewInput {
            plan: &self.plan,
            output: &output,
            status,
            recall: recall.as_deref(),
            omitted_before: overflow + earlier,
            options: self.app.view_options(),
        };
        let mut view = rtk_filters::view(&request);
        if self.plan.treatment == Treatment::Filtered {
            self.redact_joined_secrets(&mut view, &output);
        }
        match self.folding.take() {
            Some((conversation, command)) if is_last => conversation.fold(&request, &mut view, command),
            Some((conversation, _)) => conversation.forget(),
            None => {}
        }
        self.totals.filtering += started.elapsed();
        if !even_if_noise && view.text.trim_ascii().is_empty() {
            return Ok(());
        }
        let is_the_raw_log = is_last && self.totals.parts == 0 && view.text == *output;
        if let Some(log) = log.filter(|_| !is_the_raw_log) {
            // Only reports read it, and they can do without.
            let _ = log.append_view(&view.text);
        }
        self.pending = WorkingSet::default();
        self.plan.continue_with(&view);
        self.count(&view, overflow);
        self.show(Stream::Out, &view.text)
    }

    /// A backspace or a progress meter can split a secret, which shows only once they are taken out.
    fn redact_joined_secrets(&self, view: &mut View, output: &[u8]) {
        let has_codes = rtk_filters::has_terminal_codes(&view.text);
        if view.text == output && !has_codes {
            return;
        }
        view.rewrite(|text| {
            let drawn = has_codes.then(|| rtk_filters::rendered_text(&self.plan, text));
            let joined = drawn.as_ref().map_or(text, String::as_bytes);
            let origin = match redaction_mode(self.plan.content) {
                Mode::Source => Origin::of_redacted_source(),
                Mode::Output => Mode::Output.into(),
            };
            let redacted = self.app.redactor().redact(joined, origin);
            if redacted == joined { text.to_vec() } else { redacted.into_owned() }
        });
    }

    fn show(&mut self, stream: Stream, text: &[u8]) -> io::Result<()> {
        self.totals.view_bytes += text.len() as u64;
        (self.sink)(stream, text)
    }

    fn count(&mut self, view: &View, overflow: usize) {
        if view.panicked {
            self.app.explain(1, || "a filter failed, so this is the raw output".into());
        }
        let totals = &mut self.totals;
        totals.parts += 1;
        totals.shown_bytes = totals.raw_bytes;
        totals.repeated_lines += view.repeated_lines;
        totals.noise_lines += view.noise_lines;
        totals.omitted_lines += view.omitted_lines + overflow;
        for filter in &view.filters {
            if !totals.filters.contains(&filter.name) {
                totals.filters.push(filter.name);
            }
        }
    }

    fn filter_name(&self) -> String {
        match self.plan.treatment {
            Treatment::Verbatim => "verbatim".into(),
            Treatment::Capped => "capped".into(),
            Treatment::Filtered => {
                let plugin = (!self.plan.plugins.is_empty()).then_some("plugin");
                let names: Vec<_> = plugin.into_iter().chain(self.totals.filters.iter().copied()).collect();
                if names.is_empty() { "generic".into() } else { names.join("+") }
            }
        }
    }

    fn explain(&self, figures: &Record) {
        let Record { filter, raw_bytes, view_bytes, omitted_lines, redactions, log, .. } = figures;
        self.app.explain(1, || format!("filter: {filter} ({})", self.plan.access.name()));
        self.app.explain(2, || {
            let log = log.map_or("none".into(), |id| id.to_string());
            format!(
                "{raw_bytes} bytes became {view_bytes}; dropped {} lines of noise, left out {omitted_lines} more; \
                 {redactions} redacted; log: {log}",
                self.totals.noise_lines
            )
        });
        self.app.explain(3, || {
            format!(
                "{:.1?} in all, {:.1?} filtering",
                self.app.elapsed().unwrap_or_default(),
                self.totals.filtering
            )
        });
    }
}
