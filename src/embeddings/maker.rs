//! Lets one process at a time make a project's vectors. One in the background gives way to one that a user waits for.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

/// Beside the index, one for each kind of process.
const BACKGROUND_LOCK: &str = "vectors-background.lock";
const FOREGROUND_LOCK: &str = "vectors-foreground.lock";
/// Long enough to outlast a query's look at the lock.
const PATIENCE: Duration = Duration::from_millis(100);
const PAUSE: Duration = Duration::from_millis(10);

/// The system frees the lock when the process ends, however it does.
pub struct Maker {
    _lock: File,
    /// The foreground's lock, for a process in the background to watch.
    superior: Option<File>,
}

impl Maker {
    /// In the background, `None` if another process is at work. The foreground waits only for its own kind: on a busy
    /// machine, a process of low priority can take minutes to finish its batch.
    pub fn claim(index_file: &Path, is_background: bool) -> io::Result<Option<Self>> {
        let foreground = open(index_file, FOREGROUND_LOCK)?;
        if !is_background {
            foreground.lock()?;
            return Ok(Some(Self { _lock: foreground, superior: None }));
        }
        let background = open(index_file, BACKGROUND_LOCK)?;
        match rtk_files::lock(&background, PATIENCE, PAUSE) {
            Err(TryLockError::WouldBlock) => return Ok(None),
            locked => locked?,
        }
        Ok((!is_held(&foreground)).then_some(Self { _lock: background, superior: Some(foreground) }))
    }

    pub fn is_at_work(index_file: &Path) -> bool {
        let locks = [BACKGROUND_LOCK, FOREGROUND_LOCK];
        locks.iter().any(|name| open(index_file, name).is_ok_and(|lock| is_held(&lock)))
    }

    pub fn must_give_way(&self) -> bool {
        self.superior.as_ref().is_some_and(is_held)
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
    use super::*;

    #[test]
    fn one_works_at_a_time_and_the_background_gives_way() {
        let folder = tempfile::tempdir().unwrap();
        let index = folder.path().join("index");
        assert!(!Maker::is_at_work(&index));
        let background = Maker::claim(&index, true).unwrap().unwrap();
        assert!(Maker::is_at_work(&index) && !background.must_give_way());
        assert!(Maker::claim(&index, true).unwrap().is_none());
        let foreground = Maker::claim(&index, false).unwrap().unwrap();
        assert!(background.must_give_way() && !foreground.must_give_way());
        drop(background);
        assert!(Maker::is_at_work(&index) && Maker::claim(&index, true).unwrap().is_none());
    }
}
