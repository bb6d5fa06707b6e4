//! Builds the text of a client's plugin from its source in `plugins/`.

use std::path::PathBuf;

use rtk_agents::capture;
use serde_json::json;

use crate::{Piece, RulesFile, Target, rgt};

/// What a plugin may import from beside it.
const MODULES: [(&str, &str); 5] = [
    ("./caller.ts", include_str!("../plugins/caller.ts")),
    ("./contexts.ts", include_str!("../plugins/contexts.ts")),
    ("./opencode2.ts", include_str!("../plugins/opencode2.ts")),
    ("./pi-prompt.ts", include_str!("../plugins/pi-prompt.ts")),
    ("./results.ts", include_str!("../plugins/results.ts")),
];
const SETUP_MARK: &str = "\"__SETUP__\"";
pub(crate) struct Plugin {
    pub agent: &'static str,
    pub source: &'static str,
    pub path: PathBuf,
    pub shell_tool: &'static str,
    /// The tools that write files, in which a marker must not take its secret's place.
    pub write_tools: &'static [&'static str],
    /// The tools that `--enforce` steers.
    pub native_tools: &'static [&'static str],
    /// The instructions that the plugin itself gives to the model.
    pub rules: Option<PathBuf>,
}

impl Plugin {
    /// One of rgt's, which reports every tool.
    pub fn for_capture(
        agent: &'static str,
        source: &'static str,
        path: PathBuf,
        rules: Option<PathBuf>,
    ) -> Plugin {
        Plugin { agent, source, path, shell_tool: "*", write_tools: &[], native_tools: &[], rules }
    }

    pub fn piece(self, target: &Target) -> Piece {
        let native_tools = if target.enforce { self.native_tools } else { &[] };
        let tools = [&[self.shell_tool], self.write_tools, native_tools].concat();
        let arguments = if target.program == capture::PROGRAM {
            rgt::arguments(self.agent)
        } else if target.enforce {
            format!("{} --enforce", self.agent)
        } else {
            self.agent.into()
        };
        let setup = json!({
            "program": target.program,
            "binary": target.binary.to_string_lossy(),
            "args": (["hook"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>()),
            "tools": tools,
            "rules": self.rules.as_ref().map(|path| path.to_string_lossy()),
        });
        let whole = bundled(self.source);
        // A JSON string is also a string in TypeScript and in Python.
        let text = whole.replacen(SETUP_MARK, &json!(setup.to_string()).to_string(), 1);
        Piece::File { label: "plugin", path: self.path, text }
    }
}

/// Inlines a plugin's imports, since clients would load every other file in the folder, and every export, as a plugin.
fn bundled(source: &str) -> String {
    let imported =
        |line: &str| MODULES.iter().find(|(name, _)| line.ends_with(&format!(" from \"{name}\";\n")));
    let inlined = |line| match imported(line) {
        Some((_, module)) => {
            let own = module.split_inclusive('\n').filter(|line| imported(line).is_none());
            own.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect()
        }
        None => line.to_owned(),
    };
    source.split_inclusive('\n').map(inlined).collect()
}

/// A file for the plugin to load. A new `AGENTS.md` would stop these clients from reading the user's `CLAUDE.md`.
pub(crate) fn rules_path(target: &Target, folder: PathBuf) -> PathBuf {
    folder.join(format!("{}.md", target.program.to_uppercase()))
}

pub(crate) fn rules_file(target: &Target, folder: PathBuf) -> Option<RulesFile> {
    Some(RulesFile::Own { path: rules_path(target, folder), front_matter: "" })
}
