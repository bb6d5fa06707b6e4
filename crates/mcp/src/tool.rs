//! A tool's declaration, from which both its listing and the check of its arguments are made.

use rmcp::model::{self, ToolAnnotations};
use serde_json::{Map, Value, json};

use crate::Arguments;

/// `S` is what [`crate::Server::open`] makes for each call.
pub struct Tool<S> {
    pub name: &'static str,
    pub description: &'static str,
    pub effect: Effect,
    /// Calls that share a queue run one at a time, in order of arrival. All others run concurrently.
    pub queue: Option<&'static str>,
    pub parameters: &'static [Parameter],
    pub run: fn(&S, &Arguments) -> anyhow::Result<String>,
}

/// The most that a call may do to the user's data.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    Adds,
    Overwrites,
}

#[derive(Debug, Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    pub is_required: bool,
    /// Leave it empty if the name is enough: the listing costs tokens in every conversation.
    pub description: &'static str,
}

#[derive(Debug, Clone, Copy)]
pub enum Kind {
    Text,
    /// A string that often looks like a number, so a JSON number is accepted too.
    Id,
    Texts,
    Flag,
    Choice(&'static [&'static str]),
    /// A whole number with this minimum.
    From(u64),
}

impl Parameter {
    pub const fn required(name: &'static str, kind: Kind, description: &'static str) -> Self {
        Self { name, kind, is_required: true, description }
    }

    pub const fn optional(name: &'static str, kind: Kind, description: &'static str) -> Self {
        Self { name, kind, is_required: false, description }
    }

    fn schema(&self) -> Value {
        let mut schema = match self.kind {
            Kind::Text | Kind::Id => json!({ "type": "string" }),
            Kind::Texts => json!({ "type": "array", "items": { "type": "string" } }),
            Kind::Choice(choices) => json!({ "type": "string", "enum": choices }),
            Kind::Flag => json!({ "type": "boolean" }),
            Kind::From(_) => json!({ "type": "integer" }),
        };
        if !self.description.is_empty() {
            schema["description"] = self.description.into();
        }
        schema
    }
}

impl<S> Tool<S> {
    pub(crate) fn listed(&self) -> model::Tool {
        let properties = self.parameters.iter().map(|parameter| (parameter.name.into(), parameter.schema()));
        let mut schema = Map::new();
        schema.insert("type".into(), "object".into());
        schema.insert("properties".into(), Value::Object(properties.collect()));
        let required: Vec<_> = self.parameters.iter().filter(|it| it.is_required).map(|it| it.name).collect();
        if !required.is_empty() {
            schema.insert("required".into(), required.into());
        }
        let hints = ToolAnnotations::new().read_only(self.effect == Effect::Reads).open_world(false);
        // A tool that writes counts as destructive unless it says otherwise.
        let hints = if self.effect == Effect::Adds { hints.destructive(false) } else { hints };
        model::Tool::new(self.name, self.description, schema).with_annotations(hints)
    }
}
