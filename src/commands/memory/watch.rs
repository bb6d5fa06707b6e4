//! `rtk memory watch`. It has a baseline of its own, so it takes nothing away from an agent's next delta.

use std::cell::RefCell;
use std::time::Duration;

use rtk_cli::output;
use rtk_index::map::Baseline;
use rtk_run::Exit;

use super::{Target, delta};
use crate::app::App;

const MIN_SECONDS: f64 = 0.05;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub(super) target: Target,
    /// The pause between two looks at the files
    #[arg(long, value_name = "SECS", default_value = "2", value_parser = seconds)]
    pub interval: Duration,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&seconds| seconds >= MIN_SECONDS);
    let pause = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    pause.ok_or_else(|| format!("it takes a number of seconds, at least {MIN_SECONDS}"))
}

pub fn run(app: &App, args: &Args) -> anyhow::Result<Exit> {
    let codebase = args.target.open(app)?;
    let baseline = RefCell::new(codebase.query(Baseline::of)?);
    output::warn(format_args!("watching {}", app.short_path(&codebase.root.join(&codebase.scope))));
    loop {
        std::thread::sleep(args.interval);
        // Opened anew, so that a Read rule added meanwhile holds.
        let mut now = crate::codebase::Codebase::at(app, Some(&codebase.root))?;
        now.scope.clone_from(&codebase.scope);
        delta::print(&now.query_scope(|index, scope| baseline.borrow_mut().advance(index, scope))?)?;
    }
}
