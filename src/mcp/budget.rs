//! `get_budget_status`, which is `rtk budget`.

use rtk_mcp::Effect;

use super::Tool;
use crate::accounts;

pub const GET_BUDGET_STATUS: Tool = Tool {
    name: "get_budget_status",
    description: "Cost of tool output against the user's limit.",
    effect: Effect::Reads,
    queue: None,
    parameters: &[],
    run: |workspace, _| Ok(accounts::budget(&workspace.app)?.text(workspace.app.settings.tracking)),
};
