//! Shows a command's pending output if rtk is killed outright, which rtk cannot catch.
//!
//! A second process waits outside rtk's process group. Its stdin carries the line, and then how much of the log
//! has been shown. rtk ends it before it exits, so if that input ends, rtk has been killed.

use std::ffi::OsString;
use std::io::{self, BufReader, Seek, SeekFrom, Write};
use std::process::{Child, Stdio};

use anyhow::Context as _;
use rtk_engine::ToolResult;
use rtk_run::Exit;
use rtk_store::LogId;

use crate::app::{App, Flags};
use crate::cli::Command;
use crate::view;

pub const COMMAND: Command =
    Command { name: "--standby", definition: || clap::Command::new("--standby"), run };
const KILLED: Exit = Exit::Signal(9);

pub struct Standby {
    process: Child,
    shown_bytes: u64,
}

impl Standby {
    pub fn start(line: &str, log: LogId) -> io::Result<Self> {
        let mut command = std::process::Command::new(std::env::current_exe()?);
        command.arg(COMMAND.name).arg(log.to_string()).stdin(Stdio::piped()).stderr(Stdio::null());
        let mut standby = Self { process: rtk_run::detach(&mut command).spawn()?, shown_bytes: 0 };
        standby.tell(&format!("{line}\0{}", 0))?;
        Ok(standby)
    }

    pub fn set_shown_bytes(&mut self, shown_bytes: u64) -> io::Result<()> {
        if std::mem::replace(&mut self.shown_bytes, shown_bytes) == shown_bytes {
            return Ok(());
        }
        self.tell(&format!(" {shown_bytes}"))
    }

    fn tell(&mut self, message: &str) -> io::Result<()> {
        self.process.stdin.as_mut().expect("stdin is piped").write_all(message.as_bytes())
    }
}

impl Drop for Standby {
    fn drop(&mut self) {
        // It holds stdout, so whoever reads that would wait for it.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn run(_: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let id: LogId = args.first().and_then(|id| id.to_str()).context("no log is named")?.parse()?;
    let told = io::read_to_string(io::stdin())?;
    let (line, offsets) = told.rsplit_once('\0').context("no line was given")?;
    let app = App::load();
    let mut log = app.logs()?.open(id)?;
    log.seek(SeekFrom::Start(offsets.rsplit(' ').next().unwrap_or_default().parse()?))?;
    let mut plan = app.plan(app.policy(), line);
    plan.mark_status_unknown();
    let mut log = BufReader::new(log);
    let result = ToolResult::new(&mut log, Some(KILLED.code()));
    view::of_captured(&app, line, plan, result, &app.recipient(), &mut view::print)?;
    Ok(Exit::SUCCESS)
}
