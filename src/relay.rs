//! Carries on reading for background children once their line has ended, so that a server started
//! with `&` keeps a stdout that it can write to, and its output is still redacted.

use std::ffi::OsString;
use std::io::{self, Read};
use std::process::Stdio;
use std::sync::mpsc::{self, RecvTimeoutError};

use rtk_cli::output;
use rtk_redact::Mode;
use rtk_run::{Exit, Stream};

use crate::app::{App, Flags};
use crate::cli::Command;
use crate::watch::MAX_LINE_WAIT;

pub const COMMAND: Command = Command { name: "--relay", definition: || clap::Command::new("--relay"), run };

/// The relay holds only the stream that the children themselves would have held.
pub fn start(pipe: Stdio, stream: Stream) {
    let target = match stream {
        Stream::Out => Stdio::from(io::stdout()),
        Stream::Err => Stdio::from(io::stderr()),
    };
    let started = std::env::current_exe().and_then(|rtk| {
        let mut relay = std::process::Command::new(rtk);
        relay.arg(COMMAND.name);
        relay.stdin(pipe).stdout(target).stderr(Stdio::null()).spawn()
    });
    if let Err(error) = started {
        output::warn(format_args!("a background process has lost its output: {error}"));
    }
}

fn run(_: Flags, _: &[OsString]) -> anyhow::Result<Exit> {
    rtk_run::outlive_group_signals();
    let mut redactor = App::load().redactor().stream(Mode::Output);
    let (sender, chunks) = mpsc::sync_channel(4);
    std::thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(length @ 1..) = io::stdin().read(&mut buffer)
            && sender.send(buffer[..length].to_vec()).is_ok()
        {}
    });

    let mut idle = true;
    loop {
        let received = if idle {
            chunks.recv().map_err(RecvTimeoutError::from)
        } else {
            chunks.recv_timeout(MAX_LINE_WAIT)
        };
        let mut text = Vec::new();
        match &received {
            Ok(chunk) => redactor.push(chunk, &mut text),
            Err(RecvTimeoutError::Timeout) => redactor.flush_idle(&mut text),
            Err(RecvTimeoutError::Disconnected) => redactor.finish(&mut text),
        }
        // A reader that has gone must not take the server with it.
        let _ = output::to_stdout(&text);
        if received == Err(RecvTimeoutError::Disconnected) {
            return Ok(Exit::SUCCESS);
        }
        idle = received.is_err();
    }
}
