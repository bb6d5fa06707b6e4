//! Finds the user's and the project's `plugins.toml`. A broken one is named, and stops nothing.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use rtk_cli::output;
use rtk_filters::{Plugin, PluginFile};
use rtk_sh::Invocation;

use crate::app::App;

const NAME: &str = "plugins.toml";

pub struct Loaded {
    pub path: PathBuf,
    pub file: PluginFile,
}

pub fn global_path(app: &App) -> Option<PathBuf> {
    Some(app.places.config.as_ref()?.join(NAME))
}

pub fn project_path(app: &App) -> Option<PathBuf> {
    Some(app.project_root.as_ref()?.join(NAME))
}

/// The project's first, since the first plugin to claim a line has it.
pub fn paths(app: &App) -> impl Iterator<Item = PathBuf> {
    [project_path(app), global_path(app)].into_iter().flatten()
}

pub fn read(path: &Path) -> anyhow::Result<Option<String>> {
    rtk_settings::read_text(path).with_context(|| path.display().to_string())
}

pub fn parse(path: &Path, text: String) -> anyhow::Result<Loaded> {
    Ok(Loaded {
        file: PluginFile::parse(text).with_context(|| path.display().to_string())?,
        path: path.to_owned(),
    })
}

/// The files that apply by themselves: the user's, and the project's while it is as it was trusted.
pub fn automatic(app: &App) -> Vec<Loaded> {
    let project = trusted_text(app).and_then(|trusted| load(&project_path(app)?, |text| text == trusted));
    project.into_iter().chain(global_path(app).and_then(|path| load(&path, |_| true))).collect()
}

/// The project's file as it was trusted.
pub fn trusted_text(app: &App) -> Option<String> {
    app.trust().ok()?.get()?.plugins
}

/// Both files, for a user who asks for them by name.
pub fn all(app: &App) -> Vec<Loaded> {
    paths(app).filter_map(|path| load(&path, |_| true)).collect()
}

fn load(path: &Path, accepts: impl FnOnce(&str) -> bool) -> Option<Loaded> {
    let loaded = read(path)
        .and_then(|text| text.filter(|text| accepts(text)).map(|text| parse(path, text)).transpose());
    loaded.inspect_err(|error| output::warn(format_args!("{error:#}"))).ok()?
}

pub fn matching(files: &[Loaded], commands: &[Invocation]) -> Vec<Plugin> {
    let in_file = |Loaded { path, file }: &Loaded| {
        file.matching(commands)
            .inspect_err(|error| output::warn(format_args!("{}: {error}", path.display())))
            .ok()
    };
    files.iter().filter_map(in_file).flatten().collect()
}
