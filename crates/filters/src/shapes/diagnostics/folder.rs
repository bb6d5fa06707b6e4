//! For tools that print long absolute paths: the folder that all files share is named once.

use super::Diagnostics;
use crate::report::Report;

/// A shorter folder costs less to repeat than to put on a line of its own.
const MIN_FOLDER_BYTES: usize = 16;

impl<'a> Diagnostics<'a> {
    /// Like [`Self::flush`], under a line that names the shared folder.
    pub fn flush_under_folder(&mut self, report: &mut Report<'a>) {
        let paths: Vec<&str> = self.items.iter().filter_map(|item| Some(item.location?.path)).collect();
        let parent = |path: &'a str| &path[..path.rfind(['/', '\\']).map_or(0, |at| at + 1)];
        let shared = paths.iter().copied().map(parent).reduce(|mut shared, folder| {
            while !folder.starts_with(shared) {
                shared = parent(&shared[..shared.len() - 1]);
            }
            shared
        });
        if let Some(folder) = shared.filter(|folder| paths.len() > 1 && folder.len() >= MIN_FOLDER_BYTES) {
            report.show(format!("in {folder}"));
            for place in self.items.iter_mut().filter_map(|item| item.location.as_mut()) {
                place.path = &place.path[folder.len()..];
            }
        }
        self.flush(report);
    }
}
