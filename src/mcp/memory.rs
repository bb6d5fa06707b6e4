//! `project_memory`, which is `rtk memory`.

use anyhow::{Context as _, bail};
use rtk_mcp::{Arguments, Effect, Kind, Parameter};
use rtk_notes::Store;

use super::page::{self, OFFSET};
use super::{Tool, Workspace};
use crate::notes;
use rtk_notes::view;

/// So that a client which does not wait for a write's reply still reads what it wrote.
pub const NOTES: Option<&str> = Some("notes");
const LISTED: usize = 100;
const FOUND: usize = 10;
const MORE: &str = "raise max, or narrow it";

pub const PROJECT_MEMORY: Tool = Tool {
    name: "project_memory",
    description: "Lasting notes on this project. Overwrite outdated ones.",
    effect: Effect::Overwrites,
    queue: NOTES,
    parameters: &[
        Parameter::required("action", Kind::Choice(&["get", "set", "list", "search", "delete"]), ""),
        Parameter::optional("key", Kind::Text, "For list, a prefix"),
        Parameter::optional("value", Kind::Text, ""),
        Parameter::optional("about", Kind::Texts, "Files whose change makes the note stale"),
        Parameter::optional("query", Kind::Text, ""),
        Parameter::optional("max", Kind::From(1), ""),
        OFFSET,
    ],
    run: |workspace, arguments| with_store(workspace, arguments, |store| act(workspace, store, arguments)),
};

/// Also tells the agent if the store had to be restored or kept aside: nobody reads a server's stderr.
pub fn with_store(
    workspace: &Workspace,
    arguments: &Arguments,
    work: impl FnOnce(&Store) -> anyhow::Result<String>,
) -> anyhow::Result<String> {
    let store = notes::open(&workspace.app, workspace.root()?)?;
    let text = work(&store).and_then(|text| page::of(&text, arguments));
    let notices: String = store.take_notices().iter().map(|notice| format!("[{notice}]\n")).collect();
    match text {
        Ok(text) => Ok(notices + &text),
        Err(error) => bail!("{notices}{error:#}"),
    }
}

/// A write is not repeated for its reply's next page, so an `offset` there is a mistake.
pub fn refuse_offset(arguments: &Arguments) -> anyhow::Result<()> {
    anyhow::ensure!(arguments.number(OFFSET.name).unwrap_or(0) == 0, "`offset` is only for reading");
    Ok(())
}

fn act(workspace: &Workspace, store: &Store, arguments: &Arguments) -> anyhow::Result<String> {
    let max = arguments.number("max");
    let missing = |key| anyhow::Ok(format!("`key`: {}", view::missing(key, &store.nearest_keys(key)?)));
    Ok(match arguments.needed("action")? {
        "get" => {
            let key = arguments.needed("key")?;
            match store.get(key)? {
                Some(note) => view::note(&note),
                None => bail!(missing(key)?),
            }
        }
        "set" => {
            refuse_offset(arguments)?;
            let about = arguments.texts("about").map(|path| workspace.inside("about", path));
            let about = about.collect::<anyhow::Result<Vec<_>>>()?;
            let saved = store.set(arguments.needed("key")?, arguments.needed("value")?, &about);
            view::saved(&saved.context("not saved")?)
        }
        "delete" => {
            refuse_offset(arguments)?;
            let key = arguments.needed("key")?;
            if store.delete(key)? { format!("deleted {key}") } else { bail!(missing(key)?) }
        }
        "search" => {
            let query = arguments.needed("query")?;
            view::found(&notes::search(&workspace.app, store, query, max.unwrap_or(FOUND))?, MORE)
        }
        _ => view::listing(&store.list(arguments.text("key").unwrap_or(""), max.unwrap_or(LISTED))?, MORE),
    })
}
