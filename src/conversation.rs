//! One context of an agent's, named by a hook or by `pipe --session`, in which repeats may be folded.

use std::path::Path;

use rtk_filters::{ENTRY_BYTES, FoldTarget, Folders, History, Origin, View, ViewInput};
use rtk_store::ContextFile;

use crate::app::App;

pub struct Conversation {
    file: ContextFile,
    memory_tokens: u32,
    working_folder: String,
    home: String,
    /// The agent cuts a longer result.
    pub limit_bytes: usize,
    /// Tokens that have entered the context since the last call without passing through rtk, where known.
    pub unseen_tokens: u32,
}

impl Conversation {
    /// `member` is a subagent's id, or empty. `None` if folding is off, or there is nowhere to keep a history.
    pub fn open(app: &App, session: &str, member: &str) -> Option<Self> {
        let settings = &app.settings;
        let contexts = app.contexts().ok().filter(|_| settings.fold_repeats && !session.is_empty())?;
        let text = |folder: &Path| folder.to_string_lossy().into_owned();
        Some(Self {
            working_folder: text(app.working_folder()?),
            home: app.places.home.as_deref().map(text).unwrap_or_default(),
            file: contexts.file(session, member, ENTRY_BYTES),
            memory_tokens: settings.memory_tokens,
            limit_bytes: settings.output_limit_bytes,
            unseen_tokens: 0,
        })
    }

    /// What the paths of a line are relative to. It started in the working folder, unless `start` says otherwise.
    pub fn folders<'f>(&'f self, start: Option<&'f str>) -> Folders<'f> {
        let real_path = |path: &str| Some(std::fs::canonicalize(path).ok()?.to_string_lossy().into_owned());
        Folders { start: start.unwrap_or(&self.working_folder), home: &self.home, real_path }
    }

    pub fn fold(&self, request: &ViewInput, view: &mut View, command: &str) {
        let origin = &Origin::of_line(command, self.folders(None));
        self.update(|history| {
            rtk_filters::fold_repeats(
                request,
                view,
                &FoldTarget { history, command, origin, limit_bytes: self.limit_bytes },
            )
        });
    }

    /// Hands over the history, and appends what `show` gives back.
    pub fn update(&self, show: impl FnOnce(History) -> Vec<u8>) {
        let shown = self.file.read_back(
            |entries| self.history(entries).reaches_far_enough(),
            |entries| show(self.history(entries)),
        );
        // A failure drops the history, so the next output is shown in full.
        let _ = self.file.append(&shown);
    }

    fn history<'e>(&self, entries: &'e [u8]) -> History<'e> {
        History::new(entries, self.memory_tokens).after(self.unseen_tokens)
    }

    /// For an output so large that whatever came before it may have been pushed out.
    pub fn forget(&self) {
        let _ = self.file.forget();
    }
}
