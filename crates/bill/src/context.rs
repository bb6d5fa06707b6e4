//! Follows what one context holds, and splits each request among its causes. Pure.
//!
//! A request's own size says how much the context holds. The estimated sizes of what came in only divide its growth.

use rtk_transcripts::usage::{Request, RequestKind};

use crate::cost::{Cost, divide, sent_tokens};
use crate::{Cause, MissCause, Usd};

/// Each request visits every part, so their number is bounded. Further results are filed under [`OTHERS`].
const MAX_PARTS: usize = 256;
const OTHERS: &str = "(others)";
/// How far a model's tokenizer may exceed our estimate. Growth beyond that is text that the records do not show.
const MAX_UNDERESTIMATE: f64 = 1.5;
/// Caches work in blocks, so a little of each request is always read anew.
const MIN_MISSED_TOKENS: u64 = 2_048;
const SHORT_CACHE_SECONDS: i64 = 300;
const LONG_CACHE_SECONDS: i64 = 3_600;

/// All that a context holds of one cause, or of one tool and command.
pub struct Part {
    pub cause: Cause,
    pub tool: String,
    pub command: Option<String>,
    held: u64,
    /// Estimated, and not yet in a request.
    arrived: u64,
    /// Over the requests that count.
    pub charged: Charge,
}

#[derive(Clone, Copy, Default)]
pub struct Charge {
    pub tokens: u64,
    pub usd: Usd,
}

pub struct Miss {
    pub cause: MissCause,
    pub tokens: u64,
    pub extra: Usd,
}

#[derive(Default)]
pub struct Split {
    /// In the order of [`Cause::ALL`].
    pub by_cause: [Charge; Cause::ALL.len()],
    pub miss: Option<Miss>,
}

pub struct Holdings {
    /// First one for each of [`Cause::ALL`], then those of tools.
    pub parts: Vec<Part>,
    previous: Option<Request>,
    has_cache: bool,
    has_long_cache: bool,
    is_compacted: bool,
    has_new_tools: bool,
}

impl Charge {
    pub fn add(&mut self, other: Self) {
        self.tokens += other.tokens;
        self.usd += other.usd;
    }
}

impl Part {
    fn new(cause: Cause, tool: &str, command: Option<&str>) -> Self {
        let (tool, command) = (tool.into(), command.map(String::from));
        Self { cause, tool, command, held: 0, arrived: 0, charged: Charge::default() }
    }
}

impl Holdings {
    pub fn new() -> Self {
        Self {
            parts: Cause::ALL.map(|cause| Part::new(cause, OTHERS, None)).into(),
            previous: None,
            has_cache: false,
            has_long_cache: false,
            is_compacted: false,
            has_new_tools: false,
        }
    }

    pub fn add_result(&mut self, tool: &str, command: Option<&str>, tokens: u64) {
        let mut place = |command: Option<&str>, max_parts| {
            let is_same = |part: &Part| {
                part.cause == Cause::Results && part.tool == tool && part.command.as_deref() == command
            };
            self.parts.iter().position(is_same).or_else(|| {
                (self.parts.len() < max_parts).then(|| {
                    self.parts.push(Part::new(Cause::Results, tool, command));
                    self.parts.len() - 1
                })
            })
        };
        // Commands leave half of the room to tools.
        let place = place(command, MAX_PARTS / 2).or_else(|| place(command.map(|_| OTHERS), MAX_PARTS));
        let place = place.unwrap_or(Cause::Results as usize);
        self.parts[place].arrived += tokens;
    }

    pub fn add_prompt(&mut self, tokens: u64) {
        self.part(Cause::Prompts).arrived += tokens;
    }

    pub fn compact(&mut self) {
        for part in self.parts.iter_mut().filter(|part| part.cause != Cause::Opening) {
            (part.held, part.arrived) = (0, 0);
        }
        self.is_compacted = true;
    }

    pub fn change_tools(&mut self) {
        self.has_new_tools = true;
    }

    /// A request that does not count, being before the period, still tells what the context holds.
    pub fn split(&mut self, request: &Request, cost: &Cost, counts: bool) -> Split {
        let sent = sent_tokens(request);
        let mut split = Split::default();
        split.by_cause[Cause::Output as usize] = Charge { tokens: request.output, usd: cost.output };
        if request.kind != RequestKind::Turn || sent == 0 {
            split.by_cause[Cause::Other as usize] = Charge { tokens: sent, usd: cost.sent() };
            return split;
        }
        self.shrink_to(sent);
        let kept: u64 = self.parts.iter().map(|part| part.held).sum();
        let added = self.divide_growth(sent - kept, request);

        let fresh_price =
            (cost.input.0 + cost.cache_write.0) as f64 / (sent - request.cache_read).max(1) as f64;
        split.miss = self.miss(request, kept).map(|(cause, tokens)| {
            let extra = (tokens as f64 * (fresh_price - cost.read_price)).round() as u128;
            Miss { cause, tokens, extra: Usd(extra.min(cost.sent().0)) }
        });
        let (missed, extra) = split.miss.as_ref().map_or((0, Usd(0)), |miss| (miss.tokens, miss.extra));
        split.by_cause[Cause::CacheMisses as usize].usd = extra;

        // A cache holds the start of a request: first the opening, then what was kept, then what is new.
        let opening = self.part(Cause::Opening).held + added[Cause::Opening as usize];
        let older = kept - self.part(Cause::Opening).held;
        let mut cached = request.cache_read + missed;
        let [opening_price, older_price, new_price] =
            [opening, older, sent - opening - older].map(|tokens| {
                let read = tokens.min(cached);
                cached -= read;
                (read as f64 * cost.read_price + (tokens - read) as f64 * fresh_price) / tokens.max(1) as f64
            });
        let weight = |(part, &added): (&Part, &u64)| match part.cause {
            Cause::Opening => opening as f64 * opening_price,
            _ => part.held as f64 * older_price + added as f64 * new_price,
        };
        let weights: Vec<_> = self.parts.iter().zip(&added).map(weight).collect();
        let amounts = divide(cost.sent().0 - extra.0, &weights);
        for ((part, added), usd) in self.parts.iter_mut().zip(added).zip(amounts) {
            (part.held, part.arrived) = (part.held + added, 0);
            let charge = Charge { tokens: part.held, usd: Usd(usd) };
            split.by_cause[part.cause as usize].add(charge);
            if counts {
                part.charged.add(charge);
            }
        }
        self.remember(request);
        split
    }

    fn part(&mut self, cause: Cause) -> &mut Part {
        &mut self.parts[cause as usize]
    }

    /// A client may drop old results or reasoning without a record. The opening goes last.
    fn shrink_to(&mut self, sent: u64) {
        if self.parts.iter().map(|part| part.held).sum::<u64>() <= sent {
            return;
        }
        let [opening, rest @ ..] = &mut self.parts[..] else { return };
        opening.held = opening.held.min(sent);
        let weights: Vec<_> = rest.iter().map(|part| part.held as f64).collect();
        for (part, held) in rest.iter_mut().zip(divide((sent - opening.held).into(), &weights)) {
            part.held = held as u64;
        }
    }

    /// The tokens that each part gains.
    fn divide_growth(&self, growth: u64, request: &Request) -> Vec<u64> {
        let is_output = |part: &Part| part.cause == Cause::EarlierOutput;
        let weights: Vec<_> =
            self.parts.iter().map(|part| if is_output(part) { 0.0 } else { part.arrived as f64 }).collect();
        let estimated = weights.iter().sum::<f64>() as u64;
        // Reasoning is billed as output but not always sent again, so output takes only the room that is left.
        let output = self.parts[Cause::EarlierOutput as usize].arrived.min(growth.saturating_sub(estimated));
        let unexplained = match &self.previous {
            None => Cause::Opening,
            _ if self.is_compacted => Cause::Summaries,
            Some(previous) if self.has_new_tools || previous.model != request.model => Cause::Opening,
            _ => Cause::Other,
        };
        let stretch = if unexplained == Cause::Other { MAX_UNDERESTIMATE } else { 1.0 };
        let explained = ((estimated as f64 * stretch) as u64).min(growth - output);
        let mut added: Vec<_> = divide(explained.into(), &weights).map(|tokens| tokens as u64).collect();
        added[Cause::EarlierOutput as usize] += output;
        added[unexplained as usize] += growth - output - explained;
        added
    }

    /// What the previous request left in the cache, and this one did not read from it.
    fn miss(&self, request: &Request, kept: u64) -> Option<(MissCause, u64)> {
        let previous = self.previous.as_ref()?;
        let written = |request: &Request| request.cache_write_5m + request.cache_write_1h;
        // A provider that reports no writes caches the whole request.
        let left = if written(previous) > 0 { previous.cache_read + written(previous) } else { kept };
        let missed = left.min(kept).saturating_sub(request.cache_read);
        let lifetime = if self.has_long_cache { LONG_CACHE_SECONDS } else { SHORT_CACHE_SECONDS };
        let cause = if previous.model != request.model {
            MissCause::ModelChange
        } else if request.at.duration_since(previous.at).as_secs() > lifetime {
            MissCause::Pause
        } else if self.has_new_tools {
            MissCause::ToolsChange
        } else if self.is_compacted {
            MissCause::Compaction
        } else {
            MissCause::Unknown
        };
        (self.has_cache && missed >= MIN_MISSED_TOKENS).then_some((cause, missed))
    }

    fn remember(&mut self, request: &Request) {
        self.part(Cause::EarlierOutput).arrived = request.output;
        self.has_cache |= sent_tokens(request) > request.input;
        if request.cache_write_5m + request.cache_write_1h > 0 {
            self.has_long_cache = request.cache_write_1h > request.cache_write_5m;
        }
        (self.previous, self.is_compacted, self.has_new_tools) = (Some(request.clone()), false, false);
    }
}
