//! The pieces that an installation is made of, and the state of each.

use std::path::{Path, PathBuf};

use super::block::{Block, BlockSyntax};
use super::{Error, Section, Setup, State, files, yaml};

#[derive(Debug, Clone)]
pub enum Piece {
    /// Entries in a JSON file that others write too, and the scripts that they name.
    Json(Setup),
    /// A file that is wholly the program's: a plugin, instructions, or a file of hooks.
    File { label: &'static str, path: PathBuf, text: String },
    /// Lines between two marker comments, at the end of a file of the user's.
    Block { label: &'static str, path: PathBuf, text: String, syntax: BlockSyntax },
    /// One item of the list at these keys in a YAML file.
    YamlItem { label: &'static str, path: PathBuf, keys: &'static [&'static str], item: String },
    /// One named table in a file of settings.
    Section { label: &'static str, path: PathBuf, section: Section },
}

/// The state of one entry, script, file or block.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    pub label: &'static str,
    pub path: PathBuf,
    pub state: State,
}

impl Piece {
    pub fn path(&self) -> &Path {
        match self {
            Piece::Json(setup) => &setup.site.settings,
            Piece::File { path, .. }
            | Piece::Block { path, .. }
            | Piece::YamlItem { path, .. }
            | Piece::Section { path, .. } => path,
        }
    }

    pub fn parts(&self, program: &str) -> Result<Vec<Part>, Error> {
        let path = self.path();
        let found = || files::read(path).map(Option::unwrap_or_default);
        let (label, state) = match self {
            Piece::Json(setup) => {
                let paths = setup
                    .entries
                    .iter()
                    .map(|_| path)
                    .chain(setup.scripts.iter().map(|script| &*script.path));
                let parts = setup.states()?.into_iter().zip(paths);
                return Ok(parts
                    .map(|((label, state), path)| Part { label, path: path.into(), state })
                    .collect());
            }
            Piece::File { label, text, .. } => (label, Ok(files::state(path, text, false)?)),
            Piece::Block { label, text, syntax, .. } => {
                (label, Block::new(program, label, *syntax).state(&found()?, text))
            }
            Piece::Section { label, section, .. } => (label, section.state(&found()?)),
            Piece::YamlItem { label, keys, item, .. } => {
                let is_in = yaml::Item { keys, text: item }.is_in(&found()?);
                (label, is_in.map(|is_in| if is_in { State::Current } else { State::Missing }))
            }
        };
        Ok(vec![Part { label, path: path.into(), state: state.map_err(Error::unusable(path))? }])
    }

    /// What to do by hand instead.
    pub fn snippet(&self, program: &str) -> String {
        let save = |path: &Path, text: &str, executable: bool| {
            let mode = if executable { ", and make it executable" } else { "" };
            format!("Save this as {}{mode}:\n\n{}\n\n", path.display(), text.trim_end())
        };
        let path = self.path().display();
        match self {
            Piece::Json(setup) => {
                let scripts = setup.scripts.iter().map(|script| save(&script.path, &script.text, true));
                scripts.chain([format!("Merge this into {path}:\n\n{}\n", setup.snippet())]).collect()
            }
            Piece::File { path, text, .. } => save(path, text, false),
            Piece::Block { label, text, syntax, .. } => {
                format!(
                    "Append this to {path}:\n\n{}\n",
                    Block::new(program, label, *syntax).render(text, "\n")
                )
            }
            Piece::Section { section, .. } => {
                let text = section.add("", &mut section.record()).expect("an empty file takes any section");
                format!("Merge this into {path}:\n\n{text}\n")
            }
            Piece::YamlItem { keys, item, .. } => {
                format!("Add `{item}` to the list `{}` in {path}.\n\n", keys.join("."))
            }
        }
    }
}
