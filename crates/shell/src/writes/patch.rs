//! Works out the file contents that result from a unified diff, or from Codex's `*** Begin Patch` format.

use super::NewContent;

/// The new content of each file, under the name that the patch gives it. A unified diff's `a/` and `b/` stay.
pub fn patched(patch: &str) -> Vec<NewContent> {
    let mut files: Vec<NewContent> = Vec::new();
    let (mut hunk, mut previous) = (Hunk::default(), "");
    let mut lines = patch.lines().peekable();
    while let Some(line) = lines.next() {
        let is_old_name =
            line.starts_with("--- ") && lines.peek().is_some_and(|next| next.starts_with("+++ "));
        let new_name = line.strip_prefix("+++ ").filter(|_| previous.starts_with("--- "));
        if is_old_name || new_name.is_some() || !(line.is_empty() || line.starts_with([' ', '-', '+', '\\']))
        {
            hunk.end(files.last_mut());
        }
        match (new_name, line.split_once(": ")) {
            (Some(name), _) => {
                let name = name.split('\t').next().unwrap_or(name).trim_matches('"');
                let is_new = previous.starts_with("--- /dev/null");
                files.push(if is_new { NewContent::whole(name, "") } else { NewContent::unchanged(name) });
            }
            (_, Some(("*** Add File", name))) => files.push(NewContent::whole(name.trim(), "")),
            (_, Some(("*** Update File", name))) => files.push(NewContent::unchanged(name.trim())),
            (_, Some(("*** Move to", name))) => {
                files.last_mut().into_iter().for_each(|moved| moved.file = name.trim().into());
            }
            _ if !is_old_name => hunk.push(line),
            _ => {}
        }
        previous = line;
    }
    hunk.end(files.last_mut());
    files
}

/// Context lines go into both sides, since some tools match them loosely and then write the patch's version.
#[derive(Default)]
struct Hunk {
    old: String,
    new: String,
}

impl Hunk {
    fn push(&mut self, line: &str) {
        let (sign, text) = line.split_at_checked(1).unwrap_or((" ", ""));
        if matches!(sign, " " | "-") {
            self.old.extend([text, "\n"]);
        }
        if matches!(sign, " " | "+") {
            self.new.extend([text, "\n"]);
        }
    }

    fn end(&mut self, file: Option<&mut NewContent>) {
        let Hunk { old, new } = std::mem::take(self);
        if let Some(file) = file.filter(|_| old != new) {
            file.edits.push((old.trim_end_matches('\n').into(), new.trim_end_matches('\n').into()));
        }
    }
}
