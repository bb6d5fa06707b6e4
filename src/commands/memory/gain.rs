//! `rtk memory gain`

use rtk_cli::output;
use rtk_index::map::{self, DEFAULT_BUDGET};
use rtk_run::Exit;
use rtk_tokens::TOKENIZER;
use serde_json::json;

use super::Target;
use crate::app::App;
use crate::project_map;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(app: &App, args: &Args) -> anyhow::Result<Exit> {
    let (map, (files, source_tokens)) = (args.target.open(app)?).query_scope(|index, scope| {
        Ok((project_map::draw(index, scope, DEFAULT_BUDGET)?, map::source_tokens(index, scope)?))
    })?;
    let map_tokens = rtk_tokens::count(&map.to_string());
    if args.json {
        output::say(json!({
            "tokenizer": TOKENIZER, "source_files": files, "source_tokens": source_tokens, "map_tokens": map_tokens,
        }))?;
        return Ok(Exit::SUCCESS);
    }
    output::say(format_args!("source: {source_tokens} tokens ({TOKENIZER}) in {files} file(s) of code"))?;
    let share = match source_tokens {
        0 => String::new(),
        _ => format!(", {:.2}% of the source", 100.0 * map_tokens as f64 / source_tokens as f64),
    };
    output::say(format_args!("map:    {map_tokens} tokens{share}"))?;
    output::say(
        "This compares sizes. It is no saving: an agent without a map reads only part of the source.",
    )?;
    Ok(Exit::SUCCESS)
}
