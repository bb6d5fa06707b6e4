//! What the NotebookEdit tool would do to its file, for the guard on markers.

use std::path::Path;

use rtk_sh::NewContent;
use serde_json::Value;

use crate::settings::{items, read_settings};

/// `None` unless a cell's source is replaced by a text with a marker.
pub(super) fn new_content(input: &Value) -> Option<NewContent> {
    let (path, id) = (input["notebook_path"].as_str()?, input["cell_id"].as_str()?);
    let is_replaced = input["edit_mode"].as_str().is_none_or(|mode| mode == "replace");
    let new = input["new_source"].as_str().filter(|new| is_replaced && new.contains("REDACTED"))?;
    let notebook = read_settings(Path::new(path));
    let by_number = || notebook["cells"].get(id.strip_prefix("cell-")?.parse::<usize>().ok()?);
    let source = &items(&notebook["cells"]).find(|cell| cell["id"] == id).or_else(by_number)?["source"];
    // A source is a list of lines or one string, and each stands in the file as JSON.
    let is_lost = |piece: &&Value| piece.as_str().is_some_and(|text| !new.contains(text.trim_end()));
    let removals =
        items(source).chain([source]).filter(is_lost).map(|piece| (piece.to_string(), String::new()));
    Some(NewContent::edited(path, removals.chain([(String::new(), new.into())]).collect()))
}
