//! The project's paths, for working out which file an import names.

use std::any::{Any, TypeId};
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use rtk_text::paths::name_of;

use crate::error::Result;
use crate::index::Index;

/// Paths are relative to the root, with forward slashes. The root itself is the empty path.
pub struct Layout<'l> {
    index: &'l Index<'l>,
    /// Sorted.
    paths: Vec<String>,
    /// The positions in `paths`, sorted by file name.
    by_name: OnceCell<Vec<usize>>,
    cache: RefCell<HashMap<(TypeId, String), Rc<dyn Any>>>,
}

impl<'l> Layout<'l> {
    pub fn of(index: &'l Index<'l>) -> Result<Self> {
        let mut all = index.db.prepare_cached("SELECT path FROM files ORDER BY path")?;
        let paths: Vec<String> = all.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        Ok(Self { index, paths, by_name: OnceCell::new(), cache: RefCell::default() })
    }

    pub fn has(&self, path: &str) -> bool {
        self.paths.binary_search_by(|known| known.as_str().cmp(path)).is_ok()
    }

    /// The files at any depth below `folder`.
    pub fn below(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let first = self.paths.partition_point(|path| *path < start);
        self.paths[first..].iter().map(String::as_str).take_while(move |path| path.starts_with(&start))
    }

    /// The files whose paths end with the whole components `tail`.
    pub fn ending_in<'s>(&'s self, tail: &str) -> impl Iterator<Item = &'s str> {
        let name = name_of(tail);
        let by_name = self.by_name.get_or_init(|| {
            let mut all: Vec<_> = (0..self.paths.len()).collect();
            all.sort_by_cached_key(|&at| name_of(&self.paths[at]));
            all
        });
        let first = by_name.partition_point(|&at| name_of(&self.paths[at]) < name);
        let paths = by_name[first..].iter().map(|&at| self.paths[at].as_str());
        paths.take_while(move |path| name_of(path) == name).filter(move |path| ends_in(path, tail))
    }

    /// The text of an indexed file, such as a manifest. Cache what is parsed from it with [`Self::cached`].
    pub fn text(&self, path: &str) -> Option<String> {
        self.has(path).then(|| self.index.text(path))?
    }

    /// Runs `work` at most once per query for each result type and key.
    pub fn cached<T: 'static>(&self, key: &str, work: impl FnOnce() -> T) -> Rc<T> {
        let key = (TypeId::of::<T>(), key.to_owned());
        let known = self.cache.borrow().get(&key).cloned();
        known.and_then(|known| known.downcast().ok()).unwrap_or_else(|| {
            let fresh = Rc::new(work());
            self.cache.borrow_mut().insert(key, fresh.clone());
            fresh
        })
    }
}

/// Whether `path` ends with the whole components `tail`.
pub fn ends_in(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

/// Joins two paths, resolving `.` and `..`. `None` if the result is outside the project.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The file that shares the most folders with `from`, and of those the one with the shortest path.
pub fn nearest<'f>(from: &str, files: impl Iterator<Item = &'f str>) -> Option<&'f str> {
    let shared = |file: &str| file.split('/').zip(from.split('/')).take_while(|(a, b)| a == b).count();
    files.min_by_key(|file| (std::cmp::Reverse(shared(file)), file.len()))
}
