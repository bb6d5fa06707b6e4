//! What a file is to its project, by its path.

use rtk_text::{is_among, paths};

use crate::index::IndexedFile;

const ASIDE_FOLDERS: &str = "examples example samples benches benchmarks docs doc locale";
const MANIFESTS: &[&str] = &["Cargo.toml", "package.json", "pyproject.toml", "go.mod", "composer.json"];
/// Languages that have no grammar.
#[rustfmt::skip]
const OTHER_CODE: &[(&str, &str)] = &[
    ("kt", "Kotlin"), ("swift", "Swift"), ("scala", "Scala"), ("dart", "Dart"), ("ex", "Elixir"),
    ("exs", "Elixir"), ("erl", "Erlang"), ("hs", "Haskell"), ("ml", "OCaml"), ("clj", "Clojure"), ("lua", "Lua"),
    ("pl", "Perl"), ("pm", "Perl"), ("R", "R"), ("jl", "Julia"), ("zig", "Zig"), ("sh", "Shell"),
    ("bash", "Shell"), ("sql", "SQL"), ("vue", "Vue"), ("svelte", "Svelte"), ("tf", "Terraform"),
    ("proto", "Protobuf"), ("sol", "Solidity"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A README or a manifest.
    Introduction,
    Source,
    Test,
    /// Code that is not the project's own work: examples, vendored and generated files.
    Aside,
    /// Prose, data and settings.
    Other,
}

impl Role {
    pub fn of(file: &IndexedFile) -> Self {
        let (folders, name) = file.path.rsplit_once('/').unwrap_or(("", &file.path));
        if language(file).is_none() {
            let introduces = name.starts_with("README") || MANIFESTS.contains(&name);
            return if introduces { Self::Introduction } else { Self::Other };
        }
        let is_aside = |folder: &str| {
            folder.starts_with('.')
                || paths::is_vendored_or_built_folder(folder)
                || is_among(ASIDE_FOLDERS, folder)
        };
        if paths::is_test(&file.path) {
            Self::Test
        } else if folders.split('/').any(is_aside) && !folders.contains("src/main/")
            || is_numbered_migration(folders, name)
        {
            Self::Aside
        } else {
            Self::Source
        }
    }
}

fn is_numbered_migration(folders: &str, name: &str) -> bool {
    matches!(folders.rsplit('/').next(), Some("migrations" | "migrate"))
        && name.starts_with(|first: char| first.is_ascii_digit())
}

pub fn language(file: &IndexedFile) -> Option<&str> {
    match file.language.as_deref() {
        Some("TSX") => Some("TypeScript"),
        Some(language) => Some(language),
        None => {
            let (_, extension) = file.path.rsplit_once('.')?;
            OTHER_CODE.iter().find(|(own, _)| *own == extension).map(|&(_, language)| language)
        }
    }
}

/// The folder of tests that a test file lies in.
pub fn test_place(path: &str) -> String {
    paths::test_folder(path).unwrap_or("beside the source").into()
}

pub fn is_other_code(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| OTHER_CODE.iter().any(|(own, _)| *own == extension))
}
