//! Parses one file of a unified diff. A hunk ends by its header's counts, since its lines may be any text.

use std::borrow::Cow;

use crate::shapes::diff::Hunk;

#[derive(Default)]
pub(super) struct Patch<'a> {
    /// Empty when the header is not here.
    pub path: &'a str,
    pub title: Vec<Cow<'a, str>>,
    pub hunks: Vec<Hunk<'a>>,
    /// Header lines that only repeat the name, or name blobs.
    pub noise: Vec<&'a str>,
    /// The number of input lines that the patch takes.
    pub length: usize,
}

/// Parses the patch at the start of `lines`.
pub(super) fn read<'a>(lines: &[&'a str]) -> Option<Patch<'a>> {
    let mut patch = git_header(lines).or_else(|| plain_header(lines)).unwrap_or_default();
    while let Some(hunk) = hunk(&lines[patch.length..]) {
        patch.length += 1 + hunk.lines.len();
        patch.hunks.push(hunk);
    }
    (patch.length > 0).then_some(patch)
}

fn git_header<'a>(lines: &[&'a str]) -> Option<Patch<'a>> {
    let (kind, names) = lines.first()?.strip_prefix("diff --")?.split_once(' ')?;
    if !["git", "cc", "combined"].contains(&kind) {
        return None;
    }
    let path = if kind == "git" { common_path(names).unwrap_or(names) } else { names };
    let mut patch = Patch { path, length: 1, ..Patch::default() };
    let (mut source, mut notes) = (None, Vec::new());
    for (at, &line) in lines.iter().enumerate().skip(1) {
        let after = |prefixes: &[&str]| prefixes.iter().find_map(|prefix| line.strip_prefix(prefix));
        if let Some(from) = after(&["rename from ", "copy from "]) {
            source = Some(from);
            notes.insert(0, if line.starts_with("copy") { "copied" } else { "renamed" }.to_owned());
        } else if let Some(to) = after(&["rename to ", "copy to "]) {
            patch.path = to;
        } else if let Some(mode) = after(&["new file mode "]) {
            notes.push(if mode == "100644" { "new".into() } else { format!("new, mode {mode}") });
        } else if after(&["deleted file mode "]).is_some() {
            notes.push("deleted".into());
        } else if let Some(share) = after(&["similarity index "]) {
            notes.push(format!("{share} similar"));
        } else if after(&["old mode ", "new mode ", "mode ", "dissimilarity index "]).is_some() {
            notes.push(line.into());
        } else if line.starts_with("Binary files ") && line.ends_with(" differ") {
            notes.push("binary".into());
        } else if line.starts_with("index ") && line.contains("..")
            || line.starts_with("--- ") && lines.get(at + 1).is_some_and(|next| next.starts_with("+++ "))
            || line.starts_with("+++ ") && lines[at - 1].starts_with("--- ")
        {
            patch.noise.push(line);
        } else {
            break;
        }
        patch.length += 1;
    }
    let source = source.map(|from| format!("{from} -> ")).unwrap_or_default();
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
    patch.title.push(format!("diff {source}{}{notes}", patch.path).into());
    Some(patch)
}

/// `src/a b.rs` of `a/src/a b.rs b/src/a b.rs`: a name may hold spaces, so the line is cut in the middle.
fn common_path(names: &str) -> Option<&str> {
    let (old, new) = names.split_at_checked(names.len() / 2)?;
    let new = new.strip_prefix(' ')?;
    if old == new {
        return Some(new);
    }
    let ((old_prefix, old), (_, new)) = (old.split_once('/')?, new.split_once('/')?);
    (old_prefix.len() == 1 && old == new).then_some(new)
}

/// `---` and `+++`, perhaps after the command line that `diff -r` prints.
fn plain_header<'a>(lines: &[&'a str]) -> Option<Patch<'a>> {
    let skipped = usize::from(lines.first()?.starts_with("diff -"));
    let &[old, new, first, ..] = &lines[skipped..] else { return None };
    if !(old.starts_with("--- ") && new.starts_with("+++ ") && ranges(first).is_some()) {
        return None;
    }
    let undated = |line: &'a str| match line.split_once('\t') {
        Some((name, date)) if date.starts_with(|c: char| c.is_ascii_digit()) => name,
        _ => line,
    };
    Some(Patch {
        path: &undated(new)["+++ ".len()..],
        title: vec![undated(old).into(), undated(new).into()],
        hunks: Vec::new(),
        noise: lines[..skipped].to_vec(),
        length: skipped + 2,
    })
}

/// The start and length of each side, the new one last, and the text after them.
pub(super) fn ranges(header: &str) -> Option<(Vec<(usize, usize)>, &str)> {
    let fence = &header[..header.bytes().take_while(|&byte| byte == b'@').count()];
    if fence.len() < 2 {
        return None;
    }
    let (sides, scope) = header[fence.len()..].split_once(fence)?;
    let side = |side: &str| {
        let side = side.strip_prefix(['-', '+'])?;
        let (start, length) = side.split_once(',').unwrap_or((side, "1"));
        Some((start.parse::<u32>().ok()? as usize, length.parse().ok()?))
    };
    let sides: Vec<_> = sides.split_whitespace().map(side).collect::<Option<_>>()?;
    (sides.len() == fence.len()).then_some((sides, scope))
}

/// The number of lines in the hunk at the start of `lines`, including its header.
pub(crate) fn hunk_length(lines: &[&str]) -> usize {
    hunk(lines).map_or(0, |hunk| 1 + hunk.lines.len())
}

fn hunk<'a>(lines: &[&'a str]) -> Option<Hunk<'a>> {
    let (&header, body) = lines.split_first()?;
    let (sides, scope) = ranges(header)?;
    let mut left: Vec<usize> = sides.iter().map(|&(_, length)| length).collect();
    let belongs = |line: &&str| line.starts_with("\\ ") || count_off(line, &mut left);
    let lines = body.iter().copied().take_while(belongs).collect();
    Some(Hunk { header, parents: sides.len() - 1, start: sides.last()?.0, scope, lines, open_ended: false })
}

/// Counts the line against each side that holds it. False if it cannot be part of the hunk.
fn count_off(line: &str, left: &mut [usize]) -> bool {
    let parents = left.len() - 1;
    // A blank context line may have lost its leading space to trimming.
    let marks = || line.bytes().chain(std::iter::repeat(b' ')).take(parents);
    if !marks().all(|mark| b" +-".contains(&mark)) {
        return false;
    }
    let removed = marks().any(|mark| mark == b'-');
    let holders = marks().map(|mark| mark == if removed { b'-' } else { b' ' }).chain([!removed]);
    left.iter_mut().zip(holders).all(|(left, holds)| {
        let fits = !holds || *left > 0;
        *left -= usize::from(holds && fits);
        fits
    })
}
