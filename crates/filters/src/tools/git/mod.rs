//! Git, and unified diffs from any tool.

mod blame;
mod commit;
mod generated;
mod history;
mod operation;
mod patch;
mod stat;
mod status;
mod subcommand;

pub use history::DIFF;
pub(crate) use patch::hunk_length;

use crate::tool::{Call, Family, Tool};

pub static FAMILY: Family = Family {
    name: "Git",
    tools: &[
        Tool {
            programs: &["git"],
            summary: "Diffs keep every changed line and its neighbours, and sum up lock and generated files; \
                      logs give a line a commit; blame describes each commit once; other commands lose only \
                      progress and advice, and the diffstat of a large merge is counted",
            classify: |command| Some(subcommand::classify(command)),
        },
        Tool {
            programs: &["diff", "colordiff"],
            summary: "A unified diff keeps every changed line and its neighbours; other formats are verbatim",
            classify: |command| {
                let unified =
                    command.has_short('u') || command.has_short('U') || command.has_flag(&["--unified"]);
                Some(Call::read_only(if unified { subcommand::DIFF } else { subcommand::SOURCE }))
            },
        },
    ],
    formats: &[&history::DIFF, &history::INNER_DIFF, &status::STATUS],
};

/// An object's name, whole or abbreviated.
fn is_hash(word: &str) -> bool {
    (7..=64).contains(&word.len()) && word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
