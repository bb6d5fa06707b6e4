//! Network: curl, wget and ssh.

pub mod body;
mod curl;
mod html;
mod json_view;
mod meter;
mod options;
pub mod ssh;
mod wget;

use crate::tool::{Family, Tool};

pub static FAMILY: Family = Family {
    name: "Network",
    tools: &[
        Tool {
            programs: &["curl"],
            summary: "Status, headers, errors and the body, without progress: JSON minified, \
                      like objects as a table, a page as its text and links, source and plain text verbatim",
            classify: |command| Some(curl::classify(command)),
        },
        Tool {
            programs: &["wget"],
            summary: "Each URL with its status, errors and saved file, without progress; a body as for curl",
            classify: |command| Some(wget::classify(command)),
        },
        Tool {
            programs: &["ssh"],
            summary: "The remote command's own view; a login gets the terminal",
            classify: |command| Some(ssh::classify(command)),
        },
    ],
    formats: &[],
};
