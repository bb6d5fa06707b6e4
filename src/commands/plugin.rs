//! `rtk plugin -- CMD…` and `rtk plugin test`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Context as _;
use clap::{CommandFactory, Parser, Subcommand};
use rtk_cli::output;
use rtk_filters::Example;
use rtk_run::Exit;

use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::{execute, plugins};

pub const COMMAND: Command = Command { name: "plugin", definition: Args::command, run };

/// Run a command under the rules in plugins.toml, the project's too, trusted or not
#[derive(Parser)]
#[command(name = "plugin", args_conflicts_with_subcommands = true, arg_required_else_help = true)]
struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// The command and its arguments
    #[arg(value_name = "CMD", last = true)]
    argv: Vec<OsString>,
}

#[derive(Subcommand)]
enum Action {
    /// Check the patterns, and the examples in the file. Exit 1 if any fails
    Test {
        /// Default: the project's and the global plugins.toml
        file: Option<PathBuf>,
    },
}

fn run(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let app = App::with_flags(flags);
    match cli::parse(args) {
        Args { action: Some(Action::Test { file }), .. } => test(&app, file),
        Args { argv, .. } if argv.is_empty() => anyhow::bail!("no command to run: rtk plugin -- CMD ARGS…"),
        Args { argv, .. } => {
            let mut plan = app.policy().plan(&rtk_engine::Call::Shell(execute::line_of(&argv)));
            plan.plugins = plugins::matching(&plugins::all(&app), &plan.producers);
            if !plan.plugins.is_empty() {
                plan.force_filtering();
            }
            Ok(execute::run_for_view(&app, &argv, plan))
        }
    }
}

fn test(app: &App, named: Option<PathBuf>) -> anyhow::Result<Exit> {
    let paths = named.map_or_else(|| plugins::paths(app).collect(), |path| vec![path]);
    let (mut files, mut passed, mut failed) = (0, 0, 0);
    for path in &paths {
        let Some(text) = plugins::read(path)? else { continue };
        files += 1;
        let examples =
            plugins::parse(path, text)?.file.examples().with_context(|| path.display().to_string())?;
        for example in examples {
            if example.holds() {
                passed += 1;
                continue;
            }
            failed += 1;
            let Example { plugin, line, expected, actual } = example;
            let (expected, actual) = (expected.trim_end(), actual.trim_end());
            output::say(format_args!(
                "{}:{line}: {plugin}\n--- expected\n{expected}\n--- got\n{actual}\n",
                path.display()
            ))?;
        }
    }
    let looked: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
    anyhow::ensure!(files > 0, "no such file: {}", looked.join(", "));
    output::say(format_args!("examples: {passed} passed, {failed} failed"))?;
    Ok(Exit::Code(i32::from(failed > 0)))
}
