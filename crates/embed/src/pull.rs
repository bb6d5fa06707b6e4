//! Downloads a model. A file gets its name only once it is whole and its hash is right.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::Agent;

use crate::error::unusable;
use crate::{Error, Model, PinnedFile, Release, Result};

/// A download that is silent for so long has been given up.
const TIMEOUT: Duration = Duration::from_secs(120);
/// The file that holds the edition whose hashes were last found right.
const VERIFIED: &str = ".verified";
const PARTIAL: &str = ".partial-";

/// Downloads the files that are missing or damaged in `folder`, and returns their total size. `progress` receives the
/// bytes so far and the total.
pub fn pull(
    agent: &Agent,
    release: &Release,
    endpoint: &str,
    folder: &Path,
    progress: &dyn Fn(usize, usize),
) -> Result<usize> {
    let wanted: Vec<_> = release.files.iter().filter(|file| !is_intact(file, folder)).collect();
    let total = wanted.iter().map(|file| file.bytes).sum();
    let mut done = 0;
    for file in wanted {
        let from = |revision: &str| {
            let (endpoint, repository) = (endpoint.trim_end_matches('/'), release.repository);
            agent.get(format!("{endpoint}/{repository}/resolve/{revision}/{}", file.path)).call()
        };
        // Some mirrors serve only `main`. Either way, the hash decides what is kept.
        let response = match from(release.revision) {
            Err(ureq::Error::StatusCode(_)) => from("main"),
            answer => answer,
        };
        let response =
            response.map_err(|error| Error::Download { file: file.path, cause: error.to_string() })?;
        download(file, response.into_body().into_reader(), folder, &|bytes| progress(done + bytes, total))?;
        done += file.bytes;
    }
    Ok(total)
}

/// The model that was pulled into `folder`, if any was. Its hashes are checked whenever its files have changed.
pub fn pulled(releases: &[Release], folder: &Path) -> Result<Option<Model>> {
    let stamp = folder.join(VERIFIED);
    let model = match Model::in_folder(folder) {
        Err(_) if !stamp.exists() => return Ok(None),
        found => found?,
    };
    let edition = model.edition();
    if !fs::read_to_string(&stamp).is_ok_and(|verified| verified == edition) {
        let mut files = releases.iter().flat_map(|release| release.files);
        if let Some(file) = files.find(|file| !is_intact(file, folder)) {
            return Err(unusable(&folder.join(file.path))("it is damaged"));
        }
        // In a folder that cannot be written, the hashes are checked each time.
        let _ = fs::write(stamp, edition);
    }
    Ok(Some(model))
}

fn is_intact(file: &PinnedFile, folder: &Path) -> bool {
    let mut hash = Sha256::new();
    File::open(folder.join(file.path)).and_then(|mut stored| io::copy(&mut stored, &mut hash)).is_ok()
        && format!("{:x}", hash.finalize()) == file.sha256
}

fn download(file: &PinnedFile, mut body: impl Read, folder: &Path, progress: &dyn Fn(usize)) -> Result<()> {
    let path = folder.join(file.path);
    let on_disk = |cause| Error::File { path: path.clone(), cause };
    let in_transit = |cause: String| Error::Download { file: file.path, cause };
    let unexpected = |difference: String| Err(Error::Unexpected { file: file.path, difference });

    let parent = path.parent().unwrap_or(folder);
    remove_abandoned(parent);
    let mut partial = fs::create_dir_all(parent)
        .and_then(|()| tempfile::Builder::new().prefix(PARTIAL).tempfile_in(parent))
        .map_err(on_disk)?;
    let (mut hash, mut received, mut buffer) = (Sha256::new(), 0, vec![0; 1 << 16]);
    loop {
        let count = match body.read(&mut buffer) {
            Ok(0) if received >= file.bytes => break,
            Ok(0) => return Err(in_transit(format!("it ended after {received} of {} bytes", file.bytes))),
            Ok(count) => count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => {
                return Err(in_transit(format!(
                    "it ended after {received} of {} bytes: {error}",
                    file.bytes
                )));
            }
        };
        received += count;
        if received > file.bytes {
            return unexpected(format!("it is longer than {} bytes", file.bytes));
        }
        hash.update(&buffer[..count]);
        partial.write_all(&buffer[..count]).map_err(on_disk)?;
        progress(received);
    }
    let found = format!("{:x}", hash.finalize());
    if found != file.sha256 {
        return unexpected(format!("its SHA-256 is {found}, not {}", file.sha256));
    }
    partial.as_file().sync_all().map_err(on_disk)?;
    partial.persist(&path).map(drop).map_err(|failure| on_disk(failure.error))
}

/// Deletes the partial files of killed downloads. A running download has written to its file within [`TIMEOUT`].
fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        if entry.file_name().to_string_lossy().starts_with(PARTIAL) && age > Some(TIMEOUT) {
            // A failure here only wastes disk space.
            let _ = fs::remove_file(entry.path());
        }
    }
}
