//! Divides the output of a line that both prints files and runs tools, so that each section gets its own treatment.
//!
//! Only the joined output is known. A line is filtered only if no command that prints files can have printed it.

mod alignment;
mod extent;
mod printer;
mod selection;

use std::ops::Range;

use alignment::Owners;
use extent::Output;
use printer::{Printer, Role, Shape};

use crate::filter::Content;
use crate::plan::{Plan, Treatment, may_hide_status};
use crate::view::Status;

/// Dividing takes memory for each line and each command, so a larger output stays whole.
const MAX_CELLS: usize = 2 << 20;
const MAX_EARLIER_BYTES: usize = 4 << 20;

#[derive(Debug, Clone)]
pub(crate) struct Mixed {
    /// How the line is treated apart from its sections: verbatim or capped.
    pub whole: Treatment,
    printers: Vec<Printer>,
    /// Status zero means that every command ran.
    status_shows: bool,
    /// The parts of the output that were already shown. `None` once they are too many to keep.
    earlier: Option<Vec<u8>>,
}

/// Bytes of the output that only tools with filters can have printed.
pub(crate) struct Section {
    pub bytes: Range<usize>,
    pub plan: Plan,
    /// Its commands may have printed more than this.
    pub is_open: bool,
}

impl Mixed {
    /// `None` if no part of the line's output could be filtered.
    pub fn of(line: &str, whole: Treatment, typed_are_views: bool) -> Option<Self> {
        let steps = rtk_sh::sequence(line).filter(|steps| steps.len() > 1)?;
        let printers = printer::printers(&steps, typed_are_views);
        let has_filters = printers.iter().any(|printer| matches!(printer.role, Role::Filtered(_)));
        let status_shows = !may_hide_status(line);
        (has_filters && printers.len() <= Owners::BITS as usize).then_some(Self {
            whole,
            printers,
            status_shows,
            earlier: Some(Vec::new()),
        })
    }

    pub fn read_files(&mut self, read: impl Fn(&str) -> Option<Vec<u8>>) {
        for file in self.printers.iter_mut().filter_map(|printer| printer.file.as_mut()) {
            let texts: Option<Vec<_>> = file.paths.iter().map(|path| read(path)).collect();
            file.text = texts.map(|texts| texts.concat());
        }
    }

    pub fn continue_after(&mut self, part: &[u8]) {
        self.earlier.take_if(|earlier| earlier.len() + part.len() > MAX_EARLIER_BYTES);
        self.earlier.iter_mut().for_each(|earlier| earlier.extend_from_slice(part));
    }

    /// The sections of `part`, the newest output, in order.
    pub fn sections(&self, part: &[u8], status: Status) -> Vec<Section> {
        let Some(earlier) = &self.earlier else { return Vec::new() };
        let text = [earlier, part].concat();
        let lines: Vec<&[u8]> = text.split_inclusive(|&byte| byte == b'\n').collect();
        if lines.len() * self.printers.len() > MAX_CELLS {
            return Vec::new();
        }
        let owners = self.owners(&lines, status);
        let (verbatim, source) = (self.having(Role::Verbatim), self.having(Role::Filtered(Content::Source)));
        let filtered = source | self.having(Role::Filtered(Content::Log));
        let kind = |line: Owners| (line & verbatim == 0 && line & filtered != 0).then_some(line & source);

        let (mut sections, mut next_line, mut end) = (Vec::new(), 0, 0_usize);
        for run in owners.chunk_by(|&a, &b| kind(a) == kind(b)) {
            let start = end.saturating_sub(earlier.len());
            end += lines[next_line..][..run.len()].iter().map(|line| line.len()).sum::<usize>();
            next_line += run.len();
            // Once matches are grouped under their paths, another search's `12:text` would read as the last file's.
            let would_mislead = run[0] & source != 0
                && lines.get(next_line).is_some_and(|next| extent::opens_with_number(next));
            if kind(run[0]).is_none() || end <= earlier.len() || would_mislead {
                continue;
            }
            let members = run.iter().fold(0, |all, line| all | line) & filtered;
            let printers = self.printers.iter().enumerate().filter(|(index, _)| members >> index & 1 == 1);
            let pipelines: Vec<_> = printers.flat_map(|(_, printer)| printer.pipelines.clone()).collect();
            let is_open = owners.get(next_line).map_or(status == Status::Running, |next| next & members != 0);
            let plan = Plan::for_pipelines(&pipelines, false);
            sections.push(Section { bytes: start..end - earlier.len(), plan, is_open });
        }
        sections
    }

    fn owners(&self, lines: &[&[u8]], status: Status) -> Vec<Owners> {
        let mut filtered = self.printers.iter().filter(|printer| matches!(printer.role, Role::Filtered(_)));
        let output = Output {
            lines: &lines.iter().map(|line| line.trim_ascii()).collect::<Vec<_>>(),
            status,
            all_ran: self.status_shows && status == Status::Exited(0),
            only_matches: filtered.all(|printer| printer.shape == Shape::Matches),
        };
        let ends: Vec<_> = self.printers.iter().map(|printer| output.ends(printer)).collect();
        alignment::owners(&ends, lines.len(), status == Status::Running)
    }

    fn having(&self, role: Role) -> Owners {
        self.printers
            .iter()
            .enumerate()
            .map(|(index, printer)| Owners::from(printer.role == role) << index)
            .sum()
    }
}
