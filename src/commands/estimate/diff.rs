//! Reads `git diff` and measures it. Nothing is stored or recorded: no agent has been shown any of it.

use std::io::{BufRead, BufReader, Seek};
use std::process::{Command, Stdio};

use anyhow::{Context as _, ensure};
use rtk_engine::{Storage, Stream, Viewer, collect_into};
use rtk_read::git;
use rtk_store::Event;
use serde::Serialize;

use crate::app::App;

/// Raw text is counted in pieces of about this size, so that memory stays bounded.
const PIECE_BYTES: usize = 1 << 18;
/// Stands for the id in a view's last line, which only a stored log has.
const SOME_LOG: u64 = 100;

pub struct Diff<'d> {
    pub staged: bool,
    pub base: Option<&'d str>,
}

#[derive(Default, Serialize)]
pub struct Size {
    pub files: u64,
    pub raw_bytes: u64,
    pub raw_tokens: i64,
    pub view_bytes: u64,
    pub view_tokens: i64,
    pub omitted_lines: u64,
}

impl Diff<'_> {
    fn words(&self) -> impl Iterator<Item = &str> {
        self.staged.then_some("--staged").into_iter().chain(self.base)
    }

    /// As a user would type it.
    pub fn line(&self) -> String {
        ["git", "diff"].into_iter().chain(self.words()).collect::<Vec<_>>().join(" ")
    }

    pub fn measure(&self, app: &App) -> anyhow::Result<Size> {
        if let Some(base) = self.base {
            ensure!(!base.is_empty() && !base.starts_with('-'), "`{base}` is not a revision");
        }
        // Outside a repository `git diff` would print its usage instead.
        run(git::command().args(["rev-parse", "--show-toplevel"]), |out| {
            Ok(out.read_to_end(&mut Vec::new())?)
        })
        .context("there is no diff to estimate here")?;
        let mut diff = git::command();
        // A submodule's own diff would be made by another git, without these flags.
        diff.args(["diff", "--no-ext-diff", "--no-textconv", "--no-color", "--submodule=short"]);
        run(diff.args(self.words()).arg("--"), |output| size_of(app, output))
    }
}

fn run<T>(git: &mut Command, read: impl FnOnce(&mut dyn BufRead) -> anyhow::Result<T>) -> anyhow::Result<T> {
    // A file, since git may warn about more files than a pipe holds.
    let mut complaints = tempfile::tempfile().context("cannot make a temporary file")?;
    let mut child =
        git.stdout(Stdio::piped()).stderr(complaints.try_clone()?).spawn().context("cannot run git")?;
    let result = read(&mut BufReader::new(child.stdout.take().expect("stdout is piped")));
    if !child.wait()?.success() {
        complaints.rewind()?;
        return Err(git::failure(BufReader::new(complaints)));
    }
    result
}

fn size_of(app: &App, output: &mut dyn BufRead) -> anyhow::Result<Size> {
    let tokens = |text: &[u8]| rtk_tokens::count(&String::from_utf8_lossy(text)) as i64;
    let mut engine = app.engine();
    if matches!(engine.storage, Storage::On { .. }) {
        engine.storage = Storage::DryRun(SOME_LOG.into());
    }
    let (recipient, mut view) = (app.recipient(), Vec::new());
    let mut sink = collect_into(&mut view);
    let mut viewer =
        Viewer::new(&engine, "git diff", app.plan(app.policy(), "git diff"), &recipient, &mut sink);
    let (mut size, mut piece) = (Size::default(), Vec::new());
    loop {
        let start = piece.len();
        let is_last = output.read_until(b'\n', &mut piece)? == 0;
        let line = &piece[start..];
        size.files += u64::from(line.starts_with(b"diff --"));
        // No token spans a line break before one of these, so the pieces add up to the whole.
        if is_last || start > PIECE_BYTES && matches!(line[0], b'+' | b'-' | b'@' | b'd') {
            let done: Vec<u8> = piece.drain(..start).collect();
            size.raw_bytes += done.len() as u64;
            size.raw_tokens += if done.is_empty() { 0 } else { tokens(&done) };
            viewer.push(Stream::Out, &done)?;
        }
        if is_last {
            break;
        }
    }
    size.omitted_lines = viewer.finish(Event::Run, 0)?.record.omitted_lines;
    drop(sink);
    (size.view_bytes, size.view_tokens) = (view.len() as u64, tokens(&view));
    Ok(size)
}
