//! Before a command runs: guardrails, the rules that rtk could hide from the agent, and the rewrite.

use rtk_agents::hook::Answer;
use rtk_agents::{Agent, Way};
use rtk_engine::MAX_LINE_BYTES;
use rtk_filters::{Access, Plan};
use rtk_settings::MutatingPolicy;
use rtk_sh::Decision;

use super::audit;
use crate::app::App;
use crate::execute;
use crate::rewriting;

/// With several lines, the strictest verdict wins: deny, then ask. `way` may differ from the agent's usual one.
pub fn answer(app: &App, agent: &Agent, way: Way, lines: &[String]) -> Answer {
    let answers: Vec<Answer> = lines.iter().map(|line| audited(app, agent, way, line)).collect();
    let first = |is_kind: fn(&&Answer) -> bool| answers.iter().find(is_kind).cloned();
    let rewritten = || {
        let each = answers.iter().zip(lines).flat_map(|(answer, line)| match answer {
            Answer::Rewrite(new) => new.clone(),
            _ => vec![line.clone()],
        });
        Some(each.collect::<Vec<_>>()).filter(|new| new != lines).map(Answer::Rewrite)
    };
    first(|answer| matches!(answer, Answer::Deny(_)))
        .or_else(|| first(|answer| matches!(answer, Answer::Ask(_))))
        .or_else(rewritten)
        .unwrap_or(Answer::Neutral)
}

fn audited(app: &App, agent: &Agent, way: Way, line: &str) -> Answer {
    if line.trim().is_empty() {
        return Answer::Neutral;
    }
    if line.len() > MAX_LINE_BYTES {
        return too_long(app, line);
    }
    let access = Plan::for_line(line).access;
    let answer = decide(app, agent, way, line, access);
    let is_left = access == Access::Mutating && app.settings.mutating == MutatingPolicy::Leave;
    let (action, result) = match &answer {
        Answer::Deny(reason) => ("deny", reason.clone()),
        Answer::Ask(reason) => ("ask", reason.clone()),
        Answer::Rewrite(lines) => ("rewrite", lines.concat()),
        Answer::Neutral if way == Way::ShellPrefix && !is_left => ("wrap", String::new()),
        _ => ("leave", String::new()),
    };
    audit::record(app, action, access, line, &result);
    answer
}

/// A line too long to check in time is refused, unless no guardrail or permission rule could apply to it.
fn too_long(app: &App, line: &str) -> Answer {
    let settings = &app.settings;
    if !settings.guardrails && settings.denied_commands.is_empty() && !line.contains("rtk") {
        return Answer::Neutral;
    }
    let reason = format!(
        "rtk: This line is longer than {} KiB, too long to check against the guardrails. \
         Split it, or write its text to a file first.",
        MAX_LINE_BYTES >> 10
    );
    audit::record(app, "deny", Access::Mutating, "", &reason);
    Answer::Deny(reason)
}

fn decide(app: &App, agent: &Agent, way: Way, line: &str, access: Access) -> Answer {
    if let Some(refusal) = execute::recorded_refusal(app, line) {
        return Answer::Deny(format!("rtk: {refusal}"));
    }
    let hides_command = line.contains("rtk") && rtk_sh::typed_rtk(line);
    let rewrites = way == Way::Rewrites;
    let decision = if hides_command || rewrites {
        app.with_environment(|environment| rtk_permissions::decide(agent, environment, line))
    } else {
        Decision::Default
    };
    let on_command = if hides_command { decision.clone() } else { Decision::Default };
    match (on_command, file_rule(app, agent, line)) {
        (Decision::Deny(rule), _) | (_, Decision::Deny(rule)) => {
            return Answer::Deny(format!("The permission rule {rule} denies this, with or without rtk."));
        }
        (Decision::Ask(rule), _) | (_, Decision::Ask(rule)) if agent.hooks.abilities.can_ask => {
            return Answer::Ask(format!("The permission rule {rule} asks about this, with or without rtk."));
        }
        (Decision::Ask(rule), _) | (_, Decision::Ask(rule)) => {
            return Answer::Deny(format!(
                "The permission rule {rule} asks about this. Run it without rtk, so that the user is asked."
            ));
        }
        _ => {}
    }
    let policy = if access == Access::Mutating { app.settings.mutating } else { MutatingPolicy::Wrap };
    match decision {
        // Left unchanged, the line triggers the agent's own rule.
        Decision::Deny(_) | Decision::Ask(_) => Answer::Neutral,
        _ if policy == MutatingPolicy::Ask && agent.hooks.abilities.can_ask => {
            Answer::Ask("This command may change things, and hooks.mutating is ask.".into())
        }
        // A rewritten line would no longer match the rule that allows it.
        Decision::Allow => Answer::Neutral,
        Decision::Default if !rewrites || policy != MutatingPolicy::Wrap || app.filtering_is_disabled() => {
            Answer::Neutral
        }
        Decision::Default => rewriting::rewritten(app, line)
            .filter(|new| meets_no_rule(app, agent, line, new))
            .map_or(Answer::Neutral, |new| Answer::Rewrite(vec![new])),
    }
}

/// What the agent's checks on paths say of the files that the line names to rtk or rgt.
pub fn file_rule(app: &App, agent: &Agent, line: &str) -> Decision {
    if !line.contains("rtk") && !line.contains("rgt") {
        return Decision::Default;
    }
    app.with_environment(|environment| rtk_permissions::decide_files(agent, environment, line))
}

/// The new line could meet a rule that the old one did not: one that allows `rtk` would approve anything.
fn meets_no_rule(app: &App, agent: &Agent, line: &str, new: &str) -> bool {
    let mut decisions =
        vec![app.with_environment(|environment| rtk_permissions::decide(agent, environment, new))];
    decisions.push(file_rule(app, agent, new));
    if agent.way == Way::ShellPrefix {
        let rules = app.permission_rules();
        decisions.extend([rules.decide(line), rules.decide(new)]);
    }
    decisions.iter().all(|decision| *decision == Decision::Default)
}
