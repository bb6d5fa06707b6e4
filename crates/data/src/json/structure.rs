//! Describes JSON by its types. The values at the same path are described once, together.

use std::io::Read;

use serde::de::DeserializeSeed;
use serde_json::Value;

use super::lenient;
use super::shape::{Arrays, Gather, Keys, Objects, Shape};
use crate::ReadError;

/// An object that fits in this many bytes takes one line.
const INLINE_BYTES: usize = 80;

#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// How many levels of objects show their keys.
    pub depth: usize,
    pub keys: Keys,
    /// Redacts each key separately, because in the finished text `password: string` would look like a secret.
    pub redact: &'a dyn Fn(&str) -> String,
}

/// The structure of one document, or the merged structure of several. The text is streamed, and accepted as by
/// [`parse`](super::parse).
pub fn structure(source: &mut dyn Read, options: Options) -> Result<String, ReadError> {
    let mut shape = Shape::default();
    lenient::stream(source, |text| {
        Gather { shape: &mut shape, keys: options.keys }.deserialize(text).map(drop)
    })?;
    if options.keys == Keys::CollapseMaps {
        shape.collapse_maps();
    }
    let types = options.describe(&shape, 0).join(" | ");
    Ok(match shape.count {
        1 => format!("{types}\n"),
        count => format!("{count} documents, each {types}\n"),
    })
}

impl Options<'_> {
    /// One description for each type among the values.
    fn describe(&self, shape: &Shape, level: usize) -> Vec<String> {
        let types = [
            shape.has_string.then(|| "string".into()),
            shape.has_number.then(|| "number".into()),
            shape.has_boolean.then(|| "boolean".into()),
            shape.objects.as_ref().map(|objects| self.objects(objects, level)),
            shape.arrays.as_ref().map(|arrays| self.arrays(arrays, level)),
            shape.has_null.then(|| "null".into()),
        ];
        types.into_iter().flatten().collect()
    }

    fn arrays(&self, Arrays { lengths, items }: &Arrays, level: usize) -> String {
        match self.describe(items, level).as_slice() {
            [] => "[]".into(),
            [only] => format!("[{lengths}] {only}"),
            several => format!("[{lengths}] ({})", several.join(" | ")),
        }
    }

    fn objects(&self, objects: &Objects, level: usize) -> String {
        if objects.fields.is_empty() {
            return "{}".into();
        }
        let count = match objects.lengths.to_string() {
            one if one == "1" => "1 key".to_owned(),
            count => format!("{count} keys"),
        };
        if level >= self.depth {
            return format!("{{… {count}}}");
        }
        let line = |(key, values): (&String, &Shape)| {
            let label = match self.label(key) {
                example if objects.is_map => format!("<{count} like {example}>"),
                key if values.count < objects.count => key + "?",
                key => key,
            };
            format!("{label}: {}", self.describe(values, level + 1).join(" | "))
        };
        let lines: Vec<String> = objects.fields.iter().map(line).collect();
        let inline = lines.join(", ");
        if inline.len() <= INLINE_BYTES && !inline.contains('\n') {
            return format!("{{{inline}}}");
        }
        let indent = "  ".repeat(level);
        format!("{{\n{indent}  {}\n{indent}}}", lines.join(&format!("\n{indent}  ")))
    }

    fn label(&self, key: &str) -> String {
        let key = (self.redact)(key);
        let is_plain = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-$@./".contains(c));
        if is_plain { key } else { Value::String(key).to_string() }
    }
}
