//! Extracts named files from a release's archive. Paths in the archive are only compared, never written to.

use std::env::consts::{ARCH, OS};
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use crate::{Error, Result};

/// The limit on an archive's total size once unpacked.
pub(crate) const MAX_UNPACKED_BYTES: u64 = 1 << 30;

/// The file name of the release archive for this machine.
pub fn archive_name() -> Result<String> {
    match (OS, ARCH) {
        ("linux" | "macos", "x86_64" | "aarch64") => Ok(format!("rtk-{OS}-{ARCH}.tar.gz")),
        ("windows", "x86_64") => Ok(format!("rtk-{OS}-{ARCH}.zip")),
        _ => Err(Error::Platform { os: OS, processor: ARCH }),
    }
}

/// Writes the regular files `wanted`, from the archive's top level, into an empty `folder`.
pub(crate) fn unpack(
    name: &str,
    archive: &[u8],
    wanted: &[String],
    folder: &Path,
    mut bytes_left: u64,
) -> io::Result<()> {
    let mut take = |entry: &[u8], is_file: bool, size: u64, content: &mut dyn Read| {
        bytes_left =
            bytes_left.checked_sub(size).ok_or_else(|| io::Error::other("it expands to too much"))?;
        let entry = entry.strip_prefix(b"./").unwrap_or(entry);
        let Some(name) = wanted.iter().find(|name| is_file && name.as_bytes() == entry) else {
            return Ok(());
        };
        let mut file = File::create_new(folder.join(name))?;
        if io::copy(&mut content.take(size + 1), &mut file)? != size {
            return Err(io::Error::other(format!("{name} is not of the size that it states")));
        }
        file.sync_all()
    };
    if name.ends_with(".zip") {
        let mut zip = zip::ZipArchive::new(Cursor::new(archive))?;
        for index in 0..zip.len() {
            let mut entry = zip.by_index(index)?;
            let name = entry.name_raw().to_owned();
            take(&name, entry.is_file(), entry.size(), &mut entry)?;
        }
    } else {
        // tar reads long names and other extension records before it yields an entry, so the stream is limited too.
        let mut tar = tar::Archive::new(flate2::read::GzDecoder::new(archive).take(MAX_UNPACKED_BYTES));
        for entry in tar.entries()? {
            let mut entry = entry?;
            let (path, is_file) = (entry.path_bytes().into_owned(), entry.header().entry_type().is_file());
            take(&path, is_file, entry.size(), &mut entry)?;
        }
    }
    match wanted.iter().find(|name| !folder.join(name).exists()) {
        Some(name) => Err(io::Error::other(format!("it holds no {name}"))),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// The same files in both formats. An empty content makes a symbolic link.
    fn archives(files: &[(&str, &str)]) -> [(&'static str, Vec<u8>); 2] {
        let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let options = zip::write::SimpleFileOptions::default();
        for &(name, content) in files {
            let mut header = tar::Header::new_old();
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header.set_size(content.len() as u64);
            if content.is_empty() {
                header.set_entry_type(tar::EntryType::Symlink);
                zip.add_symlink(name, "other", options).unwrap();
            } else {
                zip.start_file(name, options).unwrap();
                zip.write_all(content.as_bytes()).unwrap();
            }
            header.set_cksum();
            tar.append(&header, content.as_bytes()).unwrap();
        }
        [
            ("a.tar.gz", tar.into_inner().unwrap().finish().unwrap()),
            ("a.zip", zip.finish().unwrap().into_inner()),
        ]
    }

    #[test]
    fn only_the_wanted_files_are_written() {
        for (name, bytes) in
            archives(&[("../rtk", "up"), ("sub/rtk", "down"), ("README", "x"), ("./rtk", "new")])
        {
            let top = tempfile::tempdir().unwrap();
            let folder = top.path().join("folder");
            std::fs::create_dir(&folder).unwrap();
            unpack(name, &bytes, &["rtk".into()], &folder, 100).unwrap();
            assert_eq!(std::fs::read(folder.join("rtk")).unwrap(), b"new");
            assert_eq!([top.path(), &folder].map(|place| place.read_dir().unwrap().count()), [1, 1]);
        }
    }

    #[test]
    fn links_twins_and_excess_are_refused() {
        let half = "x".repeat(51);
        for (files, cause) in [
            (vec![("rtk", "")], "holds no rtk"),
            (vec![("rtk", "a"), ("./rtk", "b")], "exists"),
            (vec![("other", half.as_str()), ("rtk", half.as_str())], "too much"),
        ] {
            for (name, bytes) in archives(&files) {
                let folder = tempfile::tempdir().unwrap();
                let error = unpack(name, &bytes, &["rtk".into()], folder.path(), 100).unwrap_err();
                assert!(error.to_string().contains(cause), "{name}: {error}");
            }
        }
    }
}
