//! The tools that answer with source. What does not fit is named in a closing `rtk read …`, which `read_code` takes.

use std::io;
use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use rtk_index::excerpt::Options;
use rtk_index::graph::{self, TraceQuery};
use rtk_mcp::{Arguments, Effect, Kind, Parameter};
use rtk_read::Window;

use super::code::INDEX;
use super::{Tool, Workspace, page};
use crate::commands::read::excerpts::Answer;
use crate::commands::read::places::{self, Place};

const WHOLE_FILE: Window = Window { first: 1, last: usize::MAX, head: None, tail: None, numbered: true };

pub const READ_CODE: Tool = Tool {
    name: "read_code",
    description: "Source of many definitions and ranges at once, as `rtk read`.",
    effect: Effect::Reads,
    queue: INDEX,
    parameters: &[Parameter::required(
        "items",
        Kind::Texts,
        "name, Type.name, FILE:name, FILE:10-40 or FILE",
    )],
    run: read_code,
};

pub const TRACE_CALLS: Tool = Tool {
    name: "trace_calls",
    description: "What runs from a function, or its call paths to another, with source.",
    effect: Effect::Reads,
    queue: INDEX,
    parameters: &[
        Parameter::required("name", Kind::Text, ""),
        Parameter::optional("to", Kind::Text, ""),
        Parameter::optional("depth", Kind::From(1), ""),
        Parameter::optional("callers", Kind::Flag, ""),
    ],
    run: trace_calls,
};

/// A list in one argument, split at commas and spaces.
pub fn names(list: &str) -> Vec<String> {
    list.split([' ', ',']).filter(|name| !name.is_empty()).map(String::from).collect()
}

fn in_one_page(options: Options) -> Options {
    Options { max_bytes: options.max_bytes.min(page::MAX_BYTES), ..options }
}

fn read_code(workspace: &Workspace, arguments: &Arguments) -> anyhow::Result<String> {
    let (app, codebase) = (&workspace.app, workspace.codebase(None)?);
    let (mut found, mut notes) = (Vec::new(), Vec::new());
    for item in arguments.texts("items").filter(|item| !item.is_empty()) {
        found.extend(places::of(app, &operand(workspace, item)?, true, &mut notes));
    }
    ensure!(!found.is_empty(), "`items` is empty");
    // A corrected path starts at the workspace's folder, which need not be the process's.
    for place in &mut found {
        if let Place::File(path) | Place::Parts(path, _) = place {
            *path = workspace.inside("items", &path.to_string_lossy())?;
        }
    }
    let mut answer = Answer::new(app, &codebase, WHOLE_FILE, notes);
    answer.add(&found.iter().collect::<Vec<_>>(), &[]);
    answer.look_up();
    let text = codebase.with_excerpt_options(|options| answer.text(in_one_page(options)));
    text.ok_or_else(|| anyhow!("`items`: {}", app.redactor().redact_command(&answer.notes.join("\n"))))
}

/// The item, with the full path of its file if it has one. One that leads out of the project is refused.
fn operand(workspace: &Workspace, item: &str) -> anyhow::Result<PathBuf> {
    // The colon of a Windows drive is part of the path.
    let colon = item.match_indices(':').map(|(at, _)| at).find(|&at| !cfg!(windows) || at > 1);
    let (file, parts) = item.split_at(colon.unwrap_or(item.len()));
    match workspace.inside("items", file) {
        Ok(path) if path.is_file() => Ok(format!("{}{parts}", path.display()).into()),
        Err(error) if !error.is::<io::Error>() => Err(error),
        _ => Ok(item.into()),
    }
}

fn trace_calls(workspace: &Workspace, arguments: &Arguments) -> anyhow::Result<String> {
    let (from, to) = (names(arguments.needed("name")?), names(arguments.text("to").unwrap_or_default()));
    ensure!(!from.is_empty(), "`name` is empty");
    let depth = arguments.number("depth").map(|depth| depth.min(u16::MAX.into()));
    let query = TraceQuery { names: &from, to: &to, depth, callers: arguments.flag("callers") };
    let codebase = workspace.codebase(None)?;
    codebase.with_excerpt_options(|options| {
        codebase.query(|index| Ok(graph::trace(index, &query, &in_one_page(options))?.text))
    })
}
