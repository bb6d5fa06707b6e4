//! `session_state`, which is `rtk context`.

use anyhow::Context as _;
use rtk_mcp::{Arguments, Effect, Kind, Parameter};
use rtk_notes::{ItemKind, Store};

use super::Tool;
use super::memory::{NOTES, refuse_offset, with_store};
use super::page::OFFSET;
use rtk_notes::state_view;

const SHOWN: usize = 100;

pub const SESSION_STATE: Tool = Tool {
    name: "session_state",
    description: "Tasks and decisions, kept for the next conversation.",
    effect: Effect::Adds,
    queue: NOTES,
    parameters: &[
        Parameter::optional("action", Kind::Choice(&["show", "add_task", "add_decision", "done"]), ""),
        Parameter::optional("text", Kind::Text, ""),
        Parameter::optional("id", Kind::Id, "For done"),
        Parameter::optional("max", Kind::From(1), ""),
        OFFSET,
    ],
    run: |workspace, arguments| with_store(workspace, arguments, |store| act(store, arguments)),
};

fn act(store: &Store, arguments: &Arguments) -> anyhow::Result<String> {
    let action = arguments.text("action").unwrap_or("show");
    if action == "show" {
        // Otherwise a call that meant to write would seem to have succeeded.
        let writes = arguments.text("text").or(arguments.text("id")).is_some();
        anyhow::ensure!(!writes, "`action` must be add_task or add_decision for `text`, and done for `id`");
        let state = store.state()?;
        let text = state_view::state(&state, arguments.number("max").unwrap_or(SHOWN), "raise max");
        return Ok(match state.archived {
            0 => text,
            archived => format!("{text}\n[{archived} archived: project_memory searches them]"),
        });
    }
    refuse_offset(arguments)?;
    if action == "done" {
        let id = state_view::parse_id(arguments.needed("id")?).map_err(anyhow::Error::msg).context("`id`")?;
        return Ok(state_view::finished(&store.finish_item(id).context("`id`")?));
    }
    let kind = if action == "add_task" { ItemKind::Task } else { ItemKind::Decision };
    Ok(state_view::added(&store.add_item(kind, arguments.needed("text")?).context("`text` was not stored")?))
}
