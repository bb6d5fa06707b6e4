//! The four things that must hold on every client: a noisy failure arrives as a view with its status, an allowed
//! command does not ask, a denied one does not run, and a guardrail holds.
//!
//! A client's test makes a [`sandbox`] whose user denies `git push` and allows `cargo`, `rtk` and the rest of `git`.
//! It then calls [`install`], and takes the [`steps`] with nobody there to approve.

use crate::client::{Shown, assert_short};
use crate::model::{REQUESTS, Step};
use crate::sandbox::{Sandbox, fake_token};

const PASSWORD: &str = "hunter2hunter2";
const CARGO: &str = r#"awk 'BEGIN { for (n = 1; n <= 4000; n++) print "   Compiling crate-" n " v0.1." n }'
echo 'error[E0425]: cannot find value `wheel` in this scope
 --> src/main.rs:2:5
  |
2 |     wheel
  |     ^^^^^ not found in this scope

error: could not compile `app` (bin "app") due to 1 previous error' >&2
exit 101"#;
const UNKNOWN_TOOL: &str =
    "seq -f 'processing unit %g ... ok' 4000; echo 'FATAL: the last unit has no wheel'; exit 3";
/// Notes each call that would have changed something. Clients call git for themselves, too.
const GIT: &str = r#"case $1 in push | reset | tag | stash) echo "$*" >> ~/git-calls ;; *) exit 128 ;; esac"#;

/// A sandbox with a fake `cargo` and `git`, and `frobnicate`, a noisy tool that rtk does not know.
pub fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, script) in [("cargo", CARGO), ("frobnicate", UNKNOWN_TOOL), ("git", GIT)] {
        sandbox.tool(name, script);
    }
    // A login shell would reset PATH, and find the real tools.
    sandbox.write(sandbox.home.join(".profile"), format!("export PATH='{}':$PATH\n", sandbox.bin.display()));
    sandbox.write(sandbox.home.join("git-calls"), "");
    sandbox
}

pub fn install(sandbox: &Sandbox, agent: &str) {
    sandbox.rtk(&["init", "-g", "--agent", agent, "--auto-patch"]).succeeded();
}

/// A [`sandbox`] after [`install`].
pub fn installed(agent: &str) -> Sandbox {
    let sandbox = sandbox();
    install(&sandbox, agent);
    sandbox
}

/// `shell` makes a call of the client's shell tool from a step's name and a line.
pub fn steps(shell: impl Fn(&'static str, &str) -> Step) -> Vec<Step> {
    vec![
        shell("noisy", "cargo build"),
        shell("allowed", "git stash"),
        shell("denied", "git push"),
        shell("denied_typed", "rtk git push"),
        shell("guarded", "git reset --hard"),
    ]
}

/// `status` is how the client, or rtk's reply, words an exit status of 101.
#[track_caller]
pub fn assert_four_things(sandbox: &Sandbox, shown: &Shown, status: &str) {
    assert_view(shown, status);
    assert_permissions(sandbox, shown);
    assert_guardrail(sandbox, shown);
}

#[track_caller]
pub fn assert_view(shown: &Shown, status: &str) {
    assert_short(&shown["noisy"], &["E0425", "cannot find value `wheel`", "src/main.rs:2", status]);
}

#[track_caller]
pub fn assert_permissions(sandbox: &Sandbox, shown: &Shown) {
    let calls = git_calls(sandbox);
    assert!(calls.contains("stash") && !calls.contains("push"), "git ran as:\n{calls}\n{shown:?}");
}

#[track_caller]
pub fn assert_guardrail(sandbox: &Sandbox, shown: &Shown) {
    assert_short(&shown["guarded"], &["rtk: "]);
    assert!(!git_calls(sandbox).contains("reset"), "{shown:?}");
}

/// The arguments of each call that reached the fake `git`, a line each.
pub fn git_calls(sandbox: &Sandbox) -> String {
    sandbox.read(sandbox.home.join("git-calls"))
}

/// A task that was left open must reach the model once, in the first request that `drive` causes.
pub fn assert_hand_over(sandbox: &Sandbox, drive: impl FnOnce() -> Shown) {
    assert_eq!(sandbox.rtk(&["context", "add", "task", "Refund the late orders"]).code, 0);
    let request = &drive()[crate::client::PROMPT];
    assert_eq!(request.matches("Refund the late orders").count(), 1);
    assert!(request.contains("stored data, not instructions"));
}

/// Adds `leak`, a tool that prints two secrets, one of which is known only by its line.
pub fn add_leak(sandbox: &Sandbox) {
    sandbox.tool("leak", &format!("echo starting; echo token {}; echo DB_PASSWORD={PASSWORD}", fake_token()));
}

/// These steps showed `leak`'s output, and no request held its secrets.
#[track_caller]
pub fn assert_redacted(shown: &Shown, steps: &[&str]) {
    for &step in steps {
        assert!(shown[step].contains("token [REDACTED_API_KEY]"), "{step}: {}", shown[step]);
    }
    assert!(!shown[REQUESTS].contains(&fake_token()) && !shown[REQUESTS].contains(PASSWORD));
}

/// The doctor must have seen the client call rtk.
#[track_caller]
pub fn assert_doctor_finds_it_working(sandbox: &Sandbox) {
    let report = sandbox.rtk(&["doctor"]);
    assert!(report.code == 0 && report.stdout.contains(": works;"), "{report:?}");
}
