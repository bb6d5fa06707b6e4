//! Chooses each file's form so that a pack meets its limit, and the most important files lose least.

use super::form::{Entry, Form};
use super::on_all_cores;

/// The percentage of the limit that the best match of a focus may fill, and that all its matches may.
const BEST_MATCH_SHARE: usize = 90;
const FOCUS_SHARE: usize = 70;
/// Text hardly ever has more bytes per token, so a file too large by this measure need not be tokenized.
const MAX_BYTES_PER_TOKEN: usize = 16;
/// This many files are tokenized at once, on all cores.
const BATCH: usize = 32;
/// After this many files in a row that do not fit, the pack counts as full.
const MAX_MISSES: usize = 64;

struct Plan<'p> {
    entries: &'p [Entry],
    /// `None` for a file that is omitted and appears only in the count of skipped files.
    forms: Vec<Option<Form>>,
    used: usize,
}

/// Returns each entry's form and the document's tokens. `order` has the most important entries first, beginning with
/// the `focused` ones. `frame` gives the tokens outside the file elements, for a number of omitted files.
pub fn fit(
    entries: &[Entry],
    order: &[usize],
    focused: usize,
    limit: usize,
    frame: &dyn Fn(usize) -> usize,
) -> Option<(Vec<Option<Form>>, usize)> {
    let fullest = entries.first().map_or(Form::Full, |entry| entry.fullest);
    let total = |form, room: usize| {
        entries.chunks(BATCH).try_fold(0, |sum, batch| {
            Some(sum + on_all_cores(batch, |entry| entry.tokens(form)).iter().sum::<usize>())
                .filter(|&sum| sum <= room)
        })
    };
    let room_with_all_named = limit.checked_sub(frame(0))?;
    if let Some(tokens) = total(fullest, room_with_all_named) {
        return Some((vec![Some(fullest); entries.len()], tokens + frame(0)));
    }

    // With a focus, a few files to read are worth more than a list of all the others.
    let max_name_tokens = if focused > 0 { room_with_all_named / 2 } else { room_with_all_named };
    let (mut plan, room) = match total(Form::Name, max_name_tokens) {
        Some(used) => {
            (Plan { entries, forms: vec![Some(Form::Name); entries.len()], used }, room_with_all_named)
        }
        None => (
            Plan { entries, forms: vec![None; entries.len()], used: 0 },
            limit.checked_sub(frame(entries.len()))?,
        ),
    };
    let matches = &order[..focused];
    let share = |hundredths: usize| plan.used + (room - plan.used) / 100 * hundredths;
    let (for_best, for_matches) = (share(BEST_MATCH_SHARE), share(FOCUS_SHARE));
    for (rank, &position) in matches.iter().enumerate() {
        plan.raise(&[position], fullest, if rank == 0 { for_best } else { for_matches });
        plan.raise(&[position], Form::Skeleton, room);
    }
    if focused == 0 && plan.forms.contains(&None) {
        plan.raise(order, Form::Skeleton, for_matches);
        plan.raise(order, Form::Name, room);
    }
    plan.raise(order, Form::Skeleton, room);
    let with_skeleton: Vec<usize> =
        order.iter().copied().filter(|&position| plan.forms[position] == Some(Form::Skeleton)).collect();
    plan.raise(&with_skeleton, fullest, room);
    plan.raise(order, Form::Name, room);

    let unnamed = plan.forms.iter().filter(|form| form.is_none()).count();
    Some((plan.forms, plan.used + frame(unnamed)))
}

impl Plan<'_> {
    /// Upgrades each of these files to `form` in turn, as long as the pack stays within `room`.
    fn raise(&mut self, positions: &[usize], form: Form, room: usize) {
        let lesser: Vec<usize> = positions
            .iter()
            .copied()
            .filter(|&position| self.forms[position].is_none_or(|now| now > form))
            .collect();
        let mut misses = 0;
        for batch in lesser.chunks(BATCH) {
            let costs = on_all_cores(batch, |&position| {
                let entry = &self.entries[position];
                let is_hopeless = form == Form::Full && entry.text.len() / MAX_BYTES_PER_TOKEN > room;
                (!is_hopeless).then(|| entry.tokens(form))
            });
            for (&position, cost) in batch.iter().zip(costs) {
                let others =
                    self.used - self.forms[position].map_or(0, |now| self.entries[position].tokens(now));
                match cost.map(|cost| others + cost).filter(|&used| used <= room) {
                    Some(used) => (self.forms[position], self.used, misses) = (Some(form), used, 0),
                    None => misses += 1,
                }
            }
            if misses >= MAX_MISSES {
                return;
            }
        }
    }
}
