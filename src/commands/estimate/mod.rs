//! `rtk estimate`: what showing the git diff to a model would take, raw and as a view.

mod diff;

use std::ffi::OsString;
use std::fmt::Write;

use clap::{CommandFactory, Parser};
use rtk_accounts::counted;
use rtk_accounts::{Model, Prices, grouped, money};
use rtk_cli::output;
use rtk_run::Exit;
use serde_json::{Value, json};

use super::form::Form;
use crate::app::{App, Flags};
use crate::cli::{self, Command};
use diff::{Diff, Size};

pub const COMMAND: Command = Command { name: "estimate", definition: Args::command, run };
pub const EST: Command = Command {
    name: "est",
    definition: || Args::command().name("est").about("Another name for estimate"),
    run,
};

/// Count and price the tokens of the git diff, raw and as a view
#[derive(Parser)]
#[command(name = "estimate")]
struct Args {
    /// The staged changes instead of the unstaged ones
    #[arg(long, alias = "cached")]
    staged: bool,
    /// The changes since this revision, or in a range such as main...HEAD
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    #[command(flatten)]
    form: Form,
}

fn run(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let args: Args = cli::parse(args);
    let app = App::with_flags(flags);
    app.problems().for_each(output::warn);
    let prices = Prices::new(&app.settings)?;
    let diff = Diff { staged: args.staged, base: args.base.as_deref() };
    let size = diff.measure(&app)?;
    if args.form.is_json() {
        output::say(format_args!("{:#}", json(&diff, &size, &prices)))?;
    } else if size.raw_bytes == 0 {
        let hint = match diff {
            Diff { staged: false, base: None } => " For staged or committed ones add --staged or --base REV.",
            _ => "",
        };
        output::say(format_args!(
            "No changes: `{}` is empty.{hint} Untracked files are in no diff.",
            diff.line()
        ))?;
    } else {
        output::to_stdout(text(&app, &diff, &size, &prices)?.as_bytes())?;
    }
    Ok(Exit::SUCCESS)
}

fn json(diff: &Diff, size: &Size, prices: &Prices) -> Value {
    let priced = |model: &Model| {
        let mut row = json!(model);
        row["raw_usd"] = model.dollars(size.raw_tokens).into();
        row["view_usd"] = model.dollars(size.view_tokens).into();
        row
    };
    let mut report = json!(size);
    report["command"] = diff.line().into();
    report["tokenizer"] = rtk_tokens::TOKENIZER.into();
    report["prices_as_of"] = prices.as_of.as_str().into();
    report["models"] = prices.models.iter().map(priced).collect();
    report
}

fn text(app: &App, diff: &Diff, size: &Size, prices: &Prices) -> anyhow::Result<String> {
    let Size { files, raw_tokens, view_tokens, omitted_lines, .. } = *size;
    let mut text = format!("{}: {}\n", diff.line(), counted(files.cast_signed(), "file"));
    let change = (view_tokens - raw_tokens) as f64 * 100.0 / raw_tokens as f64;
    let width = grouped(raw_tokens.max(view_tokens)).len();
    writeln!(text, "  raw   {:>width$} tokens", grouped(raw_tokens))?;
    write!(text, "  view  {:>width$} tokens ({change:+.1}%)", grouped(view_tokens))?;
    if omitted_lines > 0 {
        write!(text, ", with {} lines left for recall", grouped(omitted_lines as i64))?;
    }

    let width = prices.models.iter().map(|model| model.id.chars().count() + 2).max().unwrap_or_default();
    writeln!(text, "\n\n{:width$}  {:>13}  {:>10}  {:>10}", "Model", "$/M in / out", "Raw", "View")?;
    for model in &prices.models {
        let name = format!("{}{}", model.id, if model.from_settings { " *" } else { "" });
        let output = model.output.map_or("-".into(), |price| price.to_string());
        let [raw, view] = [raw_tokens, view_tokens].map(|tokens| money(model.dollars(tokens)));
        writeln!(
            text,
            "{name:width$}  {:>13}  {raw:>10}  {view:>10}",
            format!("{} / {output}", model.input)
        )?;
    }
    let own = if prices.models.iter().any(|model| model.from_settings) { "; * your settings" } else { "" };
    writeln!(
        text,
        "\nThe amounts are estimates: tokens are counted with {}, and each model has a tokenizer of its own.\n\
         Money is the diff read once at the input price (list of {}{own}), not a change in your bill.",
        rtk_tokens::TOKENIZER,
        prices.as_of
    )?;
    if size.raw_bytes > app.settings.output_limit_bytes as u64 {
        writeln!(text, "Most agents would cut a raw diff this long, so the difference is not all a saving.")?;
    }
    Ok(text)
}
