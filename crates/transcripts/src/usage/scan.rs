//! What all clients' readers share: reading records, sizing text, and counting a request once.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, Read};
use std::mem::{replace, take};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use serde_json::Value;

use super::totals::Totals;
use super::{Context, Entry, Listener, Request, RequestKind, Skipped, UsageReader};
use crate::MAX_RECORD_BYTES;
use crate::lines::time;

/// The most calls that wait for a result, and the most entries that wait for their request's last record.
const MAX_PENDING: usize = 1_000;
const PROGRESS_STEP_BYTES: u64 = 1 << 20;
/// About what providers charge for a screenshot.
const PICTURE_TOKENS: u64 = 1_500;
const BOM: &[u8] = b"\xEF\xBB\xBF";

/// A record of a kind or shape that the reader does not know.
pub struct Unknown;

pub struct Scan<'s> {
    listener: &'s mut dyn Listener,
    pub skipped: Skipped,
    /// The time of the record that is being read.
    pub time: Timestamp,

    /// The figures given so far, by the hash of the request's id. It takes about 50 bytes a request.
    counted: BTreeMap<u64, [u32; 5]>,
    /// The thread that each fork descends from.
    origins: HashMap<String, String>,
    totals: Totals,
    context: Context,
    /// A context is announced with its first entry.
    is_announced: bool,
    /// The latest request, which further records may enlarge, and the entries after it.
    open: Option<(u64, Request)>,
    after_open: Vec<Entry>,
    /// The entries are held back for a request that is yet to be read.
    expects_request: bool,
    /// The tool and the line of each call that has no result yet.
    calls: HashMap<String, (String, Option<String>)>,
    done_bytes: u64,
    file_end_bytes: u64,
    total_bytes: u64,
}

impl Request {
    fn figures(&mut self) -> [&mut u64; 5] {
        [
            &mut self.input,
            &mut self.cache_read,
            &mut self.cache_write_5m,
            &mut self.cache_write_1h,
            &mut self.output,
        ]
    }
}

impl<'s> Scan<'s> {
    pub fn new(listener: &'s mut dyn Listener, skipped: Skipped, total_bytes: u64) -> Self {
        Self {
            listener,
            skipped,
            time: Timestamp::default(),

            counted: BTreeMap::new(),
            origins: HashMap::new(),
            totals: Totals::default(),
            context: Context {
                client: &rtk_agents::claude::AGENT,
                id: String::new(),
                parent: None,
                project: None,
            },
            is_announced: false,
            expects_request: false,
            open: None,
            after_open: Vec::new(),
            calls: HashMap::new(),
            done_bytes: 0,
            file_end_bytes: 0,
            total_bytes,
        }
    }

    pub fn file(&mut self, reader: &UsageReader, path: PathBuf, written: Timestamp, bytes: u64) {
        (self.context.client, self.time) = (reader.agent(), written);
        self.file_end_bytes += bytes;
        self.start(&path.file_stem().unwrap_or_default().to_string_lossy(), None, None);
        if let Err(error) = (reader.read)(&path, self) {
            self.skipped.unreadable.push((path, error));
        }
        self.close_request();
        self.done_bytes = self.file_end_bytes;
        self.listener.progress(self.done_bytes, self.total_bytes);
    }

    /// Reads a file of one JSON record a line.
    pub fn records(
        &mut self,
        path: &Path,
        mut read: impl FnMut(&mut Self, &Value) -> Result<(), Unknown>,
    ) -> io::Result<()> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        let mut line = Vec::new();
        loop {
            line.clear();
            let mut bytes = file.by_ref().take(MAX_RECORD_BYTES as u64).read_until(b'\n', &mut line)?;
            if bytes == 0 {
                return Ok(());
            } else if bytes == MAX_RECORD_BYTES && !line.ends_with(b"\n") {
                bytes += file.skip_until(b'\n')?;
            }
            self.advance(bytes);
            let text = line.strip_prefix(BOM).unwrap_or(&line).trim_ascii();
            if !text.is_empty()
                && let Some(record) = self.parse(text)
            {
                self.time = time(&record["timestamp"]).unwrap_or(self.time);
                self.skipped.unknown += u64::from(!record.is_object() || read(self, &record).is_err());
            }
        }
    }

    pub fn parse(&mut self, record: &[u8]) -> Option<Value> {
        let record = serde_json::from_slice(record).ok();
        self.skipped.torn += u64::from(record.is_none());
        record
    }

    pub fn advance(&mut self, bytes: usize) {
        let before = self.done_bytes;
        self.done_bytes = self.file_end_bytes.min(before + bytes as u64);
        if before / PROGRESS_STEP_BYTES != self.done_bytes / PROGRESS_STEP_BYTES {
            self.listener.progress(self.done_bytes, self.total_bytes);
        }
    }

    pub fn start(&mut self, id: &str, parent: Option<&str>, project: Option<&str>) {
        self.close_request();
        self.calls.clear();
        let (parent, project) = (parent.map(String::from), project.map(PathBuf::from));
        self.context = Context { client: self.context.client, id: id.into(), parent, project };
        self.is_announced = false;
    }

    /// The first thread in the line of forks that leads to this one.
    pub fn origin(&mut self, id: &str, forked_from: Option<&str>) -> String {
        let known = forked_from.unwrap_or(id);
        let origin = self.origins.get(known).map_or(known, String::as_str).to_owned();
        self.origins.extend(forked_from.map(|_| (id.into(), origin.clone())));
        origin
    }

    /// The session's running totals, one for each model.
    pub fn state_totals(&mut self, began: Timestamp, totals: &[Request]) {
        self.totals.state(&self.context, began, self.time, totals);
    }

    pub fn finish(mut self, since: Option<Timestamp>) -> Skipped {
        for (context, request) in take(&mut self.totals).remainders(since) {
            self.listener.start(context);
            self.listener.entry(Entry::Request(request));
        }
        self.skipped
    }

    /// For clients that write a request's usage after the results of its calls.
    pub fn expect_request(&mut self) {
        if !self.expects_request {
            self.close_request();
            self.expects_request = true;
        }
    }

    /// The request with this id has been counted under another.
    pub fn ignore(&mut self, id: impl Hash) {
        self.counted.insert(self.key(id), [u32::MAX; 5]);
    }

    fn key(&self, id: impl Hash) -> u64 {
        hash((std::ptr::from_ref(self.context.client), id))
    }

    /// A request at the record's time, with no tokens yet.
    pub fn blank(&self, model: &Value) -> Request {
        Request { at: self.time, model: model.as_str().unwrap_or("unknown").into(), ..Request::default() }
    }

    /// Records with the same `id` are one request, which has the largest of their figures.
    pub fn request(&mut self, id: impl Hash, mut request: Request) {
        let key = self.key(id);
        if let Some((_, open)) = self.open.as_mut().filter(|(open_key, _)| *open_key == key) {
            open.figures().into_iter().zip(request.figures()).for_each(|(old, new)| *old = *new.max(old));
        } else {
            if !take(&mut self.expects_request) {
                self.close_request();
            }
            self.open = Some((key, request));
        }
    }

    pub fn entry(&mut self, entry: Entry) {
        self.after_open.push(entry);
        if self.open.is_none() && !self.expects_request || self.after_open.len() >= MAX_PENDING {
            self.close_request();
        }
    }

    pub fn prompt(&mut self, content: &Value) {
        let tokens = tokens(content);
        if tokens > 0 {
            self.entry(Entry::Prompt { tokens });
        }
    }

    pub fn call(&mut self, id: &Value, tool: &Value, line: Option<&str>) {
        if self.calls.len() >= MAX_PENDING {
            self.calls.clear();
        }
        if let (Some(id), Some(tool)) = (id.as_str(), tool.as_str()) {
            self.calls.insert(id.into(), (tool.into(), line.map(String::from)));
        }
    }

    pub fn result(&mut self, id: &Value, content: &Value) {
        if let Some(result) = self.answer(id, content) {
            self.entry(result);
        }
    }

    /// The result of a call that was waiting for one.
    pub fn answer(&mut self, id: &Value, content: &Value) -> Option<Entry> {
        let (tool, command) = self.calls.remove(id.as_str()?)?;
        Some(Entry::Result { tool, command, tokens: tokens(content) })
    }

    fn close_request(&mut self) {
        self.expects_request = false;
        self.open.iter().for_each(|(_, request)| self.totals.record(&self.context, request));
        let request = self.open.take().and_then(|(key, request)| self.uncounted(key, request));
        for entry in request.map(Entry::Request).into_iter().chain(take(&mut self.after_open)) {
            if !replace(&mut self.is_announced, true) {
                self.listener.start(self.context.clone());
            }
            self.listener.entry(entry);
        }
    }

    fn uncounted(&mut self, key: u64, mut request: Request) -> Option<Request> {
        let counted = self.counted.entry(key).or_default();
        if *counted != [0; 5] {
            request.kind = RequestKind::Remainder;
        }
        for (figure, counted) in request.figures().into_iter().zip(counted) {
            let before = *counted;
            *counted = before.max(u32::try_from(*figure).unwrap_or(u32::MAX));
            *figure = u64::from(*counted - before);
        }
        request.figures().iter().any(|figure| **figure > 0).then_some(request)
    }
}

pub fn hash(id: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    id.hash(&mut hasher);
    hasher.finish()
}

/// A figure that is left out is zero.
pub fn count(figure: &Value) -> u64 {
    figure.as_u64().unwrap_or(0).min(u32::MAX.into())
}

/// A kind that ends in a dot is a prefix.
pub fn known(kind: &str, kinds: &[&str]) -> Result<(), Unknown> {
    let is_known =
        kinds.iter().any(|&known| kind == known || known.ends_with('.') && kind.starts_with(known));
    is_known.then_some(()).ok_or(Unknown)
}

/// Of a string, or of parts in any client's format.
pub fn tokens(content: &Value) -> u64 {
    match content {
        Value::String(text) => rtk_filters::estimate_tokens(text.as_bytes()) as u64,
        Value::Array(parts) => parts.iter().map(tokens).sum(),
        Value::Object(part) => {
            let is_picture = content["type"].as_str().is_some_and(|kind| kind.ends_with("image"));
            if is_picture || part.contains_key("inlineData") {
                PICTURE_TOKENS
            } else {
                tokens(&content["text"])
            }
        }
        _ => 0,
    }
}
