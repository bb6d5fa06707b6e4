//! Reads the input of an agent's own write, edit or patch tool. Agents differ only in what they call the fields.

use rtk_sh::NewContent;
use serde_json::Value;

use crate::hook::Moment;

const PATH: &[&str] = &["file_path", "filePath", "path", "absolute_path"];
const CONTENT: &[&str] = &["content", "file_text", "contents"];
const OLD: &[&str] = &["old_string", "oldString", "old_str", "old_text", "oldText"];
const NEW: &[&str] = &["new_string", "newString", "new_str", "new_text", "newText"];
const PATCH: &[&str] = &["patch", "patchText", "input", "command"];

pub(crate) fn moment(input: &Value) -> Moment {
    Moment::BeforeWrite(new_contents(input))
}

/// The files that the call would leave, by the paths that it gives.
pub(crate) fn new_contents(input: &Value) -> Vec<NewContent> {
    let field = |object: &'_ Value, names: &[&str]| {
        names.iter().find_map(|name| object[name].as_str().map(String::from))
    };
    let patch = input.as_str().map(String::from).or_else(|| field(input, PATCH));
    let mut files = patch.map(|patch| rtk_sh::patched(&patch)).unwrap_or_default();
    files.extend(input["replacements"].as_array().into_iter().flatten().flat_map(new_contents));
    let Some(path) = field(input, PATH) else { return files };
    let edits = input["edits"].as_array().into_iter().flatten().chain([input]);
    let edits: Vec<_> = edits.filter_map(|edit| Some((field(edit, OLD), field(edit, NEW)?))).collect();
    files.extend(match (field(input, CONTENT), edits.as_slice()) {
        (Some(content), _) => Some(NewContent::whole(&path, &content)),
        (None, []) => None,
        // With no old text and no line to insert at, the new text is the whole file.
        (None, [(old, new)])
            if old.as_deref().is_none_or(str::is_empty) && input["insert_line"].is_null() =>
        {
            Some(NewContent::whole(&path, new))
        }
        (None, _) => Some(NewContent::edited(
            &path,
            edits.into_iter().map(|(old, new)| (old.unwrap_or_default(), new)).collect(),
        )),
    });
    files
}
