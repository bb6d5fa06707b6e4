//! The facet that holds each file's public names, and whether a program starts in it.

use std::collections::HashSet;

use rtk_code::{Kind, Language, Symbol};
use xxhash_rust::xxh3::Xxh3Default;

use crate::error::Result;
use crate::facet::{Facet, Insert};
use crate::index::{FileId, Index};
use crate::source::Source;

pub static FACET: Facet = Facet {
    schema: "CREATE TABLE public_names (file INTEGER PRIMARY KEY, names TEXT NOT NULL);
             CREATE TABLE programs (file INTEGER PRIMARY KEY)",
    version: 2,
    extract,
    remove: |db, file| {
        db.prepare_cached("DELETE FROM public_names WHERE file = ?")?.execute([file.0])?;
        db.prepare_cached("DELETE FROM programs WHERE file = ?")?.execute([file.0])?;
        Ok(())
    },
};

/// One line of a file's stored names.
pub struct Name<'n> {
    /// A member's name is qualified: `Shape.area`.
    pub name: &'n str,
    /// How much it stands out in its file; 0 for a member.
    pub prominence: u32,
    /// The hash of the definition's lines, excluding those of its public members.
    pub hash: &'n str,
}

pub fn parse(names: &str) -> impl Iterator<Item = Name<'_>> {
    names.lines().filter_map(|line| {
        let (name, rest) = line.split_once('\t')?;
        let (prominence, hash) = rest.split_once('\t')?;
        Some(Name { name, prominence: prominence.parse().ok()?, hash })
    })
}

pub fn stored(index: &Index, file: FileId) -> Result<String> {
    let mut names = index.db.prepare_cached("SELECT names FROM public_names WHERE file = ?")?;
    Ok(names.query_row([file.0], |row| row.get(0))?)
}

pub fn programs(index: &Index) -> Result<HashSet<FileId>> {
    let mut all = index.db.prepare_cached("SELECT file FROM programs")?;
    Ok(all.query_map([], |row| row.get(0).map(FileId))?.collect::<Result<_, _>>()?)
}

fn extract(source: &Source) -> Insert {
    let mut collector =
        Collector { source, lines: Vec::new(), listed: listed_exports(source), names: String::new() };
    if !source.outline.symbols.is_empty()
        && (source.language.is_some() || super::role::is_other_code(source.path))
    {
        collector.lines = source.text.lines().collect();
        collector.collect(&source.outline.symbols, None);
    }
    let (names, is_program) = (collector.names, is_program(source));
    Box::new(move |db, file| {
        db.prepare_cached("INSERT INTO public_names VALUES (?, ?)")?.execute((file.0, names))?;
        if is_program {
            db.prepare_cached("INSERT INTO programs VALUES (?)")?.execute([file.0])?;
        }
        Ok(())
    })
}

struct Collector<'c> {
    source: &'c Source<'c>,
    lines: Vec<&'c str>,
    /// The names in a JavaScript file's export lists. `None` if the file is not a module, so that all is global.
    listed: Option<HashSet<&'c str>>,
    names: String,
}

impl Collector<'_> {
    fn collect(&mut self, symbols: &[Symbol], owner: Option<&Symbol>) {
        for symbol in symbols {
            let is_namespace = symbol.kind == Kind::Module && !symbol.children.is_empty();
            if symbol.kind == Kind::Impl {
                self.collect(&symbol.children, Some(symbol));
            } else if is_namespace && self.source.language != Some(Language::Rust) {
                self.collect(&symbol.children, None);
            } else if self.is_public(symbol, owner) {
                self.add(symbol, owner);
                if owner.is_none() && (is_type(symbol) || is_namespace) {
                    self.collect(&symbol.children, Some(symbol));
                }
            }
        }
    }

    fn add(&mut self, symbol: &Symbol, owner: Option<&Symbol>) {
        let members = symbol
            .children
            .iter()
            .filter(|member| owner.is_none() && is_type(symbol) && self.is_public(member, Some(symbol)));
        let (mut hash, mut next) = (Xxh3Default::new(), symbol.start_line);
        let gaps = members.map(|member| (member.start_line, member.end_line + 1));
        for (end, after) in gaps.chain([(symbol.end_line + 1, 0)]) {
            let own = self.lines.get(next.saturating_sub(1)..end.saturating_sub(1)).unwrap_or_default();
            // Lines are cut, or every symbol on one very long line would hash all of it.
            own.iter().for_each(|line| {
                hash.update(&line.as_bytes()[..line.trim_end().len().min(MAX_HASHED_LINE_BYTES)])
            });
            next = after;
        }
        let size = (symbol.end_line + 2).saturating_sub(symbol.line).max(2).ilog2();
        let prominence = match symbol.kind {
            _ if owner.is_some() || symbol.name == "module.exports" => 0,
            // A script's `app.use = function` is how a module offers a function; `View.render` is a member.
            Kind::Method if is_script(self.source) && !symbol.name.starts_with(char::is_uppercase) => {
                3 + size
            }
            Kind::Method => 0,
            _ if is_type(symbol) => 4 + size,
            Kind::Function | Kind::Macro => 3 + size,
            Kind::Constant => 2,
            _ => 1,
        };
        let qualifier = owner.map(|owner| format!("{}.", owner.name)).unwrap_or_default();
        let prefixes = ["module.exports.", "exports."];
        let name =
            prefixes.iter().find_map(|prefix| symbol.name.strip_prefix(prefix)).unwrap_or(&symbol.name);
        self.names += &format!("{qualifier}{name}\t{prominence}\t{:x}\n", hash.digest() as u32);
    }

    fn is_public(&self, symbol: &Symbol, owner: Option<&Symbol>) -> bool {
        let name = symbol.name.rsplit(['.', ':']).next().unwrap_or_default();
        let head = symbol.signature.split(['(', '=', '{']).next().unwrap_or_default();
        let says = |word: &str| head.split_whitespace().any(|own| own == word);
        let inherits = owner.is_some_and(|owner| matches!(owner.kind, Kind::Trait | Kind::Interface));
        let is_hidden = says("private") || says("protected") || name.starts_with('#');
        match self.source.language {
            _ if symbol.kind == Kind::Test => false,
            Some(Language::Rust) => symbol.signature.starts_with("pub ") || inherits,
            Some(Language::Go) => name.starts_with(char::is_uppercase),
            Some(Language::Java | Language::CSharp) => says("public") || inherits && !is_hidden,
            Some(Language::C | Language::Cpp) => owner.is_some() || !says("static"),
            Some(Language::JavaScript | Language::TypeScript | Language::Tsx) if owner.is_none() => {
                let object = symbol.name.split('.').next().unwrap_or_default();
                let is_listed = self.listed.as_ref().is_none_or(|listed| listed.contains(object));
                says("export")
                    || head.contains("exports")
                    || is_listed && (object == name || !name.starts_with('_'))
            }
            Some(Language::Python) if owner.is_some() && name == "__init__" => true,
            _ => !(is_hidden || name.starts_with('_') || says("defp") || says("local")),
        }
    }
}

const MAX_HASHED_LINE_BYTES: usize = 2_000;

fn is_type(symbol: &Symbol) -> bool {
    matches!(symbol.kind, Kind::Class | Kind::Struct | Kind::Enum | Kind::Trait | Kind::Interface)
}

fn is_script(source: &Source) -> bool {
    matches!(source.language, Some(Language::JavaScript | Language::TypeScript | Language::Tsx))
}

/// The words of a script's `export { … }`, `export default x` and `exports = …`.
fn listed_exports<'s>(source: &Source<'s>) -> Option<HashSet<&'s str>> {
    is_script(source).then_some(())?;
    let (mut words, mut is_module, mut in_list) = (HashSet::new(), !source.outline.imports.is_empty(), false);
    for line in source.text.lines() {
        let starts = ["export {", "export default ", "export = ", "module.exports", "exports."];
        let opens = starts.iter().any(|start| line.starts_with(start))
            || !line.starts_with(char::is_whitespace) && line.contains(" = module.exports = ");
        is_module |= opens || line.starts_with("export ");
        // `exports.tag = make(…)` exports the result, not `make`.
        let is_computed = line.starts_with("exports.") && line.contains('(');
        if opens && !is_computed || in_list {
            words.extend(line.split(|sign: char| !sign.is_alphanumeric() && sign != '_' && sign != '$'));
            in_list = !line.contains('}') && (in_list || line.ends_with('{') && !line.contains('('));
        }
    }
    is_module.then_some(words)
}

fn is_program(source: &Source) -> bool {
    let Some(language) = source.language else { return false };
    let is_main = |symbol: &Symbol| {
        matches!(symbol.kind, Kind::Function | Kind::Method) && symbol.name.eq_ignore_ascii_case("main")
    };
    let symbols = &source.outline.symbols;
    let name = source.path.rsplit('/').next().unwrap_or_default();
    match language {
        Language::Rust => {
            // A `pub fn main` in a module is there to be called by the real one.
            let starts = |symbol: &Symbol| name == "main.rs" || !symbol.signature.starts_with("pub");
            name != "build.rs" && symbols.iter().any(|symbol| is_main(symbol) && starts(symbol))
        }
        Language::Go | Language::C | Language::Cpp => symbols.iter().any(is_main),
        Language::Java | Language::CSharp => {
            let members = symbols.iter().flat_map(|outer| &outer.children);
            name == "Program.cs"
                || members.flat_map(|member| member.children.iter().chain([member])).any(is_main)
        }
        Language::Python => {
            name == "__main__.py"
                || matches!(name, "wsgi.py" | "asgi.py") && source.text.contains("\napp")
                || name != "setup.py" && source.text.contains("\nif __name__ ==")
        }
        _ => source.text.starts_with("#!") || matches!(name, "index.php" | "config.ru"),
    }
}
