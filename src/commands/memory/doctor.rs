//! `rtk memory doctor`. It changes nothing.

use rtk_agents::{AGENTS, Agent, Scope, subagent};
use rtk_install::State;
use rtk_install::guidance::{Choices, Text};
use rtk_run::Exit;

use super::Target;
use crate::app::App;
use crate::commands::doctor::Prober;
use rtk_cli::findings::{Finding, broken, ok, report, warning};
use rtk_cli::installs::Installs;

const SETUP: &str = "rtk memory setup --auto-patch";

pub fn agents_with_subagent_hooks() -> Vec<&'static Agent> {
    AGENTS.iter().copied().filter(|agent| subagent::sample(agent, "".as_ref()).is_some()).collect()
}

pub fn run(app: &App, target: &Target) -> anyhow::Result<Exit> {
    let mut findings = hooks(app).unwrap_or_else(|error| vec![broken(format_args!("{error:#}"), SETUP)]);
    findings.push(
        index(app, target)
            .unwrap_or_else(|error| broken(format_args!("{error:#}"), "rtk memory refresh, in a project")),
    );
    Ok(Exit::Code(report(app, &findings)? as i32))
}

fn hooks(app: &App) -> anyhow::Result<Vec<Finding>> {
    let (installs, prober, mut findings) = (app.installs()?, Prober::new()?, Vec::new());
    for agent in agents_with_subagent_hooks() {
        for &scope in installs.scopes() {
            findings.extend(hook(&installs, &prober, agent, scope)?);
        }
    }
    if findings.is_empty() {
        findings.push(broken("no agent has the hook that hands the map to subagents", SETUP));
    }
    if !app.settings.subagent_map {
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
    // A project's after-hook stands back for the global one, whatever it is sent.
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

fn index(app: &App, target: &Target) -> anyhow::Result<Finding> {
    let codebase = target.open(app)?;
    Ok(match codebase.with_options(|options| rtk_index::status(&codebase.root, options))? {
        None => warning("no usable index yet, so the first subagent gets no map", "rtk memory refresh"),
        Some(status) => ok(format_args!(
            "index: {} text file(s), {} changed since, which the next map takes in",
            status.files, status.pending
        )),
    })
}
