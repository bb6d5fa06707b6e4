//! The paths that Claude Code treats specially, whatever the rules say. The real-client tests check these lists.

use std::path::Path;

use crate::path_rules::names;

/// Files that some tool runs, or takes commands from. In lower case.
const PROTECTED_FILES: &str = ".gitconfig .gitmodules .bashrc .bash_profile .bash_login .bash_aliases .bash_logout \
    .zshrc .zprofile .zshenv .zlogin .zlogout .profile .envrc .ripgreprc .mcp.json .claude.json .npmrc .yarnrc \
    .yarnrc.yml .pnp.cjs .pnp.js .pnp.loader.mjs .pnp.data.json .pnpmfile.cjs .pnpmfile.mjs bunfig.toml .bunfig.toml \
    .bazelrc .bazelversion .bazeliskrc .pre-commit-config.yaml .pre-commit-config.yml prek.toml \
    gradle-wrapper.properties maven-wrapper.properties .devcontainer.json pyrightconfig.json";
const PROTECTED_FOLDERS: &str = ".git .vscode .idea .husky .cargo .devcontainer .yarn .mvn";
/// The client shortens a longer name of a project's folder, and adds a hash.
const MAX_SLUG_BYTES: usize = 200;

/// Whether an edit asks even where a rule allows it.
pub(super) fn is_protected(path: &Path, config: &Path) -> bool {
    let names = names(path);
    let is_in = |list: &str, name: &str| list.split(' ').any(|listed| listed == name);
    let is_lefthooks = |name: &str| {
        let (stem, extension) = name.trim_start_matches('.').rsplit_once('.').unwrap_or_default();
        matches!(stem, "lefthook" | "lefthook-local") && is_in("yml yaml toml json jsonc", extension)
    };
    let is_protected_folder =
        |(at, name): (usize, &String)| match (name.as_str(), names.get(at + 1).map(String::as_str)) {
            (".claude", next) => !matches!(next, Some("worktrees" | "agent-memory" | "agent-memory-local")),
            (".config", next) => next == Some("git"),
            (name, _) => is_in(PROTECTED_FOLDERS, name),
        };
    names.last().is_some_and(|name| is_in(PROTECTED_FILES, name) || is_lefthooks(name))
        || names.iter().enumerate().any(is_protected_folder)
        || path.parent() == Some(config)
}

/// Whether it is one of the client's own files that the agent may use unasked: its memory, saved output and scratch files.
pub(super) fn is_open(path: &Path, writes: bool, config: &Path, project: &Path) -> bool {
    let slug = project.to_string_lossy().to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let is_slug =
        |name: &str| name == slug || slug.len() > MAX_SLUG_BYTES && name.starts_with(&slug[..MAX_SLUG_BYTES]);
    let is_temporary =
        |name: &str| name.strip_prefix("claude-").is_some_and(|user| user.parse::<u32>().is_ok());
    let (path, config) = (names(path), [names(config), names(&crate::file_arguments::real_path(config))]);
    let inside = config.iter().find_map(|config| path.strip_prefix(config.as_slice())).unwrap_or_default();
    let is_in_config = match inside.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["agent-memory", _, ..] => true,
        ["projects", name, "memory", _, ..] => is_slug(name),
        ["projects", name, ..] => !writes && is_slug(name),
        ["tasks" | "teams", ..] => !writes,
        _ => false,
    };
    is_in_config || path.windows(2).any(|pair| is_temporary(&pair[0]) && is_slug(&pair[1]))
}
