//! Reads one context's opening, requests and calls from a transcript of Claude Code.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use rtk_accounts::Prices;
use rtk_transcripts::MAX_RECORD_BYTES;
use serde::Deserialize;
use serde_json::Value;

use crate::history::Kind;

/// Usual prices, as multiples of the input price. Decisions go by these, so that they hold for a model without a price.
const CACHE_READ: f64 = 0.1;
pub(crate) const CACHE_WRITE: f64 = 1.25;
const OUTPUT: f64 = 5.0;
/// What the model writes to search for a tool.
const SEARCH_OUTPUT_TOKENS: f64 = 100.0;

pub(crate) type Key = (Kind, String);

#[derive(Default)]
pub(crate) struct Context {
    /// The tokens of each part.
    pub parts: BTreeMap<Key, usize>,
    /// The tools behind the tool search.
    pub deferred: BTreeSet<String>,
    pub has_tools: bool,
    /// For each tool that was called, what one more turn would have cost before its first call, in input tokens.
    pub called: BTreeMap<String, f64>,
    pub skills: BTreeSet<String>,
    pub requests: u64,
    pub unpriced_requests: u64,
    /// What one token of the opening cost over all requests, in input tokens and in dollars.
    pub weight: f64,
    pub usd: f64,
}

/// What is kept from one transcript to the next.
#[derive(Default)]
pub(crate) struct Reader {
    /// A fork repeats its parent's requests.
    seen_requests: HashSet<u64>,
    /// Most openings are alike, and counting tokens is slow.
    counts: HashMap<u64, usize>,
    pub skipped_records: u64,
}

#[derive(Deserialize)]
struct Head {
    #[serde(rename = "type", default)]
    kind: String,
}

fn hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The server in a name such as `mcp__shop__orders`.
pub(crate) fn server_of(tool: &str) -> Option<&str> {
    Some(tool.strip_prefix("mcp__")?.split_once("__")?.0)
}

impl Reader {
    pub fn read(&mut self, path: &Path, prices: &Prices) -> io::Result<Context> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        let (mut context, mut line) = (Context::default(), Vec::new());
        while file.by_ref().take(MAX_RECORD_BYTES as u64).read_until(b'\n', &mut line)? > 0 {
            if !line.ends_with(b"\n") {
                file.skip_until(b'\n')?;
            }
            let record = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            if !record.is_empty() && self.record(record, &mut context, prices).is_err() {
                self.skipped_records += 1;
            }
            line.clear();
        }
        Ok(context)
    }

    fn record(&mut self, line: &[u8], context: &mut Context, prices: &Prices) -> serde_json::Result<()> {
        let whole = || serde_json::from_slice::<Value>(line);
        match serde_json::from_slice::<Head>(line)?.kind.as_str() {
            "assistant" => self.response(&whole()?["message"], context, prices),
            "api-request-shape" if !context.has_tools => {
                let shape = &whole()?["shape"];
                let system = items(&shape["system"]).map(|block| text(&block["text"])).collect();
                self.definitions(system, items(&shape["tools"]).collect(), context);
            }
            "attachment" if context.requests == 0 || !context.has_tools => {
                self.attachment(&whole()?, context)
            }
            _ => {}
        }
        Ok(())
    }

    fn add(&mut self, context: &mut Context, kind: Kind, name: &str, text: &str) {
        if !text.is_empty() {
            let tokens = *self.counts.entry(hash(text)).or_insert_with(|| rtk_tokens::count(text));
            *context.parts.entry((kind, name.into())).or_default() += tokens;
        }
    }

    /// A request without tools is one of the client's own, such as for a title.
    fn definitions(&mut self, system: String, tools: Vec<&Value>, context: &mut Context) {
        if tools.is_empty() || context.has_tools {
            return;
        }
        context.has_tools = true;
        self.add(context, Kind::Client, "System prompt", &system);
        for tool in tools.into_iter().filter(|tool| tool["defer_loading"] != true) {
            let name = text(&tool["name"]);
            let (kind, name) = server_of(name).map_or((Kind::Tool, name), |server| (Kind::Server, server));
            self.add(context, kind, name, &tool.to_string());
        }
    }

    fn attachment(&mut self, record: &Value, context: &mut Context) {
        let attachment = &record["attachment"];
        let rendered: String = items(&record["rendered"]).map(|part| text(&part["content"])).collect();
        match text(&attachment["type"]) {
            "prompt_snapshot" => {
                let system = items(&attachment["systemPrompt"]).map(text).collect();
                self.definitions(
                    system,
                    items(&attachment["tools"]).map(|it| &it["schema"]).collect(),
                    context,
                );
            }
            _ if context.requests > 0 => {}
            "skill_listing" => {
                let listing = if rendered.is_empty() { text(&attachment["content"]) } else { &rendered };
                self.add(context, Kind::Listing, "Skills", listing);
            }
            "agent_listing_delta" => self.add(context, Kind::Listing, "Subagents", &rendered),
            "deferred_tools_delta" => {
                for tool in items(&attachment["addedNames"]).map(text) {
                    let (kind, name) =
                        server_of(tool).map_or((Kind::Listing, "Deferred tools"), |it| (Kind::Server, it));
                    self.add(context, kind, name, &format!("{tool}\n"));
                    context.deferred.insert(tool.into());
                }
            }
            "mcp_instructions_delta" => {
                for (name, block) in items(&attachment["addedNames"]).zip(items(&attachment["addedBlocks"])) {
                    // As the client spells a server in the names of its tools.
                    let name = text(name).replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
                    self.add(context, Kind::Server, &name, text(block));
                }
            }
            "instructions" => {
                for file in items(&attachment["files"]) {
                    self.add(context, Kind::Rules, text(&file["path"]), text(&file["content"]));
                }
            }
            "hook_additional_context" | "hook_success" => {
                self.add(context, Kind::Client, "Text from hooks", &rendered);
            }
            // A file that the prompt mentions is part of the task.
            "file" | "directory" => {}
            _ => self.add(context, Kind::Client, "Environment and reminders", &rendered),
        }
    }

    fn response(&mut self, message: &Value, context: &mut Context, prices: &Prices) {
        let [input, read, written] =
            ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"]
                .map(|field| message["usage"][field].as_f64().unwrap_or_default());
        let tokens = input + read + written;
        if tokens > 0.0 && self.seen_requests.insert(hash(text(&message["id"]))) {
            // The opening comes first, so it is in the cache if anything is.
            let model = prices.find(text(&message["model"]));
            let is_long_lived =
                message["usage"]["cache_creation"]["ephemeral_1h_input_tokens"].as_u64() > Some(0);
            let (weight, price) = if read > 0.0 {
                (CACHE_READ, model.and_then(|model| model.cache_read))
            } else if written > 0.0 {
                let price =
                    model.and_then(|it| it.cache_write_1h.filter(|_| is_long_lived).or(it.cache_write));
                (CACHE_WRITE, price)
            } else {
                (1.0, None)
            };
            context.requests += 1;
            context.weight += weight;
            context.usd += model.map_or(0.0, |model| price.unwrap_or(model.input) / 1e6);
            context.unpriced_requests += u64::from(model.is_none());
        }
        let rate = if read + written > 0.0 { CACHE_READ } else { 1.0 };
        for call in items(&message["content"]).filter(|block| block["type"] == "tool_use") {
            let tool = text(&call["name"]);
            context.called.entry(tool.into()).or_insert(tokens * rate + SEARCH_OUTPUT_TOKENS * OUTPUT);
            if tool == "Skill" {
                context.skills.insert(text(&call["input"]["skill"]).into());
            }
        }
    }
}
