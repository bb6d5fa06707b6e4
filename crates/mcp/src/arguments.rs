//! A call's arguments, checked against the tool's parameters. Every error names the argument.

use anyhow::{Context as _, bail, ensure};
use serde_json::{Map, Value};

use crate::{Kind, Parameter};

const MAX_QUOTED_CHARACTERS: usize = 60;

pub struct Arguments(Map<String, Value>);

impl Arguments {
    pub(crate) fn checked(parameters: &[Parameter], mut given: Map<String, Value>) -> anyhow::Result<Self> {
        // Some models send null for whatever they leave out.
        given.retain(|_, value| !value.is_null());
        let mut problems = Vec::new();
        for (name, value) in &mut given {
            let checked = match parameters.iter().find(|parameter| parameter.name == name) {
                Some(parameter) => check(parameter, value),
                None => {
                    let names: Vec<_> = parameters.iter().map(|parameter| parameter.name).collect();
                    let known = if names.is_empty() { "none".into() } else { names.join(", ") };
                    Err(anyhow::anyhow!("`{}` is not an argument; this tool takes {known}", excerpt(name)))
                }
            };
            problems.extend(checked.err().map(|problem| problem.to_string()));
        }
        problems.truncate(parameters.len() + 1);
        let missing = parameters.iter().filter(|it| it.is_required && !given.contains_key(it.name));
        problems.extend(missing.map(|parameter| format!("`{}` is missing", parameter.name)));
        ensure!(problems.is_empty(), problems.join("\n"));
        Ok(Self(given))
    }

    /// A string argument. An empty string gives `None`, since some models send that for an omitted argument.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str().filter(|text| !text.is_empty())
    }

    /// A string argument that must be present and not empty.
    pub fn needed(&self, name: &str) -> anyhow::Result<&str> {
        self.text(name).with_context(|| format!("`{name}` is missing or empty"))
    }

    pub fn texts(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.get(name).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.0.get(name) == Some(&Value::Bool(true))
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        whole_number(self.0.get(name)?).map(|number| number.try_into().unwrap_or(usize::MAX))
    }
}

fn check(parameter: &Parameter, value: &mut Value) -> anyhow::Result<()> {
    if let (Kind::Id, Some(number)) = (parameter.kind, whole_number(value)) {
        *value = number.to_string().into();
    }
    let wanted = match parameter.kind {
        Kind::Text | Kind::Id if !value.is_string() => "a string".into(),
        Kind::Texts if !value.as_array().is_some_and(|all| all.iter().all(Value::is_string)) => {
            "an array of strings".into()
        }
        Kind::Flag if !value.is_boolean() => "true or false".into(),
        Kind::Choice(choices) if !value.as_str().is_some_and(|choice| choices.contains(&choice)) => {
            format!("one of {}", choices.join(", "))
        }
        Kind::From(least) if whole_number(value).is_none_or(|number| number < least) => {
            format!("a whole number, {least} or more")
        }
        _ => return Ok(()),
    };
    bail!("`{}` must be {wanted}, not {}", parameter.name, excerpt(&value.to_string()))
}

/// JSON Schema counts 5.0 as an integer.
fn whole_number(value: &Value) -> Option<u64> {
    let whole = |number: f64| (number >= 0.0 && number.fract() == 0.0).then_some(number as u64);
    value.as_u64().or_else(|| whole(value.as_f64()?))
}

pub(crate) fn excerpt(text: &str) -> String {
    rtk_text::shortened(text, MAX_QUOTED_CHARACTERS)
}
