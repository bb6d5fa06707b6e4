//! Knows the programs that are handed shell text to run: `bash -c`, `eval`, `su -c`, a shell reading stdin.

use crate::invocation::Invocation;
use crate::launcher::{Launcher, base_name, layers, program_index, skip_options, split_string};

pub(crate) const SHELLS: &[&str] = &["sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "rtk-shell"];

pub(crate) enum Script {
    Text(String),
    /// Whatever the program is given on stdin.
    Stdin,
}

/// Whether a process of this name is a shell. A login shell's name starts with a dash.
pub fn is_shell(program: &str) -> bool {
    let name = base_name(program).trim_start_matches('-');
    // A process that still has the name rtk-shell is not a shell: it is filtering a real shell's output.
    name != "rtk-shell" && SHELLS.contains(&name)
}

impl Invocation {
    /// The line that a shell's `-c` or `eval` runs, whose output is then the command's own.
    pub fn inline_script(&self) -> Option<String> {
        let args: Vec<&str> = self.args.iter().map(String::as_str).collect();
        match shell_script(&self.program, &args)? {
            Script::Text(text) => Some(text),
            Script::Stdin => None,
        }
    }
}

/// The shell text that this command is asked to run, looking through its launchers.
pub(crate) fn script(words: &[&str]) -> Option<Script> {
    let start = program_index(words);
    let (name, args) = words[start..].split_first()?;
    let value_of = |flags: &[&str]| {
        let invocation =
            Invocation { args: args.iter().map(|&arg| arg.into()).collect(), ..Invocation::default() };
        invocation.flag_value(flags).map(|text| Script::Text(text.into()))
    };
    match base_name(name) {
        "su" | "runuser" => value_of(&["-c", "-lc", "--command"]).or(Some(Script::Stdin)),
        "flock" | "script" => value_of(&["-c", "-qc", "-qec", "--command"]),
        "watch" => Some(Script::Text(args[skip_options(args, "-n --interval -q --equexit")..].join(" "))),
        "trap" => args.get(skip_options(args, "")).map(|&text| Script::Text(text.into())),
        "source" | "." => matches!(*args.first()?, "/dev/stdin" | "/dev/fd/0").then_some(Script::Stdin),
        // `sudo` with no command to launch, as in `sudo -s`, starts a shell that reads stdin.
        "sudo" | "doas" => Some(Script::Stdin),
        "env" => split_string(args).map(Script::Text),
        "npx" => value_of(&["-c", "--call"]),
        // Some launchers run one word as a shell line. Plain `rtk` does not: it takes the word as a path.
        _ if args.is_empty()
            && name.contains(' ')
            && layers(words).any(|layer| layer.kind != Launcher::Rtk) =>
        {
            Some(Script::Text((*name).into()))
        }
        name => shell_script(name, args),
    }
}

fn shell_script(name: &str, args: &[&str]) -> Option<Script> {
    if name == "eval" {
        return Some(Script::Text(args.strip_prefix(&["--"]).unwrap_or(args).join(" ")));
    }
    if !SHELLS.contains(&name) {
        return None;
    }
    let mut letters = String::new();
    let mut at = 0;
    while let Some(option) = args.get(at).filter(|arg| arg.starts_with(['-', '+'])) {
        at += 1;
        match *option {
            "-" | "--" => break,
            "--rcfile" | "--init-file" => at += 1,
            long if long.starts_with("--") => {}
            cluster => {
                letters.push_str(cluster);
                at += cluster.matches(['o', 'O']).count();
            }
        }
    }
    match args.get(at) {
        // `-n` only checks the syntax.
        _ if letters.contains('n') && !letters.contains('+') => None,
        Some(&text) if letters.contains('c') => Some(Script::Text(text.into())),
        Some(&file) if file != "/dev/stdin" && !letters.contains('s') => None,
        _ => Some(Script::Stdin),
    }
}
