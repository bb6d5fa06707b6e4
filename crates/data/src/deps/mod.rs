//! Dependency manifests, each parsed into one shape and rendered once.

mod cargo;
mod go;
mod javascript;
mod php;
mod python;
mod requirements;

use std::fmt;

use serde_json::Value;

use crate::{SyntaxError, json};

/// A kind of manifest.
#[derive(Clone, Copy)]
pub struct Format(fn(&str) -> Result<Manifest, SyntaxError>);

impl Format {
    /// The format of the file `name` in a folder called `folder`.
    pub fn of(folder: &str, name: &str) -> Option<Format> {
        let is_list = name.ends_with(".txt") || name.ends_with(".in");
        Some(Format(match name {
            "Cargo.toml" => cargo::manifest,
            "package.json" => javascript::package,
            "pnpm-workspace.yaml" => javascript::pnpm_workspace,
            "pyproject.toml" => python::pyproject,
            "Pipfile" => python::pipfile,
            "setup.cfg" => requirements::setup_cfg,
            "go.mod" | "go.work" => go::module,
            "composer.json" => php::composer,
            _ if is_list && (name.contains("requirements") || folder == "requirements") => requirements::list,
            _ => return None,
        }))
    }

    pub fn parse(self, text: &str) -> Result<Manifest, SyntaxError> {
        self.0(&text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n"))
    }
}

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Manifest {
    /// The package's name and version, as far as it has them.
    pub title: String,
    pub groups: Vec<Group>,
    /// The folders of a workspace's members, as patterns.
    pub members: Vec<String>,
    pub excluded: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Group {
    pub name: String,
    pub entries: Vec<String>,
}

impl Manifest {
    fn of_package(package: &Value) -> Self {
        let parts: Vec<_> = ["name", "version"].iter().filter_map(|key| package[key].as_str()).collect();
        Self { title: parts.join(" "), ..Self::default() }
    }

    fn add(&mut self, name: &str, entries: impl IntoIterator<Item = String>) {
        let entries: Vec<_> = entries.into_iter().map(|entry| without_credentials(&entry)).collect();
        match self.groups.iter_mut().find(|group| group.name == name) {
            Some(group) => group.entries.extend(entries),
            None if entries.is_empty() => {}
            None => self.groups.push(Group { name: name.into(), entries }),
        }
    }

    /// Adds a group from a table of package names and their requirements.
    fn add_table(&mut self, name: &str, table: &Value) {
        self.add(
            name,
            pairs(table).map(|(name, wanted)| format!("{name} {}", requirement(wanted)).trim().into()),
        );
    }

    /// Adds the version of a language or tool that the package needs.
    fn add_tool(&mut self, tool: &str, version: &Value) {
        self.add("needs", version.as_str().map(|version| format!("{tool} {version}")));
    }

    /// Adds patterns of workspace members. One that starts with `!` is an exclusion.
    fn add_members(&mut self, patterns: impl IntoIterator<Item = String>) {
        for pattern in patterns {
            match pattern.strip_prefix('!') {
                Some(excluded) => self.excluded.push(excluded.into()),
                None => self.members.push(pattern),
            }
        }
    }
}

/// The text after the file's name: the title, then a line for each group.
impl fmt::Display for Manifest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}{}", if self.title.is_empty() { "" } else { ": " }, self.title)?;
        if !self.members.is_empty() {
            writeln!(out, "  members: {}", self.members.join(", "))?;
        } else if self.groups.is_empty() {
            writeln!(out, "  no dependencies declared")?;
        }
        self.groups.iter().try_for_each(|Group { name, entries }| {
            let count = if entries.len() > 1 { format!(" ({})", entries.len()) } else { String::new() };
            writeln!(out, "  {name}{count}: {}", entries.join(", "))
        })
    }
}

/// Formats a requirement: a version, or a table of version, source and options, as in Cargo, Poetry and Pipenv.
fn requirement(wanted: &Value) -> String {
    match wanted {
        Value::String(version) => version.clone(),
        Value::Array(choices) => choices.iter().map(requirement).collect::<Vec<_>>().join(" | "),
        Value::Object(_) => {
            let details =
                pairs(wanted).filter(|(key, _)| *key != "version").map(|(key, value)| match value {
                    Value::Bool(true) => key.clone(),
                    Value::Bool(false) => format!("no {key}"),
                    Value::Array(_) => format!("{key} {}", strings(value).collect::<Vec<_>>().join(" ")),
                    _ => format!("{key} {}", requirement(value)),
                });
            let details = details.collect::<Vec<_>>().join("; ");
            let version = wanted["version"].as_str().unwrap_or_default();
            if details.is_empty() { version.into() } else { format!("{version} ({details})").trim().into() }
        }
        other => other.to_string(),
    }
}

pub(crate) fn pairs(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

pub(crate) fn strings(list: &Value) -> impl Iterator<Item = String> {
    list.as_array().into_iter().flatten().filter_map(|item| Some(item.as_str()?.to_owned()))
}

pub(crate) fn parse_toml(text: &str) -> Result<Value, SyntaxError> {
    toml::from_str(text).map_err(|error| {
        SyntaxError::at_offset(text, error.span().map_or(0, |span| span.start), error.message().trim())
            .with_hint(text)
    })
}

pub(crate) fn parse_json(text: &str) -> Result<Value, SyntaxError> {
    match <[Value; 1]>::try_from(json::parse(text)?) {
        Ok([document]) if document.is_object() => Ok(document),
        _ => Err(SyntaxError::at_offset(text, 0, "expected one JSON object")),
    }
}

/// Redacts the user part of URLs. In a package's URL even a lone user name is usually a token, except `git@`.
pub(crate) fn without_credentials(entry: &str) -> String {
    let mut parts = entry.split("://");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |done, rest| {
        let authority = rest.split(['/', ' ']).next().unwrap_or_default();
        match authority.rfind('@').map(|at| rest.split_at(at)) {
            Some((user, host)) if user != "git" => {
                let marker = user.find("[REDACTED_").map_or("[REDACTED_SECRET]", |start| &user[start..]);
                done + "://" + marker + host
            }
            _ => done + "://" + rest,
        }
    })
}
