//! Reads `file:` URIs.

use std::path::PathBuf;

/// `None` for anything but a file on this machine.
pub fn path_of_uri(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file://")?;
    let path = Some(rest.strip_prefix("localhost").unwrap_or(rest)).filter(|path| path.starts_with('/'))?;
    let path = percent_encoding::percent_decode_str(path).decode_utf8().ok()?;
    let has_drive = cfg!(windows) && path.as_bytes().get(2) == Some(&b':');
    Some(path[usize::from(has_drive)..].into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_local_files_are_paths() {
        for (uri, path) in [
            ("file:///a%20b/caf%C3%A9", Some("/a b/café")),
            ("file://localhost/a", Some("/a")),
            ("file://elsewhere/a", None),
            ("untitled:a", None),
        ] {
            assert_eq!(super::path_of_uri(uri), path.map(Into::into), "{uri}");
        }
    }
}
