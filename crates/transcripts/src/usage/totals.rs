//! Claude Code's running totals for a session. They alone hold the requests for summaries and titles, and the final
//! output of some subagents' requests. What they hold beyond the recorded requests is billed too.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{Context, Request, RequestKind};

/// Input, cache reads, all cache writes, those for an hour, and output.
type ByModel = BTreeMap<String, [u64; 5]>;

#[derive(Default)]
pub struct Totals {
    /// By session, with its subagents.
    recorded: BTreeMap<String, ByModel>,
    /// By the time at which the count began. A session that takes over another's count has the same.
    stated: BTreeMap<Timestamp, Stated>,
}

struct Stated {
    context: Context,
    at: Timestamp,
    sessions: Vec<String>,
    figures: ByModel,
}

fn figures(request: &Request) -> [u64; 5] {
    let Request { input, cache_read, cache_write_5m, cache_write_1h, output, .. } = *request;
    [input, cache_read, cache_write_5m + cache_write_1h, cache_write_1h, output]
}

fn merge(sums: &mut ByModel, model: &str, figures: [u64; 5], combine: fn(u64, u64) -> u64) {
    if figures != [0; 5] {
        // The totals name a model with its context's size, as in `[1m]`.
        let sum = sums.entry(model.split('[').next().unwrap_or(model).into()).or_default();
        *sum = std::array::from_fn(|at| combine(sum[at], figures[at]));
    }
}

impl Totals {
    pub fn record(&mut self, context: &Context, request: &Request) {
        let sums = self.recorded.entry(context.parent.as_ref().unwrap_or(&context.id).clone()).or_default();
        merge(sums, &request.model, figures(request), u64::saturating_add);
    }

    pub fn state(&mut self, context: &Context, began: Timestamp, at: Timestamp, totals: &[Request]) {
        let new = || Stated { context: context.clone(), at, sessions: Vec::new(), figures: ByModel::new() };
        let stated = self.stated.entry(began).or_insert_with(new);
        stated.at = stated.at.max(at);
        if !stated.sessions.contains(&context.id) {
            stated.sessions.push(context.id.clone());
        }
        let mut sums = ByModel::new();
        totals.iter().for_each(|total| merge(&mut sums, &total.model, figures(total), u64::saturating_add));
        sums.into_iter().for_each(|(model, sum)| merge(&mut stated.figures, &model, sum, u64::max));
    }

    /// A count that began before `since` is left out, as some of its requests are in files that were not read.
    pub fn remainders(self, since: Option<Timestamp>) -> Vec<(Context, Request)> {
        let mut remainders = Vec::new();
        for (_, stated) in self.stated.range(since.unwrap_or(Timestamp::MIN)..) {
            let mut recorded = ByModel::new();
            for (model, sum) in stated.sessions.iter().filter_map(|id| self.recorded.get(id)).flatten() {
                merge(&mut recorded, model, *sum, u64::saturating_add);
            }
            // Where the two name a model differently, its tokens would be counted twice.
            if !recorded.keys().all(|model| stated.figures.contains_key(model)) {
                continue;
            }
            for (model, total) in &stated.figures {
                let recorded = recorded.get(model).unwrap_or(&[0; 5]);
                let [input, cache_read, writes, long_writes, output] =
                    std::array::from_fn(|at| total[at].saturating_sub(recorded[at]));
                if input + cache_read + writes + output > 0 {
                    let cache_write_1h = long_writes.min(writes);
                    let request = Request {
                        at: stated.at,
                        model: model.clone(),
                        kind: RequestKind::Remainder,
                        input,
                        cache_read,
                        cache_write_5m: writes - cache_write_1h,
                        cache_write_1h,
                        output,
                    };
                    remainders.push((stated.context.clone(), request));
                }
            }
        }
        remainders
    }
}
