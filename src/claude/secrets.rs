//! Hides the secrets in what the native tools read.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use rtk_agents::claude::Slice;
use rtk_redact::Origin;

use super::redacted;
use crate::app::App;

/// No private key has more lines.
const LONGEST_KEY_LINES: usize = 200;
/// The shortest line that a key's body is wrapped to.
const KEY_LINE_BYTES: usize = 40;
const MAX_SKIPPED_BYTES: u64 = 16_000_000;

/// The slice's text redacted, line for line. `None` if it holds no secret.
pub fn in_slice(app: &App, slice: Slice) -> Option<String> {
    let opening = key_opening(slice).unwrap_or_default();
    if opening.is_empty() {
        return redacted(app, slice.text, Origin::of_file(slice.path));
    }
    let whole = redacted(app, &format!("{opening}{}", slice.text), Origin::of_file(slice.path))?;
    whole
        .splitn(opening.lines().count() + 1, '\n')
        .last()
        .filter(|&text| text != slice.text)
        .map(String::from)
}

/// If the slice may start inside a key, the file's lines from that key's BEGIN line up to the slice.
fn key_opening(slice: Slice) -> Option<String> {
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=');
    let is_of_a_key = |line: &str| {
        line.contains("-----END")
            || line.contains('=') && line.trim().chars().all(is_base64)
            || line.split(|c| !is_base64(c)).any(|run| run.len() >= KEY_LINE_BYTES)
    };
    let before = slice.first_line.checked_sub(1).filter(|&before| before > 0)?;
    if !slice.text.lines().take(5).any(is_of_a_key) || !Path::new(slice.path).is_file() {
        return None;
    }
    let lines = BufReader::new(File::open(slice.path).ok()?.take(MAX_SKIPPED_BYTES)).split(b'\n');
    let near = lines.map_while(Result::ok).take(before).skip(before.saturating_sub(LONGEST_KEY_LINES));
    let near: Vec<String> = near.map(|line| format!("{}\n", String::from_utf8_lossy(&line))).collect();
    Some(near[near.iter().rposition(|line| line.contains("-----BEGIN"))?..].concat())
}
