//! Checks the hooks that hand the project map to subagents.

use rtk_agents::{AGENTS, Agent, Scope, subagent};
use rtk_cli::Host;
use rtk_cli::findings::{Finding, broken, ok, warning};
use rtk_cli::installs::Installs;
use rtk_install::State;
use rtk_install::guidance::{Choices, Text};

use crate::probe::Prober;

pub const SETUP: &str = "rtk memory setup --auto-patch";

pub fn agents_with_subagent_hooks() -> Vec<&'static Agent> {
    AGENTS.iter().copied().filter(|agent| subagent::sample(agent, "".as_ref()).is_some()).collect()
}

pub fn check(host: &Host, installs: &Installs) -> anyhow::Result<Vec<Finding>> {
    let (prober, mut findings) = (Prober::new()?, Vec::new());
    for agent in agents_with_subagent_hooks() {
        for &scope in installs.scopes() {
            findings.extend(hook(installs, &prober, agent, scope)?);
        }
    }
    if findings.is_empty() {
        findings.push(broken("no agent has the hook that hands the map to subagents", SETUP));
    }
    if !host.settings.subagent_map {
        findings.push(warning(
            "subagents get no map while hooks.subagent_map is false",
            "rtk config set hooks.subagent_map true",
        ));
    }
    Ok(findings)
}

/// `None` if rtk is not installed there.
fn hook(
    installs: &Installs,
    prober: &Prober,
    agent: &Agent,
    scope: Scope,
) -> anyhow::Result<Option<Finding>> {
    let choices = installs.choices(agent, scope)?.filter(|choices| choices.hooks);
    // A project's hooks may have come with the checkout, and then they are a stranger's code.
    if choices.is_none() && scope == Scope::Project {
        return Ok(None);
    }
    let pieces =
        installs.installation(agent, scope, Choices { text: Text::None, ..Choices::default() })?.pieces;
    let parts = installs.installer.parts(&pieces)?;
    let Some(part) = parts.iter().find(|part| part.label == subagent::HOOK_LABEL) else { return Ok(None) };
    let title = agent.title;
    let fix = if scope == Scope::Global {
        SETUP.into()
    } else {
        format!("rtk init --agent {} --auto-patch", agent.name)
    };
    if part.state == State::Missing {
        return Ok(choices.map(|_| broken(format_args!("{title}: the subagent hook is missing"), fix)));
    }
    let mut lines = Vec::new();
    for piece in pieces.iter().filter(|piece| piece.path() == part.path) {
        lines.extend(
            piece.installed_hooks(installs.installer.program, agent)?.into_iter().map(|hook| hook.line),
        );
    }
    lines.sort();
    lines.dedup();
    // A project's after-hook does nothing while the global one exists, so it cannot be probed.
    lines.retain(|line| !line.starts_with("grep "));
    let probe = || {
        anyhow::ensure!(!lines.is_empty(), "it does not call rtk");
        lines.iter().try_for_each(|line| prober.subagent_hook(agent, line))
    };
    Ok(Some(match (probe(), part.state) {
        (Err(error), _) => {
            broken(format_args!("{title}: the subagent hook failed its probe: {error:#}"), fix)
        }
        (Ok(()), State::Current) => ok(format_args!("{title}: the subagent hook hands over a map")),
        (Ok(()), _) => warning(format_args!("{title}: the subagent hook works, but is outdated"), fix),
    }))
}
