//! Reads the installed hooks' command lines from a client's files, so that `doctor` can run them.

use rtk_agents::Agent;
use rtk_sh::Invocation;
use serde_json::{Value, json};

use super::{Error, Piece, files};
use crate::hook_site::without_deferral;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct InstalledHook {
    pub label: &'static str,
    /// For `sh -c`.
    pub line: String,
}

impl Piece {
    /// The hooks for shell commands as the file has them now, which need not be as they would be written.
    pub fn installed_hooks(&self, program: &str, agent: &Agent) -> Result<Vec<InstalledHook>, Error> {
        let (text, wanted) = (files::read(self.path())?.unwrap_or_default(), self.snippet(program));
        let is_plugin =
            self.path().extension().is_some_and(|end| ["js", "ts", "py"].iter().any(|code| end == *code));
        if is_plugin {
            let call = |binary: String| rtk_sh::join(&[&binary, "hook", agent.name]);
            let hook = |line| InstalledHook { label: "plugin", line };
            return Ok(text.lines().find_map(binary_in).map(call).map(hook).into_iter().collect());
        }
        let is_ours = |line: &String| {
            let is_as_written = wanted.contains(&json!(line).to_string());
            let calls_hook = |call: &Invocation| {
                matches!(&call.args[..], [verb, name, rest @ ..] if verb == "hook"
                    && rtk_agents::find(name).is_some_and(|named| named.name == agent.name)
                    && !rest.iter().any(|flag| flag == "--enforce"))
                    && (is_as_written || call.program.starts_with(program))
            };
            line.contains(" hook ") && rtk_sh::commands(line).unwrap_or_default().iter().any(calls_hook)
        };
        let lines = text.lines().flat_map(strings).filter(is_ours);
        Ok(lines.map(|line| InstalledHook { label: "hook", line: without_deferral(&line).into() }).collect())
    }
}

/// A plugin has the path in a constant, or in the JSON of its setup.
fn binary_in(line: &str) -> Option<String> {
    let text = strings(line).next()?;
    if line.starts_with("const BINARY") {
        return Some(text);
    }
    serde_json::from_str::<Value>(&text).ok()?["binary"].as_str().map(String::from)
}

/// The strings in double quotes, which JSON, TOML and the plugins' languages write alike. A comment has none.
fn strings(line: &str) -> impl Iterator<Item = String> {
    let mut rest = Some(line.trim_start()).filter(|line| !line.starts_with(['#', '/'])).unwrap_or_default();
    std::iter::from_fn(move || {
        rest = &rest[rest.find('"')?..];
        let mut reader = serde_json::Deserializer::from_str(rest).into_iter::<String>();
        let text = reader.next()?.ok()?;
        rest = &rest[reader.byte_offset()..];
        Some(text)
    })
}
