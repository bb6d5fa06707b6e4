//! The tools that answer with source. What does not fit is named in a closing `rtk read …`, which `read_code` takes.

use anyhow::ensure;
use rtk_index::excerpt::Options;
use rtk_index::graph::{self, TraceQuery};
use rtk_mcp::{Arguments, Effect, Kind, Parameter};

use super::code::INDEX;
use super::{Tool, Workspace, page};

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
