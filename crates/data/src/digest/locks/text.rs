//! The lock files that can be read by their lines.

use std::collections::BTreeSet;
use std::io::BufRead;

use rtk_text::counted;
use serde_json::Value;

use super::{Packages, npm_source, require};
use crate::deps::{pairs, parse_toml};
use crate::lines::Lines;
use crate::{ReadError, SyntaxError};

/// Splits the text before each line that `starts_entry`, and visits each piece with the number of its first line. A
/// merge conflict is an error, since it would mix two sides' versions.
fn for_each_entry(
    source: &mut dyn BufRead,
    starts_entry: impl Fn(&str) -> bool,
    mut visit: impl FnMut(usize, &str) -> Result<(), SyntaxError>,
) -> Result<(), ReadError> {
    let (mut lines, mut entry, mut first_line) = (Lines::new(source)?, String::new(), 1);
    loop {
        let held = entry.len();
        let has_line = lines.append_to(&mut entry)?;
        if entry[held..].starts_with("<<<<<<<") {
            return Err(
                SyntaxError { line: lines.number, cause: "a merge conflict starts here".into() }.into()
            );
        }
        if held > 0 && (!has_line || starts_entry(entry[held..].trim_end())) {
            visit(first_line, &entry[..held])?;
            entry.drain(..held);
            first_line = lines.number;
        }
        if !has_line {
            return Ok(());
        }
    }
}

/// Visits each line that is neither blank nor a comment, with its number.
fn for_each_line(
    source: &mut dyn BufRead,
    mut visit: impl FnMut(usize, &str) -> Result<(), SyntaxError>,
) -> Result<(), ReadError> {
    for_each_entry(source, |_| true, |number, line| content(line).try_for_each(|line| visit(number, line)))
}

fn content(entry: &str) -> impl Iterator<Item = &str> {
    entry.lines().map(str::trim_end).filter(|line| !line.is_empty() && !line.trim_start().starts_with('#'))
}

fn is_heading(line: &str) -> bool {
    content(line).any(|line| indent(line) == 0)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

/// Splits `@scope/name@version`.
fn at_version(package: &str) -> Option<(&str, &str)> {
    let (at, _) = package.match_indices('@').find(|(at, _)| *at > 0)?;
    Some((&package[..at], &package[at + 1..]))
}

/// Cargo.lock, poetry.lock, uv.lock and pdm.lock.
pub fn toml(source: &mut dyn BufRead) -> Result<String, ReadError> {
    let (mut packages, mut sourceless) = (Packages::default(), Vec::new());
    let (mut is_known, mut is_cargo) = (false, false);
    for_each_entry(
        source,
        |line| line == "[[package]]",
        |first_line, entry| {
            let part = parse_toml(entry)
                .map_err(|error| SyntaxError { line: first_line + error.line - 1, ..error })?;
            is_known |= part["package"].is_array() || part["metadata"].is_object();
            for package in part["package"].as_array().into_iter().flatten() {
                let (name, version) = (text_of(&package["name"]), text_of(&package["version"]));
                is_cargo |= package["source"].is_string();
                match &package["source"] {
                    Value::Null => sourceless.push((name.to_owned(), version.to_owned())),
                    source => packages.add(name, version, &toml_source(source)),
                }
            }
            Ok(())
        },
    )?;
    require(is_known)?;
    // Cargo names the source of every package but the workspace's own, and Poetry only an unusual one.
    sourceless
        .into_iter()
        .for_each(|(name, version)| packages.add(&name, &version, if is_cargo { "local" } else { "" }));
    Ok(packages.digest())
}

fn toml_source(source: &Value) -> String {
    match source {
        Value::String(url) if url.starts_with("git+") => url.clone(),
        _ if source["registry"].is_string() || source["type"] == "legacy" => String::new(),
        _ => pairs(source)
            .map(|(key, value)| format!("{key} {}", text_of(value)))
            .collect::<Vec<_>>()
            .join(", "),
    }
}

/// Both Yarn 1's own format and the YAML of its successors.
pub fn yarn(source: &mut dyn BufRead) -> Result<String, ReadError> {
    let mut packages = Packages::default();
    for_each_entry(source, is_heading, |line, entry| {
        let entry: Vec<_> = content(entry).collect();
        let Some((&heading, fields)) = entry.split_first() else { return Ok(()) };
        let field = |name: &str| {
            let mut own = fields.iter().filter(|field| indent(field) == indent(fields[0]));
            own.find_map(|field| Some(unquoted(field.trim().strip_prefix(name)?.strip_prefix([' ', ':'])?)))
        };
        match (at_version(unquoted(heading)), field("version")) {
            _ if heading == "__metadata:" => {}
            (Some((name, _)), Some(version)) => {
                let resolution = field("resolution").and_then(at_version).map(|(_, source)| source);
                let resolution =
                    resolution.filter(|source| !source.starts_with("npm:") && !source.starts_with("patch:"));
                packages.add(
                    name,
                    version,
                    resolution.or(field("resolved").map(npm_source)).unwrap_or_default(),
                );
            }
            _ => return Err(SyntaxError { line, cause: "expected a package with a version".into() }),
        }
        Ok(())
    })?;
    Ok(packages.digest())
}

pub fn pnpm(source: &mut dyn BufRead) -> Result<String, ReadError> {
    let (mut packages, mut uses_slashes) = (Packages::default(), None);
    let (mut is_in_packages, mut id_indent) = (false, None);
    for_each_line(source, |_, line| {
        if let Some(version) = line.strip_prefix("lockfileVersion:") {
            uses_slashes = Some(unquoted(version).starts_with('5'));
        }
        if indent(line) == 0 {
            is_in_packages = line == "packages:";
        } else if is_in_packages && indent(line) == *id_indent.get_or_insert(indent(line)) {
            // The peers that a package was resolved with follow its version.
            let id = unquoted(line.trim_end_matches(" {}").trim_end_matches(':')).trim_start_matches('/');
            let id = id.split('(').next().unwrap_or(id);
            let slashed =
                || id.rsplit_once('/').map(|(name, rest)| (name, rest.split('_').next().unwrap_or(rest)));
            let split = if uses_slashes == Some(true) { slashed() } else { at_version(id) };
            let (name, version) = split.unwrap_or((id, ""));
            packages.add(name, version, "");
        }
        Ok(())
    })?;
    require(uses_slashes.is_some())?;
    Ok(packages.digest())
}

pub fn bundler(source: &mut dyn BufRead) -> Result<String, ReadError> {
    let (mut packages, mut is_known) = (Packages::default(), false);
    for_each_entry(source, is_heading, |_, section| {
        let field = |name: &str| content(section).find_map(|line| line.trim().strip_prefix(name));
        let is_registry = content(section).next() == Some("GEM");
        let source: Vec<_> =
            ["remote: ", "revision: "].into_iter().filter_map(field).filter(|_| !is_registry).collect();
        let mut specs = content(section).skip_while(|line| line.trim() != "specs:").peekable();
        is_known |= specs.next().is_some();
        let gem_indent = specs.peek().map(|line| indent(line));
        for line in specs.filter(|line| Some(indent(line)) == gem_indent) {
            let (name, version) = line.trim().split_once(" (").unwrap_or((line.trim(), ""));
            packages.add(name, version.trim_end_matches(')'), &source.join(" "));
        }
        Ok(())
    })?;
    require(is_known)?;
    Ok(packages.digest())
}

pub fn go(source: &mut dyn BufRead) -> Result<String, ReadError> {
    let (mut packages, mut consulted) = (Packages::default(), BTreeSet::new());
    for_each_line(source, |line, content| {
        match content.split_whitespace().collect::<Vec<_>>()[..] {
            [name, version, _] if version.ends_with("/go.mod") => drop(consulted.insert(name.to_owned())),
            [name, version, _] => packages.add(name, version, ""),
            _ => return Err(SyntaxError { line, cause: "expected a module, a version and a hash".into() }),
        }
        Ok(())
    })?;
    packages.0.iter().for_each(|(name, _)| _ = consulted.remove(name));
    Ok(match consulted.len() {
        0 => packages.digest(),
        others => {
            format!("{}… {} with a hash of go.mod alone\n", packages.digest(), counted(others, "more module"))
        }
    })
}
