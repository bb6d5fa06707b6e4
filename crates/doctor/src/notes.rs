//! Checks the project's notes, and repairs nothing.

use rtk_cli::Host;
use rtk_cli::findings::{Finding, broken, ok, warning};
use rtk_notes::{Error, Store};

pub fn check(host: &Host, store: &Store) -> Option<Finding> {
    store.place().exists().then_some(())?;
    let file = host.short_path(&store.place().file());
    let has_copy = store.place().copy().is_some_and(|copy| copy.exists());
    Some(match store.inspect(true) {
        Ok(None) => {
            warning(format_args!("notes: {file} is gone"), "`rtk memory list` restores it from its copy")
        }
        Ok(Some(_)) if has_copy => ok(format_args!("notes: {file} is sound, and has a copy")),
        Ok(Some(_)) => warning(
            format_args!("notes: {file} has no copy, so `git clean -x` would remove them"),
            "`rtk memory list` makes one, if the data folder can be written",
        ),
        Err(error) => {
            let fix = match error {
                Error::Newer { .. } => "upgrade rtk".into(),
                Error::Damaged(_) if has_copy => {
                    format!("mv {file} {file}.old; the copy then takes its place")
                }
                _ => format!("mv {file} {file}.old"),
            };
            broken(format_args!("notes: {error}"), fix)
        }
    })
}
