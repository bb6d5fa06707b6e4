//! What Claude Code's own settings say about output limits and permissions.

use rtk_agents::claude::{self, output_limit};
use rtk_filters::Options;
use rtk_settings::Settings;
use rtk_sh::Rules;

use super::App;

/// Room for the "Exit code" line that Claude Code puts before a failure.
const STATUS_LINE_BYTES: usize = 100;

impl App {
    /// Where Claude Code cuts a result, if it is the agent.
    pub fn claude_limit(&self) -> Option<usize> {
        let read = || {
            *self.claude_limit.get_or_init(|| self.with_environment(rtk_permissions::claude::output_limit))
        };
        (self.agent.as_deref() == Some(claude::AGENT.name)).then(read)
    }

    /// The client's output limit, if the user has changed it.
    pub fn changed_limit(&self) -> Option<usize> {
        self.claude_limit().filter(|&bytes| bytes != output_limit::DEFAULT_BYTES)
    }

    /// A view must fit Claude Code's limit. Unless the user has capped views, it may also use a limit that they raised.
    pub(super) fn within_agents_limit(&self, options: Options) -> Options {
        let Some(limit) = self.claude_limit() else { return options };
        let usual_cap = Settings::default().max_view_bytes;
        let room = limit * usual_cap / output_limit::DEFAULT_BYTES;
        Options {
            max_bytes: if options.max_bytes == usual_cap { room } else { options.max_bytes.min(room) },
            max_failure_bytes: Some(limit.min(output_limit::FAILURE_BYTES).saturating_sub(STATUS_LINE_BYTES)),
            ..options
        }
    }

    /// The user's rules for shell commands.
    pub fn permission_rules(&self) -> Rules {
        self.with_environment(rtk_permissions::claude::permission_rules)
    }
}
