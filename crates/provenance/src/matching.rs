//! Decides which value of an edited source states the same fact as an old one. In doubt, none does.

use std::collections::{HashMap, HashSet};

use rtk_values::{Identity, Label, Role};

/// A raw node, as far as matching needs it.
pub(crate) struct Fact {
    pub row: i64,
    pub value: String,
    pub is_date: bool,
    pub header: String,
    pub identity: Identity,
}

/// The values of a source at one time, by scope and column, in the order of the file.
#[derive(Default)]
pub(crate) struct Facts(HashMap<(u64, u64, bool), Vec<Fact>>);

/// The matching node's row, or else the rows of the candidates.
pub(crate) type Verdict = Result<i64, Vec<i64>>;

impl FromIterator<Fact> for Facts {
    fn from_iter<All: IntoIterator<Item = Fact>>(all: All) -> Self {
        let mut facts = Self::default();
        for fact in all {
            facts.0.entry((fact.identity.scope, fact.identity.column, fact.is_date)).or_default().push(fact);
        }
        facts
    }
}

impl Facts {
    fn column_of(&self, fact: &Fact) -> &[Fact] {
        self.0.get(&(fact.identity.scope, fact.identity.column, fact.is_date)).map_or(&[], Vec::as_slice)
    }

    /// The columns in the fact's scope that `other` lacks.
    fn columns_not_in(&self, other: &Self, fact: &Fact) -> Vec<&[Fact]> {
        let is_own = |key: &(u64, u64, bool)| {
            (key.0, key.2) == (fact.identity.scope, fact.is_date) && !other.0.contains_key(key)
        };
        self.0.iter().filter(|(key, _)| is_own(key)).map(|(_, column)| column.as_slice()).collect()
    }

    /// Finds `old` among these values. `before` has the values that stood beside it, if all are still stored.
    pub fn find(&self, old: &Fact, before: Option<&Self>) -> Verdict {
        let column = self.column_of(old);
        let Some(before) = before else {
            return if let [only] = namesakes(column, old)[..] {
                Ok(only.row)
            } else {
                Err(rows(column, old))
            };
        };
        if !column.is_empty() {
            return find_row(old, before.column_of(old), column).ok_or_else(|| rows(column, old));
        }
        let (was, added) = (before.column_of(old), self.columns_not_in(before, old));
        let renamed: Vec<_> = added.iter().filter(|column| is_renamed(was, column)).collect();
        let rivals =
            |column| before.columns_not_in(self, old).iter().filter(|was| is_renamed(was, column)).count();
        match renamed[..] {
            [column] if rivals(column) == 1 => find_row(old, was, column).ok_or_else(|| rows(column, old)),
            _ => Err(added.iter().flat_map(|column| rows(column, old)).collect()),
        }
    }
}

fn namesakes<'a>(column: &'a [Fact], of: &Fact) -> Vec<&'a Fact> {
    column.iter().filter(|fact| fact.identity.labels == of.identity.labels).collect()
}

/// The rows that share a label or the value with `old`, the most alike first.
fn rows(column: &[Fact], old: &Fact) -> Vec<i64> {
    let likeness = |fact: &Fact| {
        let shared = fact.identity.labels.iter().filter(|label| old.identity.labels.contains(label)).count();
        2 * shared + usize::from(fact.value == old.value) + usize::from(old.identity.labels.is_empty())
    };
    let mut alike: Vec<_> = column.iter().filter(|fact| likeness(fact) > 0).collect();
    alike.sort_by_key(|fact| std::cmp::Reverse(likeness(fact)));
    alike.iter().map(|fact| fact.row).collect()
}

fn find_row(old: &Fact, was: &[Fact], is: &[Fact]) -> Option<i64> {
    match (&namesakes(was, old)[..], &namesakes(is, old)[..]) {
        ([_], [only]) => return Some(only.row),
        (twins @ [_, _, ..], now @ [_, ..]) => return find_twin(old, twins, now),
        _ => {}
    }
    let now: Vec<_> = is.iter().filter(|new| may_be_same(old, new)).collect();
    let first = now.first()?;
    let twins: Vec<_> = was.iter().filter(|other| may_be_same(other, first)).collect();
    match (&twins[..], &now[..]) {
        ([_], [new]) => (old.value == new.value || is_same_record(old, new)).then_some(new.row),
        ([_, _, ..], _) if twins.len() == namesakes(was, old).len() => find_twin(old, &twins, &now),
        _ => None,
    }
}

/// Among values with the same names only the order is left, and it counts only where the values confirm it.
fn find_twin(old: &Fact, was: &[&Fact], is: &[&Fact]) -> Option<i64> {
    let rank = was.iter().position(|twin| twin.row == old.row)?;
    let changed: Vec<_> = (0..was.len().min(is.len())).filter(|&at| was[at].value != is[at].value).collect();
    let is_in_place = is.len() >= was.len() && changed.is_empty()
        || is.len() == was.len() && changed.len() == 1 && changed[0] != rank;
    is_in_place.then(|| is[rank].row)
}

fn names(fact: &Fact) -> impl Iterator<Item = &Label> {
    fact.identity.labels.iter().filter(|label| label.role != Role::Status)
}

/// Whether `new` has the label in its own column, or in a column that `old` lacks if its own is gone.
fn has_label(old: &Fact, new: &Fact, label: &Label) -> Option<bool> {
    let labels = &new.identity.labels;
    let is_added = |other: &Label| old.identity.labels.iter().all(|known| known.field != other.field);
    match labels.iter().find(|other| other.field == label.field) {
        Some(other) => Some(other.text == label.text),
        None if labels.iter().any(|other| is_added(other) && other.text == label.text) => Some(true),
        None => labels.iter().any(is_added).then_some(false),
    }
}

/// Whether a name agrees and none differs.
fn may_be_same(old: &Fact, new: &Fact) -> bool {
    let agreements = || names(old).filter_map(|label| has_label(old, new, label));
    agreements().next().is_some() && agreements().all(|agrees| agrees)
}

/// Whether the labels alone leave no doubt. A status may name a subtotal, unless the row has an identifier.
fn is_same_record(old: &Fact, new: &Fact) -> bool {
    let has_identifier = names(old).any(|label| label.role == Role::Identifier);
    let is_kept = |label: &Label| {
        label.role == Role::Status && has_identifier || has_label(old, new, label) == Some(true)
    };
    let mut sections = names(new).filter(|label| label.role == Role::Section);
    old.identity.labels.iter().all(is_kept) && sections.all(|section| old.identity.labels.contains(section))
}

/// Whether a column is an old one under another header: it has all the old values, and names no other period.
fn is_renamed(was: &[Fact], is: &[Fact]) -> bool {
    let (old, new) = (was[0].header.to_lowercase(), is[0].header.to_lowercase());
    let digits = |header: &str| header.replace(|sign: char| !sign.is_numeric(), "");
    let distinct = was.iter().map(|fact| &fact.value).collect::<HashSet<_>>().len();
    !old.is_empty() && digits(&old) == digits(&new) && (distinct > 1 || new.contains(&old)) && {
        let kept: HashSet<_> = is.iter().map(|fact| (&fact.identity.labels, &fact.value)).collect();
        was.iter().all(|fact| kept.contains(&(&fact.identity.labels, &fact.value)))
    }
}
