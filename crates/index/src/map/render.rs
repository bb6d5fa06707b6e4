//! Renders a map and a delta as text. Text from the project is escaped, so it cannot add lines or markup.

use std::fmt::{self, Display, Formatter};

use rtk_text::{counted, shortened};

use super::{Change, FileDelta, Map, Module, Share};

const MAX_LANGUAGES: usize = 6;
const MAX_DELTA_NAMES: usize = 12;
const MAX_ITEM_CHARS: usize = 200;

impl Display for Map {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(
            out,
            "{}: {}, {}",
            inert(&self.name),
            counted(self.files, "file"),
            counted(self.lines, "line")
        )?;
        let share = |share: &Share| format!("{} ({})", share.name, counted(share.files, "file"));
        let mut line = |label: &str, list: String| {
            if list.is_empty() { Ok(()) } else { writeln!(out, "{label}: {list}") }
        };
        let more_languages = self.languages.len().saturating_sub(MAX_LANGUAGES);
        line("Languages", list(self.languages.iter().take(MAX_LANGUAGES).map(share), more_languages))?;
        for task in &self.tasks {
            let place =
                if task.folder.is_empty() { String::new() } else { format!(" in {}", inert(&task.folder)) };
            line(&format!("Build and test{place}"), task.commands.join("; "))?;
        }
        line("Entry points", list(&self.entry_points, self.other_entry_points))?;
        line("Tests", list(self.tests.iter().map(share), 0))?;
        if !self.modules.is_empty() {
            writeln!(out, "Modules, with their main public names:")?;
        }
        self.modules.iter().try_for_each(|module| writeln!(out, "{module}"))?;
        if self.other_files > 0 {
            writeln!(out, "Not listed: {}", counted(self.other_files, "source file"))?;
        }
        if self.denied > 0 {
            writeln!(out, "Left out by Read rules: {}", counted(self.denied, "file"))?;
        }
        Ok(())
    }
}

impl Display for Module {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "- {}", inert(&self.path))?;
        if self.files > 1 {
            write!(out, " ({} files)", self.files)?;
        }
        if let Some(summary) = &self.summary {
            write!(out, " \"{}\"", inert(&summary.trim_end_matches('.').replace('"', "'")))?;
        }
        if !self.names.is_empty() {
            write!(out, ": {}{}", list(&self.names, 0), if self.other_names > 0 { ", …" } else { "" })?;
        }
        Ok(())
    }
}

impl Display for FileDelta {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let word = match self.change {
            Change::Added => "added",
            Change::Changed => "changed",
            Change::Removed => "removed",
        };
        let groups = [('+', &self.added), ('~', &self.changed), ('-', &self.removed)];
        let names: Vec<_> = groups
            .iter()
            .flat_map(|(sign, names)| names.iter().map(move |name| format!("{sign}{name}")))
            .collect();
        write!(out, "{word} {}", inert(&self.path))?;
        if !names.is_empty() {
            let more = names.len().saturating_sub(MAX_DELTA_NAMES);
            write!(out, ": {}", list(names.iter().take(MAX_DELTA_NAMES), more))?;
        }
        Ok(())
    }
}

fn list(items: impl IntoIterator<Item = impl AsRef<str>>, more: usize) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| inert(item.as_ref())).collect();
    if more > 0 && !items.is_empty() {
        items.push(format!("and {more} more"));
    }
    items.join(", ")
}

/// Escapes project text, so that it cannot pass for a line of rtk's or close the tag that wraps the map.
fn inert(text: &str) -> String {
    let mut inert = String::new();
    for character in shortened(text, MAX_ITEM_CHARS).chars() {
        match character {
            '<' => inert.push('‹'),
            '>' => inert.push('›'),
            _ if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') => {
                inert.extend(character.escape_default())
            }
            _ => inert.push(character),
        }
    }
    inert
}
