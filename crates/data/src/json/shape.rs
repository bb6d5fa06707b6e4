//! The types of all the values at one path in a JSON text. It is gathered while streaming, so its size is that of the
//! structure and not of the data.

use std::collections::HashMap;
use std::fmt;

use indexmap::IndexMap;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

/// How many keys make an object a map: if they look like ids, if their values are similar objects, if their values have
/// one type, and in any case.
const MIN_IDS: usize = 3;
const MIN_RECORDS: usize = 20;
const MIN_ENTRIES: usize = 100;
const MIN_MIXED_ENTRIES: usize = 10_000;
/// Maps are collapsed at the end, or earlier once they gather this many keys.
const MAX_UNCOLLAPSED_KEYS: usize = 50_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keys {
    /// The keys of a map are counted, and their values described once.
    CollapseMaps,
    All,
}

#[derive(Default)]
pub(super) struct Shape {
    /// How many values occur at this path.
    pub count: usize,
    pub has_string: bool,
    pub has_number: bool,
    pub has_boolean: bool,
    pub has_null: bool,
    pub objects: Option<Box<Objects>>,
    pub arrays: Option<Box<Arrays>>,
}

#[derive(Default)]
pub(super) struct Arrays {
    pub lengths: Span,
    pub items: Shape,
}

#[derive(Default)]
pub(super) struct Objects {
    pub count: usize,
    pub lengths: Span,
    /// In order of first occurrence. A map has one entry: an example key, with the merged shape of all its values.
    pub fields: IndexMap<String, Shape>,
    pub is_map: bool,
    /// How many keys were added here or below since maps were last collapsed, and how many keys that left.
    new_keys: usize,
    kept_keys: usize,
}

/// The minimum and maximum of some sizes.
#[derive(Default, Clone, Copy)]
pub(super) struct Span(Option<(usize, usize)>);

impl Span {
    fn add(&mut self, size: usize) {
        self.merge(Span(Some((size, size))));
    }

    fn merge(&mut self, other: Span) {
        self.0 =
            self.0.into_iter().chain(other.0).reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
    }
}

impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0.unwrap_or_default() {
            (min, max) if min == max => write!(out, "{max}"),
            (min, max) => write!(out, "{min}..{max}"),
        }
    }
}

impl Shape {
    /// Collapses each map here and below, and returns how many keys are left.
    pub fn collapse_maps(&mut self) -> usize {
        self.objects.as_mut().map_or(0, |objects| objects.collapse_maps())
            + self.arrays.as_mut().map_or(0, |arrays| arrays.items.collapse_maps())
    }

    fn merge(&mut self, other: Shape) {
        self.count += other.count;
        self.has_string |= other.has_string;
        self.has_number |= other.has_number;
        self.has_boolean |= other.has_boolean;
        self.has_null |= other.has_null;
        if let Some(other) = other.objects {
            self.objects.get_or_insert_default().merge(*other);
        }
        if let Some(other) = other.arrays {
            let arrays = self.arrays.get_or_insert_default();
            arrays.lengths.merge(other.lengths);
            arrays.items.merge(other.items);
        }
    }

    /// Which types other than null there are.
    fn types(&self) -> [bool; 5] {
        [self.has_string, self.has_number, self.has_boolean, self.objects.is_some(), self.arrays.is_some()]
    }
}

impl Objects {
    fn field(&mut self, key: String) -> &mut Shape {
        if self.is_map { &mut self.fields[0] } else { self.fields.entry(key).or_default() }
    }

    fn merge(&mut self, other: Objects) {
        self.count += other.count;
        self.lengths.merge(other.lengths);
        other.fields.into_iter().for_each(|(key, values)| self.field(key).merge(values));
        if other.is_map {
            self.collapse();
        }
    }

    fn collapse_maps(&mut self) -> usize {
        if self.looks_like_map() {
            self.collapse();
        }
        self.fields.values_mut().map(|values| 1 + values.collapse_maps()).sum()
    }

    fn collapse(&mut self) {
        let example = self.fields.keys().find(|key| !key.is_empty()).cloned().unwrap_or_default();
        let mut all = Shape::default();
        std::mem::take(&mut self.fields).into_values().for_each(|values| all.merge(values));
        self.fields.insert(example, all);
        self.is_map = true;
    }

    /// Whether the keys are data rather than the names of a record's parts.
    fn looks_like_map(&self) -> bool {
        let (keys, values) = (self.fields.len(), || self.fields.values());
        if keys >= MIN_MIXED_ENTRIES || keys >= MIN_IDS && self.fields.keys().all(|key| is_id(key)) {
            return true;
        }
        // Keys that most of several objects have are columns, however many there are.
        let are_columns =
            self.count > 1 && values().filter(|field| field.count * 2 > self.count).count() * 2 > keys;
        let types = (0..5).filter(|&kind| values().any(|field| field.types()[kind])).count();
        if keys < MIN_RECORDS || are_columns || types > 1 {
            return false;
        }
        let (mut records, mut with_key) = (0, HashMap::<&str, usize>::new());
        for objects in values().filter_map(|field| field.objects.as_ref()) {
            records += objects.count;
            objects.fields.iter().for_each(|(key, field)| *with_key.entry(key).or_default() += field.count);
        }
        keys >= MIN_ENTRIES || with_key.values().any(|count| count * 5 >= records * 4)
    }
}

/// Adds the next value of a text to a shape, and gives the number of keys that this added.
pub(super) struct Gather<'a> {
    pub shape: &'a mut Shape,
    pub keys: Keys,
}

impl<'de> DeserializeSeed<'de> for Gather<'_> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, text: D) -> Result<usize, D::Error> {
        self.shape.count += 1;
        text.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Gather<'_> {
    type Value = usize;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any value")
    }

    fn visit_str<E>(self, _: &str) -> Result<usize, E> {
        self.shape.has_string = true;
        Ok(0)
    }

    fn visit_f64<E>(self, _: f64) -> Result<usize, E> {
        self.shape.has_number = true;
        Ok(0)
    }

    fn visit_u64<E: serde::de::Error>(self, _: u64) -> Result<usize, E> {
        self.visit_f64(0.0)
    }

    fn visit_i64<E: serde::de::Error>(self, _: i64) -> Result<usize, E> {
        self.visit_f64(0.0)
    }

    fn visit_bool<E>(self, _: bool) -> Result<usize, E> {
        self.shape.has_boolean = true;
        Ok(0)
    }

    fn visit_unit<E>(self) -> Result<usize, E> {
        self.shape.has_null = true;
        Ok(0)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<usize, A::Error> {
        let (arrays, mut length, mut added) = (self.shape.arrays.get_or_insert_default(), 0, 0);
        while let Some(below) =
            items.next_element_seed(Gather { shape: &mut arrays.items, keys: self.keys })?
        {
            length += 1;
            added += below;
        }
        arrays.lengths.add(length);
        Ok(added)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<usize, A::Error> {
        let (objects, mut length, mut added) = (self.shape.objects.get_or_insert_default(), 0, 0);
        objects.count += 1;
        while let Some(key) = entries.next_key()? {
            let shape = objects.field(key);
            let new_keys =
                usize::from(shape.count == 0) + entries.next_value_seed(Gather { shape, keys: self.keys })?;
            length += 1;
            added += new_keys;
            objects.new_keys += new_keys;
            if self.keys == Keys::CollapseMaps
                && objects.new_keys > objects.kept_keys.max(MAX_UNCOLLAPSED_KEYS)
            {
                (objects.new_keys, objects.kept_keys) = (0, objects.collapse_maps());
            }
        }
        objects.lengths.add(length);
        Ok(added)
    }
}

/// A number, date, UUID, hash, address or `prefix_123`.
fn is_id(key: &str) -> bool {
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let is_figure =
        |text: &str| has_digit(text) && text.chars().all(|c| c.is_ascii_digit() || "-.:/ TZ+".contains(c));
    let tail = key.rsplit(['_', '-', ':']).next().unwrap_or(key);
    let digit_runs = tail.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count();
    is_figure(key)
        || key.len() >= 7 && has_digit(key) && key.chars().all(|c| c.is_ascii_hexdigit() || c == '-')
        || tail.len() >= 3 && is_figure(tail)
        || tail.len() >= 8 && digit_runs >= 2 && tail.chars().all(|c| c.is_ascii_alphanumeric())
        || key.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'))
}
