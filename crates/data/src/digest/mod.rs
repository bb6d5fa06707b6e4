//! Short summaries of large data files, generated files and well-known settings, chosen by the file's name.

mod column;
mod dockerfile;
mod dotenv;
mod locks;
mod manifests;
mod markdown;
mod table;

use std::io::{BufRead, Read};
use std::path::Path;

use crate::{ReadError, SyntaxError, json};

/// How many levels of objects the digest of a JSON file shows.
const JSON_DEPTH: usize = 8;
/// The size limit for hand-edited formats, which are read into memory whole.
const MAX_WHOLE_BYTES: u64 = 256_000_000;
const LOCK: &str = "lock file";

/// A kind of file that has a digest.
#[derive(Debug, Clone, Copy)]
pub struct Format {
    name: &'static str,
    author: Author,
    digest: Digest,
}

type Digest = fn(&mut dyn BufRead) -> Result<String, ReadError>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Author {
    Person,
    Program,
}

impl Format {
    pub fn of(path: &Path) -> Option<Format> {
        use Author::{Person, Program};
        let file = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let (stem, extension) = file.rsplit_once('.').unwrap_or((&file, ""));
        let (name, author, digest): (_, _, Digest) = match (file.as_str(), extension) {
            ("cargo.lock" | "poetry.lock" | "uv.lock" | "pdm.lock", _) => (LOCK, Program, locks::toml),
            ("package-lock.json" | "npm-shrinkwrap.json", _) => (LOCK, Program, locks::npm),
            ("yarn.lock", _) => (LOCK, Program, locks::yarn),
            ("pnpm-lock.yaml", _) => (LOCK, Program, locks::pnpm),
            ("composer.lock", _) => (LOCK, Program, locks::composer),
            ("gemfile.lock" | "gems.locked", _) => (LOCK, Program, locks::bundler),
            ("go.sum" | "go.work.sum", _) => (LOCK, Program, locks::go),
            (_, "csv") => ("CSV", Program, table::digest),
            (_, "tsv") => ("TSV", Program, table::digest),
            ("package.json", _) => ("package.json", Person, |text| whole(text, manifests::package)),
            ("cargo.toml", _) => ("Cargo.toml", Person, |text| whole(text, manifests::cargo)),
            (_, "json") if matches!(stem.split('.').next(), Some("tsconfig" | "jsconfig")) => {
                ("tsconfig.json", Person, |text| whole(text, manifests::tsconfig))
            }
            // The name does not show whether this is a dump or hand-edited, so the latter is assumed.
            (_, "json" | "jsonc") => ("JSON", Person, structure),
            (_, "geojson" | "har") => ("JSON", Program, structure),
            (_, "jsonl" | "ndjson") => ("JSON Lines", Program, structure),
            (_, "md" | "markdown" | "mdx") => ("Markdown", Person, |text| whole(text, markdown::digest)),
            _ if dotenv::is_named(&file) => (".env", Person, |text| whole(text, dotenv::digest)),
            _ if dockerfile::is_named(&file) => {
                ("Dockerfile", Person, |text| whole(text, dockerfile::digest))
            }
            _ => return None,
        };
        Some(Format { name, author, digest })
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    /// Whether people edit such files. An agent quotes what it edits, so it gets their digest only on request.
    pub fn is_edited_by_hand(self) -> bool {
        self.author == Author::Person
    }

    /// The digest as whole lines, unredacted and without a heading. Data and lock files are streamed.
    pub fn digest(self, mut text: impl BufRead) -> Result<String, ReadError> {
        (self.digest)(&mut text)
    }
}

fn whole(
    source: &mut dyn BufRead,
    digest: fn(&str) -> Result<String, SyntaxError>,
) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    if source.take(MAX_WHOLE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_WHOLE_BYTES {
        let cause = format!("over {} MB, too large to parse", MAX_WHOLE_BYTES / 1_000_000);
        return Err(std::io::Error::new(std::io::ErrorKind::FileTooLarge, cause).into());
    }
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\x1a');
    Ok(match text.contains('\r') {
        true if text.contains('\n') => digest(&text.replace("\r\n", "\n")),
        true => digest(&text.replace('\r', "\n")),
        false => digest(text),
    }?)
}

fn structure(text: &mut dyn BufRead) -> Result<String, ReadError> {
    let options = json::Options { depth: JSON_DEPTH, keys: json::Keys::CollapseMaps, redact: &str::to_owned };
    json::structure(text, options)
}

/// `7`, `7-9`.
fn line_span(first: usize, last: usize) -> String {
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}

/// Cuts between words only, so that redaction never meets half a secret that it cannot recognise.
fn leading_words(text: &str, most_bytes: usize) -> String {
    if text.len() <= most_bytes {
        return text.to_owned();
    }
    let is_gap = |sign: char| sign.is_whitespace() || ",;|".contains(sign) || !sign.is_ascii();
    let kept = text[..text.floor_char_boundary(most_bytes)].rfind(is_gap).unwrap_or(0);
    format!("{}… (+{} characters)", &text[..kept], text[kept..].chars().count())
}
