//! Cargo.toml

use serde_json::{Map, json};

use super::{Manifest, pairs, parse_toml, strings};
use crate::SyntaxError;

const TABLES: [&str; 5] =
    ["dependencies", "dev-dependencies", "dev_dependencies", "build-dependencies", "build_dependencies"];

pub(super) fn manifest(text: &str) -> Result<Manifest, SyntaxError> {
    let file = parse_toml(text)?;
    let workspace = &file["workspace"];
    let mut manifest = Manifest::of_package(&file["package"]);
    manifest.members.extend(strings(&workspace["members"]));
    manifest.excluded.extend(strings(&workspace["exclude"]));
    manifest.add_tool("rust", &file["package"]["rust-version"]);
    manifest.add_tool("rust", &workspace["package"]["rust-version"]);
    manifest.add_table("workspace.dependencies", &workspace["dependencies"]);
    for table in TABLES {
        // Workspace members inherit most dependencies, so those are listed in one group.
        let (inherited, own): (Map<_, _>, Map<_, _>) = pairs(&file[table])
            .map(|(name, wanted)| (name.clone(), wanted.clone()))
            .partition(|(_, wanted)| *wanted == json!({ "workspace": true }));
        manifest.add_table(table, &own.into());
        manifest.add(&format!("{table} from the workspace"), inherited.keys().cloned());
        for (target, tables) in pairs(&file["target"]) {
            manifest.add_table(&format!("{table} for {target}"), &tables[table]);
        }
    }
    pairs(&file["patch"]).for_each(|(_, table)| manifest.add_table("patch", table));
    manifest.add_table("replace", &file["replace"]);
    Ok(manifest)
}
