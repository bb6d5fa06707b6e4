//! Which files a hook records unasked. Their names decide; the store takes secrets out of those that pass.

use std::path::Path;

use rtk_text::{is_among, paths};

const EXTENSIONS: &str = "csv tsv tab json txt text md markdown rst yaml yml toml log xlsx xlsm xlsb xls ods";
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
    let parts: Vec<String> = path.iter().map(|part| part.to_string_lossy().to_lowercase()).collect();
    let is_kept_out = |part: &String| {
        part.starts_with('.')
            || paths::is_installed_folder(part)
            || part == "vendor"
            || is_among(INSTRUCTIONS, part)
            || part.split(|letter: char| !letter.is_alphanumeric()).any(|word| is_among(TELLING_WORDS, word))
    };
    let name: Vec<&str> = parts.last().map(|name| name.split('.').collect()).unwrap_or_default();
    matches!(name[..], [stem, .., extension] if is_among(EXTENSIONS, extension) && !is_among(STEMS, stem))
        && !parts.iter().any(is_kept_out)
}
