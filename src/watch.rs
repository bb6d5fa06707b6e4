//! Feeds a running command's output to its viewer, and decides when to show what is pending.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use rtk_cli::output;
use rtk_engine::Viewer;
use rtk_run::{Event, Exit, Running, Stream};

use crate::standby::Standby;

/// Pending lines are shown after this much quiet.
const QUIET: Duration = Duration::from_secs(2);
/// Redaction holds an unfinished line back for this long.
pub const MAX_LINE_WAIT: Duration = Duration::from_millis(100);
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
    /// When the oldest output that no part has shown arrived.
    unshown_since: Option<Instant>,
    /// When the command will have been quiet for long enough to show what is pending.
    pause_at: Option<Instant>,
    /// When the unfinished last line will go into the log.
    release_at: Option<Instant>,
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
            pause_at: None,
            release_at: None,
            standby: None,
            has_tried_standby: false,
            may_lose_terminal: io::stdout().is_terminal() && !rtk_run::terminal_is_raw(),
        }
    }

    /// Feeds the viewer until the command ends. The watch must last until the viewer has finished.
    pub fn feed(&mut self, running: &mut Running, viewer: &mut Viewer) -> Exit {
        loop {
            let next_due =
                [self.pause_at, self.release_at, self.standby_at(viewer)].into_iter().flatten().min();
            let shown = match running.next(next_due.map(|at| at.saturating_duration_since(Instant::now()))) {
                Ok(Event::Exited(exit)) => return exit,
                Ok(Event::Output(stream, chunk)) => self.push(viewer, stream, chunk),
                Ok(Event::Quiet) => Ok(()),
                Err(error) => return lost(&error),
            };
            if let Err(error) = shown.and_then(|()| self.show_what_is_due(viewer)) {
                report_unwritten(&error);
                running.close_output();
            }
            self.keep_standby(viewer);
        }
    }

    fn push(&mut self, viewer: &mut Viewer, stream: Stream, chunk: &[u8]) -> io::Result<()> {
        let stream = match stream {
            Stream::Out => rtk_engine::Stream::Out,
            Stream::Err => rtk_engine::Stream::Err,
        };
        if self.may_lose_terminal && rtk_run::terminal_is_raw() {
            viewer.stop_filtering()?;
            return viewer.push(stream, chunk).and_then(|()| viewer.release_unfinished_lines());
        }
        let is_same_line = !chunk.contains(&b'\n');
        // Read the clock after the push, which blocks on a slow reader. That wait is not a pause in the output.
        let (pushed, now) = (viewer.push(stream, chunk), Instant::now());
        self.unshown_since.get_or_insert(now);
        self.pause_at = Some(now + QUIET);
        self.release_at = self.release_at.filter(|_| is_same_line).or(Some(now + MAX_LINE_WAIT));
        pushed
    }

    fn show_what_is_due(&mut self, viewer: &mut Viewer) -> io::Result<()> {
        let now = Instant::now();
        if self.release_at.take_if(|at| *at <= now).is_some() {
            viewer.release_unfinished_lines()?;
        }
        let has_paused = self.pause_at.take_if(|at| *at <= now).is_some();
        // Without a standby, whatever is pending would be lost with rtk.
        let interval = if self.standby.is_some() { self.interval } else { QUIET };
        if self.unshown_since.take_if(|since| has_paused || now >= *since + interval).is_none() {
            return Ok(());
        }
        if !has_paused {
            self.interval = MAX_INTERVAL.min(self.interval * 2);
        }
        viewer.show_progress()
    }

    fn standby_at(&self, viewer: &Viewer) -> Option<Instant> {
        let since =
            self.unshown_since.filter(|_| !self.has_tried_standby && viewer.pending_in_log().is_some())?;
        Some(since + STANDBY_DELAY)
    }

    fn keep_standby(&mut self, viewer: &Viewer) {
        let Some((log, shown_bytes)) = viewer.pending_in_log() else {
            self.standby = None;
            return;
        };
        if self.standby_at(viewer).is_some_and(|at| at <= Instant::now()) {
            (self.standby, self.has_tried_standby) = (Standby::start(self.line, log).ok(), true);
        }
        self.standby.take_if(|standby| standby.set_shown_bytes(shown_bytes).is_err());
    }
}

fn lost(error: &io::Error) -> Exit {
    output::warn(format_args!("lost sight of the command: {error}"));
    Exit::Code(1)
}
