//! `rtk rgai QUERY… [PATH]`: ranks code by intent.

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
use crate::searching::{self, FEW_FILES, FILES};

pub const COMMAND: Command = command!("rgai", Args, run);

const NOTHING_FOUND: Exit = Exit::Code(1);

/// Find code by what it does, in your own words, and print the best definitions
#[derive(Parser)]
#[command(name = "rgai", after_help = "Exit status: 0 found; 1 nothing found, or an error")]
struct Args {
    /// A few words, a question, or an identifier
    #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
    query: String,
    /// More queries, each in quotes. Then a file or folder to search; default: the whole project
    #[arg(value_name = "QUERY|PATH")]
    rest: Vec<String>,
    /// The top five files, with one line of each and no bodies
    #[arg(long)]
    compact: bool,
    /// How many files to show; default: 8, or 5 for each of several queries
    #[arg(long, short = 'n', alias = "limit", value_name = "N")]
    max: Option<NonZeroUsize>,
    /// Print JSON, a line for each query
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
    let (queries, path) = queries_and_path(&args.query, &args.rest);
    let codebase = Codebase::near(app, path)?;
    let files = if args.compact || queries.len() > 1 { FEW_FILES } else { FILES };
    let like = SearchRequest {
        max_files: args.max.map_or(files, usize::from),
        detail: if args.compact { Detail::Compact } else { Detail::Normal },
        ..SearchRequest::new("")
    };
    let answers = searching::answers(
        app,
        &codebase,
        &queries,
        like,
        args.backend.unwrap_or(app.settings.search_backend),
    )?;
    answers.iter().find_map(|answer| answer.notice.as_ref()).into_iter().for_each(output::warn);
    for answer in &answers {
        if args.json {
            output::say(serde_json::to_string(answer)?)?;
        } else {
            output::to_stdout(answer.text.as_bytes())?;
        }
    }
    Ok(if answers.iter().all(|answer| answer.results.is_empty()) { NOTHING_FOUND } else { Exit::SUCCESS })
}

/// Single words make one query, typed without quotes. Beside a quoted query, each argument is a query of its own.
/// The last is a path only where it could hardly be a word or an identifier.
fn queries_and_path<'a>(first: &'a str, rest: &'a [String]) -> (Vec<String>, Option<&'a Path>) {
    let mut words: Vec<&str> = std::iter::once(first).chain(rest.iter().map(String::as_str)).collect();
    let is_quoted = words[..rest.len()].iter().any(|word| word.contains(' '));
    let is_path = |last: &str| {
        let (exists, is_word) = (Path::new(last).exists(), !last.contains(' '));
        if is_quoted {
            let is_file = rtk_code::Language::detect(last.as_ref(), "").is_some();
            exists || is_word && (last.contains('/') || is_file || last.chars().all(char::is_lowercase))
        } else if rest.len() == 1 {
            exists || is_word && last.contains('/')
        } else {
            exists && last.contains(['/', '.'])
        }
    };
    let path = words.pop_if(|last| !rest.is_empty() && is_path(last)).map(Path::new);
    let are_several = words.iter().any(|word| word.contains(' '));
    (if are_several { words.into_iter().map(String::from).collect() } else { vec![words.join(" ")] }, path)
}
