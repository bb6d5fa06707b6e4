//! Feeds a running command's output to its viewer, and decides when to show what is pending.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use rtk_run::{Event, Exit, Running, Stream};

use crate::output;
use crate::standby::Standby;
use crate::viewer::Viewer;

/// Pending lines are shown after this much quiet.
const QUIET: Duration = Duration::from_secs(2);
/// Verbatim output holds back only an unfinished line, and has no reason to hold it long.
pub const VERBATIM_QUIET: Duration = Duration::from_millis(100);
/// A command that never goes quiet is shown at intervals that double: each part costs a few lines more.
const FIRST_INTERVAL: Duration = Duration::from_secs(8);
const MAX_INTERVAL: Duration = Duration::from_secs(60);
/// A quicker command is not worth a second process.
const STANDBY_DELAY: Duration = Duration::from_millis(50);

/// Waits for a command whose output rtk does not read.
pub fn wait(running: &mut Running) -> Exit {
    loop {
        match running.next(None) {
            Ok(Event::Exited(exit)) => return exit,
            Ok(_) => {}
            Err(error) => return lost(&error),
        }
    }
}

pub fn report_unwritten(error: &io::Error) {
    if error.kind() != io::ErrorKind::BrokenPipe {
        output::warn(format_args!("cannot write the output: {error}"));
    }
}

pub struct Watch<'w> {
    line: &'w str,
    interval: Duration,
    /// When the oldest output that no pause has shown arrived.
    unshown_since: Option<Instant>,
    standby: Option<Standby>,
    has_tried_standby: bool,
    /// Stdout is a terminal in line mode, which an editor or a pager may yet take over.
    may_lose_terminal: bool,
}

impl<'w> Watch<'w> {
    /// Call it before the command starts, while the terminal is as the user left it.
    pub fn new(line: &'w str) -> Self {
        Self {
            line,
            interval: FIRST_INTERVAL,
            unshown_since: None,
            standby: None,
            has_tried_standby: false,
            may_lose_terminal: io::stdout().is_terminal() && !rtk_run::terminal_is_raw(),
        }
    }

    /// Feeds the viewer until the command ends. The watch must last until the viewer has finished.
    pub fn feed(&mut self, running: &mut Running, viewer: &mut Viewer) -> Exit {
        loop {
            let awaits_standby = !self.has_tried_standby && !viewer.is_verbatim();
            let patience = match (awaits_standby, viewer.is_verbatim()) {
                (true, _) => STANDBY_DELAY,
                (_, true) => VERBATIM_QUIET,
                (_, false) => QUIET,
            };
            let shown = match running.next(self.unshown_since.map(|_| patience)) {
                Ok(Event::Exited(exit)) => return exit,
                Ok(Event::Output(stream, chunk)) => self.push(viewer, stream, chunk),
                Ok(Event::Quiet) if awaits_standby => Ok(()),
                Ok(Event::Quiet) => {
                    self.unshown_since = None;
                    viewer.pause()
                }
                Err(error) => return lost(&error),
            };
            if let Err(error) = shown {
                report_unwritten(&error);
                running.close_output();
            }
            if awaits_standby && self.unshown_since.is_some_and(|since| since.elapsed() >= STANDBY_DELAY) {
                self.has_tried_standby = true;
                self.standby = viewer.log_id().and_then(|log| Standby::start(self.line, log).ok());
            }
            let is_covered = viewer.log_id().is_some() && !viewer.is_verbatim();
            self.standby
                .take_if(|standby| !is_covered || standby.set_shown_bytes(viewer.shown_bytes()).is_err());
        }
    }

    fn push(&mut self, viewer: &mut Viewer, stream: Stream, chunk: &[u8]) -> io::Result<()> {
        if self.may_lose_terminal && rtk_run::terminal_is_raw() {
            viewer.stop_filtering()?;
            return viewer.push(stream, chunk).and_then(|()| viewer.pause());
        }
        viewer.push(stream, chunk)?;
        // Without a standby, whatever is pending would be lost with rtk.
        let interval = if self.standby.is_some() { self.interval } else { QUIET };
        if self.unshown_since.get_or_insert_with(Instant::now).elapsed() < interval {
            return Ok(());
        }
        self.interval = MAX_INTERVAL.min(self.interval * 2);
        self.unshown_since = Some(Instant::now());
        viewer.show_progress()
    }
}

fn lost(error: &io::Error) -> Exit {
    output::warn(format_args!("lost sight of the command: {error}"));
    Exit::Code(1)
}
