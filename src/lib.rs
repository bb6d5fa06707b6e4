//! The command line: reads flags and the environment, calls the libraries, and prints.

mod accounts;
mod app;
mod bill;
mod cli;
mod codebase;
mod commands;
mod digest;
mod embeddings;
mod execute;
mod expiry;
mod graph_query;
mod hooks;
mod marker_guard;
mod mcp;
mod near_paths;
mod notes;
mod packing;
mod plugins;
mod project_map;
mod recall;
#[cfg(test)]
mod reference;
mod relay;
mod rewriting;
mod searching;
mod shell;
mod shorthand;
mod spent;
mod standby;
mod typed_search;
mod update;
mod view;
mod watch;

pub use cli::main;
pub use shell::main as shell_main;
