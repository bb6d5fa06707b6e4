//! Adds entries to the text of a JSON settings file, and takes them out again. Pure.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rtk_agents::settings::BYTE_ORDER_MARK;
use rtk_edit::set::{self, Node, Parsed};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::block::newline_of;
use super::{State, path_list};

/// In a path, stands for each element of an array.
pub const EACH: &str = "*";
const MATCHER: &str = "matcher";

/// One string that an installer wants in a settings file: a hook's command, a rule, a variable's value.
#[derive(Debug, Clone)]
pub struct Entry {
    /// Its name in messages.
    pub label: &'static str,
    /// The keys that lead to the string, with [`EACH`] for an array. Without an array the entry has the
    /// place to itself: a value that is there gives way, and comes back on uninstall.
    pub path: Vec<&'static str>,
    pub text: String,
    /// What is put at the path's first [`EACH`], or else at its end. It holds `text`.
    pub value: Value,
    pub owner: Owner,
}

/// How to tell whether a string in the file is the installer's own.
#[derive(Debug, Clone, Copy)]
pub enum Owner {
    /// By this test of its text, which does not depend on the binary's path.
    Marked(fn(&str) -> bool),
    /// The string lists folders, and this test picks the installer's own. The others are the user's.
    Listed(fn(&str) -> bool),
    /// The path of one of the program's stores, known by its last two parts wherever the data folder was.
    Store,
    /// The user may have written the same text, so only the receipt can say.
    Recorded,
    /// Like `Recorded`, but rtk and rgt both need it, so it stays until both are uninstalled.
    Shared,
}

/// What an uninstall needs beyond the entries themselves. Paths are joined with dots.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Undo {
    /// The entries, objects and arrays that were added.
    added: BTreeSet<String>,
    /// The original text of values that an entry replaced, and of objects and arrays that were empty.
    replaced: BTreeMap<String, String>,
    /// What was appended to a file that held no value.
    root: Option<String>,
}

impl Undo {
    /// For entries that were pasted by hand and have no receipt: assumes that their objects and arrays were added too.
    pub fn assumed(entries: &[Entry]) -> Undo {
        let paths =
            entries.iter().flat_map(|entry| (1..=entry.path.len()).map(|n| entry.path[..n].join(".")));
        Undo { added: paths.collect(), ..Undo::default() }
    }

    pub fn has_added(&self, entry: &Entry) -> bool {
        self.added.contains(&entry.path.join("."))
    }

    pub fn adopt(&mut self, entry: &Entry) {
        self.added.insert(entry.path.join("."));
    }

    pub fn merge(&mut self, other: Undo) {
        self.added.extend(other.added);
        self.replaced.extend(other.replaced);
        self.root = self.root.take().or(other.root);
    }

    /// Restores or removes each object and array that is now empty, the innermost first.
    pub fn tidy_all(&self, text: &str) -> Result<String, String> {
        let names: BTreeSet<&String> = self.added.iter().chain(self.replaced.keys()).collect();
        let mut containers = names.into_iter().rev().filter(|name| !name.contains(EACH));
        containers.try_fold(text.to_owned(), |text, name| tidy(&text, &keys_of(name), self))
    }

    /// Forgets all but the objects and arrays that hold something.
    pub fn keep_occupied(&mut self, text: &str) {
        let Ok(document) = Parsed::json(text) else { return };
        let is_filled =
            |node: &Node| !matches!(node.value, set::Value::Scalar(..)) && !document.is_blank(node);
        let is_occupied =
            |name: &str| !name.contains(EACH) && document.at(&keys_of(name)).is_some_and(is_filled);
        self.added.retain(|name| is_occupied(name));
        self.replaced.retain(|name, _| is_occupied(name));
        self.root.take_if(|_| !is_occupied(""));
    }
}

impl Entry {
    /// A hook as Claude Code, Codex and Gemini list them. An empty matcher matches every tool.
    pub(crate) fn nested_hook(
        label: &'static str,
        event: &'static str,
        matcher: &str,
        command: &str,
        timeout: u32,
        owner: Owner,
    ) -> Entry {
        let hooks = json!([{ "type": "command", "command": command, "timeout": timeout }]);
        let path = vec!["hooks", event, EACH, "hooks", EACH, "command"];
        Entry { label, path, text: command.into(), value: json!({ MATCHER: matcher, "hooks": hooks }), owner }
    }

    /// The keys of the object or array that `value` goes into, and its key there.
    fn container(&self) -> (&[&'static str], Option<&'static str>) {
        match self.path.iter().position(|&step| step == EACH) {
            Some(index) => (&self.path[..index], None),
            None => (&self.path[..self.path.len() - 1], self.path.last().copied()),
        }
    }

    pub(super) fn owns(&self, text: &str) -> bool {
        let ending = |path| Path::new(path).components().rev().take(2);
        text == self.text
            || match self.owner {
                Owner::Marked(is_ours) => is_ours(text),
                Owner::Listed(is_ours) => path_list::has(text, is_ours),
                Owner::Store => ending(text).eq(ending(&self.text)),
                Owner::Recorded | Owner::Shared => false,
            }
    }

    /// What takes the place of the string that is `found` there. A list keeps the user's folders.
    fn wanted(&self, found: Option<&str>) -> String {
        let (Owner::Listed(is_ours), Some(list)) = (self.owner, found) else { return self.text.clone() };
        let own = self.text.split(path_list::SEPARATOR).find(|folder| is_ours(folder));
        path_list::with(list, own.unwrap_or_default(), is_ours)
    }

    fn is_current(&self, found: Option<&str>) -> bool {
        found == Some(&self.wanted(found))
    }

    /// The user's folders in the list, if this entry is one.
    fn others_in(&self, list: &str) -> Option<String> {
        let Owner::Listed(is_ours) = self.owner else { return None };
        Some(path_list::without(list, is_ours))
    }

    /// How [`Undo`] names the user's folders that the install copied into a new list, from the environment.
    fn copied(&self, list: &str) -> String {
        format!("{}={list}", self.path.join("."))
    }

    /// The string at the end of the trail, or the source there if the entry is a number.
    fn spelling<'d>(&self, document: &Parsed<'d>, trail: &[&'d Node]) -> Option<&'d str> {
        let leaf = trail[self.path.len()];
        if self.value.is_number() { Some(document.source(leaf)) } else { leaf.text() }
    }

    /// The nodes from the root down to the entry's string.
    fn find<'d>(&self, document: &'d Parsed) -> Option<Vec<&'d Node>> {
        let ours = |trail: &Vec<&Node>| self.spelling(document, trail).is_some_and(|text| self.owns(text));
        trails(document, &self.path).into_iter().rfind(ours)
    }

    pub(super) fn state(&self, document: &Parsed) -> State {
        match self.find(document) {
            None => State::Missing,
            Some(trail) if self.has_other_matcher(&trail) => State::Outdated,
            Some(trail) if self.is_current(self.spelling(document, &trail)) => State::Current,
            Some(_) => State::Outdated,
        }
    }

    /// Whether the installed hook has an outdated matcher. An empty matcher covers every tool, so it is fine.
    fn has_other_matcher(&self, trail: &[&Node]) -> bool {
        let found = trail.get(self.container().0.len() + 1).and_then(|hook| hook.get(MATCHER)?.text());
        found
            .zip(self.value[MATCHER].as_str())
            .is_some_and(|(found, wanted)| !found.is_empty() && found != wanted)
    }

    /// The text with this entry in it and up to date.
    pub(super) fn add(&self, text: &str, undo: &mut Undo) -> Result<String, String> {
        let document = Parsed::json(text)?;
        let Some(root) = &document.root else {
            let is_mid_line = !text.trim_start_matches(BYTE_ORDER_MARK).is_empty() && !text.ends_with('\n');
            let newline = newline_of(text);
            let root = format!("{}{{}}{newline}", if is_mid_line { newline } else { "" });
            return self.add(&format!("{text}{}", undo.root.insert(root).as_str()), undo);
        };
        if let Some(trail) = self.find(&document) {
            // The user's own hooks may share the matcher, so the entry moves out instead.
            if self.has_other_matcher(&trail) {
                return self.add(&self.remove(text, undo)?, undo);
            }
            let leaf = trail[self.path.len()];
            let found = self.spelling(&document, &trail);
            return Ok(if self.is_current(found) {
                text.into()
            } else {
                document.replace(leaf, &json!(self.wanted(found)).to_string())
            });
        }

        let (keys, key) = self.container();
        let (mut container, mut depth) = (root, 0);
        loop {
            let (fits, name) = match self.path[depth] {
                EACH => (matches!(container.value, set::Value::Array(_)), "an array"),
                _ => (matches!(container.value, set::Value::Table(_)), "an object"),
            };
            if !fits {
                let place = if depth == 0 {
                    "the top level".into()
                } else {
                    format!("`{}`", keys[..depth].join("."))
                };
                return Err(format!("{place} is not {name}"));
            }
            let Some(inner) = keys.get(depth).and_then(|key| container.get(key)) else { break };
            (container, depth) = (inner, depth + 1);
        }

        let name = self.path.join(".");
        if let Some(theirs) = key.filter(|_| depth == keys.len()).and_then(|key| container.get(key)) {
            undo.replaced.insert(name, document.source(theirs).into());
            let is_list = matches!(self.owner, Owner::Listed(_));
            let value = if is_list { json!(self.wanted(theirs.text())) } else { self.value.clone() };
            return Ok(document.replace(theirs, &value.to_string()));
        }
        undo.replaced.remove(&name);
        undo.added.extend(
            self.others_in(&self.text).filter(|list| !list.is_empty()).map(|list| self.copied(&list)),
        );
        undo.added.insert(name);
        undo.added.extend((depth + 1..=keys.len()).map(|n| keys[..n].join(".")));
        if document.is_blank(container) {
            undo.replaced.insert(keys[..depth].join("."), document.source(container).into());
        }
        let missing = &self.path[depth + 1..=keys.len()];
        let value = missing.iter().rfold(self.value.clone(), |value, &step| match step {
            EACH => json!([value]),
            key => json!({ key: value }),
        });
        Ok(document.append(container, Some(self.path[depth]).filter(|&step| step != EACH), &value))
    }

    /// The text without this entry, and without what was only there to hold it.
    pub(super) fn remove(&self, text: &str, undo: &Undo) -> Result<String, String> {
        let mut text = text.to_owned();
        let name = self.path.join(".");
        let is_marked = matches!(self.owner, Owner::Marked(_) | Owner::Listed(_) | Owner::Store);
        // Every copy of a marked entry is ours. Of a recorded entry, at most one copy is.
        let is_recorded = undo.added.contains(&name) || undo.replaced.contains_key(&name);
        let copies = if is_marked { usize::MAX } else { usize::from(is_recorded) };
        for _ in 0..copies {
            let document = Parsed::json(&text)?;
            let Some(trail) = self.find(&document) else { break };
            let leaf = trail[self.path.len()];
            let others = leaf.text().and_then(|list| self.others_in(list));
            // The user may have changed a list since the install.
            let is_as_it_was = |source: &&String| {
                let was: String = serde_json::from_str(source).unwrap_or_default();
                others.as_ref().is_none_or(|others| *others == was)
            };
            if let Some(theirs) = undo.replaced.get(&name).filter(is_as_it_was) {
                return Ok(document.replace(leaf, theirs));
            }
            if let Some(others) =
                others.filter(|list| !list.is_empty() && !undo.added.contains(&self.copied(list)))
            {
                return Ok(document.replace(leaf, &json!(others).to_string()));
            }
            text = document.remove(self.removable(&trail));
        }
        let keys = self.container().0;
        for depth in (0..=keys.len()).rev() {
            text = tidy(&text, &keys[..depth], undo)?;
        }
        Ok(text)
    }

    /// The text without the first string at this entry's path that `is_rival` picks, and that string.
    pub(super) fn remove_rival(
        &self,
        text: &str,
        is_rival: &dyn Fn(&str) -> bool,
    ) -> Result<Option<(String, String)>, String> {
        let document = Parsed::json(text)?;
        Ok(trails(&document, &self.path).into_iter().find_map(|trail| {
            let command = trail[self.path.len()].text().filter(|command| is_rival(command))?;
            Some((document.remove(self.removable(&trail)), command.to_owned()))
        }))
    }

    /// The outermost array item that holds this entry and no other.
    fn removable<'d>(&self, trail: &[&'d Node]) -> &'d Node {
        let arrays = || (0..self.path.len()).rev().filter(|&depth| self.path[depth] == EACH);
        let array = arrays().find(|&depth| trail[depth].items().len() > 1).or(arrays().next_back());
        trail[array.map_or(self.path.len(), |depth| depth + 1)]
    }
}

fn keys_of(name: &str) -> Vec<&str> {
    name.split('.').filter(|key| !key.is_empty()).collect()
}

/// Every way to follow `path`, each as the nodes from the root down.
fn trails<'d>(document: &'d Parsed, path: &[&str]) -> Vec<Vec<&'d Node>> {
    let start = document.root.iter().map(|root| vec![root]).collect();
    path.iter().fold(start, |trails: Vec<Vec<&Node>>, &step| {
        let longer = trails.iter().flat_map(|trail| {
            let node = trail[trail.len() - 1];
            let next: Vec<&Node> = match step {
                EACH => node.items().iter().collect(),
                _ => node.get(step).into_iter().collect(),
            };
            next.into_iter().map(move |next| [trail.as_slice(), &[next]].concat())
        });
        longer.collect()
    })
}

/// The text with this source for the value at `path`, and the source that was there.
pub(super) fn swap(text: &str, path: &[&str], source: &str) -> Result<(String, String), String> {
    let document = Parsed::json(text)?;
    let node = document.at(path).ok_or_else(|| format!("`{}` is gone", path.join(".")))?;
    Ok((document.replace(node, source), document.source(node).into()))
}

/// If the object or array at `keys` is now empty, removes it or restores its original text.
pub(super) fn tidy(text: &str, keys: &[&str], undo: &Undo) -> Result<String, String> {
    let document = Parsed::json(text)?;
    let Some(container) = document.at(keys).filter(|node| document.is_blank(node)) else {
        return Ok(text.into());
    };
    let name = keys.join(".");
    if undo.added.contains(&name) {
        return Ok(document.remove(container));
    }
    let text = undo.replaced.get(&name).map_or(text.into(), |source| document.replace(container, source));
    let root = undo.root.as_deref().filter(|_| keys.is_empty());
    Ok(root.and_then(|root| text.strip_suffix(root)).unwrap_or(&text).into())
}
