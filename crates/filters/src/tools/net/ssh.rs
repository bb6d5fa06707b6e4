//! ssh: finds the remote command, whose own registry entry then decides the view.

use rtk_sh::Invocation;

use super::options::cluster;
use crate::tool::{Call, Prints};

const WITH_VALUE: &str = "BbcDEeFIiJLlmOoPpQRSWw";

/// The options' letters, and the words of the remote command.
fn split(command: &Invocation) -> (String, &[String]) {
    let (mut letters, mut rest) = (String::new(), command.args.as_slice());
    let (mut has_host, mut options_ended) = (false, false);
    // Options may follow the host as well.
    while let [arg, after @ ..] = rest {
        rest = match arg.strip_prefix('-').filter(|_| !options_ended) {
            Some("-") => {
                options_ended = true;
                after
            }
            Some(options) => {
                let (options, took_next) = cluster(options, None, WITH_VALUE);
                letters.extend(options.iter().map(|(letter, _)| letter));
                after.get(usize::from(took_next)..).unwrap_or_default()
            }
            None if has_host => break,
            None => {
                has_host = true;
                after
            }
        };
    }
    (letters, rest)
}

/// The line that the remote shell gets: ssh joins the words without quoting them.
pub fn remote_line(command: &Invocation) -> Option<String> {
    let (letters, words) = (command.program == "ssh").then(|| split(command))?;
    (!words.is_empty() && !letters.contains(['t', 's', 'f', 'G', 'N', 'W'])).then(|| words.join(" "))
}

/// The `Prints` given here is used only if the remote line cannot be parsed, so it assumes files.
pub fn classify(command: &Invocation) -> Call {
    if split(command).0.contains(['G', 'Q', 'V']) {
        return Call::read_only(Prints::Machine);
    }
    let call = Call::mutating(Prints::Files);
    let remote = remote_line(command).map(|line| rtk_sh::commands(&line).unwrap_or_default());
    // A nested ssh is not followed, which keeps a chain of them from recursing.
    let wants_terminal =
        |remote: &Invocation| remote.program != "ssh" && crate::registry::classify(remote).interactive;
    if remote.is_none_or(|commands| commands.iter().any(wants_terminal)) { call.interactive() } else { call }
}
