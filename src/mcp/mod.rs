//! The tools of `rtk mcp start`. They call what the commands call, and return the text: stdout is the protocol's.
//!
//! A new tool is one `Tool` constant and one entry in [`TOOLS`].

mod budget;
mod code;
mod logs;
mod memory;
mod page;
mod source;
mod state;
mod workspace;

use rtk_mcp::Effect;

pub use workspace::Workspace;

type Tool = rtk_mcp::Tool<Workspace>;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[rustfmt::skip]
pub static TOOLS: &[Tool] = &[
    code::SEARCH_CODE,
    source::READ_CODE,
    source::TRACE_CALLS,
    code::FIND_SYMBOLS,
    code::FIND_REFS,
    code::ANALYZE_IMPACT,
    code::CONTEXT_PACK,
    logs::ARTIFACT_GET,
    memory::PROJECT_MEMORY,
    state::SESSION_STATE,
    budget::GET_BUDGET_STATUS,
    PING,
];

const PING: Tool = Tool {
    name: "ping",
    description: "Version and project root.",
    effect: Effect::Reads,
    queue: None,
    parameters: &[],
    run: |workspace, _| {
        let root =
            workspace.root().map_or_else(|why| format!("none. {why}"), |root| root.display().to_string());
        Ok(format!("rtk {VERSION}\nproject root: {root}"))
    },
};
