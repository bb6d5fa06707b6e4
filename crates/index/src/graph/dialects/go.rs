//! Resolves Go's imports to folders, using the module paths in `go.mod` files.

use rtk_text::paths::folder_of;

use super::{Conformance, Dialect, Located, Sharing};
use crate::graph::layout::{Layout, join};

pub const GO: Dialect =
    Dialect { sharing: Sharing::Folder, conformance: Conformance::Methods, ..Dialect::new("go", locate) };

/// A module's path, and its folder.
struct Module(String, String);

fn locate(layout: &Layout, from: &str, package: &str) -> Located {
    let modules = layout.cached("", || modules(layout));
    let declared =
        modules.iter().filter_map(|Module(path, folder)| match package.strip_prefix(path.as_str()) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => join(folder, rest),
            // The standard library's packages are imported without their module's path, `std`.
            _ => join(folder, package).filter(|_| path == "std"),
        });
    let vendored = modules.iter().filter_map(|Module(_, folder)| join(folder, &format!("vendor/{package}")));
    let relative = package.starts_with('.').then(|| join(folder_of(from), package)).flatten();
    // Without a go.mod, any suffix of the package's path may be a folder of the project.
    let tails = std::iter::successors(Some(package), |tail| Some(tail.split_once('/')?.1));
    let tails = tails.filter(|_| modules.is_empty()).map(str::to_owned);
    let mut folders = relative.into_iter().chain(declared).chain(vendored).chain(tails);
    folders.find_map(|folder| sources(layout, &folder)).map_or(Located::Outside, Located::Files)
}

fn sources(layout: &Layout, folder: &str) -> Option<Vec<String>> {
    let is_source =
        |file: &&str| folder_of(file) == folder && file.ends_with(".go") && !file.ends_with("_test.go");
    let files: Vec<_> = layout.below(folder).filter(is_source).map(str::to_owned).collect();
    (!files.is_empty()).then_some(files)
}

/// The project's modules and those that a `replace` line points to a folder, longest path first.
fn modules(layout: &Layout) -> Vec<Module> {
    let mut modules = Vec::new();
    for manifest in layout.ending_in("go.mod") {
        for line in layout.text(manifest).unwrap_or_default().lines() {
            let code = line.split("//").next().unwrap_or_default();
            let words: Vec<_> = code.split_whitespace().map(|word| word.trim_matches('"')).collect();
            let (path, folder) = match words[..] {
                ["module", path] => (path, "."),
                ["replace", path, .., "=>", folder] | [path, .., "=>", folder] if folder.starts_with('.') => {
                    (path, folder)
                }
                _ => continue,
            };
            modules.extend(join(folder_of(manifest), folder).map(|folder| Module(path.to_owned(), folder)));
        }
    }
    modules.sort_by_key(|Module(path, _)| std::cmp::Reverse(path.len()));
    modules
}
