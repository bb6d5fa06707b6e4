//! Applies the user's settings to a call's plan.

use rtk_filters::{Access, Plan, Treatment};

use crate::Call;

#[derive(Debug, Clone, Copy, Default)]
pub struct Policy<'p> {
    /// The user has turned filtering off.
    pub is_disabled: bool,
    /// The settings have an error, so results are shown raw until it is fixed.
    pub has_bad_settings: bool,
    pub excluded_commands: &'p [String],
    /// Lines that may change something are not filtered.
    pub leaves_mutating: bool,
}

impl Policy<'_> {
    /// How the call's result is treated. The caller adds the plugins that match, since it finds their files.
    pub fn plan(&self, call: &Call) -> Plan {
        let mut plan = call.plan();
        let is_excluded = matches!(call, Call::Shell(line) if rtk_sh::runs_any(line, self.excluded_commands));
        if self.is_disabled || is_excluded || self.leaves_mutating && plan.access == Access::Mutating {
            plan.decline();
        }
        if self.has_bad_settings {
            plan.treatment = Treatment::Verbatim;
        }
        plan
    }
}
