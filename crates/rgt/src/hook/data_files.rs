//! Which files a hook records unasked. Their names decide; the store takes secrets out of those that pass.

use std::path::Path;

const EXTENSIONS: &str = "csv tsv tab json txt text md markdown rst yaml yml toml log xlsx xlsm xlsb xls ods";
const PACKAGE_FOLDERS: &str = "node_modules site-packages vendor __pycache__";
/// Manifests, settings of tools and key stores, by what stands before the first dot.
const STEMS: &str = "package composer cargo pyproject tsconfig jsconfig deno cmakelists requirements requirements-dev \
    constraints docker-compose compose npm-shrinkwrap pnpm-workspace \
    auth key keys token tokens service-account service_account serviceaccount";
const INSTRUCTIONS: &str = "agents.md claude.md gemini.md hermes.md rtk.md rgt.md";
/// As a word anywhere in the path.
const TELLING_WORDS: &str =
    "lock lockfile secret secrets credential credentials creds password passwords passwd apikey";

/// `path` starts at the project's root.
pub fn is_data(path: &Path) -> bool {
    let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let parts: Vec<String> = path.iter().map(|part| part.to_string_lossy().to_lowercase()).collect();
    let is_kept_out = |part: &String| {
        part.starts_with('.')
            || is_in(PACKAGE_FOLDERS, part)
            || is_in(INSTRUCTIONS, part)
            || part.split(|letter: char| !letter.is_alphanumeric()).any(|word| is_in(TELLING_WORDS, word))
    };
    let name: Vec<&str> = parts.last().map(|name| name.split('.').collect()).unwrap_or_default();
    matches!(name[..], [stem, .., extension] if is_in(EXTENSIONS, extension) && !is_in(STEMS, stem))
        && !parts.iter().any(is_kept_out)
}
