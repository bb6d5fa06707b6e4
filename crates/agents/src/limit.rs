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

/// How many bytes of an output of this size reach the model.
pub fn bytes_sent(agent: Option<&str>, configured: Option<usize>, status: i32, bytes: u64) -> u64 {
    let limit = output_limit(agent, configured, status) as u64;
    let abilities = agent.and_then(crate::find).map_or(&Abilities::NONE, |agent| &agent.hooks.abilities);
    // A client with a limit of its own for failures cuts those, and keeps no copy to show a preview of.
    let is_cut = status != 0 && abilities.failure_limit_bytes != usize::MAX;
    match abilities.preview_bytes {
        Some(preview) if bytes > limit && !is_cut => limit.min(preview as u64),
        _ => bytes.min(limit),
    }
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
    fn past_the_limit_some_clients_send_only_a_preview() {
        let cases = [("claude-code", 0, 30_000), ("claude-code", 0, 30_001), ("claude-code", 1, 30_001)];
        assert_eq!(
            cases.map(|(agent, status, bytes)| bytes_sent(Some(agent), None, status, bytes)),
            [30_000, 2_000, 10_000]
        );
        assert_eq!(
            ["copilot", "gemini"].map(|agent| bytes_sent(Some(agent), None, 1, 90_000)),
            [500, 40_000]
        );
    }

    #[test]
    fn a_configured_limit_counts_instead() {
        let cases = [(0, 5_000), (1, 5_000), (0, 60_000), (1, 60_000)];
        let limits = cases.map(|(status, bytes)| output_limit(Some("claude-code"), Some(bytes), status));
        assert_eq!(limits, [5_000, 5_000, 60_000, 10_000]);
    }
}
