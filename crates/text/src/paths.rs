//! What a path says about its file. Paths start at the project's root, and have forward slashes.

use crate::is_among;

/// Folders that hold tests, or the data and stand-ins that tests use.
pub const TEST_FOLDERS: &str = "test tests __tests__ __mocks__ spec e2e testdata fixtures";

/// Whether the file is a test, or belongs to the tests.
pub fn is_test(path: &str) -> bool {
    has_test_name(path) || test_folder(path).is_some()
}

/// As [`is_test`], for a guard that trusts tests more. It takes only the names that leave no doubt.
pub fn is_surely_test(path: &str) -> bool {
    let is_suite = |(above, folder): (&str, &str)| {
        is_among("tests __tests__ spec", folder)
            || folder.ends_with(".Tests")
            || folder == "test" && (above.is_empty() || above.ends_with("src/"))
    };
    has_test_name(path) || folders(path).any(is_suite)
}

/// By the file's own name: `test_app.py`, `app.spec.ts`, `AppTest.java`.
pub fn has_test_name(path: &str) -> bool {
    let name = name_of(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.starts_with("test_")
        || matches!(stem, "tests" | "conftest")
        || ["_test", "_tests", "_spec", ".test", ".spec", "Test", "Tests"].iter().any(|it| stem.ends_with(it))
}

/// The outermost folder of tests that holds the file, with its final slash.
pub fn test_folder(path: &str) -> Option<&str> {
    let (above, folder) = folders(path).find(|&(above, folder)| match &*folder.to_ascii_lowercase() {
        // In a Python package, `test` is often a library for writing tests.
        "test" => above.is_empty() || above.ends_with("src/") || !path.ends_with(".py"),
        "specs" | "js_tests" => true,
        name => is_among(TEST_FOLDERS, name) || folder.ends_with(".Tests"),
    })?;
    Some(&path[..=above.len() + folder.len()])
}

/// Whether a package manager or an interpreter fills a folder of this name.
pub fn is_installed_folder(name: &str) -> bool {
    matches!(name, "node_modules" | "site-packages" | "__pycache__")
}

/// Whether a folder of this name holds copies of other projects, or what a build made.
pub fn is_vendored_or_built_folder(name: &str) -> bool {
    matches!(name, "vendor" | "vendored" | "_vendor" | "third_party" | "dist" | "generated")
}

/// Without its final slash; empty at the root.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Each folder's name, after the part of the path that leads to it.
fn folders(path: &str) -> impl Iterator<Item = (&str, &str)> {
    path.match_indices('/').map(|(end, _)| path[..end].split_at(end - name_of(&path[..end]).len()))
}
