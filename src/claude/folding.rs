//! Folds repeats for one of Claude Code's contexts.
//!
//! A result counts as shown once the client reports it as delivered, so what it cut or another hook replaced
//! never does. A folded result is entered at once, with a receipt that the delivery must match.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use rtk_agents::claude::{self, Bookmark, Delivery, Payload, Request, Slice};
use rtk_filters::{
    Access, Content, FoldTarget, History, MIN_FOLD_SAVING, Origin, PendingOutput, Repeats, Status, View,
    estimate_tokens,
};
use rtk_store::{ContextFile, Event, Record};

use crate::app::{App, unlogged};
use crate::conversation::Conversation;
use crate::viewer;

/// Of one turn's results, the client may yet swap the largest for previews if together they are too long.
const MAX_TURN_BYTES: usize = 100_000;
/// No fold fits in a shorter result.
const MIN_LINES: usize = 4;
/// The hashes of a call's id and of its text.
const RECEIPT_BYTES: usize = 16;

pub struct Folding<'c> {
    app: &'c App,
    conversation: Conversation,
    transcript: PathBuf,
    bookmarks: ContextFile,
    receipts: ContextFile,
    /// For each command of this turn: its call's id, a space, the folder that it started in, and a NUL.
    starts: ContextFile,
}

impl<'c> Folding<'c> {
    pub fn open(app: &'c App, payload: &Payload) -> Option<Self> {
        let (session, reader) = (payload.session()?, payload.reader()?);
        let contexts = app.contexts().ok()?;
        let beside = |name: &str, bytes| contexts.file(session, &format!("{}\n{name}", reader.member), bytes);
        Some(Self {
            app,
            conversation: Conversation::open(app, session, &reader.member)?,
            bookmarks: beside("bookmarks", Bookmark::BYTES),
            receipts: beside("receipts", RECEIPT_BYTES),
            starts: beside("starts", 1),
            transcript: reader.transcript,
        })
    }

    pub fn note_start(&self, id: &str) {
        let start = self.conversation.folders(None).start;
        if self.starts.append(format!("{id} {start}\0").as_bytes()).is_err() {
            self.conversation.forget();
        }
    }

    fn start_of(&self, id: &str) -> Option<String> {
        let starts = self.starts.read();
        let starts = String::from_utf8_lossy(&starts);
        starts.rsplit('\0').find_map(|start| start.strip_prefix(id)?.strip_prefix(' ')).map(String::from)
    }

    /// The prefix's view of a command, folded. The view becomes a log of its own, which the folds name.
    pub fn command(self, id: &str, line: &str, text: &str) -> Option<String> {
        text.lines().nth(MIN_LINES - 1)?;
        let app = self.app;
        let plan = viewer::plan_without_plugins(app, line);
        let start = self.start_of(id);
        let (view, (count, log)) = self.fold(id, "Bash", |conversation, history| {
            let origin = &Origin::of_line(line, conversation.folders(start.as_deref()));
            let request = rtk_filters::ViewInput {
                plan: &plan,
                output: text.as_bytes(),
                status: Status::Exited(0),
                recall: None,
                omitted_before: 0,
                options: app.view_options(),
            };
            let mut view = View::default();
            view.text = text.into();
            let target = FoldTarget { history, command: line, origin, limit_bytes: usize::MAX };
            // Most output has no repeat and needs no second log.
            let mut log = None;
            let entries = rtk_filters::fold_repeats_or_log(&request, &mut view, &target, || {
                let log = log.insert(app.logs().ok()?.create().ok()?);
                // Without the prefix, nothing has redacted it yet.
                let origin = viewer::origin_of(line, &plan);
                log.append(&app.redactor().redact(text.as_bytes(), origin)).ok()?;
                Some(log.id().to_string())
            });
            let log = log.filter(|_| view.repeated_lines > 0)?;
            let _ = log.append_view(&view.text);
            let text = String::from_utf8_lossy(&view.text).trim_end().to_owned();
            Some(Folded { text, entries, more: (view.repeated_lines, log) })
        })?;
        app.record(Event::Pipe, line, Record { log: Some(log.id()), ..figures(text, &view, count) });
        crate::expiry::close_log(log);
        Some(view)
    }

    /// The slice folded, and the number of its first line.
    pub fn file(self, id: &str, request: &str, slice: Slice) -> Option<(String, usize)> {
        let app = self.app;
        let lines: Vec<&str> = slice.text.split('\n').collect();
        let (text, (first_line, count)) = self.fold(id, "Read", |conversation, history| {
            let origin = Origin::of_file(slice.path, conversation.folders(None));
            let mut repeats = Repeats::find(&showing_file(request, &origin, &lines), history);
            let (text, first_line) = claude::without_ends(&lines, slice.first_line, &mut repeats.folds);
            let count = repeats.folds.iter().map(ExactSizeIterator::len).sum();
            let saves = count > 0
                && text.len() < slice.text.len()
                && estimate_tokens(text.as_bytes()) + MIN_FOLD_SAVING
                    <= estimate_tokens(slice.text.as_bytes());
            saves.then(|| Folded { text, entries: repeats.shown(), more: (first_line, count) })
        })?;
        app.record(Event::Read, &format!("Read {}", slice.path), figures(slice.text, &text, count));
        Some((text, first_line))
    }

    /// Enters one turn's results in the history.
    pub fn remember(mut self, results: &[Delivery]) {
        let bookmark = self.catch_up().unwrap_or_else(|bookmark| {
            self.conversation.forget();
            bookmark
        });
        let receipts = self.receipts.read();
        let mut is_in_doubt = !receipts.is_empty() && self.receipts.forget().is_err();
        for result in results {
            let delivered = receipt(result.id, result.lines.iter().copied());
            match receipts.as_chunks::<RECEIPT_BYTES>().0.iter().find(|sent| sent[..8] == delivered[..8]) {
                Some(&sent) => is_in_doubt |= sent != delivered,
                None => self.enter(result),
            }
        }
        let _ = self.starts.forget();
        let bytes: usize = results.iter().flat_map(|result| &result.lines).map(|line| line.len() + 1).sum();
        if self.bookmarks.append(&bookmark.bytes()).is_err() || is_in_doubt || bytes > MAX_TURN_BYTES {
            self.conversation.forget();
        }
    }

    fn enter(&mut self, result: &Delivery) {
        let (lines, start) = (&result.lines, self.start_of(result.id));
        let folders = self.conversation.folders(start.as_deref());
        let origin = &match result.request {
            Request::Read(path, _) => Origin::of_file(path, folders),
            Request::Command(text) | Request::Change(text) | Request::Other(text) => {
                Origin::of_line(text, folders)
            }
        };
        let unnumbered = |request, access, content| PendingOutput {
            access,
            content,
            numbered_later: false,
            ..showing_file(request, origin, lines)
        };
        let showing = match result.request {
            Request::Read(_, ref request) => showing_file(request, origin, lines),
            Request::Command(line) => {
                let plan = rtk_filters::Plan::for_line(line);
                unnumbered(line, plan.access, plan.content)
            }
            Request::Change(tool) => unnumbered(tool, Access::Mutating, Content::Log),
            Request::Other(tool) => unnumbered(tool, Access::ReadOnly, Content::Log),
        };
        self.conversation.update(|history| {
            let mut repeats = Repeats::find(&showing, history.after(result.attachment_tokens));
            repeats.folds.clear();
            match result.request {
                Request::Read(..) | Request::Command(_) => repeats.shown(),
                Request::Change(_) | Request::Other(_) => repeats.not_shown(),
            }
        });
        self.conversation.unseen_tokens = 0;
    }

    /// Reads what the transcript has gained since the last turn. An error if the history can no longer be trusted.
    fn catch_up(&mut self) -> Result<Bookmark, Bookmark> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() as u32;
        let last = self.bookmarks.read_back(
            |entries| !entries.is_empty(),
            |entries| entries.last_chunk().copied().map(Bookmark::from_bytes),
        );
        let progress =
            last.ok_or_else(|| Bookmark::at_end(&self.transcript, now))?.advance(&self.transcript, now);
        self.conversation.unseen_tokens = progress.written_tokens.ok_or(progress.bookmark)?;
        Ok(progress.bookmark)
    }

    /// Lets `fold` try, unless there is a doubt, and enters what it made.
    fn fold<T>(
        mut self,
        id: &str,
        tool: &str,
        fold: impl FnOnce(&Conversation, History) -> Option<Folded<T>>,
    ) -> Option<(String, T)> {
        let app = self.app;
        if app.filtering_is_disabled() || app.problems().next().is_some() || self.catch_up().is_err() {
            return None;
        }
        if claude::has_rival_hook(tool, &app.claude_folder()?, &app.claude_project()?) {
            return None;
        }
        let mut made = None;
        self.conversation.update(|history| {
            let folded = fold(&self.conversation, history);
            let sent =
                folded.filter(|folded| self.receipts.append(&receipt(id, folded.text.split('\n'))).is_ok());
            sent.map_or_else(Vec::new, |Folded { text, entries, more }| {
                made = Some((text, more));
                entries
            })
        });
        made
    }
}

struct Folded<T> {
    text: String,
    /// For the history.
    entries: Vec<u8>,
    /// For the caller.
    more: T,
}

fn showing_file<'s>(request: &'s str, origin: &'s Origin, lines: &'s [&'s str]) -> PendingOutput<'s> {
    PendingOutput {
        request,
        origin,
        access: Access::ReadOnly,
        content: Content::Source,
        lines,
        numbered_later: true,
        headlines: &[],
    }
}

fn receipt<'l>(id: &str, lines: impl Iterator<Item = &'l str>) -> [u8; RECEIPT_BYTES] {
    let [mut of_id, mut of_text] = [(); 2].map(|()| DefaultHasher::new());
    id.hash(&mut of_id);
    // The client trims a result's ends.
    lines.map(str::trim).filter(|line| !line.is_empty()).for_each(|line| line.hash(&mut of_text));
    (u128::from(of_id.finish()) | u128::from(of_text.finish()) << 64).to_le_bytes()
}

fn figures(text: &str, folded: &str, lines: usize) -> Record {
    Record {
        filter: Record::REFOLDED.into(),
        omitted_lines: lines as u64,
        repeated_lines: lines as u64,
        ..unlogged(text, folded)
    }
}
