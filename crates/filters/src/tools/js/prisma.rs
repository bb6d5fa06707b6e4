//! Prisma's command line.

use super::lines::{Action, cells, is_box_edge, route};
use crate::filter::Input;
use crate::report::Report;
use crate::text::starts_with_any;

const LOADED: &str = "Prisma schema loaded from ";
const CHATTER: &[&str] = &[
    LOADED,
    "Environment variables loaded from ",
    "Loaded Prisma config from ",
    "Prisma config detected, skipping environment variable loading",
    "Start by importing your Prisma Client",
    "Tip: ",
    "Help us improve the Prisma ORM",
    "Running generate... (Use --skip-generate",
    "Prisma CLI Version : ",
    "[Context: ",
];
const UPDATE_NOTICE: &[&str] = &[
    "Update available ",
    "This is a major update",
    "https://pris.ly/d/major-version-upgrade",
    "Run the following to update",
    "npm i ",
    "pnpm add ",
    "yarn add ",
];

pub(super) fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| line.starts_with(LOADED))
}

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    route(input.lines, report, |line| {
        let is_notice = cells(line).is_some_and(|cells| starts_with_any(cells[0], UPDATE_NOTICE));
        if starts_with_any(line, CHATTER) || is_notice || is_box_edge(line) {
            Action::Noise
        } else if let Some(name) = line.trim_start().strip_prefix("└─ ") {
            // Every migration's folder holds this one file.
            if name == "migration.sql" { Action::Noise } else { Action::show(format!(" {name}")) }
        } else if starts_with_any(
            line,
            &["Datasource ", "Applying migration ", "The following migration", "Your database is now"],
        ) {
            Action::show(line)
        } else {
            Action::Unknown
        }
    });
}
