//! Resolves Python's imports.

use rtk_text::paths::folder_of;

use super::{Dialect, Located};
use crate::graph::layout::{Layout, join, nearest};

pub const PYTHON: Dialect = Dialect {
    checks_overrides: false,
    submodule,
    constructors: &["__init__", "__new__"],
    element_methods: &["__getitem__", "__iter__"],
    ..Dialect::new("python", locate)
};

const ENDINGS: [&str; 4] = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"];

fn locate(layout: &Layout, from: &str, module: &str) -> Located {
    let name = module.trim_start_matches('.');
    let path = name.replace('.', "/");
    if name.len() < module.len() {
        let upward = "../".repeat(module.len() - name.len() - 1);
        return join(folder_of(from), &format!("{upward}{path}"))
            .and_then(|at| module_at(layout, &at))
            .into();
    }
    // Any folder that is not itself a package may be on the module path.
    let below_a_root = |ending: &str| {
        let tail = format!("{path}{ending}");
        let is_root = |root: &str| root.is_empty() || !layout.has(&format!("{root}__init__.py"));
        let files = layout.ending_in(&tail).filter(|file| {
            let root = &file[..file.len() - tail.len()];
            let is_lone_script = !path.contains('/') && !ending.starts_with('/');
            is_root(root) && (!is_lone_script || from.starts_with(root) || matches!(root, "src/" | "lib/"))
        });
        nearest(from, files).map(str::to_owned)
    };
    let found = ENDINGS.into_iter().find_map(below_a_root);
    found.or_else(|| ["", "src/"].iter().find_map(|root| module_at(layout, &format!("{root}{path}")))).into()
}

/// The file of the module at `path`. A package without an `__init__.py` gets the path that the file would have.
fn module_at(layout: &Layout, path: &str) -> Option<String> {
    let file = |ending: &str| format!("{path}{ending}").trim_start_matches('/').to_owned();
    let is_package = || layout.below(path).any(|file| file.ends_with(".py"));
    ENDINGS
        .into_iter()
        .map(file)
        .find(|file| layout.has(file))
        .or_else(|| is_package().then(|| file(ENDINGS[0])))
}

fn submodule(layout: &Layout, file: &str, name: &str) -> Option<String> {
    let package = file.trim_end_matches('i').strip_suffix("__init__.py")?;
    module_at(layout, &format!("{package}{name}"))
}
