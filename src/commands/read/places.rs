//! Reads the operands of `rtk read`: whole files, `FILE:120-180,name`, and names.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::app::App;
use crate::near_paths::{self, Near, is_missing};

/// `FILE:LINE` outside any definition shows this many lines on each side.
pub const LINES_AROUND: usize = 15;

pub enum Place {
    File(PathBuf),
    Parts(PathBuf, Vec<Part>),
    Name(String),
    /// No such file. Without words on the nearest files, it may yet be a name, as `Response.json` is.
    Missing {
        typed: PathBuf,
        nearest: String,
    },
}

impl Place {
    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// For a view that only files have, such as an outline.
    pub fn into_whole_file(self) -> Self {
        match self {
            Self::Parts(path, _) => Self::File(path),
            other => other,
        }
    }
}

pub enum Part {
    Lines(RangeInclusive<usize>),
    /// The definition around this line.
    Around(usize),
    Name(String),
}

/// If it `corrects` a path, it adds a note.
pub fn of(app: &App, operand: &Path, corrects: bool, notes: &mut Vec<String>) -> Vec<Place> {
    // Windows takes a colon in a name for an error other than "not found".
    let has_parts = |word: &&str| word.contains(':') && !operand.exists();
    let word = operand.to_str().filter(|word| is_missing(operand) || has_parts(word));
    let Some(word) = word else { return vec![Place::File(operand.into())] };
    let splits = || word.match_indices(':').map(|(at, _)| (&word[..at], &word[at + 1..]));
    if let Some((file, rest)) = splits().find(|(file, _)| Path::new(file).is_file()) {
        return vec![Place::Parts(file.into(), parts(rest))];
    }
    let (file, rest) = match splits().find(|(file, _)| file.len() > 1) {
        Some((file, rest)) if !rest.starts_with(':') || file.contains(['/', '.']) => (file, Some(rest)),
        _ => (word, None),
    };
    let has_file_name = file.contains(['/', '\\']) || rest.is_some() || has_extension(file);
    if !has_file_name && word.contains([',', ':']) {
        return names(word).map(Place::Name).collect();
    }
    match (near_paths::near(app, file.as_ref()), rest) {
        // A script elsewhere may share a definition's name, and is then less likely to be meant.
        (Near::Clear(found), _)
            if corrects
                && app.working_folder().is_some_and(|here| here.join(&found).is_file())
                && (has_file_name || is_usual_file_name(&found)) =>
        {
            notes.push(near_paths::correction(file.as_ref(), &found));
            vec![rest.map_or(Place::File(found.clone()), |rest| Place::Parts(found, parts(rest)))]
        }
        (_, None) if !has_file_name => vec![Place::Name(word.into())],
        // The name may tell which file was meant.
        (_, Some(rest)) if parts(rest).iter().all(|part| matches!(part, Part::Name(_))) => {
            names(rest).map(|name| Place::Name(format!("{file}:{name}"))).collect()
        }
        (Near::Unclear(nearest), _) => vec![Place::Missing { typed: file.into(), nearest }],
        (Near::Clear(found), _) => {
            vec![Place::Missing { typed: file.into(), nearest: format!("; nearest: {}", found.display()) }]
        }
    }
}

/// As `Makefile` and `README` are.
fn is_usual_file_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with("file") || !name.contains(char::is_lowercase)
}

fn has_extension(word: &str) -> bool {
    let is_extension = |end: &str| end.len() <= 4 && end.bytes().all(|byte| byte.is_ascii_lowercase());
    word.starts_with('.')
        || !word.contains(',') && word.rsplit_once('.').is_some_and(|(_, end)| is_extension(end))
}

pub fn names(list: &str) -> impl Iterator<Item = String> {
    list.split(',').map(str::trim).filter(|name| !name.is_empty()).map(String::from)
}

fn parts(list: &str) -> Vec<Part> {
    let number = |word: &str| word.trim_start_matches('L').parse::<usize>().ok();
    let part = |word: String| {
        let lines = word.split_once('-').and_then(|(first, last)| {
            Some(number(first)?..=if matches!(last, "" | "$") { usize::MAX } else { number(last)? })
        });
        // A compiler's place has a column after its line, and a candidate's has a name.
        let line = word.split(':').next().and_then(|line| line.parse().ok());
        lines.map(Part::Lines).or(line.map(Part::Around)).unwrap_or(Part::Name(word))
    };
    let parts: Vec<_> = names(list).map(part).collect();
    if parts.is_empty() { vec![Part::Lines(1..=usize::MAX)] } else { parts }
}
