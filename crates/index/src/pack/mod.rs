//! Many files as one XML document, within a number of tokens if one is given.

mod fit;
mod form;
mod text;
mod xml;

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::Serialize;

use crate::error::Result;
use crate::index::{FileId, Index};
use crate::scope::Scope;
use form::Entry;
pub use form::Form;
pub use text::{refusal, remarks};

const MAX_LARGEST_FILES: usize = 10;
const MAX_FOCUSED_FILES: usize = 30;

pub struct PackRequest<'r> {
    pub scope: Scope<'r>,
    /// The fullest form that any file gets.
    pub form: Form,
    pub limit: Option<Limit<'r>>,
    /// Turns a path from the root into the path written in the pack.
    pub shown: &'r dyn Fn(&str) -> String,
}

#[derive(Debug, Clone, Copy)]
pub enum Limit<'l> {
    /// Packing fails if the pack would exceed the limit.
    Fail { tokens: usize },
    /// The least important files are cut down. Files that match `focus` count as the most important.
    Fit { tokens: usize, focus: Option<&'l str> },
}

#[derive(Debug, Serialize)]
pub struct Pack {
    pub xml: String,
    /// The tokens of the whole document. Counted only if there is a limit.
    pub tokens: Option<usize>,
    /// How many files the pack has in each form.
    pub forms: BTreeMap<Form, usize>,
    /// The omitted paths, grouped by reason.
    pub skipped: BTreeMap<String, Vec<String>>,
    /// How many files the focus found.
    pub focused: usize,
}

#[derive(Debug, Serialize)]
pub struct OverLimit {
    pub tokens: usize,
    /// Paths with their tokens, largest first. Empty if even a pack of no files exceeds the limit.
    pub largest: Vec<(String, usize)>,
}

/// The reason for a file that the caller may not read.
pub const DENIED: &str = "denied";
/// The reason for a file that did not fit even as a name.
pub const OVER_LIMIT: &str = "limit";

pub fn pack(index: &Index, request: &PackRequest) -> Result<Result<Pack, OverLimit>> {
    let PackRequest { scope, form, shown, .. } = *request;
    let mut skipped: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let mut skip = |reason: &str, path: &str| skipped.entry(reason.into()).or_default().push(shown(path));
    let mut entries = Vec::new();
    for (path, reason) in index.skipped()?.iter().filter(|(path, _)| scope.spans(path)) {
        skip(reason, path);
    }
    for file in index.files()?.iter().filter(|file| scope.spans(&file.path)) {
        if !(scope.may_read)(&file.path) {
            skip(DENIED, &file.path);
        } else if let Some(text) = index.text(&file.path) {
            entries.push(Entry::new(file.id, shown(&file.path), text, form));
        } else {
            skip(crate::Skip::Unreadable.name(), &file.path);
        }
    }

    let mut focused = 0;
    let (forms, tokens) = match request.limit {
        None => (vec![Some(form); entries.len()], None),
        Some(Limit::Fail { tokens: limit }) => {
            let costs = on_all_cores(&entries, |entry| entry.tokens(form));
            let tokens = costs.iter().sum::<usize>() + frame_tokens(form, &skipped, 0);
            if tokens > limit {
                let mut largest: Vec<_> = entries.into_iter().map(|entry| entry.path).zip(costs).collect();
                largest.sort_by_key(|&(_, tokens)| std::cmp::Reverse(tokens));
                largest.truncate(MAX_LARGEST_FILES);
                return Ok(Err(OverLimit { tokens, largest }));
            }
            (vec![Some(form); entries.len()], Some(tokens))
        }
        Some(Limit::Fit { tokens: limit, focus }) => {
            let order;
            (order, focused) = by_importance(index, scope, &entries, focus)?;
            let frame = |unnamed| frame_tokens(form, &skipped, unnamed);
            let Some((forms, tokens)) = fit::fit(&entries, &order, focused, limit, &frame) else {
                return Ok(Err(OverLimit { tokens: frame(entries.len()), largest: Vec::new() }));
            };
            (forms, Some(tokens))
        }
    };

    let chosen: Vec<_> = entries.iter().zip(forms).collect();
    let elements = on_all_cores(&chosen, |(entry, form)| form.map(|form| entry.element(form)));
    let (mut xml, mut forms) = (xml::opening(form), BTreeMap::new());
    for ((entry, _), element) in chosen.iter().zip(elements) {
        match element {
            Some(element) => {
                *forms.entry(element.form).or_default() += 1;
                xml += &element.xml;
            }
            None => skipped.entry(OVER_LIMIT.into()).or_default().push(entry.path.clone()),
        }
    }
    xml += &xml::closing(counts(&skipped));
    Ok(Ok(Pack { xml, tokens, forms, skipped, focused }))
}

fn counts(skipped: &BTreeMap<String, Vec<String>>) -> impl Iterator<Item = (&str, usize)> {
    skipped.iter().map(|(reason, paths)| (reason.as_str(), paths.len()))
}

/// No token spans a line end and the `<` after it, so the counts of a document's elements add up exactly.
fn frame_tokens(form: Form, skipped: &BTreeMap<String, Vec<String>>, unnamed: usize) -> usize {
    let closing = xml::closing(counts(skipped).chain((unnamed > 0).then_some((OVER_LIMIT, unnamed))));
    rtk_tokens::count(&(xml::opening(form) + &closing))
}

/// The entries' positions, most important first, and how many of them the focus found.
fn by_importance(
    index: &Index,
    scope: Scope,
    entries: &[Entry],
    focus: Option<&str>,
) -> Result<(Vec<usize>, usize)> {
    let positions: HashMap<FileId, usize> = entries.iter().map(|entry| entry.id).zip(0..).collect();
    let found =
        focus.map(|query| crate::weight::found_by(index, scope, query)).transpose()?.unwrap_or_default();
    let mut order: Vec<usize> =
        found.iter().filter_map(|id| positions.get(id).copied()).take(MAX_FOCUSED_FILES).collect();
    let focused = order.len();
    let weights = crate::weight::weights(index, &index.files()?)?;
    let weight = |position: usize| weights.get(&entries[position].id).copied().unwrap_or_default();
    let mut others: Vec<usize> = (0..entries.len()).filter(|position| !order.contains(position)).collect();
    others.sort_by(|&one, &other| weight(other).total_cmp(&weight(one)));
    order.extend(others);
    Ok((order, focused))
}

pub(crate) fn on_all_cores<'i, I: Sync, O: Send>(items: &'i [I], work: impl Fn(&'i I) -> O + Sync) -> Vec<O> {
    let next = AtomicUsize::new(0);
    let share = || {
        let positions = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        positions.map_while(|position| Some((position, work(items.get(position)?)))).collect::<Vec<_>>()
    };
    let mut done: Vec<_> = std::thread::scope(|scope| {
        let start =
            || std::thread::Builder::new().stack_size(crate::update::STACK_BYTES).spawn_scoped(scope, share);
        let workers: Vec<_> = (0..crate::update::cores()).map_while(|_| start().ok()).collect();
        let joined = workers.into_iter().map(|worker| worker.join());
        joined.flat_map(|share| share.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    });
    // Does all the work on this thread if no worker could be started.
    done.extend(share());
    done.sort_by_key(|&(position, _)| position);
    done.into_iter().map(|(_, result)| result).collect()
}
