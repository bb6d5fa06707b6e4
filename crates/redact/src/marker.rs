//! The markers that stand for secrets, and the numbers that tell different secrets apart.
//!
//! Values of each kind are numbered in the order in which they were seen, so a number reveals nothing.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::line::run_len;

const OPENING: &str = "[REDACTED_";
/// Beyond this many values, all are forgotten. A forgotten value gets a new number, never another value's.
const MAX_REMEMBERED: usize = 50_000;

/// What kind of secret a value is, judged from its shape or the text around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    ApiKey,
    Secret,
    Jwt,
    PrivateKey,
    Password,
}

/// In the order of `Kind`. A registry may store a kind's position, so a new kind goes last.
const KIND_NAMES: [&str; 5] = ["API_KEY", "SECRET", "JWT", "PRIVATE_KEY", "PASSWORD"];

/// Keeps numbers from one process to the next. Given the index of a kind and a value, it returns the value's
/// number within that kind, counting from 1; `None` if it cannot.
pub type Registry = Box<dyn FnMut(usize, &[u8]) -> Option<u32> + Send>;

/// Gives each secret its marker.
#[derive(Default)]
pub(crate) struct Numbering(Mutex<Numbers>);

#[derive(Default)]
struct Numbers {
    registry: Option<Registry>,
    by_hash: HashMap<u64, u32>,
    highest: [u32; KIND_NAMES.len()],
}

impl Numbering {
    pub(crate) fn kept_in(registry: Registry) -> Numbering {
        Numbering(Mutex::new(Numbers { registry: Some(registry), ..Numbers::default() }))
    }

    pub(crate) fn marker(&self, kind: Kind, value: &[u8]) -> String {
        let name = KIND_NAMES[kind as usize];
        match self.0.lock().unwrap_or_else(PoisonError::into_inner).of(kind, value) {
            1 => format!("{OPENING}{name}]"),
            number => format!("{OPENING}{name}_{number}]"),
        }
    }
}

impl Numbers {
    fn of(&mut self, kind: Kind, value: &[u8]) -> u32 {
        let mut hasher = DefaultHasher::new();
        (kind, value).hash(&mut hasher);
        let hash = hasher.finish();
        if let Some(&number) = self.by_hash.get(&hash) {
            return number;
        }
        let highest = &mut self.highest[kind as usize];
        let registered = self.registry.as_mut().and_then(|registry| registry(kind as usize, value));
        let number = registered.unwrap_or_else(|| {
            // The registry failed. Stop using it, or it could later give this number to another value.
            self.registry = None;
            highest.saturating_add(1)
        });
        *highest = number.max(*highest);
        if self.by_hash.len() == MAX_REMEMBERED {
            self.by_hash.clear();
        }
        self.by_hash.insert(hash, number);
        number
    }
}

/// Whether `text` holds a marker, and so differs from its source.
pub fn contains_marker(text: &str) -> bool {
    markers(text.as_bytes()).next().is_some()
}

pub fn markers(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    parsed_markers(text).map(|(marker, _)| marker)
}

/// `text` with the numbers taken out of its markers, to compare texts that were numbered separately.
pub fn without_numbers(text: &[u8]) -> Vec<u8> {
    let (mut out, mut copied) = (Vec::with_capacity(text.len()), 0);
    for (marker, name_end) in parsed_markers(text) {
        out.extend_from_slice(&text[copied..name_end]);
        copied = marker.end - 1;
    }
    out.extend_from_slice(&text[copied..]);
    out
}

/// Each marker, and where the name of its kind ends.
fn parsed_markers(text: &[u8]) -> impl Iterator<Item = (Range<usize>, usize)> {
    memchr::memchr_iter(b'[', text).filter_map(|start| {
        let rest = text[start..].strip_prefix(OPENING.as_bytes())?;
        let rest = KIND_NAMES.iter().find_map(|name| rest.strip_prefix(name.as_bytes()))?;
        let name_end = text.len() - rest.len();
        let number_len = match rest {
            [b'_', digits @ ..] if digits.first().is_some_and(u8::is_ascii_digit) => {
                1 + run_len(digits, |byte| byte.is_ascii_digit())
            }
            _ => 0,
        };
        (rest.get(number_len) == Some(&b']')).then_some((start..name_end + number_len + 1, name_end))
    })
}
