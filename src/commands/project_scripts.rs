//! `rtk validate` and `rtk build sh`. Each runs a script of the project, which alone says what is done.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use clap::Parser;
use rtk_run::Exit;

use crate::app::App;
use crate::cli::{Command, command};
use crate::execute;

pub const VALIDATE: Command = command!("validate", ValidateArgs, validate);
pub const BUILD: Command = command!("build", BuildArgs, build);

const GATE_SCRIPT: &str = "scripts/dev-gate.sh";
const BUILD_SCRIPT: &str = "rtk-build.sh";

/// Run this repository's scripts/dev-gate.sh with bash, and exit with its status
#[derive(Parser)]
#[command(name = "validate")]
struct ValidateArgs {}

/// Build rtk itself, in a checkout of it
#[derive(Parser)]
#[command(name = "build")]
enum BuildArgs {
    /// Run ./rtk-build.sh: set the version, build the release, verify it, and install when asked
    Sh {
        /// First set this version in the manifest and the lock files
        #[arg(long, value_name = "V")]
        set_version: Option<OsString>,
        /// Install the verified binaries
        #[arg(long)]
        install: bool,
        /// Where to install [default: ~/.local/bin]
        #[arg(long, value_name = "DIR", requires = "install")]
        dir: Option<PathBuf>,
    },
}

fn validate(app: &App, _: ValidateArgs) -> anyhow::Result<Exit> {
    run_script(app, GATE_SCRIPT, Vec::new())
}

fn build(app: &App, BuildArgs::Sh { set_version, install, dir }: BuildArgs) -> anyhow::Result<Exit> {
    let mut words = Vec::new();
    if let Some(version) = set_version {
        words.extend(["--set-version".into(), version]);
    }
    if install {
        words.push("--install".into());
    }
    if let Some(dir) = dir {
        words.extend(["--dir".into(), std::path::absolute(dir)?.into()]);
    }
    run_script(app, BUILD_SCRIPT, words)
}

/// Runs the nearest `script` within the project, in the folder that has it.
fn run_script(app: &App, script: &str, words: Vec<OsString>) -> anyhow::Result<Exit> {
    let (here, root) = (app.working_folder().zip(app.project_root.as_deref()))
        .context("the working folder no longer exists")?;
    let folder: &Path = (here.ancestors().take_while(|folder| folder.starts_with(root)))
        .find(|folder| folder.join(script).is_file())
        .with_context(|| format!("there is no {script} in {}, so nothing was run", root.display()))?;
    env::set_current_dir(folder).with_context(|| format!("cannot enter {}", folder.display()))?;
    // Through bash, it needs no execute bit, and runs on Windows too.
    let argv = [vec!["bash".into(), script.into()], words].concat();
    Ok(execute::run_command(app, &argv, |_| {}))
}
