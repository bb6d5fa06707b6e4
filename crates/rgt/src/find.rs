//! `rgt find`.

use clap::Parser;
use rtk_cli::Host;
use rtk_run::Exit;
use serde_json::json;

use super::{Command, project, view};

pub const COMMAND: Command = command!("find", Args, run);

/// Gives the ids of a value, or of the values that some words name. Exits 1 if there are none
#[derive(Parser)]
#[command(name = "find")]
struct Args {
    /// A number or date; or words of a row, column, JSON path, label or file
    #[arg(value_name = "VALUE|TEXT", required = true, allow_negative_numbers = true)]
    query: Vec<String>,
    /// The most to show
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn run(host: &Host, args: Args) -> anyhow::Result<Exit> {
    let matches = project::open_checked(host)?.find(&args.query.join(" "), args.limit)?;
    if args.json {
        view::print_json(&json!({"total": matches.total, "values": view::json_list(&matches.nodes)}))?;
    } else if matches.total == 0 {
        super::warn("no recorded value matches; `rgt record FILE` records a file's");
    } else {
        let more = matches.total - matches.nodes.len();
        let more = (more > 0).then(|| format!("{more} more: add a word, or raise --limit"));
        view::print_lines(matches.nodes.iter().map(view::line).chain(more))?;
    }
    Ok(Exit::Code(i32::from(matches.total == 0)))
}
