//! Notices the paths that a line's commands did not find, so that the view can name the right ones.

use rtk_text::is_among;

const COMPLAINT: &str = "o such file or directory";
/// How the line that names the right paths begins.
const OPENING: &str = "[the project has ";
/// Commands that only look. Another path is no help to one that deletes or overwrites.
const READERS: &str = "cd cat sed grep egrep rg head tail nl awk gawk wc ls find";
/// Output past this point is not searched, so that a long one costs nothing more.
const MAX_SEARCHED_BYTES: usize = 128 << 10;
const MAX_PATHS: usize = 4;

/// Takes a shell line and the paths that it missed, and gives each one's clear match in the project, if it has one.
pub type FindPaths<'f> = Box<dyn Fn(&str, &[String]) -> Vec<Option<String>> + 'f>;

#[derive(Default)]
pub(crate) struct MissingPaths {
    paths: Vec<String>,
    searched_bytes: usize,
}

impl MissingPaths {
    pub fn search(&mut self, line: &str, output: &[u8]) {
        let output = &output[..output.len().min(MAX_SEARCHED_BYTES - self.searched_bytes)];
        self.searched_bytes += output.len();
        if memchr::memmem::find(output, COMPLAINT.as_bytes()).is_none() {
            return;
        }
        let output = String::from_utf8_lossy(output);
        // An inner rtk has named them already.
        if output.lines().any(|line| line.starts_with(OPENING)) {
            return;
        }
        for path in output.lines().filter_map(|message| missed(message, line)) {
            if self.paths.len() < MAX_PATHS && !self.paths.iter().any(|known| known == path) {
                self.paths.push(path.into());
            }
        }
    }

    /// The line to add to the view.
    pub fn hint(&self, line: &str, find: &FindPaths) -> Option<String> {
        let found = (!self.paths.is_empty()).then(|| find(line, &self.paths))?;
        let found: Vec<_> = found.iter().flatten().map(|path| rtk_text::printable(path)).collect();
        (!found.is_empty()).then(|| format!("{OPENING}{}]\n", found.join(", ")))
    }
}

/// The relative path that a message complains of, if it comes from a command of the line.
fn missed<'m>(message: &'m str, line: &str) -> Option<&'m str> {
    let (before, after) = message.split_once(COMPLAINT)?;
    // zsh puts the path last.
    let last = after.strip_prefix(": ");
    let mut words = before.split([' ', ':', '\'', '"', '`', '‘', '’']).filter(|word| !word.is_empty());
    let is_cd = before.starts_with("cd:") || before.contains(": cd: ");
    let program = if is_cd { "cd" } else { rtk_text::paths::name_of(words.next()?) };
    let is_typed = |word: &&str| line.contains(rtk_text::paths::name_of(word.trim_end_matches('/')));
    let is_wording = |word: &&str| is_among("N n (N for reading", word);
    let path = last.or_else(|| words.rfind(|word| !is_wording(word))).filter(is_typed)?;
    (is_among(READERS, program) && line.contains(program) && !path.starts_with(['/', '~'])).then_some(path)
}

#[cfg(test)]
mod tests {
    use super::missed;

    #[test]
    fn the_path_is_found_in_each_tools_wording() {
        let line = "cd src/a; cat src/a; sed; rg; head; awk; rm src/a";
        for message in [
            "cat: src/a: No such file or directory",
            "sed: can't read src/a: No such file or directory",
            "/bin/bash: line 1: cd: src/a: No such file or directory",
            "cd: no such file or directory: src/a",
            "rg: src/a: IO error for operation on src/a: No such file or directory (os error 2)",
            "head: cannot open 'src/a' for reading: No such file or directory",
            "awk: cannot open \"src/a\" (No such file or directory)",
        ] {
            assert_eq!(missed(message, line), Some("src/a"), "{message}");
        }
        for message in ["rm: cannot remove 'src/a'", "cat: /src/a", "cat: other.txt", "ls: src/a"] {
            assert_eq!(missed(&format!("{message}: No such file or directory"), line), None, "{message}");
        }
    }
}
