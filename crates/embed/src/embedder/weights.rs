//! Reads a safetensors file in place, so that a query loads only the rows of its own tokens.

use std::collections::HashMap;
use std::fs::File;
use std::ops::{Index, Range};
use std::path::{Path, PathBuf};

use memmap2::{Mmap, MmapMut};
use serde::Deserialize;

use crate::Result;
use crate::error::unusable;

/// The file starts with the length of its JSON header, in so many bytes.
const LENGTH_BYTES: usize = 8;
const NUMBER_BYTES: usize = size_of::<f32>();

pub struct Weights {
    path: PathBuf,
    map: Mmap,
    /// Where the numbers start in `map`.
    start: usize,
    entries: HashMap<String, Entry>,
}

/// The defaults let `__metadata__` pass, which is no tensor.
#[derive(Deserialize, Default)]
#[serde(default)]
struct Entry {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: [usize; 2],
}

/// A tensor's place among the file's numbers.
pub struct Tensor(Range<usize>);

impl Weights {
    #[allow(unsafe_code)]
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(unusable(path))?;
        // SAFETY: a download replaces the file by renaming another, so a mapped one does not change.
        let mut map = unsafe { Mmap::map(&file) }.map_err(unusable(path))?;
        let header = map
            .split_first_chunk::<LENGTH_BYTES>()
            .and_then(|(length, rest)| rest.get(..usize::try_from(u64::from_le_bytes(*length)).ok()?));
        let header = header.ok_or("it is no safetensors file").map_err(unusable(path))?;
        let entries = serde_json::from_slice(header).map_err(unusable(path))?;
        let mut start = LENGTH_BYTES + header.len();
        // Early writers of the format did not pad the header, and numbers can be read only where they are aligned.
        if !start.is_multiple_of(NUMBER_BYTES) {
            let mut copy = MmapMut::map_anon(map.len() - start).map_err(unusable(path))?;
            copy.copy_from_slice(&map[start..]);
            (map, start) = (copy.make_read_only().map_err(unusable(path))?, 0);
        }
        Ok(Self { path: path.to_owned(), map, start, entries })
    }

    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let refuse = |why: &str| Err(unusable(&self.path)(format!("its tensor {name} {why}")));
        let Some(entry) = self.entries.get(name) else { return refuse("is missing") };
        if entry.dtype != "F32" || entry.shape != shape {
            return refuse(&format!("is {} {:?}, not F32 {shape:?}", entry.dtype, entry.shape));
        }
        let [first, end] = entry.data_offsets;
        let bytes = shape.iter().try_fold(NUMBER_BYTES, |bytes, &size| bytes.checked_mul(size));
        if end > self.map.len() - self.start {
            return refuse("is cut short");
        }
        if bytes.and_then(|bytes| bytes.checked_add(first)) != Some(end)
            || !first.is_multiple_of(NUMBER_BYTES)
        {
            return refuse("is misplaced");
        }
        Ok(Tensor(first / NUMBER_BYTES..end / NUMBER_BYTES))
    }
}

impl Index<&Tensor> for Weights {
    type Output = [f32];

    #[allow(unsafe_code)]
    fn index(&self, tensor: &Tensor) -> &[f32] {
        // SAFETY: any four bytes are a valid f32.
        let (_, numbers, _) = unsafe { self.map[self.start..].align_to::<f32>() };
        &numbers[tensor.0.clone()]
    }
}
