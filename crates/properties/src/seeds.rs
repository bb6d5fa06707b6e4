//! Finds the recordings and cases that seeds are made from.

use std::fs;
use std::path::{Path, PathBuf};

use crate::input::joined;

/// Seeds are kept short: they run faster, and most parser states are reached early in the input.
const MAX_BYTES: usize = 2_500;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn bytes(path: impl AsRef<Path>) -> Vec<u8> {
    let path = repository().join(path);
    fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

pub fn text(path: impl AsRef<Path>) -> String {
    String::from_utf8_lossy(&bytes(path)).into_owned()
}

/// Every file below a folder, in order.
pub fn files(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let folder = repository().join(folder);
    let entries = fs::read_dir(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { files(path) } else { vec![path] }).collect()
}

pub struct Recording {
    pub command: String,
    pub exit: i64,
    /// A long output is cut down to its start and end.
    pub output: Vec<u8>,
}

pub fn recordings() -> Vec<Recording> {
    let recording = |file: PathBuf| {
        let case: toml::Table = text(&file).parse().expect("a case is TOML");
        let mut output = bytes(file.with_file_name("output"));
        if output.len() > MAX_BYTES {
            output.drain(MAX_BYTES / 2..output.len() - MAX_BYTES / 2);
        }
        let command = case["command"].as_str().expect("a case has a command").to_owned();
        Recording { command, exit: case["exit"].as_integer().expect("a case has a status"), output }
    };
    let files = files("crates/filters/tests/fixtures").into_iter();
    files.filter(|file| file.ends_with("case.toml")).map(recording).collect()
}

/// The seeds in `seeds/NAME.txt`. Each opens with a line `=== PART | PART …`, and its last part follows.
pub fn written(name: &str) -> Vec<Vec<u8>> {
    let seed = |section: &str| {
        let (head, body) = section.split_once('\n').unwrap_or((section, ""));
        joined(&[&head.replace(" | ", "\x1e"), &body])
    };
    text(format!("crates/properties/seeds/{name}.txt")).split("=== ").skip(1).map(seed).collect()
}
