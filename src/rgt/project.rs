//! Finds the store of the project that the working folder belongs to.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use rtk_provenance::{Error, FailedCheck, PATIENCE, Store, copy_file, find_root, set_copy_aside};

use super::view::printable;
use crate::context::Context;

/// Where the store is, or else where it would be made.
pub fn root(context: &Context) -> anyhow::Result<PathBuf> {
    let folder = context.working_folder().context("the working folder is gone")?;
    Ok(find_root(folder).unwrap_or_else(|| rtk_settings::project_root(folder)).to_owned())
}

pub fn open_or_create(context: &Context) -> anyhow::Result<Store> {
    let store = Store::open(&root(context)?, context.redactor().clone(), PATIENCE)?;
    if let Some(copy) = copy_of(context, store.root()) {
        match store.restore(&copy) {
            Ok(true) => {
                super::warn(format_args!("restored the derivations from their copy, {}", copy.display()))
            }
            Ok(false) => {}
            Err(Error::Damaged) => {
                let aside = set_copy_aside(&copy)?;
                super::warn(format_args!(
                    "the derivations' copy is damaged, and is kept as {}",
                    aside.display()
                ));
            }
            // Going on with an empty store would overwrite the copy.
            Err(error) => {
                return Err(error).context(format!("cannot restore the derivations from {}", copy.display()));
            }
        }
    }
    Ok(store)
}

pub fn open(context: &Context) -> anyhow::Result<Store> {
    let root = root(context)?;
    anyhow::ensure!(
        find_root(&root).is_some() || copy_of(context, &root).is_some_and(|copy| copy.exists()),
        "this project has no store: `rgt init` or `rgt record FILE` makes one"
    );
    open_or_create(context)
}

/// Due after any change to the derivations.
pub fn save_copy(context: &Context, store: &Store) {
    if let Some(copy) = copy_of(context, store.root())
        && let Err(error) = store.save_copy(&copy)
    {
        super::warn(format_args!(
            "stored, but with no copy in {} to outlast `git clean -x`: {error}",
            copy.display()
        ));
    }
}

fn copy_of(context: &Context, root: &Path) -> Option<PathBuf> {
    let copy = copy_file(context.places.data.as_deref()?, &root.canonicalize().ok()?);
    context.keeps_copy(Some(&copy)).then_some(copy)
}

/// With staleness up to date. Says on stderr which files could not be checked.
pub fn open_checked(context: &Context) -> anyhow::Result<Store> {
    let store = open(context)?;
    for FailedCheck { source, cause } in store.check()? {
        super::warn(format_args!("CHECK_FAILED {}: {cause}", printable(&source)));
    }
    Ok(store)
}
