//! A scripted stand-in for a model, on loopback. It asks for each step in turn, and keeps what comes back.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::Value;

/// Among the results, the whole of the last request that offered tools.
pub const LAST_REQUEST: &str = "last request";

/// Among the results, all such requests, one a line.
pub const REQUESTS: &str = "requests";

/// The reply with this step reports a full context, so the client compacts.
pub const OVERFLOWING_STEP: &str = "overflow";

/// One tool call. Its name is also its id on the wire.
#[derive(Debug, Clone)]
pub struct Step {
    pub name: &'static str,
    pub tool: &'static str,
    pub input: Value,
}

/// The steps for the conversation that opens with `prompt`. A subagent has a conversation of its own.
pub struct Conversation {
    pub prompt: &'static str,
    pub steps: Vec<Step>,
}

/// What a client sent, in any provider's format.
pub struct Request {
    /// The text of the first message from the user.
    pub opening: String,
    /// Side requests, such as for a title, offer none.
    pub offers_tools: bool,
    /// Each tool result, by the name of its step.
    pub results: Vec<(String, String)>,
}

/// One provider's API.
pub trait Wire: Send + Sync + 'static {
    /// `None` for a path that is not the conversation's.
    fn read(&self, path: &str, body: &Value) -> Option<Request>;
    /// The content type and body of a reply that calls `step`, or else ends the turn.
    fn write(&self, body: &Value, step: Option<&Step>, usage: Usage) -> (&'static str, String);
    /// Whether the API reports tokens written to the cache.
    fn has_cache_writes(&self) -> bool {
        true
    }
}

/// What the model reports for one request.
#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    /// Neither read from the cache nor written to it.
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    /// With `reasoning`.
    pub output: u64,
    pub reasoning: u64,
    /// The request was for a title or a summary.
    pub is_aside: bool,
    pub overflows: bool,
}

impl Usage {
    pub fn whole_input(self) -> u64 {
        self.input + self.cache_read + self.cache_write
    }
}

/// While it lives, the models that this thread starts report other figures for each request, and note them here.
pub struct Meter(Readings);

type Readings = Arc<Mutex<Vec<Usage>>>;

thread_local! {
    static READINGS: RefCell<Option<Readings>> = const { RefCell::new(None) };
}

impl Meter {
    pub fn start() -> Self {
        let readings = Readings::default();
        READINGS.set(Some(Arc::clone(&readings)));
        Self(readings)
    }

    pub fn requests(&self) -> Vec<Usage> {
        self.0.lock().unwrap().clone()
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        READINGS.set(None);
    }
}

pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Content is a string, or a list of blocks.
pub fn text(content: &Value) -> String {
    let blocks = items(content).filter_map(|block| block["text"].as_str());
    content.as_str().into_iter().chain(blocks).collect::<Vec<_>>().join("\n")
}

pub struct Model {
    pub url: String,
    state: Arc<State>,
}

struct State {
    wire: Box<dyn Wire>,
    readings: Option<Readings>,
    conversations: Vec<Conversation>,
    results: Mutex<HashMap<String, String>>,
    /// The whole of each conversation's first request, by its prompt.
    first_requests: Mutex<HashMap<&'static str, String>>,
}

impl Model {
    /// Serves until the test process ends.
    pub fn start(wire: impl Wire, conversations: Vec<Conversation>) -> Model {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::new(State {
            wire: Box::new(wire),
            readings: READINGS.with_borrow(Clone::clone),
            conversations,
            results: Mutex::default(),
            first_requests: Mutex::default(),
        });
        let served = Arc::clone(&state);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = Arc::clone(&served);
                thread::spawn(move || state.serve(stream));
            }
        });
        Model { url, state }
    }

    /// What the model was shown for each step, or else the name of one that got no result.
    /// A conversation's prompt gives its first request.
    pub fn results(&self) -> Result<HashMap<String, String>, &'static str> {
        let mut results = self.state.results.lock().unwrap().clone();
        let first_requests = self.state.first_requests.lock().unwrap();
        results.extend(first_requests.iter().map(|(&prompt, body)| (prompt.to_owned(), body.clone())));
        let mut steps = self.state.conversations.iter().flat_map(|conversation| &conversation.steps);
        steps.find(|step| !results.contains_key(step.name)).map_or(Ok(results), |step| Err(step.name))
    }
}

impl State {
    fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        let mut reader = BufReader::new(&stream);
        let head: Vec<String> =
            (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let path = head.first().and_then(|line| line.split([' ', '?']).nth(1)).unwrap_or_default();
        let length = |line: &String| line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok();
        let mut body = vec![0; head.iter().find_map(length).unwrap_or(0)];
        reader.read_exact(&mut body)?;

        let body = serde_json::from_slice(&body).unwrap_or_default();
        let (status, (kind, reply)) = match self.wire.read(path, &body) {
            Some(request) => {
                let is_aside = !request.offers_tools;
                let step = self.next_step(request, &body);
                ("200 OK", self.wire.write(&body, step, self.usage(step, is_aside)))
            }
            None => ("404 Not Found", ("text/plain", String::new())),
        };
        let headers = format!("content-type: {kind}\r\ncontent-length: {}\r\nconnection: close", reply.len());
        stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{reply}").as_bytes())
    }

    fn usage(&self, step: Option<&Step>, is_aside: bool) -> Usage {
        let overflows = step.is_some_and(|step| step.name == OVERFLOWING_STEP);
        let input = if overflows { 990_000 } else { 10 };
        let mut usage = Usage { input, output: 10, is_aside, overflows, ..Usage::default() };
        if let Some(readings) = &self.readings {
            let mut readings = readings.lock().unwrap();
            let mut random = fastrand::Rng::with_seed(readings.len() as u64);
            usage.input += random.u64(1..500);
            usage.cache_read = random.u64(1_000..9_000);
            usage.cache_write = if self.wire.has_cache_writes() { random.u64(100..900) } else { 0 };
            usage.reasoning = random.u64(1..90);
            usage.output += usage.reasoning + random.u64(1..200);
            readings.push(usage);
        }
        usage
    }

    fn next_step(&self, request: Request, body: &Value) -> Option<&Step> {
        let mut results = self.results.lock().unwrap();
        for (name, text) in request.results {
            // A client may shorten an old result later. The first is what the model acted on.
            results.entry(name).or_insert(text);
        }
        let conversation = self.conversations.iter().find(|known| request.opening.contains(known.prompt))?;
        if request.offers_tools {
            results.insert(LAST_REQUEST.into(), body.to_string());
            results.entry(REQUESTS.into()).or_default().push_str(&format!("{body}\n"));
            self.first_requests
                .lock()
                .unwrap()
                .entry(conversation.prompt)
                .or_insert_with(|| body.to_string());
        }
        let step = conversation
            .steps
            .iter()
            .find(|step| request.offers_tools && !results.contains_key(step.name))?;
        if step.name == OVERFLOWING_STEP {
            // The compaction may take its result away before any request has held it.
            results.insert(step.name.into(), String::new());
        }
        Some(step)
    }
}
