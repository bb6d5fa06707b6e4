//! `rtk refs`.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Context as _;
use clap::{CommandFactory, Parser};
use regex::{Regex, RegexBuilder};
use rtk_cli::output;
use rtk_code::Kind;
use rtk_index::graph::{self, Answer, Page, Query, UsesQuery};
use rtk_run::Exit;
use serde_json::json;

use super::graph::kinds;
use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::codebase::Codebase;
use crate::graph_query::LINES;

pub const REFS: Command = Command { name: "refs", definition: Refs::command, run };

/// List the uses of names, or the matches of a pattern, each under the function around it
#[derive(Parser)]
#[command(name = "refs")]
struct Refs {
    /// As in area, Shape.area or shapes.py:area; a module; or any word. Paths at the end limit the listing
    #[arg(value_name = "NAME", required_unless_present = "grep", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    names: Vec<String>,
    /// List the lines of code and docs that match
    #[arg(long, short = 'e', value_name = "REGEX", allow_hyphen_values = true)]
    grep: Vec<String>,
    /// Match patterns in any case
    #[arg(long, short)]
    ignore_case: bool,
    /// Append the source of the functions around the lines
    #[arg(long)]
    source: bool,
    /// Only definitions of this kind
    #[arg(long, value_parser = kinds())]
    kind: Option<Kind>,
    /// The most lines to list
    #[arg(long, value_name = "N")]
    max: Option<usize>,
    /// Skip this many lines, as the end of a long answer says
    #[arg(long, value_name = "N", default_value_t = 0)]
    offset: usize,
    /// Print JSON
    #[arg(long, conflicts_with_all = ["source", "offset"])]
    json: bool,
}

fn run(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let refs: Refs = cli::parse(args);
    let app = App::with_flags(flags);
    let codebase = Codebase::at(&app, Some(".".as_ref()))?;
    let is_found = match &refs.names[..] {
        [name] if refs.json && refs.grep.is_empty() => refs.print_one_as_json(&codebase, name)?,
        _ => refs.print(&app, &codebase)?,
    };
    Ok(if is_found { Exit::SUCCESS } else { Exit::Code(1) })
}

impl Refs {
    fn print_one_as_json(&self, codebase: &Codebase, name: &str) -> anyhow::Result<bool> {
        let (max, may_read) = (self.max.unwrap_or(LINES), |path: &str| codebase.may_read(path));
        let query = Query { name, kind: self.kind, folder: &codebase.scope, max, may_read: &may_read };
        let answer = codebase.query(|index| graph::references(index, &query))?;
        let mut json = json!(answer);
        json["root"] = json!(codebase.root.to_string_lossy());
        output::say(json)?;
        Ok(!matches!(answer, Answer::NotFound))
    }

    fn print(&self, app: &App, codebase: &Codebase) -> anyhow::Result<bool> {
        let (names, places) = self.names_and_places(app, codebase);
        let patterns = self.grep.iter().map(|it| self.pattern(it)).collect::<anyhow::Result<Vec<_>>>()?;
        let (kind, folder, may_read) = (self.kind, &codebase.scope, &|path: &str| codebase.may_read(path));
        let query = UsesQuery { names, patterns: &patterns, kind, folder, places: &places, may_read };
        let mut uses = codebase.query(|index| graph::uses(index, &query))?;
        let is_found = !uses.is_empty();
        if self.json {
            uses.sections.iter_mut().for_each(|it| it.lines.truncate(self.max.unwrap_or(usize::MAX)));
            let status = if is_found { "found" } else { "not_found" };
            output::say(
                json!({ "status": status, "root": codebase.root.to_string_lossy(), "sections": uses.sections }),
            )?;
            return Ok(is_found);
        }
        let rest = |offset, _| self.command_from(offset);
        let page = Page { max: self.max, offset: self.offset, with_source: self.source, rest: &rest };
        let mut view = codebase.with_excerpt_options(|options| uses.render(&codebase.root, &page, &options));
        if places.iter().all(|place| !place.is_empty()) && !places.is_empty() {
            view.insert_str(0, &format!("[only in {}]\n", self.names[names.len()..].join(", ")));
        }
        output::to_stdout(view.as_bytes())?;
        Ok(is_found)
    }

    /// As with grep, the last arguments may be files and folders of the project. They are given from its root.
    fn names_and_places(&self, app: &App, codebase: &Codebase) -> (&[String], Vec<String>) {
        let place = |word: &String| {
            let path = app.resolve(Path::new(word)).ok()?;
            Some(rtk_files::with_slashes(path.strip_prefix(&codebase.root).ok()?))
        };
        let candidates = &self.names[usize::from(self.grep.is_empty())..];
        let places: Vec<_> = candidates.iter().rev().map_while(place).collect();
        (&self.names[..self.names.len() - places.len()], places)
    }

    fn pattern(&self, text: &str) -> anyhow::Result<Regex> {
        let pattern = RegexBuilder::new(text).case_insensitive(self.ignore_case).build();
        pattern.context("--grep takes a regular expression, as ripgrep does")
    }

    /// The same question, from another line on.
    fn command_from(&self, offset: usize) -> String {
        let offset = offset.to_string();
        let mut words = vec!["rtk", "refs", "--offset", &offset];
        words.extend(self.grep.iter().flat_map(|pattern| ["--grep", pattern]));
        words.extend(self.ignore_case.then_some("-i").into_iter().chain(self.source.then_some("--source")));
        words.extend(self.kind.into_iter().flat_map(|kind| ["--kind", kind.name()]));
        words.extend(self.names.iter().any(|name| name.starts_with('-')).then_some("--"));
        words.extend(self.names.iter().map(String::as_str));
        words.into_iter().map(rtk_sh::quote).collect::<Vec<_>>().join(" ")
    }
}
