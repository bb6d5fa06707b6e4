//! A line's plan under the user's settings and plugins.

use rtk_filters::{Access, Content, Plan, Treatment};
use rtk_redact::{Mode, Origin};
use rtk_settings::MutatingPolicy;

use crate::app::App;
use crate::plugins;

pub fn redaction_mode(content: Content) -> Mode {
    match content {
        Content::Log => Mode::Output,
        Content::Source => Mode::Source,
    }
}

/// What the redactor is told about the output of a line.
pub fn origin_of(line: &str, plan: &Plan) -> Origin {
    Origin::of_line(line, redaction_mode(plan.content))
}

/// How a line's output is treated, once the settings and the environment have had their say.
pub fn plan_for(app: &App, line: &str) -> Plan {
    let mut plan = plan_without_plugins(app, line);
    if plan.treatment == Treatment::Filtered {
        plan.plugins = plugins::matching(&plugins::automatic(app), &plan.producers);
    }
    plan
}

/// For a line that reached rtk through a hook, and not because someone typed `rtk`.
pub fn plan_for_agent(app: &App, line: &str) -> Plan {
    let mut plan = plan_for(app, line);
    if plan.access == Access::Mutating && app.settings.mutating == MutatingPolicy::Leave {
        plan.decline();
    }
    plan
}

pub fn plan_without_plugins(app: &App, line: &str) -> Plan {
    let mut plan = Plan::for_line(line);
    if app.filtering_is_disabled() || rtk_sh::runs_any(line, &app.settings.excluded_commands) {
        plan.decline();
    }
    if app.problems().next().is_some() {
        plan.treatment = Treatment::Verbatim;
    }
    plan
}
