//! Lets one process at a time make a project's vectors. One in the background gives way to one that a user waits for.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

/// Beside the index. Whoever makes vectors holds it.
const WORK_LOCK: &str = "vectors.lock";
/// A foreground process holds it from before it waits for the other lock.
const FOREGROUND_LOCK: &str = "vectors-foreground.lock";
/// Long enough to outlast a query's look at the lock.
const PATIENCE: Duration = Duration::from_millis(100);
const PAUSE: Duration = Duration::from_millis(10);

/// The system frees both locks when the process ends, however it does.
pub struct Maker {
    _work: File,
    foreground: File,
    is_background: bool,
}

impl Maker {
    /// In the background, `None` if another process is at work. In the foreground, waits for it to stop.
    pub fn claim(index_file: &Path, is_background: bool) -> io::Result<Option<Self>> {
        let (work, foreground) = (open(index_file, WORK_LOCK)?, open(index_file, FOREGROUND_LOCK)?);
        if is_background {
            match rtk_files::lock(&work, PATIENCE, PAUSE) {
                Err(TryLockError::WouldBlock) => return Ok(None),
                locked => locked?,
            }
        } else {
            foreground.lock()?;
            work.lock()?;
        }
        Ok(Some(Self { _work: work, foreground, is_background }))
    }

    pub fn is_at_work(index_file: &Path) -> bool {
        open(index_file, WORK_LOCK).is_ok_and(|work| is_held(&work))
    }

    pub fn must_give_way(&self) -> bool {
        self.is_background && is_held(&self.foreground)
    }
}

fn is_held(file: &File) -> bool {
    let is_held = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
    let _ = file.unlock();
    is_held
}

/// Creates nothing through a link, which a sandboxed command could have left in the file's place.
fn open(index_file: &Path, name: &str) -> io::Result<File> {
    let path = index_file.with_file_name(name);
    match File::create_new(&path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            File::options().read(true).write(true).open(path)
        }
        created => created,
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn one_works_at_a_time_and_the_background_gives_way() {
        let folder = tempfile::tempdir().unwrap();
        let index = folder.path().join("index");
        assert!(!Maker::is_at_work(&index));
        let background = Maker::claim(&index, true).unwrap().unwrap();
        assert!(Maker::is_at_work(&index) && !background.must_give_way());
        assert!(Maker::claim(&index, true).unwrap().is_none());
        thread::scope(|scope| {
            let foreground = scope.spawn(|| Maker::claim(&index, false).unwrap().unwrap());
            while !background.must_give_way() {
                assert!(!foreground.is_finished());
                thread::sleep(PAUSE);
            }
            drop(background);
            assert!(!foreground.join().unwrap().must_give_way());
        });
    }
}
