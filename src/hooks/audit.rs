//! Writes a hook's decision to the audit log, redacted.

use rtk_engine::command_for_record;
use rtk_filters::Access;
use rtk_store::HookDecision;

use crate::app::App;

/// A failure is passed over: the hook's answer matters more than its record.
pub fn record(app: &App, action: &str, access: Access, original: &str, result: &str) {
    let Ok(log) = app.audit_log() else { return };
    let _ = log.append(&HookDecision {
        time: &format!("{:.0}", jiff::Timestamp::now()),
        agent: app.agent.as_deref().unwrap_or_default(),
        action,
        class: access.name(),
        original: &command_for_record(app.redactor(), original),
        result: &command_for_record(app.redactor(), result),
    });
}
