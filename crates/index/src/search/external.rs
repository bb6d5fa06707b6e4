//! Lets an installed `grepai` or ripgrep do the ranking. Only paths and line numbers are taken from them.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use serde::Deserialize;

use super::{Lead, SearchRequest};

/// grepai counts chunks, of which a file has several, and some lie outside the scope.
const CHUNKS_PER_FILE: usize = 5;
const MAX_CHUNKS: usize = 500;

/// The command for an external tool. Its stderr is discarded, since it may quote files or keys.
fn tool(name: &str, root: &Path) -> Command {
    let mut command = Command::new(name);
    command.current_dir(root).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    command
}

pub fn grepai(root: &Path, request: &SearchRequest) -> io::Result<Vec<Lead>> {
    #[derive(Deserialize)]
    struct Found {
        file_path: String,
        start_line: usize,
        score: f32,
    }
    let limit = request.max_files.saturating_mul(CHUNKS_PER_FILE).min(MAX_CHUNKS).to_string();
    let ran =
        tool("grepai", root).args(["search", "--json", "--limit", &limit, "--", request.query]).output()?;
    if !ran.status.success() {
        return Err(io::Error::other(ran.status.to_string()));
    }
    // It reports a failed search as an object, with status 0.
    let found: Vec<Found> =
        serde_json::from_slice(&ran.stdout).map_err(|_| io::Error::other("it gave no list of results"))?;
    let lead = |found: Found| Lead {
        path: from_root(root, &found.file_path),
        line: found.start_line,
        score: found.score,
    };
    Ok(found.into_iter().map(lead).collect())
}

fn from_root(root: &Path, path: &str) -> String {
    let path = Path::new(path);
    let inside = path.strip_prefix(root).or_else(|_| path.strip_prefix(".")).unwrap_or(path);
    rtk_files::with_slashes(inside)
}

/// The keywords that a file has, and the line with most of them; a bit each.
#[derive(Default)]
struct Matches {
    in_file: u64,
    in_best_line: u64,
    best_line: usize,
}

/// `pin` is to match in `pin_code` and `userPin`, but not in `typing`. A keyword is only letters and digits.
fn word_start(keyword: &str) -> String {
    match keyword.split_at_checked(1) {
        Some((first, rest)) => format!(r"(?i:(?-u:\b|_){keyword})|{}{rest}", first.to_uppercase()),
        None => format!("(?i){keyword}"),
    }
}

/// ripgrep does not rank, so a file scores by the keywords that it has, the rare ones counting most.
pub fn ripgrep(root: &Path, request: &SearchRequest) -> io::Result<Vec<Lead>> {
    let mut keywords = super::keywords(request.query);
    keywords.truncate(u64::BITS as usize);
    let mut child = tool("rg", root)
        .args(["--no-config", "--only-matching", "--line-number"])
        .args(["--with-filename", "--null", "--no-heading", "--color=never"])
        .args(keywords.iter().flat_map(|keyword| ["-e".into(), word_start(keyword)]))
        .arg(Path::new(".").join(request.scope))
        .spawn()?;
    let mut files: BTreeMap<String, Matches> = BTreeMap::new();
    let (mut place, mut in_line) = (String::new(), 0);
    for record in BufReader::new(child.stdout.take().expect("stdout is piped")).split(b'\n') {
        let record = String::from_utf8_lossy(&record?).into_owned();
        let Some((here, word)) = record.rsplit_once(':') else { continue };
        let Some((path, Ok(line))) = here.split_once('\0').map(|(path, line)| (path, line.parse())) else {
            continue;
        };
        if here != place {
            (place, in_line) = (here.into(), 0);
        }
        let word = word.trim_start_matches('_').to_lowercase();
        in_line |= keywords.iter().position(|keyword| *keyword == word).map_or(0, |bit| 1_u64 << bit);
        let file = files.entry(from_root(root, path)).or_default();
        file.in_file |= in_line;
        if in_line.count_ones() > file.in_best_line.count_ones() {
            (file.in_best_line, file.best_line) = (in_line, line);
        }
    }
    // 1 is no match. 2 may be only one unreadable file among many.
    let status = child.wait()?;
    if !matches!(status.code(), Some(0 | 1)) && files.is_empty() {
        return Err(io::Error::other(status.to_string()));
    }

    let rarity = |bit: usize| {
        let having = files.values().filter(|file| file.in_file >> bit & 1 == 1).count();
        (1.0 + files.len() as f32 / having.max(1) as f32).ln()
    };
    let rarities: Vec<f32> = (0..keywords.len()).map(rarity).collect();
    let worth = |bits: u64| {
        (0..rarities.len()).filter(|bit| bits >> bit & 1 == 1).map(|bit| rarities[bit]).sum::<f32>()
    };
    let lead = |(path, file): (String, Matches)| Lead {
        path,
        line: file.best_line,
        score: worth(file.in_file) + worth(file.in_best_line),
    };
    let mut leads: Vec<Lead> = files.into_iter().map(lead).collect();
    leads.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(leads)
}
