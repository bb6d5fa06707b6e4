//! What rtk would have made of one recorded call.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::sync::{Mutex, PoisonError};
use std::time::UNIX_EPOCH;

use rtk_agents::hook::Whole;
use rtk_engine::{Engine, Limits, Policy, Recipient, Storage, ToolResult, collect_into};
use rtk_filters::{Options, Plan, Plugin, Treatment};
use rtk_redact::Redactor;
use rtk_sh::Invocation;
use rtk_transcripts::{Call, Extent, TranscriptReader};

use super::printable;
use super::tally::{Count, Row, Tally};

/// A typical log id. The line that names the log costs tokens too.
const SOME_LOG: u64 = 1000;
const EXAMPLE_CHARS: usize = 100;
/// Longer outputs are filtered one at a time, or memory would grow with the number of cores.
const LARGE_BYTES: u64 = 256 << 10;
static LARGE_OUTPUT: Mutex<()> = Mutex::new(());

pub type PluginFinder = Box<dyn Fn(&[Invocation]) -> Vec<Plugin> + Sync>;

/// The user's settings, in a form that threads can share.
pub struct Rules {
    pub redactor: Redactor,
    pub excluded_commands: Vec<String>,
    pub leaves_mutating: bool,
    /// Finds the plugins for the commands of a line.
    pub plugins: PluginFinder,
    /// By the client's name.
    pub options: Vec<(&'static str, Options)>,
}

/// Whether the text ends as only a view does: `[exit 1]`, `[12 lines left out] rtk show-log 7`.
fn has_footer(text: &str) -> bool {
    let is_number = |word: &str| word.parse::<u64>().is_ok();
    let Some(last) = text.trim_end().lines().next_back().and_then(|line| line.strip_prefix('[')) else {
        return false;
    };
    last.rsplit_once("] rtk show-log ").is_some_and(|(_, id)| is_number(id))
        || last.strip_prefix("exit ").and_then(|rest| rest.strip_suffix(']')).is_some_and(is_number)
}

impl Rules {
    /// The call's part of the sums, and whether it shows rtk's hook at work.
    pub fn replay(&self, reader: &TranscriptReader, call: &Call) -> (Tally, bool) {
        let mut tally = Tally::default();
        let Some(status) = call.outcome.status else {
            return (Tally { unfinished: 1, ..tally }, false);
        };
        let shell = rtk_engine::Call::Shell(call.line.clone());
        let plan = self.plan(&shell);
        let received = call.outcome.text.trim_end();
        let received_tokens = rtk_tokens::count(received) as u64;
        let unchanged = Count { commands: 1, received_tokens, view_tokens: received_tokens };
        let row = |count| {
            // Redact before shortening, since half a secret is not recognised.
            let redacted = self.redactor.redact_command(&call.line);
            let [name, example] = [&rtk_accounts::command_name(&redacted), &redacted]
                .map(|text| rtk_text::shortened(&printable(&self.redactor, text), EXAMPLE_CHARS));
            Row::new(name, example, count)
        };
        if plan.declined {
            tally.opted_out.add(row(unchanged));
            return (tally, false);
        }
        let is_typed = plan.is_rtks_own || rtk_sh::typed_rtk(&call.line);
        let is_view = is_typed || call.outcome.is_replaced || has_footer(received);
        let is_left_raw = plan.treatment == Treatment::Verbatim || call.outcome.is_for_script;
        let (count, view) = if is_typed || is_left_raw || received.is_empty() {
            (unchanged, None)
        } else if is_view {
            // Only to learn whether the command has a filter.
            (unchanged, self.view(reader, &shell, &plan, (received, &Extent::Complete), status))
        } else {
            let Some(view) =
                self.view(reader, &shell, &plan, (&call.outcome.text, &call.outcome.extent), status)
            else {
                return (Tally { cut_by_agent: 1, ..tally }, false);
            };
            let text = String::from_utf8_lossy(&view.text);
            let text = text.trim_end();
            let is_left = text == received
                || reader.min_saving_bytes.is_some_and(|least| text.len() + least > received.len());
            let view_tokens = if is_left { received_tokens } else { rtk_tokens::count(text) as u64 };
            (Count { view_tokens, ..unchanged }, Some(view))
        };
        if view.is_some_and(|view| view.filter == "generic") {
            tally.unfiltered.add(row(count));
        }
        if is_view {
            tally.through_rtk = 1;
        } else {
            tally.replayed = count;
        }
        if count.view_tokens != count.received_tokens {
            tally.missed.add(row(count));
        }
        (tally, is_view && !is_typed)
    }

    /// The part of the sums of a read, a search or an MCP result.
    pub fn replay_tool(&self, reader: &TranscriptReader, result: &rtk_transcripts::ToolResult) -> Tally {
        let (call, text) = (&result.call, result.text.as_str());
        let view = self.view(reader, call, &self.plan(call), (text, &Extent::Complete), 0);
        let received_tokens = rtk_tokens::count(text) as u64;
        let view_tokens = view
            .filter(|view| view.text != text.as_bytes())
            .map_or(received_tokens, |view| rtk_tokens::count(&String::from_utf8_lossy(&view.text)) as u64);
        let mut tally =
            Tally { tools: Count { commands: 1, received_tokens, view_tokens }, ..Tally::default() };
        if view_tokens != received_tokens {
            let label = printable(&self.redactor, &call.label());
            let name = label.split(' ').next().unwrap_or_default();
            let [name, example] = [name, &label].map(|text| rtk_text::shortened(text, EXAMPLE_CHARS));
            tally.missed.add(Row::new(name, example, tally.tools));
        }
        tally
    }

    fn plan(&self, call: &rtk_engine::Call) -> Plan {
        let policy = Policy {
            excluded_commands: &self.excluded_commands,
            leaves_mutating: self.leaves_mutating,
            ..Policy::default()
        };
        let mut plan = policy.plan(call);
        if plan.has_filters() {
            plan.plugins = (self.plugins)(&plan.producers);
        }
        plan
    }

    /// `None` if the client cut the output and the whole of it is gone, since rtk would have seen all of it.
    fn view(
        &self,
        reader: &TranscriptReader,
        call: &rtk_engine::Call,
        plan: &Plan,
        (text, extent): (&str, &Extent),
        status: i32,
    ) -> Option<View> {
        let (mut raw, bytes): (Box<dyn BufRead>, u64) = match extent {
            Extent::Complete => (Box::new(text.as_bytes()), text.len() as u64),
            Extent::Cut(Some(Whole::Text(text))) => (Box::new(text.as_bytes()), text.len() as u64),
            Extent::Cut(Some(Whole::File(path))) => {
                let bytes = path.metadata().ok().filter(|file| file.is_file())?.len();
                (Box::new(BufReader::new(File::open(path).ok()?)), bytes)
            }
            Extent::Cut(None) => return None,
        };
        let _alone =
            (bytes > LARGE_BYTES).then(|| LARGE_OUTPUT.lock().unwrap_or_else(PoisonError::into_inner));
        let &(client, options) = self.options.iter().find(|(name, _)| *name == reader.agent.name)?;
        let limits = Box::new(move || Limits { view: options, configured_bytes: None });
        let recipient = Recipient { client: Some(client), conversation: None, limits, context: None };
        let storage = Storage::DryRun(SOME_LOG.into());
        let engine = Engine {
            redactor: &self.redactor,
            storage,
            project: String::new(),
            started: UNIX_EPOCH,
            find_paths: None,
        };
        let (result, mut text) = (ToolResult::new(&mut raw, Some(status)), Vec::new());
        let outcome =
            engine.view(call, plan.clone(), result, &recipient, &mut collect_into(&mut text)).ok()?;
        Some(View { text, filter: outcome.record.filter })
    }
}

struct View {
    text: Vec<u8>,
    /// As the ledger would name it.
    filter: String,
}
