//! What one context has been shown: a hash and a source for each line, in order, and a mark after each output.
//! It holds no text. The caller stores the bytes, and may drop whole entries from the front.

use super::source::Source;

pub const ENTRY_BYTES: usize = 16;
/// The source and the flags share 32 bits.
pub(super) const SOURCE_BITS: u32 = 27;
const FLAG_BITS: u32 = 32 - SOURCE_BITS;

/// The line came with its line number.
pub(super) const NUMBERED: u32 = 1;
/// On a line: it was folded this time. On a mark: some line of that output was.
pub(super) const FOLDED: u32 = 2;
/// The entry is the mark after an output, not a line. Its hash is that of the command.
pub(super) const MARK: u32 = 4;
/// On a mark: the command may have changed files.
pub(super) const MUTATING: u32 = 8;
/// The line was shown by a search, which does not count as reading its file.
pub(super) const SEARCHED: u32 = 16;

#[derive(Debug, Clone, Copy)]
pub(super) struct Entry {
    pub hash: u64,
    pub source: Source,
    /// The context's size in tokens when the text itself was last shown.
    pub shown_at: u32,
    pub flags: u32,
}

impl Entry {
    pub fn is(self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    /// Equal for the same text of the same source.
    pub fn key(self) -> u64 {
        self.hash ^ u64::from(self.source.0)
    }

    pub fn read(bytes: &[u8; ENTRY_BYTES]) -> Self {
        let word = u128::from_le_bytes(*bytes);
        let (source, flags) =
            (Source((word >> (96 + FLAG_BITS)) as u32), (word >> 96) as u32 % (1 << FLAG_BITS));
        Self { hash: word as u64, source, shown_at: (word >> 64) as u32, flags }
    }

    pub fn bytes(self) -> [u8; ENTRY_BYTES] {
        let last = self.source.0 << FLAG_BITS | self.flags;
        (u128::from(self.hash) | u128::from(self.shown_at) << 64 | u128::from(last) << 96).to_le_bytes()
    }
}

#[derive(Clone, Copy)]
pub struct History<'h> {
    entries: &'h [[u8; ENTRY_BYTES]],
    /// The context's size now, in tokens.
    pub(super) now: u32,
    memory_tokens: u32,
}

pub(super) struct EarlierOutput<'h> {
    pub lines: &'h [[u8; ENTRY_BYTES]],
    pub mark: Entry,
}

impl<'h> History<'h> {
    /// What was shown more than `memory_tokens` ago counts as forgotten.
    pub fn new(bytes: &'h [u8], memory_tokens: u32) -> Self {
        let entries = bytes.as_chunks().0;
        let now = entries.last().map_or(0, |last| Entry::read(last).shown_at);
        Self { entries, now, memory_tokens }
    }

    /// Counts tokens that entered the context without passing through rtk.
    pub fn after(self, tokens: u32) -> Self {
        Self { now: self.now.saturating_add(tokens), ..self }
    }

    /// Whether the oldest output is already forgotten, so that loading older entries would change nothing.
    pub fn reaches_far_enough(&self) -> bool {
        let oldest_mark = self.entries.iter().map(Entry::read).find(|entry| entry.is(MARK));
        oldest_mark.is_some_and(|mark| !self.remembers(mark))
    }

    pub(super) fn remembers(&self, entry: Entry) -> bool {
        self.now.saturating_sub(entry.shown_at) < self.memory_tokens && self.now < u32::MAX
    }

    /// The remembered outputs, newest first.
    pub(super) fn outputs(self) -> impl Iterator<Item = EarlierOutput<'h>> {
        let outputs = self.entries.split_inclusive(|entry| Entry::read(entry).is(MARK)).rev();
        outputs
            .filter_map(|output| {
                output.split_last().map(|(mark, lines)| EarlierOutput { lines, mark: Entry::read(mark) })
            })
            .filter(|earlier| earlier.mark.is(MARK))
            .take_while(move |earlier| self.remembers(earlier.mark))
    }
}

/// FNV-1a, which is the same in every version and process.
pub(super) fn hash(text: &str) -> u64 {
    text.bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
