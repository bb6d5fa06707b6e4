//! The part of a project that a query may use.

#[derive(Clone, Copy)]
pub struct Scope<'s> {
    /// A file or folder, from the root; empty for all of it.
    pub path: &'s str,
    /// Whether the caller may read a file, given its path from the root.
    pub may_read: &'s dyn Fn(&str) -> bool,
}

impl Scope<'_> {
    /// Whether the file is under `path`, readable or not.
    pub fn spans(&self, file: &str) -> bool {
        self.path.is_empty()
            || file.strip_prefix(self.path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    pub fn allows(&self, file: &str) -> bool {
        self.spans(file) && (self.may_read)(file)
    }
}
