//! Runs an installed hook as its agent would. The hook gets scratch settings and a scratch data folder, so the
//! user's stores stay as they are, and only a working rtk can give the answer that is looked for.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context as _, bail, ensure};
use rtk_agents::{Agent, claude, subagent};
use rtk_cli::INSIDE_VARIABLE;
use tempfile::TempDir;

/// No such program exists, and no hook runs it.
const DENIED_LINE: &str = "rtk-doctor-probe";
const MAPPED_NAME: &str = "rtk_doctor_probe";
const SECRET: &str = "doctor-secret-4711";
/// As long as the agents wait.
const TIME_LIMIT: Duration = Duration::from_secs(10);

pub struct Prober {
    scratch: TempDir,
}

impl Prober {
    pub fn new() -> anyhow::Result<Self> {
        let scratch = tempfile::tempdir().context("cannot make a folder for the probes; set TMPDIR")?;
        let settings = format!("guardrails.deny = ['^{DENIED_LINE}$']\nredaction.patterns = ['{SECRET}']\n");
        fs::create_dir_all(scratch.path().join("config/rtk"))?;
        fs::write(scratch.path().join("config/rtk/config.toml"), settings + "tracking.enabled = false\n")?;
        Ok(Self { scratch })
    }

    /// The hook must refuse a command that the scratch settings deny.
    pub fn hook(&self, agent: &Agent, shell_line: &str) -> anyhow::Result<()> {
        let payload = (agent.hooks.sample)(DENIED_LINE).to_string();
        let reply = self.run(&mut shell(shell_line)?, &payload)?;
        ensure!(reply.contains("guardrails.deny"), "it let a denied command through, and {}", said(&reply));
        Ok(())
    }

    /// The hook must hand over the map of a scratch project.
    pub fn subagent_hook(&self, agent: &Agent, shell_line: &str) -> anyhow::Result<()> {
        let project = self.scratch.path().join("project");
        fs::create_dir_all(project.join(".git"))?;
        fs::write(project.join("probe.py"), format!("def {MAPPED_NAME}(): pass\n"))?;
        self.run(Command::new(std::env::current_exe()?).args(["index", "run", "project"]), "")?;
        let payload = subagent::sample(agent, &project).unwrap_or_default().to_string();
        let reply = self.run(&mut shell(shell_line)?, &payload)?;
        ensure!(reply.contains(MAPPED_NAME), "it gave no map, and {}", said(&reply));
        Ok(())
    }

    /// The prefix must run a command, and its output must come back through rtk.
    pub fn shell_prefix(&self, prefix: &Path) -> anyhow::Result<()> {
        let script = claude::script_for(&format!("echo ran {SECRET}"));
        let mut command =
            rtk_run::command(&[prefix.into(), script.into()]).context("it cannot be started")?;
        let shown = self.run(command.env("SHELL", "bash"), "")?;
        ensure!(!shown.contains(SECRET), "commands run without rtk");
        ensure!(shown.contains("ran "), "it did not run a command, and {}", said(&shown));
        Ok(())
    }

    /// Gives both streams. They go to a file, so that nothing left running can hold the doctor up.
    fn run(&self, command: &mut Command, input: &str) -> anyhow::Result<String> {
        let folder = self.scratch.path();
        fs::write(folder.join("input"), input)?;
        let output = File::create(folder.join("output"))?;
        command.stdin(File::open(folder.join("input"))?).stdout(output.try_clone()?).stderr(output);
        command
            .current_dir(folder)
            .env("XDG_CONFIG_HOME", folder.join("config"))
            .env("XDG_DATA_HOME", folder.join("data"));
        command.env_remove(INSIDE_VARIABLE).env_remove("RTK_DISABLED").env_remove("CLAUDE_PROJECT_DIR");
        let (mut child, started) = (command.spawn().context("it cannot be started")?, Instant::now());
        while child.try_wait()?.is_none() {
            if started.elapsed() > TIME_LIMIT {
                child.kill().and_then(|()| child.wait())?;
                bail!("it gave no answer in {} s", TIME_LIMIT.as_secs());
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok(String::from_utf8_lossy(&fs::read(folder.join("output"))?).into_owned())
    }
}

fn shell(line: &str) -> anyhow::Result<Command> {
    rtk_run::command(&["sh", "-c", line].map(Into::into)).context("there is no `sh` to run it")
}

fn said(output: &str) -> String {
    match output.trim().lines().next() {
        Some(line) => format!("said: {}", &line[..line.floor_char_boundary(200)]),
        None => "said nothing".into(),
    }
}
