//! `get_budget_status`, which is `rtk budget`.

use rtk_mcp::Effect;

use super::Tool;
use crate::budget_view;

pub const GET_BUDGET_STATUS: Tool = Tool {
    name: "get_budget_status",
    description: "Tool output shown today and this month: tokens, and list price against the user's limit.",
    effect: Effect::Reads,
    queue: None,
    parameters: &[],
    run: |workspace, _| budget_view::status(&workspace.app),
};
