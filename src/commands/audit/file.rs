//! Writes the report's file, and never over anything that an earlier audit did not write.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context as _, bail, ensure};
use rtk_accounts::audit::MARK;
use rtk_cli::output;
use rtk_edit::whole_file;

pub fn write(path: &Path, report: String, force: bool) -> anyhow::Result<()> {
    let name = path.display();
    match path.symlink_metadata() {
        Ok(found) if found.is_symlink() => {
            bail!("{name} is a symbolic link, and is left alone; name a file with --output")
        }
        Ok(found) => {
            ensure!(found.is_file(), "{name} is not a file; name one with --output, or - for stdout")
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error).with_context(|| format!("cannot write {name}")),
    }
    let before = whole_file::read(path)?;
    let is_ours = before.as_ref().is_none_or(|bytes| bytes.is_empty() || bytes.starts_with(MARK.as_bytes()));
    ensure!(
        is_ours || force,
        "{name} was not written by rtk audit, and is left alone; add --force to replace it, or name another \
         file with --output"
    );
    whole_file::write(path, before.as_deref(), report.into_bytes(), output::warn)
}
