//! The graph's rows: each file's facts as one blob, and a small summary that says which files are worth loading.

use std::collections::BTreeSet;

use rtk_code::Language;
use rtk_code::facts::{BindingId, Expr, ExprId, Facts, Import, Meaning, ScopeId, ScopeKind};
use rusqlite::Connection;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::dialects::Dialect;
use super::symbols::segments;
use crate::error::{Error, Result};
use crate::facet::{Facet, Insert};
use crate::index::FileId;
use crate::source::Source;

pub static FACET: Facet = Facet {
    schema: "CREATE TABLE graph_files (file INTEGER PRIMARY KEY, head BLOB NOT NULL, imports BLOB NOT NULL,
                 defined BLOB NOT NULL, mentioned BLOB NOT NULL);
             CREATE TABLE graph_facts (file INTEGER PRIMARY KEY, facts BLOB NOT NULL);",
    version: 3,
    extract,
    remove,
};

/// A file that has facts.
pub struct Summary {
    pub id: FileId,
    pub path: String,
    pub dialect: &'static Dialect,
    /// The full names of the namespaces that the file opens.
    pub namespaces: Vec<String>,
    pub defined: KeySet,
    pub mentioned: KeySet,
    imports: Vec<u8>,
}

#[derive(Default, Deserialize)]
pub struct Loaded {
    pub facts: Facts,
    /// The bindings, sorted by name, then by scope, then by position.
    pub by_name: Vec<BindingId>,
}

#[derive(Serialize, Deserialize)]
struct Head {
    language: Language,
    namespaces: Vec<String>,
}

/// The hash of a name, ignoring case. Hashes can collide, so a match must be confirmed in the facts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key([u8; 4]);

impl Key {
    pub fn of(name: &str) -> Self {
        let mix =
            |hash: u32, byte: u8| (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0193);
        Self(name.bytes().fold(0x811c_9dc5, mix).to_be_bytes())
    }

    /// The key that marks a file as adding members to the type of this name.
    pub fn extended(self) -> Self {
        Self(self.0.map(|byte| !byte))
    }

    /// The key that marks this name as defined outside any type or function.
    pub fn at_top(self) -> Self {
        Self(self.0.map(|byte| byte ^ 0x55))
    }

    /// The key that marks this name as that of a scope, so that it may qualify a definition.
    pub fn qualifying(self) -> Self {
        Self(self.0.map(|byte| byte ^ 0x33))
    }
}

/// Sorted keys, concatenated.
pub struct KeySet(Vec<u8>);

impl KeySet {
    fn of(keys: impl Iterator<Item = Key>) -> Self {
        Self(keys.collect::<BTreeSet<_>>().into_iter().flat_map(|key| key.0).collect())
    }

    pub fn has(&self, key: Key) -> bool {
        self.0
            .as_chunks()
            .0
            .binary_search_by_key(&u32::from_be_bytes(key.0), |&it| u32::from_be_bytes(it))
            .is_ok()
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.0.as_chunks().0.iter().copied().map(Key)
    }
}

impl Summary {
    pub fn imports(&self) -> Result<Vec<Import>> {
        decode(&self.imports)
    }
}

/// The summaries of all files that have facts, sorted by path.
pub fn summaries(db: &Connection) -> Result<Vec<Summary>> {
    let mut all = db.prepare_cached(
        "SELECT file, path, head, imports, defined, mentioned FROM graph_files CROSS JOIN files ON id = file",
    )?;
    let (mut rows, mut summaries) = (all.query([])?, Vec::new());
    while let Some(row) = rows.next()? {
        let Head { language, namespaces } = decode(&row.get::<_, Vec<u8>>(2)?)?;
        let Some(dialect) = Dialect::of(language) else { continue };
        let (id, path, imports) = (FileId(row.get(0)?), row.get(1)?, row.get(3)?);
        let (defined, mentioned) = (KeySet(row.get(4)?), KeySet(row.get(5)?));
        summaries.push(Summary { id, path, dialect, namespaces, defined, mentioned, imports });
    }
    summaries.sort_unstable_by(|one, other| one.path.cmp(&other.path));
    Ok(summaries)
}

pub fn facts(db: &Connection, id: FileId) -> Result<Loaded> {
    let mut one = db.prepare_cached("SELECT facts FROM graph_facts WHERE file = ?")?;
    one.query_row([id.0], |row| Ok(decode(row.get_ref(0)?.as_blob().unwrap_or_default())))?
}

/// The full name of the namespace that `scope` is, or is in.
pub fn namespace_of(facts: &Facts, scope: ScopeId) -> String {
    let name = |scope: ScopeId| match facts[scope].kind {
        ScopeKind::Namespace(name) => Some(facts[name].as_str()),
        _ => None,
    };
    let mut names: Vec<_> = facts.outward(scope).filter_map(name).filter(|name| !name.is_empty()).collect();
    names.reverse();
    names.join(".")
}

/// What a scope adds to the qualified names of the definitions in it.
pub fn scope_name(facts: &Facts, scope: ScopeId) -> Option<&str> {
    match (facts[scope].kind, facts[scope].owner) {
        (ScopeKind::Extension(of), _) => type_name(facts, of),
        (ScopeKind::Namespace(name), _) => Some(&facts[name]),
        (_, owner) => owner.map(|owner| facts[facts[owner].name].as_str()),
    }
}

/// The name of the type that an extension names.
pub fn type_name(facts: &Facts, named: ExprId) -> Option<&str> {
    let used = match facts[named] {
        Expr::Instance(of_type) => facts[of_type].as_use(),
        expr => expr.as_use(),
    };
    Some(&facts[used?.name])
}

fn extract(source: &Source) -> Insert {
    let Some((language, facts)) = source.language.zip(source.facts) else { return Box::new(|_, _| Ok(())) };
    let (mut defined, mut namespaces) = (Vec::new(), BTreeSet::new());
    for binding in facts.bindings.iter().filter(|binding| matches!(binding.meaning, Meaning::Definition(_))) {
        let key = Key::of(&facts[binding.name]);
        let is_at_top = matches!(facts[binding.scope].kind, ScopeKind::File | ScopeKind::Namespace(_));
        defined.extend([key].into_iter().chain(is_at_top.then(|| key.at_top())));
    }
    for (id, scope) in (0..).map(ScopeId).zip(&facts.scopes) {
        let qualifiers = scope_name(facts, id).into_iter().flat_map(segments);
        defined.extend(qualifiers.map(|name| Key::of(name).qualifying()));
        match scope.kind {
            ScopeKind::Extension(of) => {
                defined.extend(type_name(facts, of).map(|name| Key::of(name).extended()))
            }
            ScopeKind::Namespace(_) => _ = namespaces.insert(namespace_of(facts, id)),
            _ => {}
        }
    }
    let mut is_used = vec![false; facts.names.len()];
    facts.exprs.iter().filter_map(|expr| expr.as_use()).for_each(|used| is_used[used.name.0 as usize] = true);
    let mentioned =
        facts.names.iter().zip(is_used).filter(|(_, is_used)| *is_used).map(|(name, _)| Key::of(name));
    let (defined, mentioned) = (KeySet::of(defined.into_iter()).0, KeySet::of(mentioned).0);
    let head = encode(&Head { language, namespaces: namespaces.into_iter().collect() });
    let mut by_name: Vec<_> = (0..facts.bindings.len() as u32).map(BindingId).collect();
    by_name.sort_by_key(|&id| (&facts[facts[id].name], facts[id].scope));
    let (imports, facts) = (encode(&facts.imports), encode(&(facts, by_name)));
    Box::new(move |db, id| {
        db.prepare_cached("INSERT INTO graph_files VALUES (?, ?, ?, ?, ?)")?
            .execute((id.0, head, imports, defined, mentioned))?;
        db.prepare_cached("INSERT INTO graph_facts VALUES (?, ?)")?.execute((id.0, facts))?;
        Ok(())
    })
}

fn remove(db: &Connection, id: FileId) -> Result<()> {
    db.prepare_cached("DELETE FROM graph_files WHERE file = ?")?.execute([id.0])?;
    db.prepare_cached("DELETE FROM graph_facts WHERE file = ?")?.execute([id.0])?;
    Ok(())
}

/// Serialises with a trailing checksum, since ids in damaged facts could index out of bounds.
fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = postcard::to_allocvec(value).expect("facts are plain data");
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let sound = bytes.split_last_chunk().filter(|(body, sum)| xxh3_64(body).to_le_bytes() == **sum);
    sound
        .and_then(|(body, _)| postcard::from_bytes(body).ok())
        .ok_or_else(|| Error::Damaged("a file's facts cannot be read".into()))
}
