//! Makes the view of a shell line's output as it arrives: redacts, logs, filters, folds, shows and records it.

use std::fs;
use std::io::{self, BufRead};
use std::path::Path;
use std::time::{Duration, Instant};

use rtk_filters::{Content, Folders, Plan, Status, Treatment, View, ViewInput, WorkingSet};
use rtk_redact::{Mode, Origin};
use rtk_store::{Event, LogId, LogWriter, Record};

use crate::call::line_origin;
use crate::context::real_path;
use crate::missing::MissingPaths;
use crate::record::THIN_NUMBERS;
use crate::{ContextState, Engine, Outcome, Recipient, Sink, Storage, Stream};

/// A larger file is not read to find where its text ends in a line's output.
const MAX_PRINTED_FILE_BYTES: u64 = 512 << 10;

pub struct Viewer<'v> {
    engine: &'v Engine<'v>,
    recipient: &'v Recipient<'v>,
    line: &'v str,
    sink: Sink<'v>,
    plan: Plan,
    /// For stdout and stderr.
    redactors: [rtk_redact::Stream; 2],
    /// Created at the first output, so that a silent command has none.
    log: Option<LogWriter>,
    /// The log that holds all the output so far, which views name for recall.
    recall: Option<LogId>,
    log_failed: bool,
    /// Redacted output that has not been shown yet.
    pending: WorkingSet,
    /// Cleared once a part is shown, because only output that is shown in one part is folded.
    context: Option<&'v ContextState>,
    /// For stdout and stderr.
    missing: [MissingPaths; 2],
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
    has_thin_numbers: bool,
    /// The last text shown did not end its line.
    is_mid_line: bool,
    filtering_time: Duration,
    problems: Vec<String>,
}

impl<'v> Viewer<'v> {
    pub fn new(
        engine: &'v Engine,
        line: &'v str,
        plan: Plan,
        recipient: &'v Recipient,
        sink: Sink<'v>,
    ) -> Self {
        let origin = line_origin(line, &plan);
        Self {
            redactors: [origin.clone(), origin].map(|origin| engine.redactor.stream(origin)),
            log: None,
            recall: if let Storage::DryRun(id) = engine.storage { Some(id) } else { None },
            log_failed: false,
            pending: WorkingSet::default(),
            context: recipient.context.as_ref(),
            missing: Default::default(),
            totals: Totals::default(),
            engine,
            recipient,
            line,
            sink,
            plan,
        }
    }

    pub fn push(&mut self, stream: Stream, chunk: &[u8]) -> io::Result<()> {
        self.redacted(stream, |redactor, out| redactor.push(chunk, out))
    }

    pub(crate) fn push_all(&mut self, output: &mut dyn BufRead) -> io::Result<()> {
        for_each_chunk(output, |chunk| self.push(Stream::Out, chunk))
    }

    /// Takes the output from an existing log, so it is neither redacted nor stored again.
    pub(crate) fn replay_log(&mut self, id: LogId, log: &mut dyn BufRead) -> io::Result<()> {
        self.recall = Some(id);
        for_each_chunk(log, |chunk| self.accept(Stream::Out, chunk))
    }

    /// Accepts text that redaction is holding back until its line ends, such as a prompt or a row of dots.
    pub fn release_unfinished_lines(&mut self) -> io::Result<()> {
        self.release(rtk_redact::Stream::flush_idle)
    }

    /// Shows the pending lines. If they are all noise, they stay pending and are filtered with what follows.
    pub fn show_progress(&mut self) -> io::Result<()> {
        self.show_part(Status::Running, false)
    }

    /// Shows the pending lines, and passes on what follows as it comes.
    pub fn stop_filtering(&mut self) -> io::Result<()> {
        let shown = self.show_part(Status::Running, true);
        self.plan.leave_unchanged();
        shown
    }

    /// The log that has the pending output, and where in it that starts. `None` if output is never held back, or
    /// not stored.
    pub fn pending_in_log(&self) -> Option<(LogId, u64)> {
        let id = self.recall.filter(|_| self.plan.treatment != Treatment::Verbatim || self.is_reworked())?;
        Some((id, self.totals.shown_bytes))
    }

    /// Shows the rest, and records the run even if the reader has gone.
    pub fn finish(self, event: Event, status: i32) -> io::Result<Outcome> {
        let Self { engine, recipient, line, .. } = self;
        let is_echo = event == Event::Pipe && self.plan.declined && rtk_sh::typed_rtk(line);
        let event = if self.plan.declined { Event::Proxy } else { event };
        let is_for_agent = !matches!(event, Event::Proxy | Event::Passthrough);
        let (shown, mut outcome) = self.end(status, is_for_agent);
        let recorded = engine.record(recipient, event, line, Record { is_echo, ..outcome.record });
        outcome.record = recorded.record;
        outcome.problems.extend(recorded.problems);
        shown.map(|()| outcome)
    }

    /// Shows the rest and closes the log, without a record in the ledger.
    pub(crate) fn end(mut self, status: i32, adds_hint: bool) -> (io::Result<()>, Outcome) {
        let shown = self
            .release(rtk_redact::Stream::finish)
            .and_then(|()| self.show_part(Status::Exited(status), true))
            .and_then(|()| if adds_hint { self.name_missing_paths() } else { Ok(()) });
        let record = Record {
            filter: self.filter_name(),
            status,
            raw_bytes: self.totals.raw_bytes,
            view_bytes: self.totals.view_bytes,
            omitted_lines: self.totals.omitted_lines as u64,
            repeated_lines: self.totals.repeated_lines as u64,
            redactions: self.redactors.iter().map(|redactor| redactor.count() as u64).sum(),
            log: self.log.as_ref().map(LogWriter::id),
            ..Record::default()
        };
        if let (Some(log), Storage::On { close_log, .. }) = (self.log, &self.engine.storage) {
            close_log(log);
        }
        let Totals { noise_lines, filtering_time, problems, .. } = self.totals;
        (shown, Outcome { record, first_line: None, noise_lines, filtering_time, problems })
    }

    fn name_missing_paths(&mut self) -> io::Result<()> {
        let Some(find) = &self.engine.find_paths else { return Ok(()) };
        for stream in [Stream::Out, Stream::Err] {
            if let Some(hint) = self.missing[stream as usize].hint(self.line, find) {
                let gap = if self.totals.is_mid_line { "\n" } else { "" };
                self.show(stream, format!("{gap}{hint}").as_bytes())?;
            }
        }
        Ok(())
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
        if text.is_empty() { Ok(()) } else { self.accept(stream, &text) }
    }

    /// Logs redacted output, and shows it or holds it for the filters.
    fn accept(&mut self, stream: Stream, text: &[u8]) -> io::Result<()> {
        self.totals.raw_bytes += text.len() as u64;
        self.missing[stream as usize].search(self.line, text);
        if let Err(error) = self.store(text) {
            self.totals.problems.push(format!("raw output not stored: {error}"));
            // The pending output is in the log and can be shortened now. From here on nothing can be recalled.
            self.show_part(Status::Running, true)?;
            (self.log_failed, self.recall) = (true, None);
        }
        if self.pending.would_overflow(text.len()) {
            // Output with gaps cannot be divided among its commands.
            self.plan.treatment = self.plan.undivided();
        }
        let is_verbatim = self.plan.treatment == Treatment::Verbatim;
        if is_verbatim && self.pending.would_overflow(text.len()) {
            self.show_part(Status::Running, true)?;
        }
        if is_verbatim && self.context.is_none() && !self.is_reworked() || stream == Stream::Err {
            return self.show(stream, text);
        }
        if self.log_failed && self.pending.would_overflow(text.len()) {
            self.show_part(Status::Running, true)?;
        }
        self.pending.push(text);
        Ok(())
    }

    fn store(&mut self, text: &[u8]) -> io::Result<()> {
        if let Some(log) = self.log.as_mut().filter(|_| !self.log_failed) {
            return log.append(text);
        }
        // rtk's own commands keep their own logs, but a fold in their output needs one to name.
        let needs_log = !self.plan.is_rtks_own || self.context.is_some() && self.plan.may_fold();
        match &self.engine.storage {
            _ if self.log_failed || self.recall.is_some() || !needs_log => Ok(()),
            Storage::On { logs, .. } => {
                let log = self.log.insert(logs.create()?);
                self.recall = Some(log.id());
                log.append(text)
            }
            Storage::Off(reason) => Err(io::Error::other(reason.clone())),
            Storage::DryRun(_) => Ok(()),
        }
    }

    fn show_part(&mut self, status: Status, even_if_noise: bool) -> io::Result<()> {
        let is_last = status != Status::Running;
        if self.pending.is_empty() && !(is_last && (self.totals.omitted_lines > 0 || self.context.is_some()))
        {
            return Ok(());
        }
        let started = Instant::now();
        self.read_printed_files();
        let log = self.log.as_ref().filter(|_| !self.log_failed);
        let recall = self.recall.map(|id| id.to_string());
        let (output, overflow) = self.pending.contents();
        // The last part counts what earlier parts omitted, so that the whole view ends with how to recall it.
        let earlier = if is_last && recall.is_some() { self.totals.omitted_lines } else { 0 };
        let input = ViewInput {
            plan: &self.plan,
            output: &output,
            status,
            recall: recall.as_deref(),
            omitted_before: overflow + earlier,
            options: (self.recipient.limits)().view,
        };
        let mut view = rtk_filters::view(&input);
        let is_divided = self.plan.treatment == Treatment::Mixed && view.text != *output;
        if self.plan.treatment == Treatment::Filtered || is_divided {
            self.redact_joined_secrets(&mut view, &output);
        }
        match self.context.take() {
            Some(context) if is_last => {
                self.engine.compare_with_last_run(context, self.line, &input, &mut view);
                context.fold(&input, &mut view, self.line);
            }
            context => {
                // Output this large may have pushed anything out of the context.
                context.inspect(|context| context.forget());
                rtk_filters::thin_view(&input, &mut view);
                self.fit_excerpts(&input, &mut view);
            }
        }
        self.totals.filtering_time += started.elapsed();
        if !even_if_noise && view.text.trim_ascii().is_empty() {
            return Ok(());
        }
        let is_the_raw_log = is_last && self.totals.parts == 0 && view.text == *output;
        if let Some(log) = log.filter(|_| !is_the_raw_log) {
            // A failure is ignored: without the stored view, reports estimate its size.
            let _ = log.append_view(&view.text);
        }
        self.pending = WorkingSet::default();
        self.plan.continue_with(&view);
        self.count(&view, overflow);
        self.show(Stream::Out, &view.text)
    }

    /// Whether even verbatim output is held back, to be thinned or fitted as a whole.
    fn is_reworked(&self) -> bool {
        self.plan.thins_output() || self.plan.fits_excerpts
    }

    fn fit_excerpts(&self, input: &ViewInput, view: &mut View) {
        if self.plan.fits_excerpts {
            let start = real_path(".").unwrap_or_default();
            let origin =
                rtk_filters::Origin::of_line(self.line, Folders { start: &start, home: "", real_path });
            rtk_filters::fit_excerpts(input, view, &origin, self.totals.view_bytes as usize);
        }
    }

    fn read_printed_files(&mut self) {
        if self.plan.treatment != Treatment::Mixed || matches!(self.engine.storage, Storage::DryRun(_)) {
            return;
        }
        let context = self.recipient.context.as_ref();
        let start =
            context.map(|own| own.start_folder().unwrap_or_else(|| own.settings.working_folder.clone()));
        self.plan.read_printed_files(|path| {
            let path = Path::new(start.as_deref().unwrap_or_default()).join(path);
            let is_small =
                |file: fs::Metadata| file.is_file() && (1..=MAX_PRINTED_FILE_BYTES).contains(&file.len());
            fs::metadata(&path).is_ok_and(is_small).then(|| fs::read(path).ok())?
        });
    }

    /// A backspace or a progress meter can split a secret in the raw output. Filtering joins it, so redact again.
    fn redact_joined_secrets(&self, view: &mut View, output: &[u8]) {
        let has_codes = rtk_filters::has_terminal_codes(&view.text);
        if view.text == output && !has_codes {
            return;
        }
        view.rewrite(|text| {
            let drawn = has_codes.then(|| rtk_filters::rendered_text(&self.plan, text));
            let joined = drawn.as_ref().map_or(text, String::as_bytes);
            let origin = match self.plan.content {
                Content::Source => Origin::of_redacted_source(),
                Content::Log => Mode::Output.into(),
            };
            let redacted = self.engine.redactor.redact(joined, origin);
            if redacted == joined { text.to_vec() } else { redacted.into_owned() }
        });
    }

    fn show(&mut self, stream: Stream, text: &[u8]) -> io::Result<()> {
        self.totals.view_bytes += text.len() as u64;
        self.totals.is_mid_line = text.last().map_or(self.totals.is_mid_line, |&byte| byte != b'\n');
        (self.sink)(stream, text)
    }

    fn count(&mut self, view: &View, overflow: usize) {
        if view.panicked {
            self.totals.problems.push("a filter failed, so this is the raw output".into());
        }
        let totals = &mut self.totals;
        totals.parts += 1;
        totals.shown_bytes = totals.raw_bytes;
        totals.repeated_lines += view.repeated_lines;
        totals.has_thin_numbers |= view.has_thin_numbers;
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
            Treatment::Verbatim if self.totals.has_thin_numbers => THIN_NUMBERS.into(),
            Treatment::Verbatim => "verbatim".into(),
            Treatment::Capped => "capped".into(),
            Treatment::Mixed if self.totals.filters.is_empty() => {
                if self.totals.has_thin_numbers { THIN_NUMBERS } else { "mixed" }.into()
            }
            Treatment::Filtered | Treatment::Mixed => {
                let plugin = (!self.plan.plugins.is_empty()).then_some("plugin");
                let names: Vec<_> = plugin.into_iter().chain(self.totals.filters.iter().copied()).collect();
                if names.is_empty() { "generic".into() } else { names.join("+") }
            }
        }
    }
}

fn for_each_chunk(text: &mut dyn BufRead, mut take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    while let chunk @ [_, ..] = text.fill_buf()? {
        let length = chunk.len();
        take(chunk)?;
        text.consume(length);
    }
    Ok(())
}
