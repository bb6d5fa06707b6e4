//! `rtk rgai QUERY [PATH]`: ranks code by intent.

use std::num::NonZeroUsize;
use std::path::Path;

use clap::Parser;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rtk_cli::output;
use rtk_index::search::{Detail, SearchRequest};
use rtk_run::Exit;
use rtk_settings::SearchBackend;

use crate::app::App;
use crate::cli::{Command, command};
use crate::codebase::Codebase;
use crate::searching::{FILES, answer};

pub const COMMAND: Command = command!("rgai", Args, run);

const COMPACT_FILES: usize = 5;
const NOTHING_FOUND: Exit = Exit::Code(1);

/// Find code by what it does, in your own words
#[derive(Parser)]
#[command(name = "rgai", after_help = "Exit status: 0 found; 1 nothing found, or an error")]
struct Args {
    /// A few words, a question, or an identifier
    #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
    query: String,
    /// Search only this file or folder; default: the whole project
    #[arg(value_name = "PATH")]
    rest: Vec<String>,
    /// The top five files, with one line of each
    #[arg(long)]
    compact: bool,
    /// How many files to show; default: 8
    #[arg(long, short = 'n', alias = "limit", value_name = "N")]
    max: Option<NonZeroUsize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// What ranks the files. One that is missing or fails gives way to the next; default: search.backend
    #[arg(long, value_parser = backends())]
    backend: Option<SearchBackend>,
}

fn backends() -> impl TypedValueParser<Value = SearchBackend> {
    PossibleValuesParser::new(["grepai", "rg", "builtin"]).try_map(|name| serde_json::from_value(name.into()))
}

/// "--force handling" is a query, but a lone `--jsn` is a mistyped flag.
fn not_a_flag(query: &str) -> Result<String, &'static str> {
    if query.starts_with('-') && !query.contains(' ') {
        return Err("there is no such flag; to search for it, leave out the dashes");
    }
    Ok(query.into())
}

fn run(app: &App, args: Args) -> anyhow::Result<Exit> {
    let (query, path) = query_and_path(&args.query, &args.rest);
    let codebase = Codebase::at(app, path)?;
    let (files, detail) =
        if args.compact { (COMPACT_FILES, Detail::Compact) } else { (FILES, Detail::Normal) };
    let request = SearchRequest {
        max_files: args.max.map_or(files, usize::from),
        detail,
        ..SearchRequest::new(&query)
    };
    let answer = answer(app, &codebase, request, args.backend.unwrap_or(app.settings.search_backend))?;
    answer.notice.iter().for_each(output::warn);
    output::say(if args.json {
        serde_json::to_string(&answer)?
    } else {
        rtk_index::search::render(&answer.results)
    })?;
    Ok(if answer.results.is_empty() { NOTHING_FOUND } else { Exit::SUCCESS })
}

/// A query may be typed without quotes, so its last word is a path only where it could hardly be a word.
fn query_and_path<'a>(first: &'a str, rest: &'a [String]) -> (String, Option<&'a Path>) {
    let is_path = |last: &str| {
        let exists = Path::new(last).exists();
        match rest.len() {
            1 => exists || first.contains(' ') || last.contains('/'),
            _ => exists && last.contains(['/', '.']),
        }
    };
    let (path, words) = match rest.split_last() {
        Some((last, words)) if is_path(last) => (Some(Path::new(last)), words),
        _ => (None, rest),
    };
    (words.iter().fold(first.to_owned(), |query, word| query + " " + word), path)
}
