//! Puts rtk before a line's commands, as the settings and plugins have it.

use std::cell::LazyCell;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use rtk_sh::Invocation;

use crate::app::App;
use crate::{plugins, shorthand, typed_search};

/// How much of a file is checked before its `cat` is rewritten.
const MAX_CHECKED_BYTES: u64 = 256 << 10;

/// The line with rtk before each tool that has a filter or a plugin.
pub fn rewritten(app: &App, line: &str) -> Option<String> {
    let plugins = plugins::automatic(app);
    let reads_other_than_utf8 = LazyCell::new(|| reads_other_than_utf8(app, line));
    let wraps = |command: &Invocation| {
        let has_plugin = || !plugins::matching(&plugins, std::slice::from_ref(command)).is_empty();
        // `rtk read` would decode such a file, so the command itself prints it.
        let needs_bytes = || matches!(command.program.as_str(), "cat" | "head") && *reads_other_than_utf8;
        (rtk_filters::wraps(command) || has_plugin() || needs_bytes()) && !shorthand::would_change(command)
    };
    let rewrite = if app.settings.rewrite_writes { rtk_sh::rewrite_with_writes } else { rtk_sh::rewrite };
    // A command that is not wrapped is not redacted either. So a project's exclusions only stop the filter.
    let excluded = &app.user_settings.excluded_commands;
    let respelt = typed_search::respelt(line).filter(|_| !rtk_sh::runs_any(line, excluded));
    rewrite(respelt.as_deref().unwrap_or(line), &wraps, excluded).or(respelt)
}

fn reads_other_than_utf8(app: &App, line: &str) -> bool {
    let [folder, home] = [app.working_folder(), app.places.home.as_deref()]
        .map(|folder| folder.unwrap_or("".as_ref()).to_string_lossy());
    rtk_sh::files_read(line, &folder, &home).iter().filter(|path| Path::new(path).is_file()).any(|path| {
        let mut start = Vec::new();
        let _ = File::open(path).and_then(|file| file.take(MAX_CHECKED_BYTES).read_to_end(&mut start));
        start.contains(&0) || std::str::from_utf8(&start).is_err_and(|error| error.error_len().is_some())
    })
}
