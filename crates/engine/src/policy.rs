//! Applies the user's settings to a call's plan.

use rtk_filters::{Access, Plan};

use crate::Call;

#[derive(Debug, Clone, Copy, Default)]
pub struct Policy<'p> {
    /// The user has turned filtering off.
    pub is_disabled: bool,
    /// The settings have an error, so results are shown raw until it is fixed.
    pub has_bad_settings: bool,
    /// A shell line that runs any of these is not filtered.
    pub excluded_commands: &'p [String],
    /// Leaves the output of mutating commands, those that may change something, unfiltered.
    pub leaves_mutating: bool,
    pub keeps_line_numbers: bool,
}

impl Policy<'_> {
    /// How the call's result is treated. Plugins are left for the caller to add, since it loads them.
    pub fn plan(&self, call: &Call) -> Plan {
        let mut plan = call.plan();
        let is_excluded = matches!(call, Call::Shell(line) if rtk_sh::runs_any(line, self.excluded_commands));
        if self.is_disabled || is_excluded || self.leaves_mutating && plan.access == Access::Mutating {
            plan.decline();
        }
        if self.has_bad_settings {
            // Not `decline`, which would also stop folding and record that the user opted out.
            plan.leave_unchanged();
        }
        plan.thins_numbers &= !self.keeps_line_numbers;
        plan
    }
}
