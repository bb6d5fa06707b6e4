//! Cline's plan mode, which blocks commands that change files.

use rtk_agents::Environment;
use rtk_sh::{Decision, Invocation};

use crate::file_arguments;

/// The plugin says which mode the conversation is in. A hook file is not told.
const MODE_VARIABLE: &str = "RTK_CLINE_MODE";
const PLAN_RULE: &str = "against changes in plan mode";
const FILE_CHANGERS: &str = "rm rmdir unlink mv cp dd touch mkdir ln link chmod chown chgrp truncate shred install \
    patch rsync mkfifo mknod tee wget";
const PACKAGE_MANAGERS: &str =
    "npm pnpm yarn bun pip pip3 pipx uv cargo apt apt-get dnf yum apk brew snap gem composer go dotnet nuget";
const PACKAGE_CHANGES: &str = "add autoremove ci cleanup dedupe del delete get i init install link new prune publish \
    purge push reinstall remove require rm uninstall unlink up update upgrade";
const GIT_CHANGES: &str = "add am apply checkout cherry-pick clean clone commit init merge mv pull push rebase reset \
    restore revert rm stash submodule switch worktree";

/// Plan mode blocks commands by their first word, which `rtk` would hide. This errs towards leaving a line as typed,
/// for Cline's own check.
pub fn decide(environment: &Environment, line: &str) -> Decision {
    let may_be_planning =
        (environment.variable)(MODE_VARIABLE).is_none_or(|mode| mode.is_empty() || mode == "plan");
    if may_be_planning && rtk_sh::commands(line).is_none_or(|commands| commands.iter().any(changes_files)) {
        return Decision::Ask(PLAN_RULE.into());
    }
    Decision::Default
}

pub fn decide_files(environment: &Environment, line: &str) -> Decision {
    let is_planning = (environment.variable)(MODE_VARIABLE).is_some_and(|mode| mode == "plan");
    match is_planning
        && file_arguments::of_line(environment, line).iter().any(|file| file.is_own() && file.writes)
    {
        true => Decision::Deny(PLAN_RULE.into()),
        false => Decision::Default,
    }
}

fn changes_files(Invocation { program, args, .. }: &Invocation) -> bool {
    let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let has_any = |list: &str| args.iter().any(|arg| is_in(list, arg));
    let has_flag = |letters: &[char], long: &[&str]| {
        args.iter().any(|arg| match arg.strip_prefix("--") {
            Some(name) => long.iter().any(|start| name.starts_with(start)),
            None => arg.starts_with('-') && arg.contains(letters),
        })
    };
    match program.as_str() {
        "git" => has_any(GIT_CHANGES),
        "yarn" if args.is_empty() => true,
        "sed" | "gsed" | "perl" | "awk" | "gawk" => has_flag(&['i'], &["in-place", "include"]),
        "curl" | "sort" => has_flag(&['o', 'O'], &["output", "remote-name"]),
        "find" => has_any("-delete"),
        other => is_in(FILE_CHANGERS, other) || (is_in(PACKAGE_MANAGERS, other) && has_any(PACKAGE_CHANGES)),
    }
}
