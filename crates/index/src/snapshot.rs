//! The state of a tree when it was last walked. If no folder, file or ignore file in it has changed since, nothing was
//! added or removed either, and the walk can be skipped.

use std::fs::Metadata;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

/// The resolution of file timestamps. A second change within one tick leaves the timestamp unchanged.
const FINE_TICK: Duration = Duration::from_millis(20);
const COARSE_TICK: Duration = Duration::from_secs(2);
/// Checking fewer entries is quicker than starting a thread for them.
const MIN_ENTRIES_PER_THREAD: usize = 500;

/// A hash of a path's metadata.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp(u64);

impl Stamp {
    const MISSING: Self = Self(0);
    /// Matches no stamp, so the entry is checked again.
    const UNSURE: Self = Self(1);

    pub fn of(metadata: Option<&Metadata>) -> Self {
        metadata.map_or(Self::MISSING, |metadata| {
            let (changed, inode) = (rtk_files::change_time(metadata), rtk_files::inode(metadata));
            let modified =
                metadata.modified().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
            let facts = [
                changed.as_nanos() as u64,
                modified.unwrap_or_default().as_nanos() as u64,
                metadata.len(),
                inode,
            ];
            Self(xxhash_rust::xxh3::xxh3_64(facts.map(u64::to_le_bytes).as_flattened()))
        })
    }

    /// The stamp for a walk that began at `now`. `UNSURE` if the file changed within the last clock tick.
    pub fn settled(metadata: Option<&Metadata>, now: Duration) -> Self {
        let is_recent = |metadata: &Metadata| {
            let changed = rtk_files::change_time(metadata);
            let tick = if changed.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
            changed + tick > now
        };
        if metadata.is_some_and(is_recent) { Self::UNSURE } else { Self::of(metadata) }
    }

    pub fn matches(self, other: Self) -> bool {
        self == other && self != Self::UNSURE
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Entry<'e> {
    /// From the root; absolute for an ignore file outside it.
    pub path: &'e str,
    pub stamp: Stamp,
    /// True for a file to index. Other entries, folders and ignore files, only detect changes to the list of files.
    pub is_content: bool,
}

/// For each entry: its stamp, a flag, its path and a NUL.
#[derive(Default)]
pub struct Snapshot(pub Vec<u8>);

impl Snapshot {
    pub fn push(&mut self, entry: Entry) {
        self.0.extend(entry.stamp.0.to_le_bytes());
        self.0.push(entry.is_content.into());
        self.0.extend(entry.path.as_bytes());
        self.0.push(0);
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let (stamp, tail) = rest.split_first_chunk()?;
            let (&flag, tail) = tail.split_first()?;
            let path = std::ffi::CStr::from_bytes_until_nul(tail).ok()?.to_str().ok()?;
            rest = &tail[path.len() + 1..];
            Some(Entry { path, stamp: Stamp(u64::from_le_bytes(*stamp)), is_content: flag != 0 })
        })
    }

    pub fn still_holds(&self, root: &Path) -> bool {
        let entries: Vec<Entry> = self.entries().collect();
        let changed = AtomicBool::new(entries.is_empty());
        let check = |entries: &[Entry]| {
            let is_same = |entry: &Entry| {
                entry.stamp == Stamp::of(root.join(entry.path).symlink_metadata().ok().as_ref())
            };
            if !entries.iter().take_while(|_| !changed.load(Relaxed)).all(is_same) {
                changed.store(true, Relaxed);
            }
        };
        let mut shares =
            entries.chunks(entries.len().div_ceil(crate::update::cores()).max(MIN_ENTRIES_PER_THREAD));
        let own = shares.next().unwrap_or_default();
        std::thread::scope(|scope| {
            shares.for_each(|share| _ = scope.spawn(|| check(share)));
            check(own);
        });
        !changed.into_inner()
    }
}
