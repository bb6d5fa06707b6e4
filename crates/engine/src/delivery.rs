//! Keeps a context's history exact, for clients that report what the model really received.
//!
//! A result counts as shown only once it is reported, so text that the client cut or another hook replaced never
//! does. A folded view is entered at once, with a receipt that the report must match.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use rtk_filters::{MIN_FOLD_SAVING, Origin, PendingOutput, Plan, Repeats, estimate_tokens};
use rtk_store::{ContextFile, Contexts};

use crate::{Call, ContextState};

/// If one turn's results together are longer, the client may still replace the largest by previews.
const MAX_TURN_BYTES: usize = 100_000;
/// A receipt is the hash of a call's id and the hash of its view.
const RECEIPT_BYTES: usize = 16;

/// One result, as the model received it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Delivery {
    pub call_id: String,
    pub call: Call,
    /// A file's lines come without their numbers.
    pub lines: Vec<String>,
    /// What its pictures and documents are taken to cost.
    pub attachment_tokens: u32,
}

/// How far a transcript has been read. Only the client's adapter knows what the bytes mean.
pub type Bookmark = [u8; 16];

/// Reads a transcript from a bookmark on, for signs that the client has removed results without telling a hook.
pub type FollowTranscript = fn(&Path, Option<Bookmark>) -> Progress;

pub struct Progress {
    pub bookmark: Bookmark,
    /// What the model has written since the last bookmark. `None` if the context may have lost something.
    pub written_tokens: Option<u32>,
}

pub(crate) struct Tracking {
    /// The call that the hook is about.
    call_id: String,
    transcript: Option<(PathBuf, FollowTranscript)>,
    bookmarks: ContextFile,
    receipts: ContextFile,
    /// For each command of this turn: its call's id, a space, the folder that it started in, and a NUL.
    starts: ContextFile,
}

impl Tracking {
    /// Leaves a receipt for the view that this call should deliver.
    pub(crate) fn expect(&self, view: &[u8]) -> io::Result<()> {
        self.receipts.append(&receipt(&self.call_id, String::from_utf8_lossy(view).split('\n')))
    }

    fn start_folder(&self, call_id: &str) -> Option<String> {
        let starts = self.starts.read();
        let starts = String::from_utf8_lossy(&starts);
        starts.rsplit('\0').find_map(|start| start.strip_prefix(call_id)?.strip_prefix(' ')).map(String::from)
    }

    fn progress(&self) -> Option<Progress> {
        let (path, follow) = self.transcript.as_ref()?;
        let last =
            self.bookmarks.read_back(|entries| !entries.is_empty(), |entries| entries.last_chunk().copied());
        Some(follow(path, last))
    }
}

impl ContextState {
    /// Makes [`Self::add_deliveries`] the way in which results enter the history.
    pub fn track_deliveries(
        &mut self,
        contexts: &Contexts,
        (conversation, member): (&str, &str),
        call_id: &str,
        transcript: Option<(PathBuf, FollowTranscript)>,
    ) {
        let file = |name: &str, bytes| contexts.file(conversation, &format!("{member}\n{name}"), bytes);
        // The report tells what the client cut, so there is no need to predict it.
        self.settings.limit_bytes = usize::MAX;
        self.tracking = Some(Tracking {
            call_id: call_id.into(),
            transcript,
            bookmarks: file("bookmarks", size_of::<Bookmark>()),
            receipts: file("receipts", RECEIPT_BYTES),
            starts: file("starts", 1),
        });
    }

    /// Notes the folder that a command starts in, because later hooks name the one that it has changed to.
    pub fn note_start_folder(&self) {
        let Some(Tracking { call_id, starts, .. }) = &self.tracking else { return };
        if starts.append(format!("{call_id} {}\0", self.settings.working_folder).as_bytes()).is_err() {
            self.forget();
        }
    }

    pub(crate) fn start_folder(&self) -> Option<String> {
        self.tracking.as_ref().map_or(self.start.clone(), |tracking| tracking.start_folder(&tracking.call_id))
    }

    /// For a result's final text, which needs no report: its view counts as shown once it is made. The history is
    /// dropped first unless it `is_intact`, and the transcript shows no loss either.
    pub fn counting_views(mut self, is_intact: bool) -> Self {
        self.start = self.start_folder();
        let Some(tracking) = self.tracking.take() else { return self };
        let written = tracking.progress().map_or(Some(0), |progress| {
            tracking.bookmarks.append(&progress.bookmark).ok().and(progress.written_tokens)
        });
        match written.filter(|_| is_intact) {
            Some(tokens) => self.unseen_tokens = tokens,
            None => self.forget(),
        }
        self
    }

    /// Adds a result that the model gets as it is.
    pub fn add_shown(&self, call: &Call, text: &str) {
        self.add_unfolded(call, &text.lines().collect::<Vec<_>>(), self.start_folder());
    }

    /// Counts the room that pictures and documents take.
    pub fn add_attachments(mut self, tokens: u32) {
        self.unseen_tokens = self.unseen_tokens.saturating_add(tokens);
        self.add_shown(&Call::Other(String::new()), "");
    }

    /// Reads what the transcript has gained since the last turn. `None` if the history can no longer be trusted.
    pub fn caught_up(mut self) -> Option<Self> {
        if let Some(progress) = self.tracking.as_ref().and_then(Tracking::progress) {
            self.unseen_tokens = progress.written_tokens?;
        }
        Some(self)
    }

    /// Adds the results of one turn of the model to the history.
    pub fn add_deliveries(mut self, deliveries: &[Delivery]) {
        let Some(tracking) = self.tracking.take() else { return };
        let progress = tracking.progress();
        match progress.as_ref().map_or(Some(0), |progress| progress.written_tokens) {
            Some(tokens) => self.unseen_tokens = tokens,
            None => self.forget(),
        }
        let receipts = tracking.receipts.read();
        let mut is_in_doubt = !receipts.is_empty() && tracking.receipts.forget().is_err();
        for delivery in deliveries {
            let delivered = receipt(&delivery.call_id, delivery.lines.iter().map(String::as_str));
            match receipts.as_chunks::<RECEIPT_BYTES>().0.iter().find(|sent| sent[..8] == delivered[..8]) {
                Some(&sent) => is_in_doubt |= sent != delivered,
                None => {
                    let lines: Vec<&str> = delivery.lines.iter().map(String::as_str).collect();
                    self.unseen_tokens = self.unseen_tokens.saturating_add(delivery.attachment_tokens);
                    self.add_unfolded(&delivery.call, &lines, tracking.start_folder(&delivery.call_id));
                    self.unseen_tokens = 0;
                }
            }
        }
        let _ = tracking.starts.forget();
        is_in_doubt |=
            progress.is_some_and(|progress| tracking.bookmarks.append(&progress.bookmark).is_err());
        let bytes: usize =
            deliveries.iter().flat_map(|result| &result.lines).map(|line| line.len() + 1).sum();
        if is_in_doubt || bytes > MAX_TURN_BYTES {
            self.forget();
        }
    }

    /// Adds a result without folds. Only the text of commands and reads can be referred to later. The rest takes room.
    pub(crate) fn add_unfolded(&self, call: &Call, lines: &[&str], start: Option<String>) {
        let (request, source) = (call.request(), call.source(self.folders(start.as_deref())));
        let (plan, text) = (call.plan(), lines.join("\n"));
        let text = with_all_numbers(&plan, &text);
        let lines: Vec<&str> = text.split('\n').take(lines.len()).collect();
        let output = pending_output(call, &plan, &request, &source, &lines);
        self.append(&self.with_history(|history| {
            let mut repeats = Repeats::find(&output, history);
            repeats.folds.clear();
            match call {
                Call::Shell(_) | Call::Read { .. } => repeats.shown(),
                _ => repeats.not_shown(),
            }
        }));
    }

    /// Whether the context holds enough of this text for folds to be worth trying.
    pub fn holds_part_of(&self, call: &Call, plan: &Plan, text: &str) -> bool {
        let start = self.start_folder();
        let (request, source) = (call.request(), call.source(self.folders(start.as_deref())));
        let text = with_all_numbers(plan, text);
        let lines: Vec<&str> = text.lines().collect();
        let output = pending_output(call, plan, &request, &source, &lines);
        let folds = self.with_history(|history| Repeats::find(&output, history).folds);
        let tokens = folds.into_iter().flatten().map(|index| estimate_tokens(lines[index].as_bytes()) + 1);
        tokens.sum::<usize>() >= MIN_FOLD_SAVING
    }
}

/// A shell line's view as it was before its line numbers were thinned, which is how a history holds it.
pub(crate) fn with_all_numbers<'v>(plan: &Plan, view: &'v str) -> Cow<'v, str> {
    plan.thins_output()
        .then(|| rtk_filters::restore_line_numbers(view))
        .flatten()
        .map_or(view.into(), Cow::Owned)
}

pub(crate) fn pending_output<'s>(
    call: &Call,
    plan: &Plan,
    request: &'s str,
    origin: &'s Origin,
    lines: &'s [&'s str],
) -> PendingOutput<'s> {
    let numbered_later = matches!(call, Call::Read { first_line: Some(_), .. });
    PendingOutput {
        request,
        origin,
        access: plan.access,
        content: plan.content,
        lines,
        numbered_later,
        headlines: &[],
    }
}

fn receipt<'l>(call_id: &str, lines: impl Iterator<Item = &'l str>) -> [u8; RECEIPT_BYTES] {
    let [mut of_id, mut of_text] = [(); 2].map(|()| DefaultHasher::new());
    call_id.hash(&mut of_id);
    // Clients trim the ends of a result.
    lines.map(str::trim).filter(|line| !line.is_empty()).for_each(|line| line.hash(&mut of_text));
    (u128::from(of_id.finish()) | u128::from(of_text.finish()) << 64).to_le_bytes()
}
