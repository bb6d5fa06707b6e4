//! A `hooks.json` that lists plain commands under each event, as Cursor and Windsurf have it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::{Entry, Error, Owner, Piece, Setup, Site, Target};

pub(crate) const ENFORCE: &str = " --enforce";

/// The entry that calls `PROGRAM hook ARGUMENTS`, beside the agent's other `fields`. These agents block only on
/// status 2, so a binary that is gone stops nothing.
pub(crate) fn entry(
    target: &Target,
    label: &'static str,
    path: &'static [&'static str],
    arguments: &str,
    mut fields: Value,
) -> Result<Entry, Error> {
    let text = format!("{} hook {arguments}", rtk_sh::quote(target.binary_text()?));
    fields["command"] = json!(text);
    let owner = match (target.program, arguments.ends_with(ENFORCE)) {
        ("rtk", false) => Owner::Marked(|line| calls(line, "rtk")),
        ("rtk", true) => {
            Owner::Marked(|line| line.strip_suffix(ENFORCE).is_some_and(|line| calls(line, "rtk")))
        }
        ("rgt", false) => Owner::Marked(|line| calls(line, "rgt")),
        _ => Owner::Recorded,
    };
    Ok(Entry { label, path, text, value: fields, owner })
}

pub(crate) fn piece(target: &Target, folder: PathBuf, entries: Vec<Entry>) -> Piece {
    let site = Site { settings: folder.join("hooks.json"), folder: folder.join(target.program) };
    Piece::Json(Setup { site, entries, retired: Vec::new(), scripts: Vec::new(), notes: BTreeMap::new() })
}

/// Other programs of the same name register it without a path.
fn calls(line: &str, program: &str) -> bool {
    let words = rtk_sh::split_words(line).unwrap_or_default();
    let is_ours =
        |binary: &Path| binary.is_absolute() && binary.file_stem().is_some_and(|name| name == program);
    matches!(&words[..], [binary, hook, _] | [binary, hook, _, _, _] if hook == "hook" && is_ours(binary.as_ref()))
}
