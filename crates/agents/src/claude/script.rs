//! Finds the agent's command in the script that Claude Code hands to its shell prefix.

const EVAL: &str = " && eval ";
const SAVE_FOLDER: &str = " && pwd -P >| ";
/// Left out where the command has a heredoc. Some releases escape it, to make it part of the `eval`.
const NO_STDIN: [&str; 2] = [" \\< /dev/null", " < /dev/null"];
/// The preamble has a few `eval`s at most. The bound keeps the search linear.
const MAX_EVALS: usize = 16;

/// The CMD of `PREAMBLE && eval 'CMD' [< /dev/null] && pwd -P >| FILE`. That shape is internal to Claude Code,
/// so anything else is `None`, never a guess.
pub fn command_in(script: &str) -> Option<String> {
    let (rest, file) = script.rsplit_once(SAVE_FOLDER)?;
    only_word(file)?;
    let rest = NO_STDIN.iter().find_map(|redirection| rest.strip_suffix(redirection)).unwrap_or(rest);
    // From the left, since the command may hold the same words.
    rest.match_indices(EVAL).take(MAX_EVALS).find_map(|(at, _)| only_word(&rest[at + EVAL.len()..]))
}

/// Whether a script of another shape still has a part of that one. The prefix script looks for the same two.
pub fn resembles_command(script: &str) -> bool {
    script.contains("/shell-snapshots/") || script.contains("pwd -P >|")
}

/// A script of that shape, for a probe.
pub fn script_for(line: &str) -> String {
    format!("true{EVAL}{}{SAVE_FOLDER}/dev/null", rtk_sh::quote(line))
}

fn only_word(text: &str) -> Option<String> {
    let [word] = rtk_sh::split_words(text)?.try_into().ok()?;
    Some(word)
}
