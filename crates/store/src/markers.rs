//! Remembers which number each secret's marker has, without keeping the secret.
//!
//! A file is a header and a hash table of fixed size. The header holds a random key and the last number given for
//! each kind of secret. An entry is a value's number and a few bytes of its keyed digest.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use ring::hmac;
use ring::rand::{SecureRandom, SystemRandom};

use crate::{contexts, private};

pub(crate) const FOLDER: &str = "markers-v1";
const KEY_BYTES: usize = 32;
const MAX_KINDS: usize = 8;
const HEADER_BYTES: usize = KEY_BYTES + MAX_KINDS * size_of::<u32>();
/// With the byte that picks the bucket, two values collide less than once in 10^10 look-ups.
const DIGEST_BYTES: usize = 5;
const ENTRY_BYTES: usize = DIGEST_BYTES + size_of::<u32>();
/// A full bucket evicts its least recently seen value, which gets a new number if it appears again.
const BUCKET_BYTES: usize = 16 * ENTRY_BYTES;
const FILE_BYTES: u64 = (HEADER_BYTES + 256 * BUCKET_BYTES) as u64;

/// The numbers of one conversation, or of one project. Nothing is read or written before the first look-up.
pub struct MarkerNumbers {
    path: PathBuf,
    /// The digests' salt, which the file does not hold.
    scope: String,
}

impl MarkerNumbers {
    /// `scope` is a conversation's id or a project's root.
    pub fn new(data_folder: &Path, scope: String) -> Self {
        Self { path: data_folder.join(FOLDER).join(private::file_name_for(scope.as_bytes())), scope }
    }

    /// The number of `value` among the secrets of its kind. A new value gets the next free number.
    pub fn number(&self, kind: usize, value: &[u8]) -> io::Result<u32> {
        let mut file = private::open(&self.path, OpenOptions::new().read(true).write(true).create(true))?;
        private::lock(&file)?;
        let header = read_or_create_header(&mut file)?;
        let (key, counters) = header.split_at(KEY_BYTES);

        let mut digest = hmac::Context::with_key(&hmac::Key::new(hmac::HMAC_SHA256, key));
        [self.scope.as_bytes(), &[0, kind as u8], value].into_iter().for_each(|part| digest.update(part));
        let digest = digest.sign();
        let (bucket_index, digest) = (usize::from(digest.as_ref()[0]), &digest.as_ref()[1..=DIGEST_BYTES]);

        let (bucket_at, mut bucket) = (HEADER_BYTES + bucket_index * BUCKET_BYTES, [0; BUCKET_BYTES]);
        file.seek(SeekFrom::Start(bucket_at as u64))?;
        file.read_exact(&mut bucket)?;
        let (entries, _) = bucket.as_chunks_mut::<ENTRY_BYTES>();
        match entries.iter().position(|entry| entry.starts_with(digest)) {
            Some(known) => entries[..=known].rotate_right(1),
            None => {
                let next = u32::from_le_bytes(counters.as_chunks().0[kind]).saturating_add(1).to_le_bytes();
                // The counter goes first, so that a run killed between the writes cannot give a number twice.
                write_at(&mut file, KEY_BYTES + kind * next.len(), &next)?;
                entries.rotate_right(1);
                entries[0].copy_from_slice(&[digest, &next].concat());
            }
        }
        let [.., a, b, c, d] = entries[0];
        write_at(&mut file, bucket_at, &bucket)?;
        Ok(u32::from_le_bytes([a, b, c, d]))
    }

    /// Removes the numbers that have gone unused for longer than `age`, unless their conversation still has a
    /// history: a new secret with an old marker would be folded as a repeat.
    pub fn expire(data_folder: &Path, age: Duration, now: SystemTime) -> io::Result<()> {
        for file in fs::read_dir(data_folder.join(FOLDER)).into_iter().flatten().flatten() {
            let has_history = data_folder.join(contexts::FOLDER).join(file.file_name()).exists();
            if !has_history && !contexts::is_recent(&file, age, now) {
                private::ignore_not_found(fs::remove_file(file.path()))?;
            }
        }
        Ok(())
    }
}

/// Reads the header. A new or damaged file is reset to an empty table with a new key.
fn read_or_create_header(file: &mut File) -> io::Result<[u8; HEADER_BYTES]> {
    let mut header = [0; HEADER_BYTES];
    if file.metadata()?.len() == FILE_BYTES {
        file.read_exact(&mut header)?;
    } else {
        SystemRandom::new().fill(&mut header[..KEY_BYTES]).map_err(|_| io::Error::other("no random key"))?;
        file.set_len(0)?;
        write_at(file, 0, &header)?;
        file.set_len(FILE_BYTES)?;
    }
    Ok(header)
}

fn write_at(file: &mut File, offset: usize, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset as u64))?;
    file.write_all(bytes)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn concurrent_runs_agree_and_share_no_number() {
        let data = tempfile::tempdir().unwrap();
        let run = |order: Vec<u32>| {
            let numbers = MarkerNumbers::new(data.path(), "s".into());
            let numbered =
                order.into_iter().map(|value| (value, numbers.number(0, &value.to_le_bytes()).unwrap()));
            numbered.collect::<HashSet<_>>()
        };
        let (up, down) = std::thread::scope(|threads| {
            let up = threads.spawn(|| run((0..200).collect()));
            let down = run((0..200).rev().collect());
            (up.join().unwrap(), down)
        });
        assert_eq!(up, down);
        assert_eq!(up.iter().map(|pair| pair.1).collect::<HashSet<_>>(), (1..=200).collect());
    }

    #[test]
    fn a_flood_neither_grows_the_file_nor_reuses_a_number() {
        let data = tempfile::tempdir().unwrap();
        let numbers = MarkerNumbers::new(data.path(), "s".into());
        for value in 1..=6000u32 {
            assert_eq!(numbers.number(1, &value.to_le_bytes()).unwrap(), value);
        }
        assert_eq!(numbers.number(1, &6000u32.to_le_bytes()).unwrap(), 6000);
        assert_eq!(numbers.number(2, b"another kind").unwrap(), 1);
        assert_eq!(fs::metadata(&numbers.path).unwrap().len(), FILE_BYTES);
    }

    #[test]
    fn numbers_expire_once_their_conversation_has() {
        let data = tempfile::tempdir().unwrap();
        let [idle, live] = ["idle", "live"].map(|id| MarkerNumbers::new(data.path(), id.into()));
        for numbers in [&idle, &live] {
            numbers.number(0, b"a").unwrap();
        }
        crate::Contexts::new(data.path()).file("live", "", 1).append(b"x").unwrap();
        let age = Duration::from_secs(60);
        MarkerNumbers::expire(data.path(), age, SystemTime::now()).unwrap();
        assert!(idle.path.exists());
        MarkerNumbers::expire(data.path(), age, SystemTime::now() + 2 * age).unwrap();
        assert_eq!([idle.number(0, b"b").unwrap(), live.number(0, b"b").unwrap()], [1, 2]);
    }
}
