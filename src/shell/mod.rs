//! `rtk-shell`: a `$SHELL` that hands its arguments to the user's real shell, and makes a view of what a
//! `-c` line prints for its reader.

mod arguments;
mod real_shell;

use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal};

use rtk_agents::claude;
use rtk_cli::output;
use rtk_run::Exit;
use rtk_sh::{Invocation, Lookup};

use crate::app::{App, Flags};
use crate::{cli, execute, relay, standby, typed_search};

/// `argv` starts with the name that the program was called by.
pub fn main(argv: &[OsString]) -> Exit {
    let Some((name, args)) = argv.split_first() else { return rtk_cli::args::USAGE };
    // What rtk starts for its own housekeeping is the running binary, whichever of them that is.
    if let Some(own) = [relay::COMMAND, standby::COMMAND]
        .iter()
        .find(|own| args.first().is_some_and(|first| first == own.name))
    {
        return (own.run)(Flags::default(), &args[1..]).unwrap_or(Exit::Code(1));
    }
    cli::prepare(Flags::default());
    let app = App::load();
    let shell = match real_shell::find(name, &app.settings.shell) {
        Ok(shell) => shell,
        Err(error) => {
            output::warn(error);
            return Exit::Code(126);
        }
    };
    // `login` and `sshd` ask for a login shell by a dash before its name.
    let login = name.as_encoded_bytes().starts_with(b"-").then(|| "-l".into());
    let argv: Vec<OsString> = [shell.into()].into_iter().chain(login).chain(args.iter().cloned()).collect();
    let become_shell = || execute::not_started(&argv, &rtk_run::replace_process(&argv));

    let arguments = arguments::parse(args);
    // An agent's commands, such as ssh and make, start `$SHELL` too, and parse what it prints.
    let is_untouched = arguments.is_interactive || app.is_inside_rtk();
    let Some(script) = arguments.command else {
        if is_untouched || io::stdin().is_terminal() {
            return become_shell();
        }
        // A script's commands are not known, so it can only be redacted.
        return execute::run_line(&app, &argv, &execute::line_of(&argv), |plan| plan.leave_unchanged());
    };
    let line = claude::command_in(&script).unwrap_or_else(|| script.clone());
    if is_untouched {
        return execute::refuse(&app, &line).unwrap_or_else(become_shell);
    }
    let (argv, line) = typed_search::with_functions(&argv, &script, &line).unwrap_or((argv, line));
    execute::run_line(&app, &argv, &line, |plan| {
        if prints_by_path_or_function(&line) {
            plan.leave_unchanged();
        }
    })
}

/// A path or a function is how one asks a shell for exactly this program, whatever its name means elsewhere.
fn prints_by_path_or_function(line: &str) -> bool {
    let functions = rtk_sh::functions(line);
    let is_exact = |command: &Invocation| {
        matches!(command.lookup, Lookup::Relative | Lookup::Absolute)
            || functions.contains(&command.program)
            || env::var_os(format!("BASH_FUNC_{}%%", command.program)).is_some()
    };
    rtk_sh::printers(line).unwrap_or_default().iter().flat_map(|pipeline| &pipeline.stages).any(is_exact)
}
