//! A scripted history with a recall, an oversized output and a loss, for every report to be checked against.
//!
//! The expected figures come from what the fake tools print and what rtk printed, never from rtk's records.

use crate::sandbox::{RTK, Ran, Sandbox, fake_token, run};

pub const AGENT: &str = "claude-code";
/// All that the model gets of a success past the limit.
const PREVIEW_BYTES: usize = 2_000;
const FAILURE_LIMIT_BYTES: usize = 10_000;

/// In tokens, but for the counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Expected {
    pub runs: i64,
    pub raw: i64,
    pub view: i64,
    pub recalled: i64,
    pub rerun: i64,
    pub recalls: i64,
    pub reruns: i64,
    pub redactions: i64,
    pub refusals: i64,
}

impl Expected {
    pub fn shown(&self) -> i64 {
        self.view + self.recalled + self.rerun
    }

    pub fn turns(&self) -> i64 {
        5_000 * (self.recalls + self.reruns)
    }

    pub fn saved(&self) -> i64 {
        self.raw - self.shown() - self.turns()
    }
}

pub struct History {
    pub total: Expected,
    /// By the name that each is filed under. `migrate` and `deploy` are losses.
    pub commands: Vec<(&'static str, Expected)>,
}

pub fn tokens(text: &str) -> i64 {
    rtk_tokens::count(text) as i64
}

/// Runs rtk as a command of one Claude Code conversation.
pub fn as_agent(sandbox: &Sandbox, args: &[&str]) -> Ran {
    run(sandbox.command(RTK).args(args).env("CLAUDE_CODE_SESSION_ID", "one"), b"")
}

/// Makes a tool that prints so many like lines, and gives them.
pub fn noisy_tool(sandbox: &Sandbox, name: &str, lines: usize, status: i32) -> String {
    let output: String =
        (0..lines).map(|line| format!("{name}: copied batch {line} of the rows\n")).collect();
    let file = sandbox.bin.join(format!("{name}.txt"));
    sandbox.write(&file, &output);
    sandbox.tool(name, &format!("cat '{}'; exit {status}", file.display()));
    output
}

/// Plays it in the sandbox's project, today.
pub fn play(sandbox: &Sandbox) -> History {
    let shown = |args: &[&str]| tokens(&as_agent(sandbox, args).stdout);
    let once =
        |name, raw: &str| Expected { runs: 1, raw: tokens(raw), view: shown(&[name]), ..Expected::default() };

    let saving = once("sync-rows", &noisy_tool(sandbox, "sync-rows", 400, 0));
    let oversized = once("export-all", &noisy_tool(sandbox, "export-all", 6_000, 0)[..PREVIEW_BYTES]);
    let failed = once("verify", &noisy_tool(sandbox, "verify", 600, 1)[..FAILURE_LIMIT_BYTES]);

    let run = once("migrate", &noisy_tool(sandbox, "migrate", 200, 0));
    let recalled = Expected { recalls: 1, recalled: shown(&["show-log", "last"]), ..run };

    let run = once("deploy", &noisy_tool(sandbox, "deploy", 100, 0));
    let rerun = Expected { runs: 2, reruns: 1, rerun: shown(&["proxy", "deploy"]), ..run };

    // What rtk hides is not credited: the raw output counts as redacted.
    sandbox.tool("login", &format!("echo token: {}", fake_token()));
    let view = shown(&["login"]);
    let secret = Expected { runs: 1, raw: view, view, redactions: 1, ..Expected::default() };

    sandbox.tool("git", "exit 0");
    assert_eq!(as_agent(sandbox, &["git", "push", "--force"]).code, 2);
    std::fs::remove_file(sandbox.bin.join("git")).unwrap();
    let refused = Expected { refusals: 1, ..Expected::default() };

    assert!(saving.saved() > 0 && recalled.saved() < 0 && rerun.saved() < 0);
    let commands = vec![
        ("sync-rows", saving),
        ("export-all", oversized),
        ("verify", failed),
        ("migrate", recalled),
        ("deploy", rerun),
        ("login", secret),
        ("git push", refused),
    ];
    let sum = |field: fn(&Expected) -> i64| commands.iter().map(|(_, figures)| field(figures)).sum();
    let total = Expected {
        runs: sum(|each| each.runs),
        raw: sum(|each| each.raw),
        view: sum(|each| each.view),
        recalled: sum(|each| each.recalled),
        rerun: sum(|each| each.rerun),
        recalls: sum(|each| each.recalls),
        reruns: sum(|each| each.reruns),
        redactions: sum(|each| each.redactions),
        refusals: sum(|each| each.refusals),
    };
    History { total, commands }
}

#[test]
fn the_accounts_have_the_scripted_figures() {
    let sandbox = Sandbox::new();
    let history = play(&sandbox);
    // Counted before the logs go.
    sandbox.global_settings("[logs]\nmax_age_days = 0\n");
    assert!(sandbox.rtk(&["gc"]).stdout.contains("kept 0"));

    let (data, zone) = (sandbox.data(), jiff::tz::TimeZone::UTC);
    let accounts = rtk_accounts::Accounts::open_read_only(&data.join("rtk.db"), &data, zone).unwrap();
    let comparable = |figures: rtk_accounts::Figures| {
        assert_eq!((figures.estimated_tokens, figures.added_tokens), (0, 0));
        Expected {
            runs: figures.runs,
            raw: figures.raw_tokens,
            view: figures.view_tokens,
            recalled: figures.recalled_tokens,
            rerun: figures.rerun_tokens,
            recalls: figures.recalls,
            reruns: figures.reruns,
            redactions: figures.redactions,
            refusals: figures.refusals,
        }
    };
    let groups = accounts.by(rtk_accounts::By::Command, &Default::default()).unwrap();
    for (name, expected) in history.commands {
        let group = groups.iter().find(|group| group.name == name).expect(name);
        assert_eq!(comparable(group.figures), expected, "{name}");
    }
    assert_eq!(comparable(accounts.totals(&Default::default()).unwrap()), history.total);
}
