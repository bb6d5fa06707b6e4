//! The tools that ask the code index.

use anyhow::{Context as _, anyhow, ensure};
use rtk_index::Index;
use rtk_index::graph::{self, Answer, Query};
use rtk_index::pack::{Form, Limit};
use rtk_index::search::{self, SearchRequest};
use rtk_mcp::{Arguments, Effect, Kind, Parameter};

use super::page::{self, OFFSET};
use super::{Tool, Workspace};
use crate::codebase::Codebase;
use crate::{graph_query, packing, project_map, searching};
use rtk_index::graph::{GraphView, Hints};
use rtk_text::is_hidden;

/// Calls that came together would each give up waiting for a long first index, and build one of their own.
pub const INDEX: Option<&str> = Some("index");
const PACK_TOKENS: usize = 8_000;
const MAX_PACK_TOKENS: usize = 20_000;
const NO_MATCHES: &str = "no matches: try other words, or mode=substring";
const HINTS: Hints = Hints { max: "max=", depth: "depth", search: "search_code", refs: "find_refs" };

const PATH: Parameter = Parameter::optional("path", Kind::Text, "");
const NAME: Parameter = Parameter::required("name", Kind::Text, "");
const KIND: Parameter = Parameter::optional("kind", Kind::Text, "");
const MAX: Parameter = Parameter::optional("max", Kind::From(1), "");

pub const SEARCH_CODE: Tool = Tool {
    name: "search_code",
    description: "Find code by what it does, with the best bodies; one query a line. substring: exact text.",
    effect: Effect::Reads,
    queue: INDEX,
    parameters: &[
        Parameter::required("query", Kind::Text, ""),
        Parameter::optional("mode", Kind::Choice(&["ranked", "substring"]), ""),
        PATH,
        MAX,
        OFFSET,
    ],
    run: search_code,
};

pub const FIND_SYMBOLS: Tool = Tool {
    name: "find_symbols",
    description: "Where a symbol is defined, with its signature.",
    effect: Effect::Reads,
    queue: INDEX,
    parameters: &[NAME, KIND, MAX, OFFSET],
    run: |workspace, arguments| {
        ask_graph(workspace, arguments, graph_query::definitions, |view, all| view.definitions(all))
    },
};

pub const FIND_REFS: Tool = Tool {
    name: "find_refs",
    description: "Uses of names (a,b), overrides included.",
    effect: Effect::Reads,
    queue: INDEX,
    parameters: &[NAME, KIND, MAX, OFFSET],
    run: find_refs,
};

pub const ANALYZE_IMPACT: Tool = Tool {
    name: "analyze_impact",
    description: "Callers by distance, and tests that reach a symbol.",
    effect: Effect::Reads,
    queue: INDEX,
    parameters: &[NAME, KIND, Parameter::optional("depth", Kind::From(1), ""), MAX, OFFSET],
    run: |workspace, arguments| {
        let depth = arguments.number("depth").unwrap_or(graph_query::DEPTH.into()).min(u16::MAX.into());
        let impact = |index: &Index, query: &Query| graph::impact(index, query, depth);
        ask_graph(workspace, arguments, impact, |view, all| view.impact(all))
    },
};

pub const CONTEXT_PACK: Tool = Tool {
    name: "context_pack",
    description: "A folder's files, shrunk to fit. form=map: a project overview.",
    effect: Effect::Reads,
    queue: INDEX,
    parameters: &[
        PATH,
        Parameter::optional(
            "form",
            Kind::Choice(&["full", "strip", "skeleton", "map"]),
            "strip drops comments",
        ),
        Parameter::optional("limit", Kind::From(1), "Tokens; default 8000"),
        Parameter::optional("focus", Kind::Text, "Query for what to keep"),
    ],
    run: context_pack,
};

fn search_code(workspace: &Workspace, arguments: &Arguments) -> anyhow::Result<String> {
    let (app, codebase) = (&workspace.app, workspace.codebase(arguments.text("path"))?);
    let (query, max) = (arguments.needed("query")?, arguments.number("max"));
    if arguments.text("mode") == Some("substring") {
        let max = max.unwrap_or(graph_query::LINES);
        return page::of(&occurrences(workspace, &codebase, query, max)?, arguments);
    }
    ensure!(
        query.contains(char::is_alphanumeric),
        "`query` has no word in it; mode=substring finds punctuation"
    );
    let queries: Vec<_> = query.lines().filter(|line| line.contains(char::is_alphanumeric)).collect();
    let max_files = max.unwrap_or(if queries.len() > 1 { searching::FEW_FILES } else { searching::FILES });
    let like = SearchRequest { max_files, ..SearchRequest::new("") };
    let answers = searching::answers(app, &codebase, &queries, like, app.settings.search_backend)?;
    let mut text = String::new();
    for answer in &answers {
        text += &if answer.results.is_empty() {
            answer.text.replace(search::NO_MATCHES, NO_MATCHES)
        } else {
            answer.text.clone()
        };
    }
    if answers.iter().any(|answer| answer.results.len() == max_files) {
        text += &format!("[the best {max_files}: raise max for more files]\n");
    }
    text.extend(answers.into_iter().find_map(|answer| answer.notice));
    page::of(text.trim_end(), arguments)
}

fn occurrences(workspace: &Workspace, codebase: &Codebase, text: &str, max: usize) -> anyhow::Result<String> {
    ensure!(!text.contains('\n'), "`query` must be one line with mode=substring");
    let found = codebase.query_scope(|index, scope| {
        search::find_text(
            index,
            &SearchRequest { scope: scope.path, may_read: scope.may_read, ..SearchRequest::new(text) },
            max,
        )
    })?;
    let line = |found: &search::Occurrence| {
        let path = workspace.app.short_path(&codebase.root.join(&found.path));
        format!("{}:{}:{}\n", path.replace(is_hidden, "\u{fffd}"), found.line.number, found.line.text)
    };
    let lines: String = found.lines.iter().map(line).collect();
    Ok(match found.total {
        0 => "no matches".into(),
        total => lines + &HINTS.more(total, found.lines.len(), "line"),
    })
}

fn ask_graph<T>(
    workspace: &Workspace,
    arguments: &Arguments,
    question: impl Fn(&Index, &Query) -> rtk_index::Result<Answer<T>>,
    text: fn(&GraphView, &T) -> String,
) -> anyhow::Result<String> {
    let codebase = workspace.codebase(Some("."))?;
    let name = arguments.needed("name")?;
    let kind = arguments.text("kind").map(graph_query::kind_named).transpose().context("`kind`")?;
    let max = arguments.number("max").unwrap_or(graph_query::LINES);
    let query = Query { name, kind, folder: &codebase.scope, max, may_read: &|path| codebase.may_read(path) };
    let answer = codebase.query(|index| question(index, &query))?;
    let path = |path: &str| workspace.app.short_path(&codebase.root.join(path));
    page::of(&GraphView { path: &path, hints: HINTS }.answer(name, &answer, text), arguments)
}

fn find_refs(workspace: &Workspace, arguments: &Arguments) -> anyhow::Result<String> {
    let codebase = workspace.codebase(Some("."))?;
    let names = super::source::names(arguments.needed("name")?);
    ensure!(!names.is_empty(), "`name` is empty");
    let kind = arguments.text("kind").map(graph_query::kind_named).transpose().context("`kind`")?;
    let (folder, may_read) = (&codebase.scope, &|path: &str| codebase.may_read(path));
    let query = graph::UsesQuery { names: &names, patterns: &[], kind, folder, places: &[], may_read };
    let uses = codebase.query(|index| graph::uses(index, &query))?;
    let rest = |_, total| format!("max={total}");
    let part = graph::Page { max: arguments.number("max"), offset: 0, with_source: false, rest: &rest };
    // The answer is cut into pages afterwards, so it has no limit of its own.
    let view = codebase.with_excerpt_options(|options| {
        uses.render(&codebase.root, &part, &rtk_index::excerpt::Options { max_bytes: usize::MAX, ..options })
    });
    page::of(&view, arguments)
}

fn context_pack(workspace: &Workspace, arguments: &Arguments) -> anyhow::Result<String> {
    if arguments.text("form") == Some("map") {
        let budget = arguments.number("limit").unwrap_or(rtk_index::map::DEFAULT_BUDGET).min(MAX_PACK_TOKENS);
        let codebase = workspace.codebase(arguments.text("path"))?;
        return Ok(codebase.query_scope(|index, scope| project_map::draw(index, scope, budget))?.to_string());
    }
    let codebase = workspace.codebase(arguments.text("path").or(Some(".")))?;
    let form = match arguments.text("form") {
        Some("skeleton") => Form::Skeleton,
        Some("strip") => Form::Stripped,
        _ => Form::Full,
    };
    let asked = arguments.number("limit").unwrap_or(PACK_TOKENS);
    let (tokens, focus) = (asked.min(MAX_PACK_TOKENS), arguments.text("focus"));
    let packed = packing::document(&workspace.app, &codebase, form, Some(Limit::Fit { tokens, focus }))?;
    let document =
        packed.map_err(|over| anyhow!("`limit`: {}", rtk_index::pack::refusal(&over, tokens, form, true)))?;
    let mut remarks = rtk_index::pack::remarks(&document, arguments.text("path").unwrap_or("."), focus);
    let is_cut = document.forms.keys().any(|&given| given > form)
        || document.skipped.contains_key(rtk_index::pack::OVER_LIMIT);
    if is_cut {
        let limit = if tokens < MAX_PACK_TOKENS { ", or raise limit" } else { "; limit is at its most" };
        remarks.push(format!("for more of a file, narrow path or set focus{limit}"));
    }
    Ok(remarks.iter().fold(document.xml, |text, remark| format!("{text}[{remark}]\n")))
}
