//! Works out which commands may have printed each line of their joined output.
//!
//! Every way to divide the output that fits the commands' order and extents is considered, so a command that is
//! not among a line's owners cannot have printed it.

/// A set of commands, with one bit for each.
pub(super) type Owners = u128;

/// Where one command's output may end, for each line at which it may start.
pub(super) enum Ends {
    /// Anywhere up to this line. These never decrease.
    UpTo(Vec<usize>),
    /// The output is a known text of `length` lines, which is found at the `starts`.
    Exactly { starts: Vec<bool>, length: usize, is_optional: bool },
}

impl Ends {
    /// For at most `max` lines, each of which has a cost of 1 or 0, or `None` if the command cannot print it.
    pub fn within(max: usize, costs: &[Option<usize>]) -> Self {
        let (mut end, mut spent) = (0, 0);
        let furthest = (0..=costs.len()).map(|start| {
            end = end.max(start);
            while let Some(&Some(cost)) = costs.get(end).filter(|cost| cost.is_some_and(|n| spent + n <= max))
            {
                (end, spent) = (end + 1, spent + cost);
            }
            if end > start {
                spent -= costs[start].unwrap_or(0);
            }
            end
        });
        Self::UpTo(furthest.collect())
    }

    /// The furthest end from `start` at which the later commands can take over. `latest` has, for each line, the
    /// last such place up to it.
    fn furthest(&self, start: usize, latest: &[Option<usize>], is_unfinished: bool) -> Option<usize> {
        match self {
            Self::UpTo(ends) => latest[ends[start]].filter(|&end| end >= start),
            Self::Exactly { starts, length, is_optional } => {
                let count = latest.len() - 1;
                let whole = starts[start].then(|| count.min(start + length));
                let none = (*is_optional || is_unfinished && start == count).then_some(start);
                whole.into_iter().chain(none).find(|&end| latest[end] == Some(end))
            }
        }
    }

    /// Where the next command may start, given where this one may.
    fn advance(&self, from: &[bool]) -> Vec<bool> {
        let (mut next, mut done) = (vec![false; from.len()], 0);
        for start in (0..from.len()).filter(|&start| from[start]) {
            match self {
                Self::UpTo(ends) => {
                    next[done.max(start)..=ends[start]].fill(true);
                    done = ends[start];
                }
                Self::Exactly { starts, length, is_optional } => {
                    next[start] |= is_optional;
                    next[(from.len() - 1).min(start + length)] |= starts[start];
                }
            }
        }
        next
    }
}

/// The possible owners of each of `count` lines. All are empty if the output does not fit the commands.
pub(super) fn owners(commands: &[Ends], count: usize, is_unfinished: bool) -> Vec<Owners> {
    let only = |place: usize| (0..=count).map(|at| at == place).collect::<Vec<_>>();
    let mut starts = vec![only(0)];
    for (index, command) in commands.iter().enumerate() {
        starts.push(command.advance(&starts[index]));
    }
    let (mut owners, mut can_finish) = (vec![0; count], only(count));
    for (index, command) in commands.iter().enumerate().rev() {
        let mut last = None;
        let latest = can_finish.iter().enumerate().map(|(at, can)| {
            last = can.then_some(at).or(last);
            last
        });
        let (latest, mut done): (Vec<_>, _) = (latest.collect(), 0);
        for start in 0..=count {
            let end = command.furthest(start, &latest, is_unfinished);
            can_finish[start] = end.is_some();
            if let Some(end) = end.filter(|&end| starts[index][start] && end > done) {
                owners[done.max(start)..end].iter_mut().for_each(|line| *line |= 1 << index);
                done = end;
            }
        }
    }
    owners
}
