//! JSON and JSON Lines. A value's place uses array indexes; its key uses the items' names, which survive reordering.

use std::collections::HashMap;
use std::fmt::Write;

use rtk_data::json::Node;
use rtk_data::table::{date, number};

use super::collector::{Collector, Group};
use super::convention::Hint;
use super::json_records;
use super::locator::Locator;
use super::prose::surrounding_words;
use super::tidy_name;
use crate::scan::{Candidate, Setting, names_identifier, plain_reading};
use crate::{ExtractError, Place};

const NAMING_FIELDS: [&str; 8] = ["name", "title", "label", "key", "item", "category", "year", "month"];
const MAX_LABELS: usize = 4;

pub(super) fn read(text: &str, documents: &[Node], collector: &mut Collector) -> Result<(), ExtractError> {
    collector.hint(Hint::DecimalPoint);
    let mut walk = Walk {
        locator: Locator::new(text),
        collector,
        path: "$".into(),
        key: "$".into(),
        groups: HashMap::new(),
        labels: Vec::new(),
    };
    match documents {
        [only] => walk.node(only, ""),
        _ => walk.items(documents, ""),
    }
}

struct Walk<'a> {
    locator: Locator<'a>,
    collector: &'a mut Collector,
    path: String,
    key: String,
    /// The group for each field name.
    groups: HashMap<&'a str, Group>,
    /// The names of the records around the current node.
    labels: Vec<String>,
}

impl<'a> Walk<'a> {
    fn node(&mut self, node: &'a Node, field: &'a str) -> Result<(), ExtractError> {
        match node {
            Node::Array(items) => self.items(items, field),
            Node::Object(fields) => fields.iter().try_for_each(|(name, node)| {
                let shown = tidy_name(name);
                let is_plain =
                    !shown.is_empty() && shown.chars().all(|sign| sign.is_alphanumeric() || sign == '_');
                let step = if is_plain { format!(".{shown}") } else { format!("[{shown:?}]") };
                self.inside(&step, &step, node, name)
            }),
            Node::Word => Ok(()),
            _ if names_identifier(field) => Ok(()),
            Node::Number { start, text } => self.add(
                *start,
                text,
                vec![Candidate { span: 0..text.len(), reading: plain_reading(text) }],
                field,
            ),
            Node::String { start, text } => {
                let trimmed = text.trim_start();
                let found = self.collector.scan(trimmed.trim_end(), Setting::Cell);
                self.add(start + text.len() - trimmed.len(), trimmed, found, field)
            }
        }
    }

    fn inside(
        &mut self,
        step: &str,
        key_step: &str,
        node: &'a Node,
        field: &'a str,
    ) -> Result<(), ExtractError> {
        let lengths = (self.path.len(), self.key.len());
        self.path += step;
        self.key += key_step;
        let outer = self.labels.len();
        self.labels.extend(json_records::labels(node, step.starts_with('[') && !step.starts_with("[\"")));
        self.node(node, field)?;
        self.labels.truncate(outer);
        self.path.truncate(lengths.0);
        self.key.truncate(lengths.1);
        Ok(())
    }

    fn items(&mut self, items: &'a [Node], field: &'a str) -> Result<(), ExtractError> {
        let names: Vec<_> = items.iter().map(|item| name_of(item, false)).collect();
        let mut counts = HashMap::new();
        names.iter().for_each(|name| *counts.entry(name).or_insert(0_usize) += 1);
        for (index, (item, name)) in items.iter().zip(&names).enumerate() {
            let name = if counts[name] > 1 { &name_of(item, true) } else { name };
            self.inside(&format!("[{index}]"), &format!("[{name}]"), item, field)?;
        }
        Ok(())
    }

    fn add(
        &mut self,
        start: usize,
        text: &str,
        found: Vec<Candidate>,
        field: &'a str,
    ) -> Result<(), ExtractError> {
        let group = *self.groups.entry(field).or_insert_with(|| self.collector.new_group());
        let words = if found.len() > 1 { surrounding_words(text, &found) } else { Vec::new() };
        for (nth, Candidate { span, reading }) in found.into_iter().enumerate() {
            let (line, column) = self.locator.locate(start + span.start);
            let mut key = self.key.clone();
            if let Some(words) = words.get(nth) {
                write!(key, " / {words}").expect("a string takes any text");
            }
            self.collector.add(
                reading,
                &text[span],
                Place { line, column, names: json_records::names(&self.labels, &self.path) },
                key,
                group,
            )?;
        }
        Ok(())
    }
}

/// Names an array item by its identifier and name fields, or else its texts, or else its dates. `by_all` uses all three
/// kinds, for items whose names would otherwise collide.
fn name_of(item: &Node, by_all: bool) -> String {
    let fields: Vec<(&str, &Node)> = match item {
        Node::Object(fields) => fields.iter().map(|(name, node)| (name.as_str(), node)).collect(),
        Node::Array(cells) => cells.iter().take(MAX_LABELS).map(|cell| ("", cell)).collect(),
        _ => return String::new(),
    };
    let label = |(field, node): (&str, &Node)| {
        let is_naming = names_identifier(field) && field != "version"
            || NAMING_FIELDS.iter().any(|name| field.eq_ignore_ascii_case(name));
        let (rank, text) = match node {
            Node::Number { text, .. } if is_naming => (0, *text),
            Node::String { text, .. } if is_naming => (0, text.as_str()),
            Node::String { text, .. } if date::read(text).is_some() => (2, text.as_str()),
            Node::String { text, .. } if number::read(text).is_none() => (1, text.as_str()),
            _ => return None,
        };
        Some((rank, tidy_name(field), tidy_name(text)))
    };
    let mut labels: Vec<_> = fields.into_iter().filter_map(label).collect();
    labels.sort();
    let best = labels.first().map(|label| label.0);
    let chosen = labels.into_iter().filter(|label| by_all || Some(label.0) == best).take(MAX_LABELS);
    chosen.map(|(_, _, text)| text).collect::<Vec<_>>().join(", ")
}
