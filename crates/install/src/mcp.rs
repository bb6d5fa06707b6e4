//! Where each client lists its MCP servers, and the entry that starts the program's own.

use std::path::PathBuf;

use rtk_agents::{AGENTS, Environment, Scope};
use serde_json::{Map, Value, json};

use crate::clients::{claude, cline, copilot};
use crate::{Piece, Section, SectionSyntax, recipe};

pub(crate) const NAME: &str = "rtk";
const START: [&str; 2] = ["mcp", "start"];

/// An agent, or a program that only takes MCP servers.
#[derive(Clone, Copy)]
pub struct Client {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub title: &'static str,
    /// `None` if it has no such file in this scope.
    pub file: fn(&Environment, Scope) -> Option<ServerList>,
}

/// One file of servers.
pub struct ServerList {
    pub path: PathBuf,
    /// What the user must still do or know.
    pub note: Option<&'static str>,
    /// The client neither starts servers in the project nor says which it is.
    pub needs_root: bool,
    pub(crate) syntax: SectionSyntax,
    pub(crate) keys: &'static [&'static str; 2],
    /// The fields that run this program with these arguments.
    pub(crate) launch: fn(&str, &[&str]) -> Value,
    pub(crate) defaults: Value,
}

/// A name or an alias belongs to the first client that has it: `claude` is Claude Desktop here.
pub fn clients() -> Vec<Client> {
    let agents = AGENTS.iter().map(|agent| Client {
        name: agent.name,
        aliases: agent.aliases,
        title: agent.title,
        file: recipe(agent).mcp,
    });
    [claude::DESKTOP, copilot::VS_CODE, cline::ROO_CODE].into_iter().chain(agents).collect()
}

pub fn find(name: &str) -> Option<Client> {
    clients().into_iter().find(|client| client.name == name || client.aliases.contains(&name))
}

impl ServerList {
    /// The form that most clients share.
    pub(crate) fn usual(path: PathBuf) -> Self {
        Self {
            path,
            note: None,
            needs_root: false,
            syntax: SectionSyntax::Json,
            keys: &["mcpServers", NAME],
            launch: |binary, args| json!({ "command": binary, "args": args }),
            defaults: json!({}),
        }
    }

    pub fn piece(&self, binary: &str, root: Option<&str>) -> Piece {
        let args: Vec<&str> =
            START.into_iter().chain(root.into_iter().flat_map(|root| ["--root", root])).collect();
        let object = |value: &Value| value.as_object().cloned().unwrap_or_else(Map::new);
        let section = Section {
            syntax: self.syntax,
            keys: self.keys,
            fields: object(&(self.launch)(binary, &args)),
            defaults: object(&self.defaults),
            signature: &START,
        };
        Piece::Section { label: "MCP server", path: self.path.clone(), section }
    }
}

/// Where desktop applications keep their settings.
pub(crate) fn application_folder(environment: &Environment) -> PathBuf {
    match std::env::consts::OS {
        "macos" => environment.home.join("Library/Application Support"),
        "windows" => environment.folder("APPDATA", "AppData/Roaming"),
        _ => environment.folder("XDG_CONFIG_HOME", ".config"),
    }
}
