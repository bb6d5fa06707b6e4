//! Adds up the entries of a scan. It keeps sums only, so its memory does not grow with a conversation's length.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;
use jiff::civil::Date;
use rtk_accounts::{Model, command_name};
use rtk_redact::Redactor;
use rtk_transcripts::usage::{self, Context, Entry, Listener, Request};

use crate::advice::Adviser;
use crate::context::{Charge, Holdings};
use crate::cost::{self, Cost};
use crate::{
    Cause, Conversation, DayCause, MissCause, Misses, Options, Report, Row, Share, Skipped, Usage, Usd,
};

const MAX_NAME_CHARS: usize = 200;
/// Subagents nest less deeply than this, and damaged records may form a circle.
const MAX_NESTING: usize = 16;
/// No real figure is this large, and no sum of smaller ones overflows.
const MAX_TOKENS: u64 = 1 << 36;
const UNKNOWN: &str = "(unknown)";

type ByCause = [Charge; Cause::ALL.len()];
/// A client's name and a context's id.
type Key = (&'static str, String);

#[derive(Default)]
struct ContextSum {
    parent: Option<String>,
    folder: Option<PathBuf>,
    started: Option<Timestamp>,
    usage: Usage,
}

pub struct Tally<'t> {
    options: &'t Options<'t>,
    progress: &'t mut dyn FnMut(u64, u64),
    current: Option<(Context, Holdings, ContextSum)>,
    contexts: BTreeMap<Key, ContextSum>,
    days: BTreeMap<Date, (Usage, ByCause)>,
    models: BTreeMap<String, (Option<&'t Model>, Usage)>,
    /// Input, cache reads, cache writes and output.
    kinds: [Usd; 4],
    tools: BTreeMap<String, Charge>,
    commands: BTreeMap<String, Charge>,
    misses: BTreeMap<MissCause, Misses>,
    adviser: Adviser<'t>,
    implausible: u64,
    result_tokens: u64,
    /// Of the results that no request has carried yet.
    unsent_tokens: u64,
}

impl Listener for Tally<'_> {
    fn start(&mut self, context: Context) {
        self.end_context();
        let mut sum = self.contexts.remove(&(context.client.name, context.id.clone())).unwrap_or_default();
        sum.parent = sum.parent.or(context.parent.clone());
        sum.folder = sum.folder.or(context.project.clone());
        self.current = Some((context, Holdings::new(), sum));
    }

    fn entry(&mut self, entry: Entry) {
        let Some((_, holdings, _)) = &mut self.current else { return };
        match entry {
            Entry::Request(request) => self.add_request(&request),
            Entry::Result { tool, command, tokens } => {
                // The name is cut short, and half a secret is not recognised, so the whole line is redacted first.
                let command = command.map(|line| command_name(&self.options.redactor.redact_command(&line)));
                self.unsent_tokens += tokens;
                holdings.add_result(&tool, command.as_deref(), tokens);
            }
            Entry::Prompt { tokens } => holdings.add_prompt(tokens),
            Entry::Compaction => holdings.compact(),
            Entry::ToolsChanged => holdings.change_tools(),
        }
    }

    fn progress(&mut self, done: u64, total: u64) {
        (self.progress)(done, total);
    }
}

impl<'t> Tally<'t> {
    pub fn new(options: &'t Options<'t>, progress: &'t mut dyn FnMut(u64, u64)) -> Self {
        Self {
            options,
            progress,
            current: None,
            contexts: BTreeMap::new(),
            days: BTreeMap::new(),
            models: BTreeMap::new(),
            kinds: Default::default(),
            tools: BTreeMap::new(),
            commands: BTreeMap::new(),
            misses: BTreeMap::new(),
            adviser: Adviser::new(options),
            implausible: 0,
            result_tokens: 0,
            unsent_tokens: 0,
        }
    }

    fn add_request(&mut self, request: &Request) {
        let Some((context, holdings, sum)) = &mut self.current else { return };
        let Request { input, cache_read, cache_write_5m, cache_write_1h, output, .. } = *request;
        if [input, cache_read, cache_write_5m, cache_write_1h, output]
            .iter()
            .any(|&tokens| tokens > MAX_TOKENS)
        {
            self.implausible += 1;
            return;
        }
        let arrived = std::mem::take(&mut self.unsent_tokens);
        let day = self.options.zone.to_datetime(request.at).date();
        if self.options.since.is_some_and(|since| day < since) {
            holdings.split(request, &Cost::default(), false);
            return;
        }
        self.result_tokens += arrived;
        let priced = || (self.options.prices.find(&request.model), Usage::default());
        let (model, of_model) = self.models.entry(request.model.clone()).or_insert_with(priced);
        let cost = Cost::of(request, *model);
        let usage = cost::usage(request, *model, &cost);
        let split = holdings.split(request, &cost, true);

        let (of_day, causes) = self.days.entry(day).or_default();
        [of_model, of_day, &mut sum.usage].into_iter().for_each(|sum| *sum += usage);
        sum.started = earliest(sum.started, Some(request.at));
        causes.iter_mut().zip(split.by_cause).for_each(|(sum, charge)| sum.add(charge));
        let kinds = [cost.input, cost.cache_read, cost.cache_write, cost.output];
        self.kinds.iter_mut().zip(kinds).for_each(|(sum, usd)| *sum += usd);
        if let Some(miss) = &split.miss {
            let none = Misses { likely_cause: miss.cause, requests: 0, tokens: 0, usd: Usd(0) };
            let sum = self.misses.entry(miss.cause).or_insert(none);
            sum.requests += 1;
            sum.tokens += miss.tokens;
            sum.usd += miss.extra;
        }
        self.adviser.add(context, request, &cost, &split);
    }

    fn end_context(&mut self) {
        self.unsent_tokens = 0;
        let Some((context, holdings, sum)) = self.current.take() else { return };
        self.contexts.insert((context.client.name, context.id), sum);
        for part in holdings.parts.into_iter().filter(|part| part.cause == Cause::Results) {
            self.tools.entry(part.tool).or_default().add(part.charged);
            if let Some(command) = part.command {
                self.commands.entry(command).or_default().add(part.charged);
            }
        }
    }

    pub fn report(mut self, skipped: usage::Skipped) -> Report {
        self.end_context();
        let redactor = self.options.redactor;
        let (mut total, mut causes) = (Usage::default(), ByCause::default());
        let (mut by_day, mut by_day_and_cause) = (Vec::new(), Vec::new());
        for (day, (usage, of_day)) in &self.days {
            total += *usage;
            by_day.push(Row { name: day.to_string(), usage: *usage });
            for (cause, &charge @ Charge { tokens, usd }) in Cause::ALL.into_iter().zip(of_day) {
                causes[cause as usize].add(charge);
                by_day_and_cause.push(DayCause { day: day.to_string(), cause: cause.name(), tokens, usd });
            }
        }
        let by_conversation = self.conversations();
        let kinds = [
            ("input", total.input_tokens),
            ("cache_read", total.cache_read_tokens),
            ("cache_write", total.cache_write_tokens),
            ("output", total.output_tokens),
        ];
        let kind = |((name, tokens), usd): ((&str, _), _)| Share { name: name.into(), tokens, usd };
        let own_prices =
            self.models.iter().filter(|(_, (model, _))| model.is_some_and(|model| model.from_settings));
        let named = |(name, &charge): (&String, &Charge)| (shown(redactor, name), charge);
        let mut cache_misses: Vec<_> = self.misses.into_values().collect();
        cache_misses.sort_by_key(|misses| Reverse((misses.usd, misses.tokens)));
        let unreadable =
            |(path, error): (PathBuf, _)| format!("{}: {error}", shown(redactor, &path.to_string_lossy()));
        Report {
            version: 1,
            since: self.options.since,
            prices_as_of: self.options.prices.as_of.clone(),
            models_priced_by_settings: own_prices.map(|(name, _)| shown(redactor, name)).collect(),
            total,
            by_token_kind: kinds.into_iter().zip(self.kinds).map(kind).collect(),
            by_day,
            by_project: rows(by_conversation.iter().map(|one| (one.project.clone(), one.usage))),
            by_model: rows(self.models.iter().map(|(name, (_, usage))| (shown(redactor, name), *usage))),
            by_client: rows(by_conversation.iter().map(|one| (one.client.into(), one.usage))),
            by_conversation,
            causes_are_estimated: true,
            by_cause: shares(Cause::ALL.map(|cause| cause.name().into()).into_iter().zip(causes)),
            result_tokens: self.result_tokens,
            by_tool: shares(self.tools.iter().map(named)),
            by_command: shares(self.commands.iter().map(named)),
            by_day_and_cause,
            cache_misses,
            advice: self.adviser.best_three(),
            skipped_records: Skipped { unknown: skipped.unknown, torn: skipped.torn + self.implausible },
            unreadable: skipped.unreadable.into_iter().map(unreadable).collect(),
        }
    }

    fn conversations(&self) -> Vec<Conversation> {
        let redactor = self.options.redactor;
        let mut conversations = BTreeMap::new();
        for (key @ (client, id), sum) in self.contexts.iter().filter(|(_, sum)| sum.started.is_some()) {
            let parent = |key: &Key| Some((*client, self.contexts.get(key)?.parent.clone()?));
            let top = std::iter::successors(Some(key.clone()), parent).take(MAX_NESTING).last();
            let top = top.unwrap_or_else(|| key.clone());
            let is_subagent = top != *key;
            let conversation = conversations.entry(top).or_insert_with_key(|top| {
                let folder =
                    self.contexts.get(top).and_then(|top| top.folder.as_ref()).or(sum.folder.as_ref());
                let root = folder.map(|folder| rtk_settings::project_root(folder).to_string_lossy());
                let project = shown(redactor, &root.unwrap_or_default());
                Conversation { id: shown(redactor, &top.1), client, project, ..Conversation::default() }
            });
            conversation.usage += sum.usage;
            conversation.started = earliest(conversation.started, sum.started);
            if is_subagent {
                conversation.subagents.push(Row { name: shown(redactor, id), usage: sum.usage });
            }
        }
        let mut conversations: Vec<_> = conversations.into_values().collect();
        conversations.sort_by_key(|one| dearest_first(&one.usage));
        conversations.iter_mut().for_each(|one| one.subagents.sort_by_key(|row| dearest_first(&row.usage)));
        conversations
    }
}

fn earliest(one: Option<Timestamp>, other: Option<Timestamp>) -> Option<Timestamp> {
    one.into_iter().chain(other).min()
}

/// A name from a transcript, made safe to print.
fn shown(redactor: &Redactor, name: &str) -> String {
    let name = if name.is_empty() { UNKNOWN } else { name };
    rtk_text::shortened(&rtk_text::printable(&redactor.redact_command(name)), MAX_NAME_CHARS)
}

fn dearest_first(usage: &Usage) -> Reverse<(Option<Usd>, u64)> {
    Reverse((usage.usd, usage.tokens))
}

fn rows(items: impl Iterator<Item = (String, Usage)>) -> Vec<Row> {
    let mut sums = BTreeMap::<_, Usage>::new();
    items.for_each(|(name, usage)| *sums.entry(name).or_default() += usage);
    let mut rows: Vec<_> = sums.into_iter().map(|(name, usage)| Row { name, usage }).collect();
    rows.sort_by_key(|row| dearest_first(&row.usage));
    rows
}

fn shares(items: impl Iterator<Item = (String, Charge)>) -> Vec<Share> {
    let shares = items.map(|(name, Charge { tokens, usd })| Share { name, tokens, usd });
    let mut shares: Vec<_> = shares.filter(|share| share.tokens > 0 || share.usd.0 > 0).collect();
    shares.sort_by_key(|share| Reverse((share.usd, share.tokens)));
    shares
}
