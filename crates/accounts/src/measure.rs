//! Counts a record's tokens from its logs, and estimates them where the text is gone or was never kept.

use std::fs::File;
use std::io::Read;

use rtk_store::{Logs, Record};

/// Used when there is no related text to measure.
const BYTES_PER_TOKEN: u64 = 4;
/// This much of a log tells its tokens per byte.
const SAMPLE_BYTES: u64 = 30_000;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Count {
    pub tokens: i64,
    /// The bytes counted, after the cut.
    bytes: u64,
    is_exact: bool,
}

impl Count {
    pub fn of_text(text: &str) -> Self {
        Self { tokens: rtk_tokens::count(text) as i64, bytes: text.len() as u64, is_exact: true }
    }

    /// Its tokens, if they are an estimate.
    pub fn estimated(self) -> i64 {
        if self.is_exact { 0 } else { self.tokens }
    }

    /// Assumes the bytes per token of `like`, if there is such a related text.
    fn estimate(bytes: u64, like: Option<Self>) -> Self {
        let (tokens, per_bytes) = match like.filter(|like| like.bytes > 0) {
            Some(like) => (like.tokens.unsigned_abs(), like.bytes),
            None => (1, BYTES_PER_TOKEN),
        };
        Self { tokens: bytes.saturating_mul(tokens).div_ceil(per_bytes) as i64, bytes, is_exact: bytes == 0 }
    }

    /// The first `limit` bytes of a file.
    fn of_file(file: File, limit: u64) -> Option<Self> {
        let mut bytes = Vec::new();
        (&file).take(limit).read_to_end(&mut bytes).ok()?;
        let is_cut = file.metadata().ok()?.len() > limit;
        let torn = bytes.utf8_chunks().last().filter(|_| is_cut).map_or(0, |chunk| chunk.invalid().len());
        Some(Self::of_text(&String::from_utf8_lossy(&bytes[..bytes.len() - torn])))
    }
}

/// Ids start again if the folder is removed, so a log of another size is another run's.
fn of_size(file: Option<File>, bytes: u64) -> Option<File> {
    file.filter(|file| file.metadata().is_ok_and(|metadata| metadata.len() == bytes))
}

/// An estimate that the writer made from the text, scaled to the part within the limit.
fn from_writer(tokens: Option<u64>, bytes: u64) -> Option<Count> {
    Some(Count { tokens: tokens?.min(bytes).try_into().ok()?, bytes, is_exact: false })
}

/// The raw output and the view. `sent` says how many bytes of a text of some size reach the model.
pub(crate) fn raw_and_view(logs: &Logs, record: &Record, sent: impl Fn(u64) -> u64) -> (Count, Count) {
    let (raw_bytes, view_bytes) = (record.raw_bytes, record.view_bytes);
    let counted = |file, bytes| Count::of_file(of_size(file, bytes)?, sent(bytes));
    let raw = counted(record.log.and_then(|id| logs.open(id).ok()), raw_bytes).unwrap_or_else(|| {
        Count::estimate(sent(raw_bytes), from_writer(record.estimated_raw_tokens, raw_bytes))
    });
    let view = counted(record.log.and_then(|id| logs.open_view(id).ok()), view_bytes).unwrap_or_else(|| {
        if view_bytes == raw_bytes {
            return raw;
        }
        let like = from_writer(record.estimated_view_tokens, view_bytes).unwrap_or(raw);
        Count::estimate(sent(view_bytes), Some(like))
    });
    (raw, view)
}

/// Exact for a whole log. Which lines a partial recall chose is not kept, only their size.
pub(crate) fn recall(logs: &Logs, record: &Record, sent_bytes: u64) -> Count {
    let log = record.log.and_then(|id| logs.open(id).ok());
    let size = log.as_ref().and_then(|log| Some(log.metadata().ok()?.len()));
    let is_whole = size == Some(record.view_bytes);
    match log.and_then(|log| Count::of_file(log, if is_whole { sent_bytes } else { SAMPLE_BYTES })) {
        Some(whole) if is_whole => whole,
        like => {
            let like = from_writer(record.estimated_view_tokens, record.view_bytes).or(like);
            Count::estimate(sent_bytes, like)
        }
    }
}
