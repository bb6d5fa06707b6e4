//! The languages whose names all live in one tree of namespaces, whatever file they are in.

use rtk_text::paths::folder_of;

use super::{Dialect, Located, Sharing};
use crate::graph::layout::{Layout, join, nearest};

pub const JAVA: Dialect = shared("java", namespace);
pub const CSHARP: Dialect = shared("csharp", namespace);
pub const C: Dialect = shared("c", included);
pub const RUBY: Dialect =
    Dialect { checks_overrides: false, constructors: &["initialize"], ..shared("ruby", required) };
pub const PHP: Dialect =
    Dialect { has_implicit_this: false, constructors: &["__construct"], ..shared("php", used_or_included) };

const fn shared(family: &'static str, locate: fn(&Layout, &str, &str) -> Located) -> Dialect {
    Dialect { sharing: Sharing::Project, has_implicit_this: true, ..Dialect::new(family, locate) }
}

fn namespace(_: &Layout, _: &str, name: &str) -> Located {
    Located::Namespace(name.to_owned())
}

fn beside(layout: &Layout, from: &str, path: &str) -> Option<String> {
    join(folder_of(from), path).filter(|file| layout.has(file))
}

/// Resolves an include. The build's search paths are unknown, so any folder may match. An empty path means `::name`.
fn included(layout: &Layout, from: &str, path: &str) -> Located {
    if path.is_empty() {
        return namespace(layout, from, path);
    }
    let elsewhere = || nearest(from, layout.ending_in(path).filter(|file| *file != from)).map(str::to_owned);
    beside(layout, from, path).filter(|file| file != from).or_else(elsewhere).into()
}

/// `require_relative` gives a path that begins with a dot.
fn required(layout: &Layout, from: &str, feature: &str) -> Located {
    if feature.is_empty() {
        return namespace(layout, from, feature);
    }
    let path = format!("{}.rb", feature.trim_end_matches(".rb"));
    if feature.starts_with('.') {
        return beside(layout, from, &path).into();
    }
    let is_on_load_path = |file: &&str| {
        let root = file[..file.len() - path.len()].trim_end_matches('/');
        matches!(root.rsplit('/').next(), Some("" | "lib" | "test" | "spec" | "src" | "app"))
    };
    nearest(from, layout.ending_in(&path).filter(is_on_load_path)).map(str::to_owned).into()
}

/// Resolves a PHP import. The facts mark a file include with a leading `./`; anything else is a namespace.
fn used_or_included(layout: &Layout, from: &str, module: &str) -> Located {
    match module.strip_prefix("./") {
        Some(path) => included(layout, from, path),
        None => namespace(layout, from, module),
    }
}
