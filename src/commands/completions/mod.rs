//! `rtk completions`

use std::ffi::OsString;

use clap::CommandFactory;
use clap_complete::Shell;
use rtk_cli::completion::Args;
use rtk_run::Exit;

use crate::app::Flags;
use crate::cli::{self, Command};

pub const COMMAND: Command = Command { name: "completions", definition: Args::command, run };

fn run(_: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let args: Args = cli::parse(args);
    if args.man.is_some() {
        args.generate(shell_definition(), complete_programs_too)?;
    }
    args.generate(cli::definition(), complete_programs_too)
}

/// `rtk-shell` parses no flags, so this serves only its man page.
fn shell_definition() -> clap::Command {
    clap::Command::new("rtk-shell")
        .about("A $SHELL that hands its arguments to your real shell, and shows rtk's view of a -c line")
        .disable_help_flag(true)
        .arg(clap::arg!(-c <LINE> "Run LINE. Output that is piped, redirected or captured stays raw"))
        .arg(clap::arg!([ARG]... "Passed to the real shell as it is"))
}

/// After `rtk git`, the words are git's to complete. clap knows only rtk's own commands.
fn complete_programs_too(shell: Shell, script: String) -> String {
    const FUNCTION: &str = "_rtk() {\n";
    let filled = |part: &str| part.replace("OWN_COMMANDS", &rtk_sh::OWN_COMMANDS.join(" "));
    let opening_with = |part| script.replacen(FUNCTION, &format!("{FUNCTION}{}", filled(part)), 1);
    match shell {
        Shell::Bash => opening_with(include_str!("program.bash.in")),
        Shell::Zsh => opening_with(include_str!("program.zsh.in")),
        Shell::Fish => script + &filled(include_str!("program.fish.in")),
        _ => script,
    }
}
