//! `rtk budget`, `rtk audit` and `rtk telemetry export`, against figures that the test works out itself.

use std::os::unix::fs::symlink;

use rtk_accounts::grouped;
use serde_json::{Value, json};

use crate::history::{self, as_agent, noisy_tool, tokens};
use crate::sandbox::{Sandbox, assert_has, fake_token, run};

pub fn json_of(sandbox: &Sandbox, args: &[&str]) -> Value {
    serde_json::from_str(&sandbox.rtk(&[args, &["--format", "json"]].concat()).succeeded_quietly()).unwrap()
}

#[track_caller]
pub fn assert_near(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() < 1e-9, "{value} is not {expected}");
}

#[track_caller]
/// Records without logs, as if those had expired.
fn write_ledger(sandbox: &Sandbox, records: &[Value]) {
    let lines: String = records.iter().map(|record| format!("\n{record}")).collect();
    sandbox.write(sandbox.data().join("ledger-v1.jsonl"), lines);
}

fn now_ms() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

#[test]
fn every_report_has_the_scripted_figures() {
    let sandbox = Sandbox::new();
    let history::History { total, commands } = history::play(&sandbox);
    let at_list_price = |tokens: i64| tokens as f64 * 3.0 / 1e6;

    sandbox.rtk(&["budget", "set", "$2.50"]).succeeded_quietly();
    let budget = json_of(&sandbox, &["budget"]);
    for period in [&budget["day"], &budget["month"]] {
        assert_eq!(
            (&period["shown_tokens"], &period["is_estimated"]),
            (&json!(total.shown()), &json!(false))
        );
        assert_near(&period["usd"], at_list_price(total.shown()));
    }
    assert_near(&budget["month"]["used_percent"], at_list_price(total.shown()) / 2.5 * 100.0);
    assert_eq!([&budget["day"]["status"], &budget["month"]["status"]], ["no_limit", "within"]);
    let text = sandbox.rtk(&["budget"]).succeeded_quietly();
    assert_has(
        &text,
        &[&format!("{} tokens, ${:.4} of $2.50", grouped(total.shown()), at_list_price(total.shown()))],
    );
    assert_has(&text, &["factor of 1 for context sent again", "not a change in your bill"]);

    let audit = json_of(&sandbox, &["audit"]);
    assert_eq!(audit["totals"]["saved_tokens"], total.saved());
    assert_near(&audit["totals"]["saved_usd"], at_list_price(total.saved()));
    let summary = sandbox.rtk(&["audit"]).succeeded_quietly();
    assert_has(&summary, &[&format!("Net saving  a loss: {} tokens", grouped(total.saved()))]);
    assert_has(&summary, &[&format!("Recalls     1 ({} tokens)", grouped(total.recalled))]);
    assert_has(&summary, &["Redactions  1\n  Refusals    1\n"]);
    let report = sandbox.read("rtk-audit.md");
    for (name, each) in commands.iter().filter(|(_, each)| each.runs > 0) {
        let cells = [each.runs, each.raw, each.shown(), each.saved()].map(grouped).join(" | ");
        assert_has(&report, &[&format!("| `{name}` | {cells} |")]);
    }
    assert_has(&report, &[&format!("| **Net saving** | {} |", grouped(total.saved()))]);
    assert_has(
        &report,
        &[&format!(" | 1 | 1 | {} |", grouped(total.recalled + total.rerun + total.turns()))],
    );
    assert_has(&report, &["| `login` | 1 |\n", "| `git push --force` |"]);
    assert!(!report.contains(&fake_token()) && !report.contains('~'));

    let metrics = sandbox.rtk(&["telemetry", "export"]).succeeded_quietly();
    let listed = json_of(&sandbox, &["telemetry", "export"]);
    for (name, value) in [
        ("commands_total", total.runs),
        ("raw_tokens_total", total.raw),
        ("view_tokens", total.view),
        ("recalled_tokens_total", total.recalled),
        ("rerun_tokens_total", total.rerun),
        ("added_tokens_total", 0),
        ("saved_tokens", total.saved()),
        ("recalls_total", total.recalls),
        ("reruns_total", total.reruns),
        ("redactions_total", total.redactions),
        ("refusals_total", total.refusals),
    ] {
        let name = format!("rtk_{name}");
        assert_has(&metrics, &[&format!("\n{name}{{agent=\"{}\"}} {value}\n", history::AGENT)]);
        let metric = listed["metrics"].as_array().unwrap().iter().find(|metric| metric["name"] == name);
        assert_near(&metric.unwrap()["samples"][0]["value"], value as f64);
    }
    assert!(!metrics.contains("sync-rows") && !metrics.contains(sandbox.project.to_str().unwrap()));
}

#[test]
fn a_net_loss_reads_as_one() {
    let sandbox = Sandbox::new();
    noisy_tool(&sandbox, "migrate", 200, 0);
    let loss = tokens(&as_agent(&sandbox, &["migrate"]).stdout) + 5_000;
    as_agent(&sandbox, &["show-log", "last"]);
    let summary = sandbox.rtk(&["audit"]).succeeded_quietly();
    assert_has(&summary, &[&format!("a loss: {} tokens", grouped(-loss)), ", -$0.0"]);
    let metrics = sandbox.rtk(&["telemetry", "export"]).succeeded_quietly();
    assert_has(
        &metrics,
        &[&format!("rtk_saved_tokens gauge\nrtk_saved_tokens{{agent=\"claude-code\"}} -{loss}\n")],
    );
}

#[test]
fn promtool_accepts_the_export() {
    let promtool = std::env::var_os("RTK_TEST_PROMTOOL");
    let (sandbox, empty) = (Sandbox::new(), Sandbox::new());
    let check = || {
        let mut command = sandbox.command(promtool.as_deref().unwrap_or("promtool".as_ref()));
        command.args(["check", "metrics"]);
        command
    };
    if promtool.is_none() && check().output().is_err() {
        return crate::sandbox::say_skipped("no promtool; set RTK_TEST_PROMTOOL");
    }
    let loss = |agent: &str| json!({"time_ms": now_ms(), "agent": agent, "command": "x", "view_bytes": 400});
    write_ledger(&sandbox, &[loss("codex"), loss("a\"} 1\nrtk_forged{b=\"\\")]);
    for sandbox in [&sandbox, &empty] {
        let export = sandbox.rtk(&["telemetry", "export"]).succeeded_quietly();
        let ran = run(&mut check(), export.as_bytes());
        assert_eq!((ran.code, ran.stdout + &ran.stderr), (0, String::new()), "{export}");
        assert!(!export.contains("\nrtk_forged"));
        assert_ne!(run(&mut check(), export.replace("_total", "").as_bytes()).code, 0);
    }
}

#[test]
fn the_budget_has_local_days_and_a_projection_with_its_factor() {
    let zone = jiff::tz::TimeZone::fixed(jiff::tz::offset(10));
    let sandbox = Sandbox::new();
    let times =
        ["2025-05-31T13:59:00Z", "2025-05-31T14:01:00Z", "2025-06-09T14:01:00Z", "2025-06-10T14:01:00Z"];
    let record = |time: &str| {
        let time_ms = time.parse::<jiff::Timestamp>().unwrap().as_millisecond();
        json!({"time_ms": time_ms, "command": "x", "raw_bytes": 4_000, "view_bytes": 4_000})
    };
    write_ledger(&sandbox, &times.map(record));
    sandbox.rtk(&["budget"]).succeeded_quietly();
    sandbox.global_settings(
        "[prices]\nmodel = 'ours'\nresend_factor = 4\nmodels.ours.input = 1000\n\
         [budget]\ndaily_usd = 1.1\nmonthly_usd = 1.5\n",
    );
    let settings = rtk_settings::load(Some(&sandbox.home.join(".config/rtk")), None).settings;
    let accounts =
        rtk_accounts::Accounts::open(&sandbox.data().join("rtk.db"), &sandbox.data(), zone).unwrap();
    let (ledger, retention) = (
        rtk_store::Ledger::new(&sandbox.data()),
        rtk_store::Retention { age: std::time::Duration::MAX, total_bytes: u64::MAX },
    );
    let logs = rtk_store::Logs::new(&sandbox.data(), retention);
    let accounts = accounts
        .import(&rtk_accounts::Sources {
            ledger: &ledger,
            logs: &logs,
            instructions: &|_, _| None,
            bytes_sent: rtk_agents::bytes_sent,
        })
        .unwrap();
    let prices = rtk_accounts::Prices::new(&settings).unwrap();
    let budget = json!(
        rtk_accounts::Budget::on(jiff::civil::date(2025, 6, 10), &accounts, &prices, &settings).unwrap()
    );

    assert_eq!([&budget["day"]["shown_tokens"], &budget["month"]["shown_tokens"]], [1_000, 2_000]);
    assert_eq!([&budget["day"]["status"], &budget["month"]["status"]], ["near", "over"]);
    assert_near(&budget["projection"]["usd"], 2.0 / 10.0 * 30.0 * 4.0);
}

#[test]
fn a_limit_is_checked_and_stored_and_estimates_are_marked() {
    let sandbox = Sandbox::new();
    write_ledger(
        &sandbox,
        &[json!({"time_ms": now_ms(), "command": "x", "raw_bytes": 8_000, "view_bytes": 4_000})],
    );
    sandbox.global_settings("# mine\n");
    for bad in ["-5", "lots", "NaN", "inf", "1,000", ""] {
        assert_eq!(sandbox.rtk(&["budget", "set", bad]).code, 2, "{bad}");
    }
    assert_eq!(json_of(&sandbox, &["budget", "set", "--daily", "0.002"])["limit_usd"], 0.002);
    assert_has(
        &sandbox.rtk(&["budget"]).succeeded_quietly(),
        &["~1,000 tokens, ~$0.0030 of $0.002 (150.0%): OVER by $0.0010"],
    );
    assert_has(&sandbox.rtk(&["audit"]).succeeded_quietly(), &["~1,000 tokens"]);
    sandbox.rtk(&["budget", "set", "--daily", "0"]).succeeded_quietly();
    assert_has(&sandbox.rtk(&["budget"]).succeeded_quietly(), &["No limit is set"]);
    assert_has(&sandbox.read(sandbox.home.join(".config/rtk/config.toml")), &["# mine\n"]);

    sandbox.rtk(&["config", "set", "prices.models", "{ \"gpt-5.5\" = { input = 10 } }"]).succeeded_quietly();
    sandbox.rtk(&["config", "set", "prices.model", "gpt-5.5"]).succeeded_quietly();
    assert_near(&json_of(&sandbox, &["budget"])["day"]["usd"], 0.01);
    assert_eq!(sandbox.rtk(&["config", "set", "prices.resend_factor", "-1"]).code, 1);
    assert_has(&sandbox.rtk(&["config", "set", "prices.model", "sonet"]).stderr, &["no price for `sonet`"]);
}

#[test]
fn the_audit_replaces_only_its_own_file() {
    let sandbox = Sandbox::with(&[("rtk-audit.md", "my notes\n")]);
    symlink("rtk-audit.md", sandbox.project.join("link.md")).unwrap();
    symlink("absent.md", sandbox.project.join("dangling.md")).unwrap();
    for (args, cause) in [
        (&["audit"][..], "--force"),
        (&["audit", "--force", "--output", "link.md"], "symbolic link"),
        (&["audit", "--output", "dangling.md"], "symbolic link"),
        (&["audit", "--output", "."], "not a file"),
    ] {
        let ran = sandbox.rtk(args);
        assert_eq!(ran.code, 1);
        assert_has(&ran.stderr, &[cause]);
    }
    assert_has(&sandbox.rtk(&["audit", "--output", "-"]).succeeded_quietly(), &["# rtk audit"]);
    assert_eq!(sandbox.read("rtk-audit.md"), "my notes\n");
    assert!(!sandbox.project.join("absent.md").exists());
    assert_has(&sandbox.rtk(&["audit", "--force"]).succeeded_quietly(), &["Nothing is on record"]);
    assert_has(&sandbox.rtk(&["audit"]).succeeded_quietly(), &["Wrote rtk-audit.md"]);
}

#[test]
fn commands_and_paths_stay_text_in_the_audit() {
    let sandbox = Sandbox::new();
    let refusal = |command: &str| json!({"time_ms": now_ms(), "event": "refusal", "project": "/p/<b>", "command": command});
    write_ledger(
        &sandbox,
        &[refusal("a\n# b \x1b[2J [c](d) TICKET-77"), refusal(r"`x` \| <img src=y> a@b.c")],
    );
    sandbox.global_settings("[redaction]\npatterns = ['TICKET-[0-9]+']\n");
    let report = sandbox.rtk(&["audit", "--output", "-"]).succeeded_quietly();
    assert_has(&report, &[r"| `/p/<b>` | `a\n# b \u{1b}[2J [c](d) "]);
    assert_has(&report, &[r"| <code>\`x\` \\&#124; \<img src\=y\> a<!-- -->@b\.c</code> |"]);
    assert!(!report.contains("TICKET-77"));
    assert_eq!(json_of(&sandbox, &["audit", "--project"])["refusals"], json!([]));
}
