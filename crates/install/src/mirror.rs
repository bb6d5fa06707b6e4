//! Mirrors `.cursor/rules` into subprojects. A record of hashes tells a mirrored rule from
//! a subproject's own, and only a rule that is still as it was mirrored is ever replaced or removed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context as _, ensure};
use rtk_edit::{Hash, whole_file};
use rtk_text::{is_among, paths};

const RULES: &str = ".cursor/rules";
const RECORD: &str = ".cursor/rtk-mirror-v1.json";
const PROJECT_FILES: &str = ".git .cursor Cargo.toml package.json deno.json pyproject.toml setup.py requirements.txt \
    go.mod pom.xml build.gradle build.gradle.kts composer.json Gemfile mix.exs pubspec.yaml Package.swift";
const PROJECT_EXTENSIONS: &str = "csproj fsproj sln";
/// Beside installed and vendored code, these hold copies of projects, or made-up ones.
const PASSED_OVER: &str = "target build venv fixtures testdata";

/// Contents by their path below the rules folder.
type Rules = BTreeMap<String, Vec<u8>>;
/// The hash of each mirrored rule, as it was mirrored.
type Record = BTreeMap<String, String>;

/// The rules of the top folder, and the subprojects that they are mirrored into.
pub struct Source {
    top: PathBuf,
    rules: Rules,
    pub subprojects: Vec<PathBuf>,
}

impl Source {
    /// The top folder is the nearest from `current` up to `root` that has rules of its own; else `root`.
    pub fn find(root: &Path, current: &Path) -> anyhow::Result<Self> {
        let mut inside = current.ancestors().take_while(|folder| folder.starts_with(root));
        let top = inside
            .find(|folder| folder.join(RULES).is_dir() && !folder.join(RECORD).exists())
            .unwrap_or(root);
        let (mut rules, mut subprojects) = (Rules::new(), Vec::new());
        read_rules(&top.join(RULES), "", &mut rules)?;
        find_subprojects(top, &mut subprojects);
        Ok(Self { top: top.into(), rules, subprojects })
    }

    pub fn summary(&self) -> String {
        let folder = self.top.join(RULES);
        format!(
            "{} rule(s) in {}, {} subproject(s)",
            self.rules.len(),
            folder.display(),
            self.subprojects.len()
        )
    }

    /// Gives the number of rules that changed. `report` gets a line for each rule that was changed or kept.
    pub fn mirror_into(
        &self,
        folder: &Path,
        dry_run: bool,
        report: fn(String) -> io::Result<()>,
        notify: fn(String),
    ) -> anyhow::Result<usize> {
        Mirror { top: &self.top, folder, dry_run, report, notify }.sync(&self.rules)
    }
}

fn read_rules(folder: &Path, prefix: &str, rules: &mut Rules) -> anyhow::Result<()> {
    if prefix.is_empty() && folder.symlink_metadata().is_err() {
        return Ok(());
    }
    for entry in folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))? {
        let (entry, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        let Some(name) = entry.to_str().filter(|name| !name.starts_with('.')) else { continue };
        if path.is_dir() && !path.is_symlink() {
            read_rules(&path, &format!("{prefix}{name}/"), rules)?;
        } else if path.is_file() {
            rules.extend(whole_file::read(&path)?.map(|content| (format!("{prefix}{name}"), content)));
        }
    }
    Ok(())
}

fn find_subprojects(folder: &Path, found: &mut Vec<PathBuf>) {
    let entries = |folder: &Path| folder.read_dir().into_iter().flatten().flatten();
    let is_searched = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        entry.file_type().is_ok_and(|kind| kind.is_dir())
            && !name.starts_with('.')
            && !paths::is_installed_folder(&name)
            && !paths::is_vendored_or_built_folder(&name)
            && !is_among(PASSED_OVER, &name)
    };
    let marks_project = |entry: fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        is_among(PROJECT_FILES, &name)
            || name.rsplit_once('.').is_some_and(|(_, end)| is_among(PROJECT_EXTENSIONS, end))
    };
    let mut folders: Vec<_> = entries(folder).filter(is_searched).map(|entry| entry.path()).collect();
    folders.sort();
    for folder in folders {
        if entries(&folder).any(marks_project) {
            found.push(folder.clone());
        }
        find_subprojects(&folder, found);
    }
}

struct Mirror<'m> {
    top: &'m Path,
    folder: &'m Path,
    dry_run: bool,
    report: fn(String) -> io::Result<()>,
    notify: fn(String),
}

impl Mirror<'_> {
    /// Gives the number of rules that changed.
    fn sync(&self, rules: &Rules) -> anyhow::Result<usize> {
        let path = self.folder.join(RECORD);
        if self.is_linked(&path) || self.is_linked(&self.folder.join(RULES)) {
            return self.say("kept", &self.folder.join(RULES), " (a link)").map(|()| 0);
        }
        let bytes = whole_file::read(&path)?;
        let before: Record = serde_json::from_slice(bytes.as_deref().unwrap_or(b"{}"))
            .with_context(|| format!("{} is damaged; delete it to start afresh", path.display()))?;
        let is_inside = |name: &String| {
            !name.contains(['\\', ':']) && name.split('/').all(|part| !matches!(part, "" | ".."))
        };
        ensure!(before.keys().all(is_inside), "{} names a file outside {RULES}", path.display());

        let mut record = before.clone();
        let mut names = rules.keys().chain(before.keys().filter(|name| !rules.contains_key(*name)));
        let changes = names.try_fold(0, |count, name| {
            self.sync_rule(name, rules.get(name), &mut record).map(|changed| count + usize::from(changed))
        });
        // Even after a failure, what was mirrored must be on record.
        if !self.dry_run && record != before {
            if record.is_empty() {
                self.remove(&path)?;
            } else {
                whole_file::write(
                    &path,
                    bytes.as_deref(),
                    (serde_json::to_string_pretty(&record)? + "\n").into(),
                    self.notify,
                )?;
            }
        }
        changes
    }

    fn sync_rule(&self, name: &str, wanted: Option<&Vec<u8>>, record: &mut Record) -> anyhow::Result<bool> {
        let path = self.folder.join(RULES).join(name);
        if self.is_linked(&path) || path.is_dir() {
            return self.say("kept", &path, " (its own)").map(|()| false);
        }
        let held = whole_file::read(&path)?;
        let hash = |content: &Vec<u8>| Hash::of(content).to_string();
        let was_mirrored = record.contains_key(name);
        let is_ours = held.as_ref().is_none_or(|held| record.get(name) == Some(&hash(held)));
        let changes = held.as_ref() != wanted;
        if changes && !is_ours {
            self.say("kept", &path, if was_mirrored { " (edited here)" } else { " (its own)" })?;
        } else if changes {
            match wanted {
                _ if self.dry_run => {}
                Some(content) => whole_file::write(&path, held.as_deref(), content.clone(), self.notify)?,
                None => self.remove(&path)?,
            }
            let verb = match (&held, wanted) {
                (None, _) => "added",
                (_, None) => "removed",
                _ => "updated",
            };
            self.say(verb, &path, "")?;
        }
        match wanted {
            Some(content) if is_ours || (was_mirrored && !changes) => {
                drop(record.insert(name.into(), hash(content)))
            }
            Some(_) => {}
            None => drop(record.remove(name)),
        }
        Ok(changes && is_ours)
    }

    /// A write through a link could land anywhere, even on the rules at the top.
    fn is_linked(&self, path: &Path) -> bool {
        path.ancestors().take_while(|&path| path != self.folder).any(Path::is_symlink)
    }

    /// With the folders that this leaves empty.
    fn remove(&self, path: &Path) -> anyhow::Result<()> {
        fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
        let _ =
            path.ancestors().skip(1).take_while(|&folder| folder != self.folder).try_for_each(fs::remove_dir);
        Ok(())
    }

    fn say(&self, verb: &str, path: &Path, remark: &str) -> anyhow::Result<()> {
        let tense = if self.dry_run && verb != "kept" { "would be " } else { "" };
        let path = path.strip_prefix(self.top).unwrap_or(path).display();
        Ok((self.report)(format!("{path}: {tense}{verb}{remark}"))?)
    }
}
