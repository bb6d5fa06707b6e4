//! `rtk symbols find`, `rtk impact analyze`, and `rtk deps` for a source file.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Context as _;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser};
use rtk_cli::output;
use rtk_code::Kind;
use rtk_index::Index;
use rtk_index::graph::{self, Answer, Query};
use rtk_index::graph::{GraphView, Hints};
use rtk_run::Exit;
use serde_json::json;

use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::codebase::Codebase;
use crate::graph_query::{DEPTH, KINDS, LINES, definitions, kind_named};

pub const SYMBOLS: Command = Command { name: "symbols", definition: Symbols::command, run: symbols };
pub const IMPACT: Command = Command { name: "impact", definition: Impact::command, run: impact };

/// Find where a name is defined
#[derive(Parser)]
#[command(name = "symbols")]
enum Symbols {
    /// List the definitions of a function, method, type, trait, class or constant
    Find(Subject),
}

/// See what a change to a symbol may break
#[derive(Parser)]
#[command(name = "impact")]
enum Impact {
    /// List a symbol's callers by distance, and the tests that reach it
    Analyze {
        #[command(flatten)]
        subject: Subject,
        /// How many calls away to look
        #[arg(long, value_name = "N", default_value_t = DEPTH, value_parser = clap::value_parser!(u16).range(1..))]
        depth: u16,
    },
}

#[derive(clap::Args)]
struct Subject {
    /// As in area, Shape.area, shapes.py:area or shapes.py:12:area
    name: String,
    /// Only definitions of this kind
    #[arg(long, value_parser = kinds())]
    kind: Option<Kind>,
    #[command(flatten)]
    form: Form,
}

#[derive(clap::Args)]
pub struct Form {
    /// The most lines in a list
    #[arg(long, value_name = "N", default_value_t = LINES)]
    max: usize,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

pub fn kinds() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(KINDS.map(Kind::name)).try_map(|name| kind_named(&name))
}

fn symbols(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let Symbols::Find(subject) = cli::parse(&with_verb("find", args));
    subject.ask(flags, definitions, |view, all| view.definitions(all))
}

fn impact(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let Impact::Analyze { subject, depth } = cli::parse(&with_verb("analyze", args));
    subject.ask(flags, |index, query| graph::impact(index, query, depth.into()), |view, all| view.impact(all))
}

/// A command's only verb may be left out, as `rtk refs NAME` leads one to expect.
fn with_verb(verb: &str, args: &[OsString]) -> Vec<OsString> {
    let is_implied =
        args.first().is_some_and(|first| [verb, "help", "-h", "--help"].iter().all(|word| first != word));
    is_implied.then(|| verb.into()).into_iter().chain(args.iter().cloned()).collect()
}

impl Subject {
    fn ask<T: serde::Serialize>(
        &self,
        flags: Flags,
        question: impl Fn(&Index, &Query) -> rtk_index::Result<Answer<T>>,
        text: fn(&GraphView, &T) -> String,
    ) -> anyhow::Result<Exit> {
        let app = App::with_flags(flags);
        let codebase = Codebase::at(&app, Some(".".as_ref()))?;
        let may_read = |path: &str| codebase.may_read(path);
        let (name, kind, max) = (self.name.as_str(), self.kind, self.form.max);
        let query = Query { name, kind, folder: &codebase.scope, max, may_read: &may_read };
        let answer = codebase.query(|index| question(index, &query))?;
        self.form.print(&app, &codebase, &answer, |view| view.answer(name, &answer, text))?;
        Ok(if matches!(answer, Answer::NotFound) { Exit::Code(1) } else { Exit::SUCCESS })
    }
}

pub fn file_dependencies(flags: Flags, file: &Path, form: &Form) -> anyhow::Result<Exit> {
    let app = App::with_flags(flags);
    let codebase = Codebase::at(&app, Some(file))?;
    anyhow::ensure!(codebase.may_read(&codebase.scope), "{}: a Read rule denies it", file.display());
    let found = codebase.query(|index| graph::dependencies(index, &codebase.scope))?;
    let mut all = found.with_context(|| {
        format!("{}: neither a manifest nor a source file in the index (is it ignored?)", file.display())
    })?;
    all.imported_by.retain(|path| codebase.may_read(path));
    form.print(&app, &codebase, &all, |view| view.dependencies(&all, form.max))?;
    Ok(Exit::SUCCESS)
}

impl Form {
    fn print(
        &self,
        app: &App,
        codebase: &Codebase,
        answer: &impl serde::Serialize,
        text: impl FnOnce(&GraphView) -> String,
    ) -> std::io::Result<()> {
        if self.json {
            let mut answer = json!(answer);
            answer["root"] = json!(codebase.root.to_string_lossy());
            return output::say(answer);
        }
        let path = |path: &str| app.short_path(&codebase.root.join(path));
        output::to_stdout(text(&GraphView { path: &path, hints: Hints::COMMANDS }).as_bytes())
    }
}
