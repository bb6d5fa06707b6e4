//! A whole text, redacted, and what parsing finds in it. Only the redacted text is parsed, so that neither a
//! view nor the cache can hold a secret, whole or cut.

use std::path::Path;

use rtk_code::{Language, Level, Outline, PARSER_VERSION};
use rtk_engine::redact_text;
use rtk_redact::Origin;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{ParseCache, Reading};

pub struct Document<'a> {
    reading: &'a Reading<'a>,
    pub path: &'a Path,
    /// Without a byte order mark.
    pub text: String,
    pub redactions: usize,
}

impl<'a> Document<'a> {
    pub fn new(reading: &'a Reading<'a>, path: &'a Path, decoded: &[u8]) -> Self {
        let bytes = decoded.strip_prefix("\u{feff}".as_bytes()).unwrap_or(decoded);
        let (text, redactions) = redact_text(reading.view.redactor, bytes, Origin::of_file(path));
        Self { reading, path, text, redactions }
    }

    /// The lines without their line feeds. A carriage return stays.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.text.split_terminator('\n')
    }

    pub fn language(&self) -> Option<Language> {
        Language::detect(self.path, &self.text)
    }

    pub fn outline(&self) -> Outline {
        let language = self.language();
        let job = format!("outline {}", language.map_or("by pattern", Language::name));
        self.cached(&job, || rtk_code::outline(language, &self.text))
    }

    /// The lines that are left, with their numbers.
    pub fn reduced(&self, language: Language, level: Level) -> Vec<(usize, String)> {
        self.cached(&format!("{} {}", level_name(level), language.name()), || {
            let lines = rtk_code::reduce(language, &self.text, level);
            lines.into_iter().map(|line| (line.number, line.text)).collect()
        })
    }

    fn cached<T: Serialize + DeserializeOwned>(&self, job: &str, parse: impl FnOnce() -> T) -> T {
        let Some(ParseCache { parses, secret_patterns }) = &self.reading.cache else { return parse() };
        let job = format!("{} {PARSER_VERSION} {job} {secret_patterns:?}", env!("CARGO_PKG_VERSION"));
        let entry = parses.entry(&job, self.text.as_bytes());
        if let Some(known) = entry.get() {
            (self.reading.explain)(format!("{}: parsed earlier", self.path.display()));
            return known;
        }
        let parsed = parse();
        if let Err(error) = entry.put(&parsed) {
            (self.reading.explain)(format!("parse not cached: {error}"));
        }
        parsed
    }
}

pub fn level_name(level: Level) -> &'static str {
    match level {
        Level::Minimal => "minimal",
        Level::Aggressive => "aggressive",
    }
}
