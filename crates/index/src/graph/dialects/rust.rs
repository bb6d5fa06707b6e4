//! Resolves Rust's paths to the files of modules and the crates of a workspace.

use std::collections::HashMap;
use std::iter::successors;

use rtk_text::paths::{folder_of, name_of};

use super::{Conformance, Dialect, Located};
use crate::graph::layout::{Layout, join, nearest};

pub const RUST: Dialect =
    Dialect { submodule, conformance: Conformance::Block, ..Dialect::new("rust", locate) };

fn locate(layout: &Layout, from: &str, module: &str) -> Located {
    if let Some(file) = module.strip_prefix("./") {
        return join(folder_of(from), file).filter(|file| layout.has(file)).into();
    }
    let upward = || successors(Some(from.to_owned()), |file| parent(layout, file));
    match module.split_once("::").unwrap_or((module, "")) {
        ("crate", _) => upward().last(),
        ("super", _) => upward().nth(module.split("::").count()),
        ("self", "") => Some(from.to_owned()),
        ("self", below) => child(layout, from, &below.replace("::", "/")),
        (name, _) => {
            let libraries = layout.cached("", || Libraries::of(layout));
            libraries
                .0
                .get(name)
                .and_then(|roots| nearest(from, roots.iter().map(String::as_str)))
                .map(str::to_owned)
        }
    }
    .into()
}

/// The deepest file that `path` passes through, starting below the module in `file`.
fn submodule(layout: &Layout, file: &str, path: &str) -> Option<String> {
    let mut deepest: Option<String> = None;
    for name in path.split("::") {
        let Some(below) = child(layout, deepest.as_deref().unwrap_or(file), name) else { break };
        deepest = Some(below);
    }
    deepest
}

fn child(layout: &Layout, file: &str, name: &str) -> Option<String> {
    let name = name.trim_start_matches("r#");
    let within = |folder: &str| {
        let files = [format!("{name}.rs"), format!("{name}/mod.rs")];
        files.iter().filter_map(|file| join(folder, file)).find(|found| layout.has(found) && found != file)
    };
    // A crate's root, whatever its name, has its modules beside it.
    let is_root = || name_of(file) == "mod.rs" || parent(layout, file).is_none();
    within(file.trim_end_matches(".rs")).or_else(|| within(folder_of(file)).filter(|_| is_root()))
}

/// The file that declares the module in `file`. Its path is shorter, or it is a crate's root beside it.
fn parent(layout: &Layout, file: &str) -> Option<String> {
    if matches!(name_of(file), "lib.rs" | "main.rs") {
        return None;
    }
    let module = file.strip_suffix("/mod.rs").or(file.strip_suffix(".rs"))?;
    let (folder, name) = (folder_of(module), name_of(module));
    let usual = [
        join(folder, "mod.rs"),
        Some(format!("{folder}.rs")),
        join(folder, "lib.rs"),
        join(folder, "main.rs"),
    ];
    let usual: Vec<_> = usual.into_iter().flatten().filter(|it| layout.has(it) && it != file).collect();
    let declares = |candidate: &&String| {
        let text = layout.cached(candidate, || layout.text(candidate).unwrap_or_default());
        text.contains(&format!("mod {name};"))
    };
    usual.iter().filter(|_| usual.len() > 1).find(declares).or(usual.first()).cloned()
}

/// The root files of the project's libraries, by the crate names used in code.
struct Libraries(HashMap<String, Vec<String>>);

impl Libraries {
    fn of(layout: &Layout) -> Self {
        let (mut roots, mut renamed) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for path in layout.ending_in("Cargo.toml") {
            let Some(manifest) = layout.text(path).and_then(|text| text.parse::<toml::Table>().ok()) else {
                continue;
            };
            let setting = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
            let root = join(folder_of(path), setting("lib", "path").unwrap_or("src/lib.rs"));
            if let Some((name, root)) = setting("lib", "name").or(setting("package", "name")).zip(root) {
                roots.entry(name.replace('-', "_")).or_default().extend(layout.has(&root).then_some(root));
            }
            let shared = manifest.get("workspace").and_then(|workspace| workspace.get("dependencies"));
            let lists = [manifest.get("dependencies"), manifest.get("dev-dependencies"), shared];
            for (name, source) in lists.into_iter().filter_map(|list| list?.as_table()).flatten() {
                let package = source.get("path").and(source.get("package")).and_then(toml::Value::as_str);
                renamed.extend(package.map(|package| (name.replace('-', "_"), package.replace('-', "_"))));
            }
        }
        for (name, package) in renamed {
            let known = roots.get(&package).cloned().unwrap_or_default();
            roots.entry(name).or_default().extend(known);
        }
        Self(roots)
    }
}
