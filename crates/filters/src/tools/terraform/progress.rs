//! The progress lines of each resource or provider. Only the last line about each is kept.

use std::collections::{HashMap, HashSet};

use crate::report::Report;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Action {
    Create,
    Modify,
    Destroy,
    Read,
}

/// Each action's words for its start, its wait and its end.
const WORDS: &[(Action, [&str; 3])] = &[
    (Action::Create, ["Creating...", "Still creating...", "Creation complete"]),
    (Action::Modify, ["Modifying...", "Still modifying...", "Modifications complete"]),
    (Action::Destroy, ["Destroying...", "Still destroying...", "Destruction complete"]),
    (Action::Read, ["Reading...", "Still reading...", "Read complete"]),
];

struct Event<'a> {
    address: &'a str,
    action: Action,
    /// The words for its end, if it has ended.
    end: Option<&'static str>,
    id: Option<&'a str>,
}

impl<'a> Event<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        line.match_indices(": ").take(3).find_map(|(at, _)| {
            let (address, said) = (&line[..at], &line[at + 2..]);
            let &(action, [.., end]) =
                WORDS.iter().find(|(_, words)| words.iter().any(|word| said.starts_with(word)))?;
            let address = address.split(" (deposed object ").next()?;
            let id = said.split_once(" [id=").and_then(|(_, id)| id.strip_suffix(']'));
            is_address(address).then_some(Self {
                address,
                action,
                end: said.starts_with(end).then_some(end),
                id,
            })
        })
    }
}

pub struct Progress<'a> {
    /// The last line about each action on each resource.
    last: HashMap<(&'a str, Action), usize>,
    /// Resources named in a plan that the run says it applied in full.
    settled: HashSet<&'a str>,
    is_initialized: bool,
}

impl<'a> Progress<'a> {
    pub fn of(lines: &[&'a str]) -> Self {
        let events = lines.iter().enumerate().filter_map(|(at, line)| Some((Event::parse(line)?, at)));
        let last = events.map(|(event, at)| ((event.address, event.action), at)).collect();
        let is_complete =
            |line: &&str| line.starts_with("Apply complete!") || line.starts_with("Destroy complete!");
        let planned = lines[..lines.iter().position(is_complete).unwrap_or(0)].iter().filter_map(|line| {
            let heading = line.strip_prefix("  # ")?;
            Some(heading.rsplit_once(" will be ").or_else(|| heading.rsplit_once(" must be "))?.0)
        });
        let is_initialized = lines.iter().any(|line| line.ends_with(" has been successfully initialized!"));
        Self { last, settled: planned.collect(), is_initialized }
    }

    /// Consumes the line at `at` if it is a progress line.
    pub fn read(&self, at: usize, line: &'a str, report: &mut Report<'a>) -> Option<usize> {
        let is_refresh =
            line.split_once(": Refreshing state...").is_some_and(|(address, _)| is_address(address));
        let is_fetch = ["- Finding ", "- Installing ", "- Reusing previous version of "];
        if is_refresh || self.is_initialized && is_fetch.iter().any(|start| line.starts_with(start)) {
            report.noise(line);
            return Some(1);
        }
        let Event { address, action, end, id } = Event::parse(line)?;
        match end {
            None if self.last.get(&(address, action)) == Some(&at) => report.show(line),
            None => report.noise(line),
            Some(_) if action == Action::Read => report.noise(line),
            Some(end) => {
                let shown_id = id.filter(|id| !report.may_omit || !is_uuid(id));
                report.omit(usize::from(shown_id != id));
                match shown_id {
                    Some(id) => report.show(format!("{address}: {end} [id={id}]")),
                    None if !self.settled.contains(address) => report.show(format!("{address}: {end}")),
                    None if id.is_none() => report.noise(line),
                    None => {}
                }
            }
        }
        Some(1)
    }
}

fn is_address(text: &str) -> bool {
    let name = text.split(['[', '(']).next().unwrap_or_default().trim_end();
    name.contains('.') && !name.contains(' ') && !text.ends_with("-exec)")
}

/// A UUID is not worth showing. Other ids, such as `i-0abc` or a bucket's name, are used in later commands.
fn is_uuid(id: &str) -> bool {
    id.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}
