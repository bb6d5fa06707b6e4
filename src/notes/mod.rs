//! Finds the notes of the project that a folder belongs to.

pub mod hand_over;

use std::io::Read;
use std::path::Path;

use anyhow::Context as _;
use rtk_cli::output;
use rtk_notes::{Found, MAX_TEXT_BYTES, Place, Store};

use crate::app::App;

/// The store for `folder`, which may be any subfolder or worktree. Nothing is made until the first write.
pub fn open(app: &App, folder: &Path) -> anyhow::Result<Store> {
    let folder = app.resolve(folder)?;
    let place = |root: &Path| {
        let with_copy = Place::new(root, app.places.data.as_deref());
        if app.keeps_copy(with_copy.copy().as_deref()) { with_copy } else { Place::new(root, None) }
    };
    // Notes taken in the home folder are not those of every folder below it.
    let candidates = || app.places.possible_roots(&folder);
    let root = candidates()
        .find(|root| rtk_settings::is_project_root(root))
        .or_else(|| candidates().find(|root| place(root).exists()))
        .or_else(|| candidates().find(|root| crate::codebase::locations(app).know(root)));
    Ok(Store::new(place(root.unwrap_or(&folder)), app.redactor().clone()))
}

/// Uses the working folder's store, and says on stderr if it had to be restored or kept aside.
pub fn here<T>(app: &App, work: impl FnOnce(&Store) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let store = open(app, ".".as_ref())?;
    let result = work(&store);
    store.take_notices().into_iter().for_each(output::warn);
    result
}

/// By words, and by meaning too where there is a model.
pub fn search(app: &App, store: &Store, query: &str, limit: usize) -> anyhow::Result<Found> {
    let by_meaning = |model: rtk_embed::Model| {
        let embed = |texts: &[String]| anyhow::Ok(crate::embeddings::embedder(&model)?.embed(texts)?);
        store.search_by_meaning(query, limit, &model.edition(), embed)
    };
    match app.model().and_then(|model| model.map(by_meaning).transpose()) {
        Ok(Some((found, lacking))) => {
            if lacking > 0 {
                output::warn(format_args!(
                    "{lacking} notes were searched by words alone; each search embeds more"
                ));
            }
            Ok(found)
        }
        Ok(None) => Ok(store.search(query, limit)?),
        Err(why) => {
            let found = store.search(query, limit)?;
            output::warn(format_args!("searched by words alone: {why:#}"));
            Ok(found)
        }
    }
}

/// Without its last line break. It stops reading once the input is too long to be stored.
pub fn text_from_stdin(what: &str) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    std::io::stdin().take(MAX_TEXT_BYTES as u64 + 3).read_to_end(&mut bytes).context("stdin")?;
    let text = bytes.strip_suffix(b"\r\n").or(bytes.strip_suffix(b"\n")).unwrap_or(&bytes);
    anyhow::ensure!(
        text.len() > MAX_TEXT_BYTES || str::from_utf8(text).is_ok(),
        "the {what} is not UTF-8 text; nothing was stored"
    );
    Ok(String::from_utf8_lossy(text).into_owned())
}
