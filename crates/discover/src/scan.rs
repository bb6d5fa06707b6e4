//! Shares the reading and the replaying out among threads.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use jiff::Timestamp;
use rtk_transcripts::{Call, Listener, Skip, Start, ToolResult, TranscriptReader};

use super::Findings;
use super::replay::Rules;
use super::tally::{Skipped, Tally};

/// Each may hold a record of several megabytes, and reading is the lighter half of the work.
const MAX_READERS: usize = 3;
/// Few, since a call may be as large as a record.
const QUEUED_CALLS: usize = 4;
const PROGRESS_PAUSE: Duration = Duration::from_millis(200);

pub struct Selection {
    /// `None` for all projects.
    pub project: Option<PathBuf>,
    pub days: Option<u32>,
    pub since: Option<Timestamp>,
}

pub struct Source {
    pub reader: &'static TranscriptReader,
    pub path: PathBuf,
    pub bytes: u64,
}

pub struct Progress {
    pub read_bytes: u64,
    pub total_bytes: u64,
}

struct Shared<'s> {
    selection: &'s Selection,
    total: Mutex<Tally>,
    /// The calls seen so far, since resuming or forking a conversation copies its history to another file.
    hashes: Mutex<HashSet<u64>>,
    read_bytes: AtomicU64,
}

/// Joins the total when its last call has been replayed, as only then is it known whether rtk was at work.
struct Conversation<'s> {
    total: &'s Mutex<Tally>,
    reader: &'static TranscriptReader,
    is_subagent: bool,
    is_recent: AtomicBool,
    has_rtk: AtomicBool,
    has_map: AtomicBool,
    tally: Mutex<Tally>,
}

enum Work {
    Command(Call),
    Tool(ToolResult),
}

type Job<'s> = (Arc<Conversation<'s>>, Work);

/// Listens to one file.
struct Reading<'s> {
    shared: &'s Shared<'s>,
    reader: &'static TranscriptReader,
    jobs: SyncSender<Job<'s>>,
    current: Option<Arc<Conversation<'s>>>,
    skipped: Skipped,
    unread_bytes: u64,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn scan(
    sources: &[Source],
    selection: &Selection,
    rules: &Rules,
    mut tell: impl FnMut(Progress),
) -> Findings {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let total_bytes = sources.iter().map(|source| source.bytes).sum();
    let (total, hashes, read_bytes) = Default::default();
    let shared = Shared { selection, total, hashes, read_bytes };
    let (next, unreadable) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    thread::scope(|scope| {
        let (shared, next, unreadable) = (&shared, &next, &unreadable);
        let (jobs, queue) = mpsc::sync_channel(QUEUED_CALLS);
        for jobs in vec![jobs; cores.min(MAX_READERS)] {
            scope.spawn(move || {
                while let Some(source) = sources.get(next.fetch_add(1, Relaxed)) {
                    if let Err(error) = Reading::read(shared, source, jobs.clone()) {
                        locked(unreadable).push((source.path.clone(), error));
                    }
                }
            });
        }
        // Nothing is sent: the channel closes when the last replayer ends.
        let (alive, ended) = mpsc::channel::<()>();
        for held in vec![(Arc::new(Mutex::new(queue)), alive); cores] {
            scope.spawn(move || {
                let (queue, _alive) = held;
                replay_all(&queue, rules);
            });
        }
        while ended.recv_timeout(PROGRESS_PAUSE) == Err(RecvTimeoutError::Timeout) {
            tell(Progress { read_bytes: shared.read_bytes.load(Relaxed), total_bytes });
        }
    });
    let tally = std::mem::take(&mut *locked(&shared.total));
    Findings { tally, unreadable: unreadable.into_inner().unwrap_or_else(PoisonError::into_inner) }
}

fn replay_all(queue: &Mutex<Receiver<Job>>, rules: &Rules) {
    let next = || locked(queue).recv().ok();
    while let Some((conversation, work)) = next() {
        let (tally, shows_hook) = match work {
            Work::Command(call) => rules.replay(conversation.reader, &call),
            Work::Tool(result) => (rules.replay_tool(conversation.reader, &result), false),
        };
        conversation.has_rtk.fetch_or(shows_hook, Relaxed);
        locked(&conversation.tally).merge(tally);
    }
}

impl Selection {
    /// A record without a time counts.
    pub fn covers(&self, time: Option<Timestamp>) -> bool {
        self.since.zip(time).is_none_or(|(since, time)| time >= since)
    }
}

impl<'s> Reading<'s> {
    fn read(shared: &'s Shared<'s>, source: &Source, jobs: SyncSender<Job<'s>>) -> std::io::Result<()> {
        let (reader, unread_bytes) = (source.reader, source.bytes);
        let mut reading =
            Self { shared, reader, jobs, current: None, skipped: Skipped::default(), unread_bytes };
        let outcome = (reader.read)(&source.path, &mut reading);
        reading.advanced(u64::MAX);
        locked(&shared.total).skipped.add(reading.skipped);
        outcome
    }

    /// The present conversation, if the call is in the period and was not seen before. Some providers number their
    /// calls from zero each time, so `call` must hold more than the id.
    fn if_new(&self, time: Option<Timestamp>, call: impl Hash) -> Option<Arc<Conversation<'s>>> {
        let conversation = self.current.as_ref().filter(|_| self.shared.selection.covers(time))?;
        conversation.is_recent.store(true, Relaxed);
        let mut hasher = DefaultHasher::new();
        (self.reader.agent.name, call).hash(&mut hasher);
        locked(&self.shared.hashes).insert(hasher.finish()).then(|| conversation.clone())
    }
}

impl Listener for Reading<'_> {
    fn start(&mut self, Start { folder, time, is_subagent }: Start) -> bool {
        let Shared { selection, total, .. } = self.shared;
        let is_wanted = selection
            .project
            .as_ref()
            .is_none_or(|root| folder.is_some_and(|folder| folder.starts_with(root)));
        locked(total).elsewhere += u64::from(!is_wanted);
        self.current = is_wanted.then(|| {
            let (has_rtk, has_map, tally) = Default::default();
            let is_recent = selection.covers(time).into();
            Arc::new(Conversation {
                total,
                reader: self.reader,
                is_subagent,
                is_recent,
                has_rtk,
                has_map,
                tally,
            })
        });
        is_wanted
    }

    fn call(&mut self, call: Call) {
        if let Some(conversation) = self.if_new(call.time, (&call.id, &call.line, &call.outcome.text)) {
            // It fails only after a panic, which the scope passes on.
            let _ = self.jobs.send((conversation, Work::Command(call)));
        }
    }

    fn tool_result(&mut self, result: ToolResult) {
        if let Some(conversation) = self.if_new(result.time, (&result.id, &result.text)) {
            let _ = self.jobs.send((conversation, Work::Tool(result)));
        }
    }

    fn added(&mut self, text: &str) {
        if let Some(conversation) =
            self.current.as_ref().filter(|_| text.contains(rtk_agents::subagent::MAP_TAG))
        {
            conversation.has_map.store(true, Relaxed);
        }
    }

    fn skipped(&mut self, why: Skip) {
        self.skipped.count(why);
    }

    fn advanced(&mut self, bytes: u64) {
        let bytes = bytes.min(self.unread_bytes);
        self.unread_bytes -= bytes;
        self.shared.read_bytes.fetch_add(bytes, Relaxed);
    }
}

impl Drop for Conversation<'_> {
    fn drop(&mut self) {
        if !*self.is_recent.get_mut() {
            return;
        }
        let mut tally = std::mem::take(&mut *locked(&self.tally));
        let has_map = *self.has_map.get_mut();
        if has_map || *self.has_rtk.get_mut() {
            tally.credit_nothing();
            tally.conversations_with_rtk = 1;
        }
        tally.conversations = 1;
        tally.subagents = self.is_subagent.into();
        tally.subagents_without_map = (self.is_subagent && !has_map).into();
        locked(self.total).merge(tally);
    }
}
