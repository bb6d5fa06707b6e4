//! The sums. Tables have a bounded number of rows, however many commands there are.

use std::cmp::Reverse;
use std::collections::HashMap;

use rtk_transcripts::Skip;
use serde::Serialize;

const MAX_ROWS: usize = 10_000;
const THE_REST: &str = "(other)";

#[derive(Default, Clone, Copy, Serialize)]
pub struct Count {
    pub commands: u64,
    pub received_tokens: u64,
    pub view_tokens: u64,
}

#[derive(Clone, Serialize)]
pub struct Row {
    pub command: String,
    #[serde(flatten)]
    pub count: Count,
    pub saved_tokens: i64,
    /// The line with the longest output.
    pub example: String,
    #[serde(skip)]
    example_tokens: u64,
}

#[derive(Default)]
pub struct Table(HashMap<String, Row>);

#[derive(Default, Clone, Copy, Serialize)]
pub struct Skipped {
    pub unknown: u64,
    pub damaged: u64,
    pub oversized: u64,
}

#[derive(Default)]
pub struct Tally {
    pub conversations: u64,
    pub conversations_with_rtk: u64,
    /// Conversations that were started outside the project.
    pub elsewhere: u64,
    pub subagents: u64,
    pub subagents_without_map: u64,
    pub replayed: Count,
    /// Reads, searches and MCP results.
    pub tools: Count,
    pub through_rtk: u64,
    pub cut_by_agent: u64,
    pub unfinished: u64,
    pub missed: Table,
    pub opted_out: Table,
    pub unfiltered: Table,
    pub skipped: Skipped,
}

impl Count {
    pub fn add(&mut self, other: Self) {
        self.commands += other.commands;
        self.received_tokens += other.received_tokens;
        self.view_tokens += other.view_tokens;
    }
}

impl Row {
    pub fn new(command: String, example: String, count: Count) -> Self {
        let saved_tokens = count.received_tokens.cast_signed() - count.view_tokens.cast_signed();
        Self { command, count, saved_tokens, example, example_tokens: count.received_tokens }
    }
}

impl Table {
    pub fn add(&mut self, mut new: Row) {
        if self.0.len() >= MAX_ROWS && !self.0.contains_key(&new.command) {
            new.command = THE_REST.into();
        }
        let Some(row) = self.0.get_mut(&new.command) else {
            self.0.insert(new.command.clone(), new);
            return;
        };
        row.count.add(new.count);
        row.saved_tokens += new.saved_tokens;
        // A tie is broken by the text, as threads finish in any order.
        if (new.example_tokens, &new.example) > (row.example_tokens, &row.example) {
            (row.example_tokens, row.example) = (new.example_tokens, new.example);
        }
    }

    fn merge(&mut self, other: Self) {
        other.0.into_values().for_each(|row| self.add(row));
    }

    pub fn commands(&self) -> u64 {
        self.0.values().map(|row| row.count.commands).sum()
    }

    /// The heaviest first.
    pub fn rows(self, weight: fn(&Row) -> i64) -> Vec<Row> {
        let mut rows: Vec<_> = self.0.into_values().collect();
        rows.sort_by_cached_key(|row| (Reverse(weight(row)), row.command.clone()));
        rows
    }
}

impl Skipped {
    pub fn count(&mut self, why: Skip) {
        match why {
            Skip::Unknown => self.unknown += 1,
            Skip::Damaged => self.damaged += 1,
            Skip::Oversized => self.oversized += 1,
        }
    }

    pub fn add(&mut self, other: Self) {
        self.unknown += other.unknown;
        self.damaged += other.damaged;
        self.oversized += other.oversized;
    }
}

impl Tally {
    /// Counts no saving: rtk's hook was at work, so even the outputs that looked raw were views.
    pub fn credit_nothing(&mut self) {
        self.through_rtk +=
            std::mem::take(&mut self.replayed).commands + std::mem::take(&mut self.cut_by_agent);
        (self.tools, self.missed) = Default::default();
    }

    pub fn merge(&mut self, other: Self) {
        self.conversations += other.conversations;
        self.conversations_with_rtk += other.conversations_with_rtk;
        self.elsewhere += other.elsewhere;
        self.subagents += other.subagents;
        self.subagents_without_map += other.subagents_without_map;
        self.replayed.add(other.replayed);
        self.tools.add(other.tools);
        self.through_rtk += other.through_rtk;
        self.cut_by_agent += other.cut_by_agent;
        self.unfinished += other.unfinished;
        self.missed.merge(other.missed);
        self.opted_out.merge(other.opted_out);
        self.unfiltered.merge(other.unfiltered);
        self.skipped.add(other.skipped);
    }
}
