//! Tools that list, count and search files.

mod counts;
mod find;
mod flags;
pub mod grep;
mod long_entry;
mod ls;
pub mod paths;
mod search;
mod tree;

use crate::tool::{Family, Tool};

pub static FAMILY: Family = Family {
    name: "Files",
    tools: &[
        Tool {
            programs: &["ls", "gls"],
            summary: "Names side by side, `-R` as a tree. With `-l`, sizes, and the usual mode, owner and time \
                      said once; mixed times are left out unless a flag asks for them",
            classify: |command| Some(ls::classify(command)),
        },
        Tool {
            programs: &["tree"],
            summary: "A line for each folder; generated folders and the depths of a huge tree are counted",
            classify: |command| Some(tree::classify(command)),
        },
        Tool {
            programs: &["find", "gfind"],
            summary: "A line for each folder; generated folders and the depths of a huge tree are counted",
            classify: |command| Some(find::classify(command)),
        },
        Tool {
            programs: &["fd", "fdfind"],
            summary: "As `find`",
            classify: |command| Some(find::classify_fd(command)),
        },
        Tool {
            programs: &["wc"],
            summary: "Every count, in order, with each folder said once",
            classify: |command| Some(counts::classify_wc(command)),
        },
        Tool {
            programs: &["du"],
            summary: "Sizes in order, with each folder said once; the depths of a huge tree are counted",
            classify: |command| Some(counts::classify_du(command)),
        },
        Tool {
            programs: &["grep", "egrep", "fgrep", "ggrep", "rg"],
            summary: "Lines verbatim under their file's path. Minified lines are cut round the match. A result \
                      that is too large, or large and mostly alike, names every file, shows the lines that are \
                      unlike the others first, and counts the rest",
            classify: |command| Some(grep::classify(command)),
        },
    ],
    formats: &[],
};
