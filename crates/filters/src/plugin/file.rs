//! `plugins.toml`. Regular expressions are compiled only for a plugin whose program runs.

use regex::{Regex, RegexSet};
use rtk_sh::Invocation;
use rtk_text::line_at;
use serde::Deserialize;
use toml::Spanned;

use super::{Matcher, Plugin, is_call_of};
use crate::plan::Plan;
use crate::view::{Options, Status, ViewInput, apply_plugins};

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct PluginError {
    pub line: usize,
    pub cause: String,
}

#[derive(Debug)]
pub struct PluginFile {
    text: String,
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(default)]
    plugin: Vec<Entry>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    bin: String,
    name: Option<String>,
    #[serde(default)]
    args: Vec<String>,
    args_regex: Option<Spanned<String>>,
    #[serde(default)]
    drop_prefixes: Vec<String>,
    #[serde(default)]
    keep_prefixes: Vec<String>,
    #[serde(default)]
    drop_regex: Vec<Spanned<String>>,
    #[serde(default)]
    keep_regex: Vec<Spanned<String>>,
    #[serde(default)]
    only_keep: bool,
    #[serde(default)]
    example: Vec<WrittenExample>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenExample {
    input: Spanned<String>,
    output: String,
    #[serde(default)]
    exit: i32,
}

/// An example from the plugin file, with the output that its plugin really produced.
#[derive(Debug)]
pub struct Example {
    pub plugin: String,
    pub line: usize,
    pub expected: String,
    pub actual: String,
}

impl Example {
    pub fn holds(&self) -> bool {
        self.expected.trim_end().lines().eq(self.actual.trim_end().lines())
    }
}

impl PluginFile {
    pub fn parse(text: String) -> Result<Self, PluginError> {
        match toml::from_str::<Document>(&text) {
            Ok(document) => Ok(Self { text, entries: document.plugin }),
            Err(error) => {
                let line = line_at(&text, error.span().map_or(0, |span| span.start));
                Err(PluginError { line, cause: error.message().to_owned() })
            }
        }
    }

    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.bin.as_str())
    }

    /// The plugins for any of these commands, in the file's order.
    pub fn matching(&self, commands: &[Invocation]) -> Result<Vec<Plugin>, PluginError> {
        let mut plugins = Vec::new();
        for entry in &self.entries {
            let calls: Vec<_> =
                commands.iter().filter(|call| is_call_of(call, &entry.bin, &entry.args)).collect();
            let matches = match &entry.args_regex {
                _ if calls.is_empty() => false,
                Some(pattern) => {
                    let pattern = self.regex(pattern)?;
                    calls.iter().any(|call| pattern.is_match(&call.args.join(" ")))
                }
                None => true,
            };
            if matches {
                plugins.push(self.compile(entry)?);
            }
        }
        Ok(plugins)
    }

    /// Compiles every pattern, and runs each example through its own plugin alone.
    pub fn examples(&self) -> Result<Vec<Example>, PluginError> {
        let mut examples = Vec::new();
        for entry in &self.entries {
            entry.args_regex.as_ref().map(|pattern| self.regex(pattern)).transpose()?;
            let mut plan = Plan::for_line("example");
            plan.plugins.push(self.compile(entry)?);
            examples.extend(entry.example.iter().map(|example| {
                let (output, status) = (example.input.get_ref(), Status::Exited(example.exit));
                let options = Options::default();
                let request =
                    ViewInput { plan: &plan, output: b"", status, recall: None, omitted_before: 0, options };
                Example {
                    plugin: entry.name.clone().unwrap_or_else(|| entry.bin.clone()),
                    line: line_at(&self.text, example.input.span().start),
                    expected: example.output.clone(),
                    actual: apply_plugins(&request, &output.replace("\r\n", "\n"), true).text(),
                }
            }));
        }
        Ok(examples)
    }

    fn compile(&self, entry: &Entry) -> Result<Plugin, PluginError> {
        Ok(Plugin {
            drop: self.matcher(&entry.drop_prefixes, &entry.drop_regex)?,
            keep: self.matcher(&entry.keep_prefixes, &entry.keep_regex)?,
            only_keep: entry.only_keep,
        })
    }

    fn matcher(&self, prefixes: &[String], patterns: &[Spanned<String>]) -> Result<Matcher, PluginError> {
        let set = patterns.first().map(|first| {
            RegexSet::new(patterns.iter().map(Spanned::get_ref)).map_err(|error| {
                // The set does not say which of its patterns is at fault.
                let culprit = patterns.iter().find_map(|pattern| self.regex(pattern).err());
                culprit.unwrap_or_else(|| self.bad_pattern(first, &error))
            })
        });
        Ok(Matcher { prefixes: prefixes.to_vec(), patterns: set.transpose()? })
    }

    fn regex(&self, pattern: &Spanned<String>) -> Result<Regex, PluginError> {
        Regex::new(pattern.get_ref()).map_err(|error| self.bad_pattern(pattern, &error))
    }

    fn bad_pattern(&self, pattern: &Spanned<String>, error: &regex::Error) -> PluginError {
        let error = error.to_string();
        let reason = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        let cause = format!("bad regular expression '{}': {reason}", pattern.get_ref());
        PluginError { line: line_at(&self.text, pattern.span().start), cause }
    }
}
