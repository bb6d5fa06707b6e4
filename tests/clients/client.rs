//! Launches a real client in a sandbox, and collects what it showed the model.

use std::collections::HashMap;
use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::model::{Conversation, Model, Step, Wire};
use crate::sandbox::Sandbox;

/// What to ask a client, so that the model of [`scripted`] takes its steps.
pub const PROMPT: &str = "Follow the main script.";

/// If a test makes a tool of this name, the client is started through it.
pub const LAUNCHER: &str = "client-launcher";

/// What the model was shown, by the step's name.
pub type Shown = HashMap<String, String>;

/// A model with one conversation.
pub fn scripted(wire: impl Wire, steps: Vec<Step>) -> Model {
    Model::start(wire, vec![Conversation { prompt: PROMPT, steps }])
}

/// The client of this name in `scripts/test-clients`, with the scratch environment.
pub fn command(sandbox: &Sandbox, name: &str) -> Command {
    let variable = format!("RTK_TEST_{}", name.to_uppercase());
    let program =
        std::env::var_os(&variable).unwrap_or_else(|| panic!("scripts/test-clients sets {variable}"));
    let node = sandbox.bin.join("node");
    if let Some(real) = std::env::var_os("RTK_TEST_NODE").filter(|_| !node.exists()) {
        symlink(real, node).unwrap();
    }
    let temporary = sandbox.home.join("tmp");
    fs::create_dir_all(&temporary).unwrap();
    let is_launched = sandbox.bin.join(LAUNCHER).exists();
    let mut command = sandbox.command(if is_launched { LAUNCHER.as_ref() } else { program.as_os_str() });
    command.args(is_launched.then_some(&program));
    command.env("TMPDIR", temporary).env("DO_NOT_TRACK", "1");
    command
}

/// Runs the client to its end, with its output in `~/client.log`. Every step must get a result.
pub fn finish(sandbox: &Sandbox, command: &mut Command, model: &Model) -> Shown {
    let log = sandbox.home.join("client.log");
    let output = File::create(&log).unwrap();
    let mut child = command.stdout(output.try_clone().unwrap()).stderr(output).spawn().unwrap();

    // The limit only keeps a broken build from hanging.
    let deadline = Instant::now() + Duration::from_secs(300);
    while child.try_wait().unwrap().is_none() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(50));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    model
        .results()
        .unwrap_or_else(|step| panic!("no result for {step}; the client said: {}", sandbox.read(&log)))
}

#[track_caller]
pub fn assert_short(shown: &str, facts: &[&str]) {
    assert!(shown.len() < 1500 && facts.iter().all(|fact| shown.contains(fact)), "{facts:?} in:\n{shown}");
}
