//! Follows a transcript for signs that the client has taken results out of the context, which fires no hook.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Deserialize;

/// After a pause that lets the prompt cache expire, the client may have the API clear old results.
const MAX_PAUSE_SECONDS: u32 = 4 * 60;
/// If the transcript gains more than this between two turns, it is not read and the history is dropped.
const MAX_BYTES: u64 = 2_000_000;

/// How far a transcript has been read.
#[derive(Clone, Copy)]
pub struct Bookmark {
    offset: u64,
    /// The size of the last request, as the API counted it.
    prompt_tokens: u32,
    /// When, in seconds of the caller's clock.
    time: u32,
}

/// What has happened since a bookmark.
pub struct Progress {
    pub bookmark: Bookmark,
    /// What the model has written, if all that it was shown is still in its context.
    pub written_tokens: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
    #[serde(rename = "type")]
    kind: String,
    subtype: Option<String>,
    message: Option<Message>,
}

#[derive(Deserialize)]
struct Message {
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: Option<u32>,
    cache_creation_input_tokens: Option<u32>,
    cache_read_input_tokens: Option<u32>,
    output_tokens: Option<u32>,
}

pub(super) fn follow(transcript: &Path, last: Option<rtk_engine::Bookmark>) -> rtk_engine::Progress {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() as u32;
    let Progress { bookmark, written_tokens } = match last {
        Some(last) => Bookmark::from_bytes(last).advance(transcript, now),
        None => Progress { bookmark: Bookmark::at_end(transcript, now), written_tokens: None },
    };
    rtk_engine::Progress { bookmark: bookmark.bytes(), written_tokens }
}

impl Bookmark {
    pub const BYTES: usize = 16;

    /// At the transcript's end. The client may not have made the file yet.
    pub fn at_end(transcript: &Path, time: u32) -> Self {
        Self { offset: transcript.metadata().map_or(0, |file| file.len()), prompt_tokens: 0, time }
    }

    pub fn from_bytes(bytes: [u8; Self::BYTES]) -> Self {
        let word = u128::from_le_bytes(bytes);
        Self { offset: word as u64, prompt_tokens: (word >> 64) as u32, time: (word >> 96) as u32 }
    }

    pub fn bytes(self) -> [u8; Self::BYTES] {
        (u128::from(self.offset) | u128::from(self.prompt_tokens) << 64 | u128::from(self.time) << 96)
            .to_le_bytes()
    }

    pub fn advance(self, transcript: &Path, time: u32) -> Progress {
        let Some(tail) = self.tail(transcript) else {
            return Progress { bookmark: Self::at_end(transcript, time), written_tokens: None };
        };
        let mut bookmark = Self { time, ..self };
        let mut is_intact = time.abs_diff(self.time) <= MAX_PAUSE_SECONDS;
        let (mut written, mut of_this_reply) = (0_u32, 0);
        for line in tail.split_inclusive('\n').filter(|line| line.ends_with('\n')) {
            bookmark.offset += line.len() as u64;
            let record: Record = serde_json::from_str(line).unwrap_or_default();
            is_intact &= record.kind != "content-replacement"
                && !record.subtype.is_some_and(|subtype| subtype.ends_with("compact_boundary"));
            let Some(usage) = record.message.and_then(|message| message.usage) else { continue };
            let parts =
                [usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens];
            let prompt_tokens = parts.into_iter().flatten().fold(0, u32::saturating_add);
            // The client's own error messages have no size.
            if prompt_tokens == 0 {
                continue;
            }
            // However it was done, a context that shrinks has lost something.
            is_intact &= prompt_tokens >= bookmark.prompt_tokens;
            // Each block of a reply is a record of its own.
            if prompt_tokens != bookmark.prompt_tokens {
                written = written.saturating_add(std::mem::take(&mut of_this_reply));
            }
            of_this_reply = of_this_reply.max(usage.output_tokens.unwrap_or(0));
            bookmark.prompt_tokens = prompt_tokens;
        }
        Progress { bookmark, written_tokens: is_intact.then_some(written.saturating_add(of_this_reply)) }
    }

    fn tail(self, transcript: &Path) -> Option<String> {
        let mut file = transcript.is_file().then(|| File::open(transcript))?.ok()?;
        let length = file.metadata().ok()?.len().checked_sub(self.offset).filter(|&new| new <= MAX_BYTES)?;
        let mut tail = vec![0; length as usize];
        file.seek(SeekFrom::Start(self.offset)).and_then(|_| file.read_exact(&mut tail)).ok()?;
        String::from_utf8(tail).ok()
    }
}
