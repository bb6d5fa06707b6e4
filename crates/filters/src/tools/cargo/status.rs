//! Cargo's status lines: a verb that ends at column 12, then its object.

const VERB_WIDTH: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Status<'a> {
    /// Work on one crate has begun.
    Building,
    Downloaded,
    /// Any other step that says nothing of the result.
    Progress,
    /// Waiting for another cargo's lock.
    Blocking,
    /// Holds the text after the verb.
    Finished(&'a str),
    /// A test program or the doctests start. Holds their name.
    Suite(&'a str),
    /// ``Running `command` ``.
    Program,
    /// A version that was put in the lock file.
    Locked,
    /// A result, such as `Installed package`.
    Stated,
}

/// Parses a status line. The text after the verb is checked too, since other programs print similar lines.
pub(super) fn parse(line: &str) -> Option<Status<'_>> {
    let (verb, object) = line.trim_start_matches(' ').split_once(' ')?;
    // An agent's shell may have trimmed the first line.
    if line.len() - object.len() != VERB_WIDTH + 1 && line.starts_with(' ') {
        return None;
    }
    Some(match verb {
        "Compiling" | "Checking" | "Documenting" | "Scraping" if is_package(object) => Status::Building,
        "Downloaded" if is_package(object) => Status::Downloaded,
        "Finished" if object.contains(" target(s) in ") => Status::Finished(object),
        _ if !line.starts_with(' ') => return None,
        "Downloading" if object == "crates ..." || is_package(object) => Status::Progress,
        "Installing" | "Verifying" | "Packaging" if is_package(object) => Status::Progress,
        "Updating" if object.ends_with(" index") || object.starts_with("git ") => Status::Progress,
        "Building" if object.starts_with('[') => Status::Progress,
        "Blocking" if object.starts_with("waiting for file lock") => Status::Blocking,
        "Running" if object.starts_with('`') => Status::Program,
        "Running" if object.contains("deps") => {
            Status::Suite(object.rsplit_once(" (").map_or(object, |(name, _)| name))
        }
        "Doc-tests" => Status::Suite(line.trim_start()),
        "Adding" if is_package(object) => Status::Locked,
        "Adding" | "Updating" | "Removing" | "Downgrading" | "Upgrading" | "Unchanged" | "Locking"
        | "Downloaded" | "Installing" | "Installed" | "Replacing" | "Replaced" | "Ignored" | "Removed"
        | "Generated" | "Executable" | "Packaged" | "Uploading" | "Uploaded" | "Published" | "Fixed"
        | "Creating" | "Created" => Status::Stated,
        _ => return None,
    })
}

/// `serde v1.0.200`, and perhaps its source.
fn is_package(text: &str) -> bool {
    let version = text.split(' ').nth(1).and_then(|word| word.strip_prefix('v'));
    // Where two streams were merged, a message may begin in the middle of the version.
    version.is_some_and(|version| {
        version.starts_with(|c: char| c.is_ascii_digit()) && version.contains('.') && !version.ends_with(':')
    })
}
