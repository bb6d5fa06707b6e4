//! Chooses each file's view, sends it to the sink, and keeps count.

use std::io::BufRead;
use std::path::Path;

use anyhow::{anyhow, ensure};
use rtk_data::ReadError;
use rtk_data::digest::Format;
use rtk_engine::{Redacting, Sink, Stream};
use rtk_redact::{Origin, Redactor};
use rtk_text::counted;

use crate::changes::{self, Version};
use crate::document::{self, Document};
use crate::input::{self, Input};
use crate::window::{Row, Window};
use crate::{Reading, code, digest, git};

#[derive(Clone, Copy)]
pub enum View<'a> {
    Text,
    Reduced(rtk_code::Level),
    Outline,
    Symbols,
    Symbol(&'a str, Option<rtk_code::Level>),
    Changes { since: Option<&'a str>, context: usize },
    Digest,
}

pub struct PrintOptions<'a> {
    pub view: View<'a>,
    pub window: Window,
    /// Each file gets a `==> NAME <==` line.
    pub has_headers: bool,
    /// A program reads the output, so plain text is neither decoded nor redacted.
    pub is_for_program: bool,
    /// A file that is not text is printed, rather than described.
    pub prints_binary: bool,
    /// A data file above this size gets a digest in place of its text, because the client would cut that anyway.
    pub max_data_bytes: Option<u64>,
}

pub struct Printer<'a> {
    reading: &'a Reading<'a>,
    options: PrintOptions<'a>,
    sink: Sink<'a>,
    /// The last byte printed.
    last_byte: Option<u8>,
}

impl<'a> Printer<'a> {
    pub fn new(reading: &'a Reading<'a>, options: PrintOptions<'a>, sink: Sink<'a>) -> Self {
        Self { reading, options, sink, last_byte: None }
    }

    pub fn print(&mut self, path: &Path) -> anyhow::Result<()> {
        let view = self.options.view;
        let is_text = matches!(view, View::Text);
        let mut input = Input::open(path)?;
        let wants_bytes = is_text && self.options.is_for_program;
        let detected = if wants_bytes { Ok(()) } else { input.text.detect()? };
        match detected {
            Err(binary) if !(is_text && self.options.prints_binary) => {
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

    fn is_too_large_data(&self, path: &Path, input: &Input) -> bool {
        Format::of(path).is_some_and(|format| !format.is_edited_by_hand())
            && input.size.zip(self.options.max_data_bytes).is_some_and(|(size, limit)| size > limit)
    }

    /// Prints the file's digest. If that cannot be made, prints the text.
    fn digest(&mut self, path: &Path, input: &mut Input) -> anyhow::Result<()> {
        let Some(format) = Format::of(path) else {
            self.remark(path, "no digest for this kind of file; showing the text");
            return self.verbatim(path, &mut input.text);
        };
        let is_asked = matches!(self.options.view, View::Digest);
        self.reading.view.sample_input(input.text.fill_buf()?);
        match digest::digest(self.reading, path, format, &mut input.text) {
            Ok(made) if is_asked || made.digest.len() * 2 < made.bytes => {
                let rows: Vec<_> =
                    made.digest.lines().map(|line| Row { number: None, text: line.into() }).collect();
                let command = rtk_sh::join(&["rtk", "read", "--level", "none", &path.to_string_lossy()]);
                let size = counted(made.lines, "line");
                let header =
                    format!("[{} digest of {size}; text: {command}, or --from N --to M]\n", format.name());
                self.reading.view.count_input(0, made.redactions);
                return self.summary(
                    "digest",
                    made.bytes,
                    &(header + &self.options.window.unnumbered().render(&rows)),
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

    /// Prints a view that needs the whole text. If that cannot be made, prints the text.
    fn parsed(&mut self, path: &Path, view: View, decoded: &[u8]) -> anyhow::Result<()> {
        let (document, window) = (Document::new(self.reading, path, decoded), self.options.window);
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
                self.reading.view.count_input(0, document.redactions);
                // What a plain read of the same lines would have printed.
                let mut picker = window.picker();
                let plain =
                    [picker.pick(document.text.as_bytes()).to_vec(), picker.into_tail().to_vec()].concat();
                self.reading.view.sample_input(&plain);
                self.summary(name, plain.len(), &text)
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
        let then = old_text.as_ref().map(|text| Document::new(self.reading, now.path, text.as_bytes()));
        let old = old_text.as_deref().zip(then.as_ref()).map(|(text, redacted)| Version { text, redacted });
        let text = String::from_utf8_lossy(decoded);
        let new = Version { text: &text, redacted: now };
        Ok(changes::hunks(old, new, revision, context, self.options.window))
    }

    fn verbatim(&mut self, path: &Path, source: impl BufRead) -> anyhow::Result<()> {
        self.reading.view.name_view("verbatim");
        let is_raw = self.options.is_for_program && matches!(self.options.view, View::Text);
        let redactor = if is_raw { &Redactor::off() } else { self.reading.view.redactor };
        // Lines are chosen after redaction, which must see the start of a key to recognise its middle.
        let mut text = Redacting::new(redactor, source, Origin::of_file(path));
        let mut picker = self.options.window.picker();
        while !picker.is_past_end()
            && let chunk @ [_, ..] = text.fill_buf()?
        {
            let (picked, length) = (picker.pick(chunk), chunk.len());
            text.consume(length);
            self.write_as_is(&picked)?;
        }
        self.reading.view.count_input(0, text.redactions());
        self.write_as_is(&picker.into_tail())
    }

    fn summary(&mut self, name: &'static str, raw_bytes: usize, text: &str) -> anyhow::Result<()> {
        self.reading.view.name_view(name);
        self.reading.view.count_input(raw_bytes, 0);
        self.write(text.as_bytes())
    }

    fn header(&mut self, path: &Path) -> anyhow::Result<()> {
        if !self.options.has_headers {
            return Ok(());
        }
        let gap = if self.last_byte.is_some() { "\n" } else { "" };
        let name = if input::is_stdin(path) { Path::new("standard input") } else { path };
        self.write_as_is(format!("{gap}==> {} <==\n", name.display()).as_bytes())
    }

    /// Writes a note about the file to stderr. It starts a new line, in case both streams go to one place.
    fn remark(&mut self, path: &Path, remark: &str) {
        let gap = if self.last_byte.is_some_and(|byte| byte != b'\n') { "\n" } else { "" };
        let _ = (self.sink)(Stream::Err, format!("{gap}rtk: {}: {remark}\n", path.display()).as_bytes());
    }

    /// Prints text that a plain read would print too, so it counts as no saving.
    fn write_as_is(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        self.reading.view.count_input(bytes.len(), 0);
        self.reading.view.sample_input(bytes);
        self.write(bytes)
    }

    fn write(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        self.reading.view.count_shown(bytes);
        self.last_byte = bytes.last().copied().or(self.last_byte);
        Ok((self.sink)(Stream::Out, bytes)?)
    }
}
