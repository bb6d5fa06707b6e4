//! What the commands that summarise data share: reading a file, and printing and recording the summary.

use std::cell::Cell;
use std::ffi::OsString;
use std::path::Path;

use rtk_redact::Mode;
use rtk_run::{Exit, Stream};
use rtk_store::Record;

use crate::app::{App, Flags, unlogged};
use crate::{execute, input, output};

pub struct Digest {
    pub app: App,
    raw_bytes: Cell<usize>,
    redactions: Cell<usize>,
}

impl Digest {
    pub fn new(flags: Flags) -> Self {
        Self { app: App::with_flags(flags), raw_bytes: Cell::new(0), redactions: Cell::new(0) }
    }

    /// The text of a file, or of stdin for `-`. It counts as raw input.
    pub fn read(&self, file: &Path) -> anyhow::Result<String> {
        let bytes = input::whole(file)?;
        self.count_raw(bytes.len());
        Ok(rtk_text::decode(&bytes)?.text.into_owned())
    }

    pub fn count_raw(&self, bytes: usize) {
        self.raw_bytes.update(|total| total + bytes);
    }

    pub fn count_redactions(&self, count: usize) {
        self.redactions.update(|total| total + count);
    }

    pub fn redact(&self, text: &str) -> String {
        let (mut stream, mut redacted) = (self.app.redactor().stream(Mode::Output), Vec::new());
        stream.push(text.as_bytes(), &mut redacted);
        stream.finish(&mut redacted);
        self.count_redactions(stream.count());
        String::from_utf8_lossy(&redacted).into_owned()
    }

    /// Prints the view of `rtk NAME WORDS…`, which is redacted already.
    pub fn finish(self, name: &str, words: &[OsString], view: &str, exit: Exit) -> anyhow::Result<Exit> {
        output::to_stdout(view.as_bytes())?;
        // Inside a line that rtk runs, the outer rtk keeps the record.
        if !self.app.is_inside_rtk() {
            let typed = words.iter().map(|word| word.to_string_lossy());
            let line: Vec<_> = ["rtk".into(), name.into()].into_iter().chain(typed).collect();
            let figures = Record {
                filter: name.into(),
                status: exit.code(),
                raw_bytes: self.raw_bytes.get() as u64,
                redactions: self.redactions.get() as u64,
                estimated_raw_tokens: None,
                ..unlogged("", view)
            };
            self.app.record(execute::read_event(rtk_run::reader(Stream::Out)), &rtk_sh::join(&line), figures);
        }
        Ok(exit)
    }
}
