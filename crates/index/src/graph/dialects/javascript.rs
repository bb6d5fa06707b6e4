//! Resolves JavaScript and TypeScript imports: relative paths, `tsconfig.json` and a workspace's packages.

use std::collections::HashMap;
use std::iter::successors;
use std::rc::Rc;

use rtk_text::paths::folder_of;
use serde_json::Value;

use super::{Dialect, Located};
use crate::graph::layout::{Layout, join, nearest};

pub const JAVASCRIPT: Dialect =
    Dialect { constructors: &["constructor"], ..Dialect::new("javascript", locate) };

const TYPED: [&str; 5] = [".ts", ".tsx", ".mts", ".cts", ".d.ts"];
const PLAIN: [&str; 4] = [".js", ".jsx", ".mjs", ".cjs"];
/// The limit on config files read, which also ends a cycle of `extends`.
const MAX_CONFIGS: usize = 8;

fn locate(layout: &Layout, from: &str, module: &str) -> Located {
    let module = module.split_once('?').map_or(module, |(path, _query)| path);
    let file = |path: String| file_at(layout, from, &path);
    if matches!(module.split('/').next(), Some("." | "..")) {
        return join(folder_of(from), module).and_then(file).into();
    }
    let folders =
        || successors(Some(folder_of(from)), |folder| (!folder.is_empty()).then(|| folder_of(folder)));
    let nearest_of = |names: &[&str]| {
        folders()
            .find_map(|folder| names.iter().filter_map(|name| join(folder, name)).find(|it| layout.has(it)))
    };
    let candidates = if module.starts_with('#') {
        nearest_of(&["package.json"]).map(|manifest| entries(layout, &manifest, "imports", module))
    } else {
        None
    };
    let mapped = || {
        let config = nearest_of(&["tsconfig.json", "jsconfig.json"])?;
        layout.cached(&config, || Mapping::of(layout, &config)).paths_for(module).into_iter().find_map(file)
    };
    let in_workspace = || in_package(layout, from, module)?.into_iter().find_map(file);
    candidates.into_iter().flatten().find_map(file).or_else(mapped).or_else(in_workspace).into()
}

/// The file that an import path names. The path may lack its extension, use the compiled file's, or be a folder.
fn file_at(layout: &Layout, from: &str, path: &str) -> Option<String> {
    let is_typed = TYPED.iter().any(|ending| from.ends_with(ending));
    let endings = if is_typed { [&TYPED[..], &PLAIN] } else { [&PLAIN[..], &TYPED] }.concat();
    let with_ending =
        |stem: &str| endings.iter().map(|ending| format!("{stem}{ending}")).find(|it| layout.has(it));
    let source = || with_ending(PLAIN.iter().find_map(|ending| path.strip_suffix(ending))?);
    let exact = || layout.has(path).then(|| path.to_owned());
    (if is_typed { source().or_else(exact) } else { exact().or_else(source) })
        .or_else(|| with_ending(path))
        .or_else(|| with_ending(&join(path, "index")?))
}

fn json(layout: &Layout, path: &str) -> Rc<Value> {
    let parse = || rtk_data::json::parse(&layout.text(path)?).ok()?.into_iter().next();
    layout.cached(path, || parse().unwrap_or_default())
}

/// The part of `name` that the `*` in `pattern` matches. Empty if the pattern has no `*` and equals `name`.
fn matched<'n>(pattern: &str, name: &'n str) -> Option<&'n str> {
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == name).then_some(""),
    }
}

/// The paths, relative to `folder`, that a table of patterns maps `name` to. The most specific pattern comes first.
fn looked_up(table: &Value, folder: &str, name: &str) -> Vec<String> {
    let rows = table.as_object().into_iter().flatten();
    let mut rows: Vec<_> =
        rows.filter_map(|(pattern, targets)| Some((matched(pattern, name)?, targets))).collect();
    rows.sort_by_key(|(star, _)| star.len());
    let paths = rows
        .into_iter()
        .flat_map(|(star, targets)| strings(targets).into_iter().map(move |it| it.replace('*', star)));
    paths.filter_map(|path| join(folder, &path)).collect()
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(conditions) => conditions.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// The `baseUrl` and `paths` of a `tsconfig.json`, and of those that it extends or refers to.
#[derive(Default)]
struct Mapping {
    base: Option<String>,
    /// The `paths` table, and the folder of the config file that has it.
    paths: Option<(Value, String)>,
}

impl Mapping {
    fn of(layout: &Layout, config: &str) -> Self {
        let (mut mapping, mut pending) = (Self::default(), vec![config.to_owned()]);
        for _ in 0..MAX_CONFIGS {
            let Some(path) = pending.pop() else { break };
            let (config, folder) = (json(layout, &path), folder_of(&path));
            let options = &config["compilerOptions"];
            mapping.base = mapping.base.or_else(|| join(folder, options["baseUrl"].as_str()?));
            mapping.paths =
                mapping.paths.or_else(|| Some((options.get("paths")?.clone(), folder.to_owned())));
            for other in strings(&config["references"]).into_iter().rev().chain(strings(&config["extends"])) {
                let spellings = ["", ".json"].map(|ending| join(folder, &format!("{other}{ending}")));
                pending.extend(spellings.into_iter().flatten().find(|it| layout.has(it)));
            }
        }
        mapping
    }

    fn paths_for(&self, module: &str) -> Vec<String> {
        let mapped = self
            .paths
            .iter()
            .flat_map(|(table, folder)| looked_up(table, self.base.as_ref().unwrap_or(folder), module));
        mapped.chain(self.base.as_ref().and_then(|base| join(base, module))).collect()
    }
}

/// The paths that a manifest's `exports` or `imports` give for `name`.
fn entries(layout: &Layout, manifest: &str, field: &str, name: &str) -> Vec<String> {
    looked_up(&json(layout, manifest)[field], folder_of(manifest), name)
}

/// Where `module` may be, if it is in one of the project's own packages.
fn in_package(layout: &Layout, from: &str, module: &str) -> Option<Vec<String>> {
    let packages = layout.cached("packages", || {
        let mut packages = HashMap::<String, Vec<String>>::new();
        for path in layout.ending_in("package.json") {
            if let Some(name) = json(layout, path)["name"].as_str() {
                packages.entry(name.to_owned()).or_default().push(path.to_owned());
            }
        }
        packages
    });
    let slash = module.match_indices('/').nth(usize::from(module.starts_with('@')));
    let (name, inner) = module.split_at(slash.map_or(module.len(), |(at, _)| at));
    let path = nearest(from, packages.get(name)?.iter().map(String::as_str))?;
    let (manifest, folder) = (json(layout, path), folder_of(path));
    let mut named = entries(layout, path, "exports", &format!(".{inner}"));
    if inner.is_empty() {
        let exports = Some("exports").filter(|_| manifest["exports"].get(".").is_none());
        let fields = ["source"].into_iter().chain(exports).chain(["module", "main", "types"]);
        named.extend(fields.flat_map(|field| strings(&manifest[field])).filter_map(|it| join(folder, it)));
    }
    // The entries mostly name built files. Their sources are preferred: they are more useful, and exist before a build.
    let source_of = |built: &String| {
        let below = built.strip_prefix(folder)?.trim_start_matches('/');
        join(folder, &format!("src/{}", below.split_once('/')?.1))
    };
    let sources: Vec<_> =
        named.iter().filter_map(source_of).chain(join(folder, &format!("src{inner}"))).collect();
    Some(sources.into_iter().chain(named).chain(join(folder, inner)).collect())
}
