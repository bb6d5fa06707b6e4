//! What `rgt init` installs: hooks that report what was read, and instructions that tell the model about rgt.

use rtk_agents::Agent;

use crate::{Error, Piece, Target, recipe};

pub const GUIDANCE: &str = include_str!("../guidance/RGT.md");

/// The agent's hooks, and then its instructions.
pub fn pieces(agent: &Agent, target: &Target) -> Result<Vec<Piece>, Error> {
    let files = (recipe(agent).rgt_rules_files)(target)
        .unwrap_or_else(|| Vec::from_iter((recipe(agent).rules_file)(target)));
    let sections = [(crate::guidance::LABEL, GUIDANCE.to_owned())];
    let rules = files.into_iter().flat_map(|file| file.pieces(&sections));
    Ok((recipe(agent).rgt_pieces)(target)?.into_iter().chain(rules).collect())
}

/// What follows `rgt hook` in an installed hook.
pub(crate) fn arguments(agent: &str) -> String {
    format!("post --agent {agent}")
}
