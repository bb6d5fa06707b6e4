//! `rtk env`: the variables, with secrets masked. With anything else to do, it runs `env`.

use std::collections::HashSet;
use std::env;
use std::ffi::OsString;

use clap::{CommandFactory, Parser};
use rtk_engine::OwnView;
use rtk_redact::Mode;
use rtk_run::Exit;

use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::digest;

pub const COMMAND: Command = Command { name: "env", definition: Args::command, run };

/// A longer list of paths gets a line for each.
const INLINE_BYTES: usize = 120;
/// Long, and of no use to a reader who did not ask for them.
const COLOUR_TABLES: [&str; 3] = ["LS_COLORS", "EZA_COLORS", "TERMCAP"];

/// Print the environment, with its secrets masked
#[derive(Parser)]
#[command(
    name = "env",
    after_help = "With any other argument, as in `rtk env A=b CMD`, this runs env itself."
)]
struct Args {
    /// Only variables whose name holds this text, in any case
    #[arg(short, long, value_name = "TEXT")]
    filter: Option<String>,
}

fn run(flags: Flags, words: &[OsString]) -> anyhow::Result<Exit> {
    if !is_listing(words) {
        return Ok(super::run::run(flags, &[&["env".into()], words].concat()));
    }
    let Args { filter } = cli::parse(words);
    let wanted = filter.as_deref().unwrap_or_default().to_lowercase();
    let text = |word: OsString| word.to_string_lossy().into_owned();
    let mut variables: Vec<_> = env::vars_os().map(|(name, value)| (text(name), text(value))).collect();
    variables.retain(|(name, _)| name.to_lowercase().contains(&wanted));
    variables.sort();

    let app = App::with_flags(flags);
    let (own, mut view) = (OwnView::new(app.redactor()), String::new());
    for (name, value) in &variables {
        own.count_input(name.len() + value.len() + 2, 0);
        let marker = app.redactor().marker_for_variable(name, value);
        view += &if let Some(marker) = marker {
            own.count_input(0, 1);
            format!("{name}={marker}")
        } else if filter.is_none() && value.len() > INLINE_BYTES && COLOUR_TABLES.contains(&name.as_str()) {
            format!("{name}=[{} bytes: rtk env -f {name}]", value.len())
        } else {
            laid_out(&own.redact(&format!("{name}={value}"), Mode::Output))
        };
        view.push('\n');
    }
    if let Some(filter) = filter.filter(|_| variables.is_empty()) {
        view = own.redact(&format!("no variable's name holds {filter:?}\n"), Mode::Output);
    }
    digest::finish(&app, &own, (COMMAND.name, words), &view, Exit::SUCCESS)
}

fn is_listing(words: &[OsString]) -> bool {
    // Before a name, `-u` is env's own flag, and the name is then left over here.
    let own = words.iter().filter(|word| !cli::is_global_flag(word));
    match own.map(|word| word.as_encoded_bytes()).collect::<Vec<_>>().as_slice() {
        [] | [b"-h" | b"--help" | b"--filter"] | [b"-f" | b"--filter", _] => true,
        [word] => word.starts_with(b"-f") || word.starts_with(b"--filter="),
        _ => false,
    }
}

/// Further lines are indented, so that none passes for a variable.
fn laid_out(assignment: &str) -> String {
    let (name, value) = assignment.split_once('=').unwrap_or_default();
    let is_path_list = value.starts_with('/') && value.contains(":/") && !value.contains("://");
    if !is_path_list || value.len() <= INLINE_BYTES {
        return assignment.replace('\n', "\n  ");
    }
    let mut seen = HashSet::new();
    let (first, repeated): (Vec<_>, Vec<_>) = value.split(':').partition(|path| seen.insert(*path));
    let paths: Vec<_> = first.iter().map(|path| if path.is_empty() { "(empty)" } else { path }).collect();
    let repeats =
        if repeated.is_empty() { String::new() } else { format!(", and {} repeated", repeated.len()) };
    format!("{name}=[{} paths{repeats}]\n  {}", paths.len(), paths.join("\n  "))
}
