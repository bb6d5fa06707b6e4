//! Entries in a JSON settings file, the scripts that they name, and the receipt that undoes them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rtk_edit::set::{Node, Parsed};
use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::entry::{self, EACH, Entry, Owner, Undo};
use super::files::{self, Access};
use super::leftovers::Leftovers;
use super::{Change, Error, State};

const RECEIPT_FILE: &str = "receipt.json";
const RECEIPT_VERSION: u32 = 1;

/// Where one program's installation for one agent lives.
#[derive(Debug, Clone)]
pub struct Site {
    /// The agent's JSON settings.
    pub settings: PathBuf,
    /// The program's own folder, in or below that of the settings. It holds the scripts and the receipt.
    pub folder: PathBuf,
}

/// All that a program wants installed for an agent.
#[derive(Debug, Clone)]
pub struct Setup {
    pub site: Site,
    pub entries: Vec<Entry>,
    /// Entries of earlier releases, which an install removes as an uninstall does.
    pub retired: Vec<Entry>,
    pub scripts: Vec<Script>,
    /// Facts for the next run of the installer, which finds them with [`Site::note`].
    pub notes: BTreeMap<String, String>,
}

/// An executable file in the site's folder.
#[derive(Debug, Clone)]
pub struct Script {
    pub label: &'static str,
    pub path: PathBuf,
    pub text: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Receipt {
    version: u32,
    /// How many folders were made, counting up from the site's.
    created_folders: usize,
    created_settings: bool,
    /// What the backup's name adds to that of the settings.
    backup_extension: Option<String>,
    undo: Undo,
    notes: BTreeMap<String, String>,
}

impl Site {
    /// The string at `path` in the settings.
    pub fn setting(&self, path: &[&str]) -> Result<Option<String>, Error> {
        let text = files::read(&self.settings)?.unwrap_or_default();
        let document = Parsed::json(&text).map_err(|cause| self.unusable(cause))?;
        Ok(document.at(path).and_then(Node::text).map(String::from))
    }

    /// Sets the string at `path` while `wait` runs, and then restores its exact text.
    pub(crate) fn while_set(&self, path: &[&str], value: &str, wait: impl FnOnce()) -> Result<(), Error> {
        let swap = |source: &str| {
            let text = files::read(&self.settings)?.unwrap_or_default();
            let (text, former) = entry::swap(&text, path, source).map_err(|cause| self.unusable(cause))?;
            let mut draft = Draft::new("bak");
            draft.write(&self.settings, text, Access::Like(self.settings.clone()));
            draft.apply().map(|_| former)
        };
        let own = swap(&serde_json::json!(value).to_string())?;
        wait();
        swap(&own).map(drop)
    }

    /// What the last install noted under this name.
    pub fn note(&self, name: &str) -> Result<Option<String>, Error> {
        Ok(self.receipt()?.and_then(|mut receipt| receipt.notes.remove(name)))
    }

    fn receipt(&self) -> Result<Option<Receipt>, Error> {
        let path = self.folder.join(RECEIPT_FILE);
        let Some(text) = files::read(&path)? else { return Ok(None) };
        super::parse_record(&path, &text, RECEIPT_VERSION, |receipt: &Receipt| receipt.version).map(Some)
    }

    /// Whether the receipt of another program, in a folder beside this one's, lists the entry as added.
    fn shares(&self, entry: &Entry) -> bool {
        let lists_it = |folder: PathBuf| {
            let receipt = Site { folder, ..self.clone() }.receipt();
            receipt.is_ok_and(|receipt| receipt.is_some_and(|receipt| receipt.undo.has_added(entry)))
        };
        let others = || {
            let beside = self.folder.with_file_name("").read_dir().into_iter().flatten().flatten();
            beside.map(|found| found.path()).filter(|folder| *folder != self.folder)
        };
        matches!(entry.owner, Owner::Shared) && others().any(lists_it)
    }

    fn unusable(&self, cause: String) -> Error {
        Error::Unusable { path: self.settings.clone(), cause }
    }
}

impl Script {
    fn state(&self) -> Result<State, Error> {
        files::state(&self.path, &self.text, true)
    }
}

impl Setup {
    /// Entries with no scripts. The receipt goes in a folder of the program's name beside the settings.
    pub(crate) fn new(settings: PathBuf, program: &str, entries: Vec<Entry>) -> Setup {
        let site = Site { folder: settings.with_file_name(program), settings };
        Setup { site, entries, retired: Vec::new(), scripts: Vec::new(), notes: BTreeMap::new() }
    }

    /// Each entry and script, by its label.
    pub fn states(&self) -> Result<Vec<(&'static str, State)>, Error> {
        let text = files::read(&self.site.settings)?.unwrap_or_default();
        let document = Parsed::json(&text).map_err(|cause| self.site.unusable(cause))?;
        let entries = self.entries.iter().map(|entry| Ok((entry.label, entry.state(&document))));
        entries.chain(self.scripts.iter().map(|script| Ok((script.label, script.state()?)))).collect()
    }

    /// The entries alone, as JSON to merge by hand.
    pub fn snippet(&self) -> String {
        self.with_entries("", &mut Undo::default()).expect("an empty file takes any entry")
    }

    /// Adds what is missing and updates what is outdated: all of it, or on an error none.
    pub fn install(&self) -> Result<Vec<Change>, Error> {
        let mut draft = Draft::new("bak");
        self.draft_install(&mut draft)?;
        draft.apply()
    }

    /// Removes the entries, and every file and folder that an install made and nobody else has come to use.
    pub fn uninstall(&self) -> Result<Vec<Change>, Error> {
        let mut draft = Draft::new("bak");
        self.draft_uninstall(&mut draft)?;
        draft.apply()
    }

    pub(super) fn draft_install(&self, draft: &mut Draft) -> Result<(), Error> {
        let Site { settings, folder } = &self.site;
        let before = draft.read(settings)?;
        let earlier = self.site.receipt()?;
        let mut receipt = match earlier.clone() {
            Some(receipt) => receipt,
            None => {
                Receipt { version: RECEIPT_VERSION, undo: self.undo_without_receipt()?, ..Receipt::default() }
            }
        };
        let after = self.with_entries(before.as_deref().unwrap_or_default(), &mut receipt.undo)?;

        self.entries
            .iter()
            .filter(|entry| self.site.shares(entry))
            .for_each(|entry| receipt.undo.adopt(entry));
        receipt.created_folders = receipt.created_folders.max(draft.create_folder(folder));
        receipt.created_settings |= before.is_none();
        receipt.notes = self.notes.clone();
        for script in &self.scripts {
            if script.state()? != State::Current {
                draft.write(&script.path, script.text.clone(), Access::Executable);
            }
        }
        let is_edit = before.as_ref() != Some(&after);
        // The backup is of the file as it was before the first install, so later ones leave it alone.
        if is_edit && !receipt.created_settings && receipt.backup_extension.is_none() {
            receipt.backup_extension = draft.back_up(settings)?;
        }
        if earlier.as_ref() != Some(&receipt) {
            let path = folder.join(RECEIPT_FILE);
            let text = serde_json::to_string_pretty(&receipt).expect("a receipt has only string keys");
            draft.write_unlisted(&path, Some((text + "\n", Access::Like(path.clone()))));
        }
        // The settings come last, so that they never name a script that is not there.
        if is_edit {
            draft.write(settings, after, Access::Like(settings.clone()));
        }
        Ok(())
    }

    pub(super) fn draft_uninstall(&self, draft: &mut Draft) -> Result<Leftovers, Error> {
        let Site { settings, folder } = &self.site;
        let receipt = self.receipt_for_removal()?;
        if let Some(before) = draft.read(settings)? {
            let after = self.without_entries(&before)?;
            if receipt.created_settings && after.is_empty() {
                draft.remove(settings)?;
            } else if after != before {
                draft.write(settings, after, Access::Like(settings.clone()));
            }
        }
        let backup = receipt.backup_extension.map(|extension| settings.with_added_extension(extension));
        for path in self.scripts.iter().map(|script| &script.path).chain(&backup) {
            draft.remove(path)?;
        }
        draft.write_unlisted(&folder.join(RECEIPT_FILE), None);
        draft.spare_folders.extend(folder.ancestors().take(receipt.created_folders).map(PathBuf::from));
        Ok(Leftovers { created_file: receipt.created_settings, undo: receipt.undo })
    }

    pub(super) fn without_entries(&self, text: &str) -> Result<String, Error> {
        let undo = self.receipt_for_removal()?.undo;
        let removed = self
            .retired
            .iter()
            .chain(&self.entries)
            .filter(|entry| !self.site.shares(entry))
            .try_rfold(text.to_owned(), |text, entry| entry.remove(&text, &undo));
        removed.map_err(|cause| self.site.unusable(cause))
    }

    fn receipt_for_removal(&self) -> Result<Receipt, Error> {
        match self.site.receipt()? {
            Some(receipt) => Ok(receipt),
            None => Ok(Receipt { undo: self.undo_without_receipt()?, ..Receipt::default() }),
        }
    }

    /// The hooks beside this setup's that call another program of the same name, and the text without them.
    pub(super) fn without_rivals(&self, text: &str, program: &str) -> Result<(String, Vec<String>), Error> {
        let is_rival = |command: &str| {
            let words: Vec<&str> =
                command.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
            words.windows(2).any(|pair| pair[0] == program && matches!(pair[1], "hook" | "rewrite"))
                && !self.entries.iter().any(|entry| entry.owns(command))
                && !self
                    .entries
                    .iter()
                    .any(|entry| entry.path.contains(&EACH) && command.starts_with(&entry.text))
        };
        let (mut text, mut rivals) = (text.to_owned(), Vec::new());
        let is_hook = |entry: &&Entry| matches!(entry.owner, Owner::Marked(_)) && entry.path.contains(&EACH);
        for entry in self.entries.iter().filter(is_hook) {
            while let Some((rest, command)) =
                entry.remove_rival(&text, &is_rival).map_err(|cause| self.site.unusable(cause))?
            {
                text = rest;
                rivals.push(command);
            }
        }
        Ok((text, rivals))
    }

    fn with_entries(&self, text: &str, undo: &mut Undo) -> Result<String, Error> {
        let added = self.entries.iter().try_fold(text.to_owned(), |text, entry| entry.add(&text, undo));
        let retire =
            |text| self.retired.iter().try_fold(text, |text: String, entry| entry.remove(&text, undo));
        added.and_then(retire).map_err(|cause| self.site.unusable(cause))
    }

    /// A marked entry without a receipt was pasted from the snippet, so the other entries were too.
    fn undo_without_receipt(&self) -> Result<Undo, Error> {
        let is_pasted = (self.entries.iter().zip(self.states()?))
            .any(|(entry, (_, state))| matches!(entry.owner, Owner::Marked(_)) && state != State::Missing);
        Ok(if is_pasted { Undo::assumed(&self.entries) } else { Undo::default() })
    }
}
