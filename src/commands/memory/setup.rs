//! `rtk memory setup`

use std::ffi::OsString;

use rtk_agents::{Scope, claude};
use rtk_cli::output;
use rtk_install::guidance::Text;
use rtk_run::Exit;

use super::{Target, doctor};
use crate::app::App;
use crate::commands::init;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Edit the agents' settings without asking
    #[arg(long)]
    auto_patch: bool,
}

pub fn run(app: &App, args: &Args) -> anyhow::Result<Exit> {
    let (codebase, installs) = (args.target.open(app)?, app.installs()?);
    let mut agents = rtk_doctor::subagents::agents_with_subagent_hooks();
    agents.retain(|agent| app.has_agent(agent, Scope::Global));
    if agents.is_empty() {
        agents.push(&claude::AGENT);
    }
    for agent in agents {
        let mut words = vec!["-g", "--agent", agent.name];
        // The instructions that an earlier `init` wrote stay, and none are added.
        let text = installs.choices(agent, Scope::Global)?.map_or(Text::None, |choices| choices.text);
        words.extend((text == Text::None).then_some("--hook-only"));
        words.extend(args.auto_patch.then_some("--auto-patch"));
        // Whatever went wrong has been said, and the check below decides the status.
        (init::COMMAND.run)(app.flags, &words.into_iter().map(OsString::from).collect::<Vec<_>>())?;
    }
    let files = codebase.query(|index| Ok(index.files()?.len()))?;
    output::say(format_args!("Indexed {files} text file(s)."))?;
    doctor::run(app, &args.target)
}
