//! How much of a command's output an agent passes on to its model. Pure.

use crate::hook::Abilities;

/// Assumed where the agent or its limit is unknown, since every agent cuts long output somewhere.
const DEFAULT_LIMIT_BYTES: usize = 30_000;

/// In bytes, for a command that ended with this status. `configured` is what the agent's own settings say.
pub fn output_limit(agent: Option<&str>, configured: Option<usize>, status: i32) -> usize {
    let abilities = agent.and_then(crate::find).map_or(&Abilities::NONE, |agent| &agent.hooks.abilities);
    let usual = Some(abilities.output_limit_bytes).filter(|&bytes| bytes != usize::MAX);
    let limit = configured.or(usual).unwrap_or(DEFAULT_LIMIT_BYTES);
    if status == 0 { limit } else { limit.min(abilities.failure_limit_bytes) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_agent_has_its_own_limit_and_an_unknown_one_has_some() {
        let cases = [("claude-code", 0), ("claude-code", 1), ("gemini", 1), ("cursor", 1), ("new", 1)];
        assert_eq!(
            cases.map(|(agent, status)| output_limit(Some(agent), None, status)),
            [30_000, 10_000, 40_000, 30_000, 30_000]
        );
    }

    #[test]
    fn a_configured_limit_counts_instead() {
        let cases = [(0, 5_000), (1, 5_000), (0, 60_000), (1, 60_000)];
        let limits = cases.map(|(status, bytes)| output_limit(Some("claude-code"), Some(bytes), status));
        assert_eq!(limits, [5_000, 5_000, 60_000, 10_000]);
    }
}
