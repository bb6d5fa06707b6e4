//! Finds the record of a transcript at which the present context began.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

const BLOCK_BYTES: u64 = 128 << 10;
/// A context that began further back is not worth the reading, and counts as unknown.
const MAX_BYTES: u64 = 32 << 20;

/// The offset of the last of these texts in the file. A mark with bare quotes cannot be inside a JSON string.
pub(crate) fn last_mark(transcript: &Path, marks: &[&str]) -> Option<u64> {
    let mut file = transcript.is_file().then(|| File::open(transcript))?.ok()?;
    let length = file.metadata().ok()?.len();
    let overlap = marks.iter().map(|mark| mark.len() as u64).max()?;
    let (mut end, mut block) = (length, Vec::new());
    while end > 0 && length - end < MAX_BYTES {
        let start = end.saturating_sub(BLOCK_BYTES);
        block.clear();
        file.seek(SeekFrom::Start(start)).ok()?;
        file.by_ref().take(end - start + overlap).read_to_end(&mut block).ok()?;
        if let Some(found) =
            marks.iter().filter_map(|mark| memchr::memmem::rfind(&block, mark.as_bytes())).max()
        {
            return Some(start + found as u64);
        }
        end = start;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_mark_is_found_across_the_edge_of_a_block() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for after in BLOCK_BYTES as usize - 8..BLOCK_BYTES as usize + 2 {
            std::fs::write(&file, format!("first second{}", ".".repeat(after))).unwrap();
            assert_eq!(last_mark(file.path(), &["second", "first"]), Some(6));
        }
        assert_eq!(last_mark(file.path(), &["third"]), None);
    }
}
