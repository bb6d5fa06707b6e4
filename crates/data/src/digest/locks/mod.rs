//! Lock files: every package with its versions and any unusual source, without checksums and edges. They are read
//! a package at a time.

mod json;
mod text;

use std::collections::BTreeSet;

pub(super) use json::{composer, npm};
pub(super) use text::{bundler, go, pnpm, toml, yarn};

use rtk_text::counted;

use crate::SyntaxError;
use crate::deps::without_credentials;

/// Names and versions.
#[derive(Default)]
struct Packages(BTreeSet<(String, String)>);

impl Packages {
    /// `source` is empty for a registry.
    fn add(&mut self, name: &str, version: &str, source: &str) {
        let source = if source.is_empty() { String::new() } else { format!(" ({source})") };
        self.0.insert((name.into(), without_credentials(format!("{version}{source}").trim())));
    }

    fn digest(self) -> String {
        let (all, mut lines) = (Vec::from_iter(self.0), String::new());
        let by_name = || all.chunk_by(|one, other| one.0 == other.0);
        for package in by_name() {
            let versions: Vec<_> = package.iter().map(|(_, version)| version.as_str()).collect();
            lines += &format!("{} {}\n", package[0].0, versions.join(", "));
        }
        let size = counted(by_name().count(), "package");
        match by_name().filter(|versions| versions.len() > 1).count() {
            0 => format!("{size}\n{lines}"),
            several => format!("{size}, {several} in several versions\n{lines}"),
        }
    }
}

/// Fails for an unrecognised file, which must not be reported as having no packages.
fn require(is_known: bool) -> Result<(), SyntaxError> {
    is_known.then_some(()).ok_or(SyntaxError { line: 1, cause: "not a lock file of a known version".into() })
}

/// Registries keep their archives under `/-/`.
fn npm_source(resolved: &str) -> &str {
    if resolved.contains("/-/") { "" } else { resolved }
}
