//! Classifies what a later stage of a pipeline does with its input.

use crate::invocation::Invocation;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StageOutput {
    /// It prints lines of the text, or parts of them, and does nothing else with it.
    Lines,
    /// It only says whether or how often a pattern matched.
    Verdict,
    /// It may measure, parse, run or store the text.
    Other,
}

impl Invocation {
    pub fn stage_output(&self) -> StageOutput {
        let has = |letters: &str, flags: &[&str]| {
            letters.chars().any(|letter| self.has_short(letter)) || self.has_flag(flags)
        };
        let has_word = |is_it: fn(&str) -> bool| self.args.iter().any(|arg| is_it(arg));
        let is_only_shown = match self.program.as_str() {
            _ if self.under_xargs => false,
            "grep" | "egrep" | "fgrep" | "rg" if has("qcl", &["--quiet", "--silent", "--count"]) => {
                return StageOutput::Verdict;
            }
            "grep" | "egrep" | "fgrep" | "rg" | "cat" | "head" | "tail" | "less" | "more" | "nl" | "tac"
            | "cut" | "tr" | "column" | "paste" | "fold" | "rev" | "expand" | "jq" | "yq" | "bat" => true,
            // These can also write a file that their arguments name.
            "sort" => !has("o", &["--output"]),
            "uniq" => self.operands(&["-f", "-s", "-w"]).len() < 2,
            "sed" => !has_word(|script| script.starts_with("w ") || script.contains("/w ")),
            "awk" | "gawk" | "mawk" => !has_word(|script| {
                script.split_once("print").is_some_and(|(_, rest)| rest.contains(['>', '|']))
                    || script.contains("system(")
            }),
            _ => false,
        };
        if is_only_shown { StageOutput::Lines } else { StageOutput::Other }
    }
}
