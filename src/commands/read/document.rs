//! A whole text, redacted, and what parsing finds in it. Only the redacted text is parsed, so that neither a
//! view nor the cache can hold a secret, whole or cut.

use std::path::Path;

use rtk_code::{Language, Level, Outline, PARSER_VERSION};
use rtk_redact::Origin;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::app::App;

pub struct Document<'a> {
    app: &'a App,
    pub path: &'a Path,
    /// Without a byte order mark.
    pub text: String,
    pub redactions: usize,
}

impl<'a> Document<'a> {
    pub fn new(app: &'a App, path: &'a Path, decoded: &[u8]) -> Self {
        let (mut redactor, mut text) = (app.redactor().stream(Origin::of_file(path)), Vec::new());
        redactor.push(decoded.strip_prefix("\u{feff}".as_bytes()).unwrap_or(decoded), &mut text);
        redactor.finish(&mut text);
        let text =
            String::from_utf8(text).unwrap_or_else(|text| String::from_utf8_lossy(text.as_bytes()).into());
        Self { app, path, text, redactions: redactor.count() }
    }

    /// Without their line feeds. A carriage return stays.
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
        let settings = &self.app.settings;
        let Some(parses) = self.app.parses().ok().filter(|_| settings.redaction) else { return parse() };
        let job =
            format!("{} {PARSER_VERSION} {job} {:?}", env!("CARGO_PKG_VERSION"), settings.secret_patterns);
        let entry = parses.entry(&job, self.text.as_bytes());
        if let Some(known) = entry.get() {
            self.app.explain(1, || format!("{}: parsed earlier", self.path.display()));
            return known;
        }
        let parsed = parse();
        if let Err(error) = entry.put(&parsed) {
            self.app.explain(1, || format!("parse not cached: {error}"));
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
