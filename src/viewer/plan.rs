//! A line's plan under the user's settings and plugins.

use rtk_filters::{Access, Content, Plan, Treatment};
use rtk_redact::{Mode, Origin};
use rtk_settings::MutatingPolicy;

use crate::context::Context;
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
pub fn plan_for(context: &Context, line: &str) -> Plan {
    let mut plan = plan_without_plugins(context, line);
    if plan.treatment == Treatment::Filtered {
        plan.plugins = plugins::matching(&plugins::automatic(context), &plan.producers);
    }
    plan
}

/// For a line that reached rtk through a hook, and not because someone typed `rtk`.
pub fn plan_for_agent(context: &Context, line: &str) -> Plan {
    let mut plan = plan_for(context, line);
    if plan.access == Access::Mutating && context.settings.mutating == MutatingPolicy::Leave {
        plan.decline();
    }
    plan
}

pub fn plan_without_plugins(context: &Context, line: &str) -> Plan {
    let mut plan = Plan::for_line(line);
    if context.filtering_is_disabled() || rtk_sh::runs_any(line, &context.settings.excluded_commands) {
        plan.decline();
    }
    if context.problems().next().is_some() {
        plan.treatment = Treatment::Verbatim;
    }
    plan
}
