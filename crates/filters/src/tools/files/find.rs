//! `find` and `fd`: paths, unless an action prints something else.

use std::borrow::Cow;

use rtk_sh::Invocation;

use super::flags::{Flags, Grammar};
use super::paths::LISTING;
use crate::registry;
use crate::tool::{Call, Prints};

const RUNNING: &[&str] = &["-exec", "-execdir", "-ok", "-okdir"];
const WRITING: &[&str] = &["-delete", "-fprint", "-fprint0", "-fprintf", "-fls"];

pub fn classify(command: &Invocation) -> Call {
    let count = |actions: &[&str]| command.args.iter().filter(|arg| actions.contains(&arg.as_str())).count();
    let has = |actions: &[&str]| count(actions) > 0;
    let is_formatted = has(&["-print0", "-printf", "-ls"]);
    if has(RUNNING) {
        let inner = executed(command);
        // With nothing after `-exec`, `executed` returns this `find` itself.
        let inner_prints = if matches!(inner, Cow::Borrowed(_)) || is_find(&inner) {
            Prints::Files
        } else {
            registry::classify(&inner).prints
        };
        let prints = match inner_prints {
            _ if is_formatted || has(&["-print"]) || count(RUNNING) > 1 => Prints::Files,
            // Only these filters look inside `-exec` for their flags.
            prints if matches!(&*inner.program, "grep" | "egrep" | "fgrep" | "rg" | "ls" | "wc" | "du") => {
                prints
            }
            Prints::Nothing => Prints::Nothing,
            // A shell or an unknown program may print the files that it is given.
            _ => Prints::Files,
        };
        let call = Call::mutating(prints);
        return if has(&["-ok", "-okdir"]) { call.interactive() } else { call };
    }
    let prints = if is_formatted { Prints::Machine } else { LISTING };
    if has(WRITING) { Call::mutating(prints) } else { Call::read_only(prints) }
}

fn is_find(command: &Invocation) -> bool {
    matches!(command.program.trim_end_matches(".exe"), "find" | "gfind")
}

/// The command that `find -exec` runs. Any other command is returned unchanged.
pub(super) fn executed(command: &Invocation) -> Cow<'_, Invocation> {
    let action = command.args.iter().position(|arg| is_find(command) && RUNNING.contains(&arg.as_str()));
    let inner = action.and_then(|action| {
        let words = &command.args[action + 1..];
        let end = words.iter().position(|word| word == ";" || word == "+").unwrap_or(words.len());
        Invocation::from_argv(&words[..end])
    });
    inner.map_or(Cow::Borrowed(command), Cow::Owned)
}

pub fn classify_fd(command: &Invocation) -> Call {
    let flags = Flags::parse(&command.args, &Grammar { short: "dteESocj", long: "" });
    if flags.has("x X exec exec-batch") {
        Call::mutating(Prints::Files)
    } else if flags.has("0 print0 format l list-details h V version") {
        Call::read_only(Prints::Machine)
    } else {
        Call::read_only(LISTING)
    }
}
