//! Chooses each file's view by the flags and the reader, prints it, and keeps count.

use std::io::BufRead;
use std::path::Path;

use anyhow::{anyhow, ensure};
use rtk_data::ReadError;
use rtk_data::digest::Format;
use rtk_redact::{Origin, Redactor};
use rtk_run::{Exit, OutputReader};
use rtk_store::Record;
use rtk_text::counted;

use super::args::{Args, Level, View};
use super::changes::{self, Version};
use super::document::{self, Document};
use super::input::{self, Input};
use super::window::{Row, Window};
use super::{code, digest, git};
use crate::app::App;
use crate::output;

pub struct Printer<'a> {
    app: &'a App,
    args: &'a Args,
    window: Window,
    reader: OutputReader,
    has_headers: bool,
    /// The last byte printed.
    last_byte: Option<u8>,
    views: Vec<&'static str>,
    totals: Record,
}

impl<'a> Printer<'a> {
    pub fn new(app: &'a App, args: &'a Args, reader: OutputReader) -> anyhow::Result<Self> {
        let has_headers = match args.view() {
            _ if args.files.len() == 1 => false,
            View::Symbols => false,
            View::Text => reader == OutputReader::Agent,
            _ => true,
        };
        // The outer rtk reads one pipe. It could redact neither UTF-16 nor a range that starts inside a key.
        let is_outer_rtk =
            || reader == OutputReader::Agent && rtk_run::streams_are_joined() && !rtk_run::stdout_is_file();
        let is_for_program = reader == OutputReader::Nobody || app.is_inside_rtk() && !is_outer_rtk();
        let reader = if is_for_program { OutputReader::Program } else { reader };
        let (window, views, totals) = (args.window()?, Vec::new(), Record::default());
        Ok(Self { app, args, window, reader, has_headers, last_byte: None, views, totals })
    }

    pub fn print(&mut self, path: &Path) -> anyhow::Result<()> {
        let view = self.args.view();
        let is_text = matches!(view, View::Text);
        let mut input = Input::open(path).map_err(|error| with_advice(error, path))?;
        let wants_bytes = is_text && self.reader == OutputReader::Program;
        let detected = if wants_bytes { Ok(()) } else { input.text.detect()? };
        match detected {
            Err(binary)
                if !(is_text
                    && (self.args.level == Some(Level::None) || self.reader == OutputReader::Indirect)) =>
            {
                let what = format!("{}, {}", binary.kind, counted(input.measure()? as usize, "byte"));
                ensure!(!matches!(view, View::Symbols), "not text but {what}");
                self.header(path)?;
                return self.summary("binary", 0, &format!("[not text but {what}; bytes: --level none]\n"));
            }
            _ if matches!(view, View::Digest) || is_text && self.is_too_large_data(path, &input) => {
                self.header(path)?;
                self.digest(path, &mut input)?;
            }
            _ if is_text => {
                self.header(path)?;
                self.verbatim(path, &mut input.text)?;
            }
            _ => self.parsed(path, view, &input.rest()?)?,
        }
        if let Some(encoding) = input.text.foreign_encoding() {
            self.remark(path, &format!("read as {}, shown as UTF-8", encoding.name()));
        }
        Ok(())
    }

    pub fn into_record(self, exit: Exit) -> Record {
        let filter = if self.views.is_empty() { "verbatim".into() } else { self.views.join("+") };
        Record { filter, status: exit.code(), ..self.totals }
    }

    /// A first read is whole wherever it can be. This is data that the agent's client would cut short anyway.
    fn is_too_large_data(&self, path: &Path, input: &Input) -> bool {
        let clients_limit = rtk_agents::output_limit(self.app.agent.as_deref(), self.app.claude_limit(), 0);
        let limit = clients_limit.max(self.app.settings.output_limit_bytes) as u64;
        self.args.leaves_the_view_open()
            && self.reader == OutputReader::Agent
            && !self.app.filtering_is_disabled()
            && Format::of(path).is_some_and(|format| !format.is_edited_by_hand())
            && input.size.is_some_and(|size| size > limit)
    }

    /// Prints the file's digest. Where there is none to be had, it prints the text.
    fn digest(&mut self, path: &Path, input: &mut Input) -> anyhow::Result<()> {
        let Some(format) = Format::of(path) else {
            self.remark(path, "no digest for this kind of file; showing the text");
            return self.verbatim(path, &mut input.text);
        };
        let is_asked = matches!(self.args.view(), View::Digest);
        match digest::digest(self.app, path, format, &mut input.text) {
            Ok(made) if is_asked || made.digest.len() * 2 < made.bytes => {
                let rows: Vec<_> =
                    made.digest.lines().map(|line| Row { number: None, text: line.into() }).collect();
                let command = rtk_sh::join(&["rtk", "read", "--level", "none", &path.to_string_lossy()]);
                let size = counted(made.lines, "line");
                let header =
                    format!("[{} digest of {size}; text: {command}, or --from N --to M]\n", format.name());
                self.totals.redactions += made.redactions as u64;
                return self.summary(
                    "digest",
                    made.bytes,
                    &(header + &self.window.unnumbered().render(&rows)),
                );
            }
            Err(ReadError::Io(error)) => return Err(error.into()),
            Err(ReadError::Syntax(error)) if is_asked => {
                let cause = format!("not valid {}: {error}", format.name());
                // A pipe cannot be read again.
                ensure!(input.size.is_some(), cause);
                self.remark(path, &format!("{cause}; showing the text"));
            }
            Ok(_) | Err(ReadError::Syntax(_)) => {}
        }
        *input = Input::open(path)?;
        input.text.detect()??;
        self.verbatim(path, &mut input.text)
    }

    /// Prints a view that needs the whole text. Where there is none to be had, it prints the text.
    fn parsed(&mut self, path: &Path, view: View, decoded: &[u8]) -> anyhow::Result<()> {
        let (document, window) = (Document::new(self.app, path, decoded), self.window);
        let made = match view {
            View::Outline => Ok(("outline", code::outline(&document, window))),
            View::Symbols => Ok(("symbols", code::symbols(&document, window))),
            View::Symbol(name, level) => {
                Ok(("symbol", code::symbol(&document, name, level, window).map_err(|cause| anyhow!(cause))?))
            }
            View::Changes { since, context } => {
                Ok(("changes", self.changes(&document, decoded, since, context)?))
            }
            View::Reduced(level) => match document.language() {
                Some(language) => {
                    Ok((document::level_name(level), code::reduced(&document, language, level, window)))
                }
                None if matches!(level, rtk_code::Level::Aggressive)
                    && !document.outline().symbols.is_empty() =>
                {
                    Ok(("outline", code::outline(&document, window)))
                }
                None => Err("no grammar for this file"),
            },
            View::Text | View::Digest => unreachable!("these views stream"),
        };
        self.header(path)?;
        match made {
            Ok((name, text)) => {
                self.totals.redactions += document.redactions as u64;
                // What a plain read of the same range would have printed.
                let range = Window { head: None, tail: None, ..window };
                self.summary(name, range.picker().pick(document.text.as_bytes()).len(), &text)
            }
            Err(cause) => {
                self.remark(path, &format!("{cause}; showing the text"));
                self.verbatim(path, decoded)
            }
        }
    }

    fn changes(
        &self,
        now: &Document,
        decoded: &[u8],
        since: Option<&str>,
        context: usize,
    ) -> anyhow::Result<String> {
        ensure!(!input::is_stdin(now.path), "stdin has no history; name a file");
        let revision = since.unwrap_or("HEAD");
        let decode = |bytes: Vec<u8>| match rtk_text::decode(&bytes) {
            Ok(old) if old.encoding == rtk_text::UTF_8 => Ok(String::from_utf8_lossy(&bytes).into_owned()),
            Ok(old) => Ok(old.text.into_owned()),
            Err(binary) => Err(anyhow!("at {revision} it was {binary}")),
        };
        let old_text = git::committed(now.path, since)?.map(decode).transpose()?;
        let then = old_text.as_ref().map(|text| Document::new(self.app, now.path, text.as_bytes()));
        let old = old_text.as_deref().zip(then.as_ref()).map(|(text, redacted)| Version { text, redacted });
        let text = String::from_utf8_lossy(decoded);
        let new = Version { text: &text, redacted: now };
        Ok(changes::hunks(old, new, revision, context, self.window))
    }

    fn verbatim(&mut self, path: &Path, mut source: impl BufRead) -> anyhow::Result<()> {
        self.name_view("verbatim");
        let is_redacted = self.reader != OutputReader::Program || !matches!(self.args.view(), View::Text);
        let redactor = if is_redacted { self.app.redactor().clone() } else { Redactor::off() };
        // Lines are chosen after redaction, which must see the start of a key to know its middle.
        let (mut redactor, mut picker) = (redactor.stream(Origin::of_file(path)), self.window.picker());
        let mut is_at_end = false;
        while !is_at_end && !picker.is_past_end() {
            let (mut text, earlier) = (Vec::new(), redactor.count());
            match source.fill_buf()? {
                [] => {
                    redactor.finish(&mut text);
                    is_at_end = true;
                }
                chunk => {
                    redactor.push(chunk, &mut text);
                    let length = chunk.len();
                    source.consume(length);
                }
            }
            self.totals.redactions += (redactor.count() - earlier) as u64;
            self.write_as_is(&picker.pick(&text))?;
        }
        self.write_as_is(&picker.into_tail())
    }

    fn summary(&mut self, name: &'static str, raw_bytes: usize, text: &str) -> anyhow::Result<()> {
        self.name_view(name);
        self.totals.raw_bytes += raw_bytes as u64;
        self.write(text.as_bytes())
    }

    fn header(&mut self, path: &Path) -> anyhow::Result<()> {
        if !self.has_headers {
            return Ok(());
        }
        let gap = if self.last_byte.is_some() { "\n" } else { "" };
        let name = if input::is_stdin(path) { Path::new("standard input") } else { path };
        self.write_as_is(format!("{gap}==> {} <==\n", name.display()).as_bytes())
    }

    /// Says something of the file on stderr, on a line of its own where both streams are one.
    fn remark(&self, path: &Path, remark: &str) {
        if self.last_byte.is_some_and(|byte| byte != b'\n') {
            let _ = output::to_stderr(b"\n");
        }
        output::warn(format_args!("{}: {remark}", path.display()));
    }

    fn name_view(&mut self, name: &'static str) {
        if !self.views.contains(&name) {
            self.views.push(name);
        }
    }

    /// Prints what saves nothing.
    fn write_as_is(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        self.totals.raw_bytes += bytes.len() as u64;
        self.write(bytes)
    }

    fn write(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        self.totals.view_bytes += bytes.len() as u64;
        self.last_byte = bytes.last().copied().or(self.last_byte);
        Ok(output::to_stdout(bytes)?)
    }
}

/// Search and the graph print places as `FILE:LINE`, which get pasted whole.
fn with_advice(error: std::io::Error, path: &Path) -> anyhow::Error {
    let advice = || {
        let (file, lines) = path.to_str()?.rsplit_once(':')?;
        let (from, to) = lines.split_once('-').map_or((lines, None), |(from, to)| (from, Some(to)));
        let mut flags = format!("--from {}", from.parse::<usize>().ok()?);
        flags.extend(to.and_then(|to| to.parse::<usize>().ok()).map(|to| format!(" --to {to}")));
        Path::new(file).is_file().then(|| format!("rtk read {} {flags}", rtk_sh::quote(file)))
    };
    match advice() {
        Some(command) => anyhow::anyhow!("{error}; for those lines: {command}"),
        None => error.into(),
    }
}
