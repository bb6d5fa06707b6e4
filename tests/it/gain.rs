//! `rtk gain`, and the rule behind it.

use std::io::Write;

use serde_json::{Value, json};

use crate::history::{self, as_agent, noisy_tool, tokens};
use crate::sandbox::{RTK, Sandbox, assert_has, run};

pub fn gain(sandbox: &Sandbox, args: &[&str]) -> Value {
    gain_in("UTC", sandbox, args)
}

fn gain_in(zone: &str, sandbox: &Sandbox, args: &[&str]) -> Value {
    let ran = run(sandbox.command(RTK).args(["gain", "--format", "json"]).args(args).env("TZ", zone), b"");
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"))
}

/// Writes to the ledger as a run without a log would, with 100 tokens raw and 10 shown unless told otherwise.
pub fn append(sandbox: &Sandbox, records: impl IntoIterator<Item = Value>) {
    let mut text = String::new();
    for (number, fields) in records.into_iter().enumerate() {
        let mut record = json!({
            "time_ms": jiff::Timestamp::now().as_millisecond(), "duration_ms": number, "event": "run",
            "project": sandbox.project, "command": "make", "filter": "generic", "raw_bytes": 400, "view_bytes": 40,
        });
        record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        text += &format!("\n{record}");
    }
    std::fs::create_dir_all(sandbox.data()).unwrap();
    let ledger =
        std::fs::File::options().append(true).create(true).open(sandbox.data().join("ledger-v1.jsonl"));
    ledger.unwrap().write_all(text.as_bytes()).unwrap();
}

fn named<'r>(rows: &'r Value, name: &str) -> &'r Value {
    rows.as_array()
        .unwrap()
        .iter()
        .find(|row| row["name"] == name)
        .unwrap_or_else(|| panic!("{name}: {rows:#}"))
}

fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

fn at(time: &str) -> Value {
    json!({"time_ms": time.parse::<jiff::Timestamp>().unwrap().as_millisecond()})
}

#[test]
fn every_format_gives_the_scripted_figures() {
    let sandbox = Sandbox::new();
    let history = history::play(&sandbox);
    let (total, saved) = (history.total, history.total.saved());
    let report =
        gain(&sandbox, &["--daily", "--weekly", "--monthly", "--chart", "--history", "--tier", "5x"]);
    assert_eq!(report["tokenizer"], "o200k_base");
    assert_eq!(
        (&report["total"]["saved_tokens"], &report["total"]["raw_tokens"]),
        (&json!(saved), &json!(total.raw))
    );
    let dollars = saved as f64 * report["prices"]["model"]["input"].as_f64().unwrap() / 1e6;
    assert!((report["total"]["saved_usd"].as_f64().unwrap() - dollars).abs() < 1e-7);
    for part in
        ["commands", "projects", "filters", "agents", "daily", "weekly", "monthly", "graph", "history"]
    {
        let rows = report[part].as_array().unwrap();
        assert_eq!(
            rows.iter().map(|row| row["saved_tokens"].as_i64().unwrap()).sum::<i64>(),
            saved,
            "{part}"
        );
    }
    assert_eq!(report["graph"].as_array().unwrap().len(), 30);
    assert_eq!(report["quota"]["assumed_tokens"], 5 * 44_000 * 144);
    let recalled = &report["most_recalled"][0];
    assert_eq!(
        [&recalled["name"], &recalled["recalls"], &recalled["reruns"]],
        [&json!("generic"), &json!(1), &json!(1)]
    );

    let (text, csv) =
        (sandbox.rtk(&["stats", "-q"]).stdout, sandbox.rtk(&["gain", "--format", "csv"]).stdout);
    assert!(csv.contains(&format!("\ntotal,\"total\",{saved},")), "{csv}");
    let has = |start: &str, figure: i64| {
        let figure = rtk_accounts::grouped(figure);
        text.lines().any(|line| line.starts_with(start) && line.split_whitespace().any(|word| word == figure))
    };
    assert!(
        has("= Saved", saved) && has("- Recalls", total.recalled) && has("- Re-runs", total.rerun),
        "{text}"
    );
    assert!(
        ["o200k_base", "not a change in your bill", "assumes"].iter().all(|said| text.contains(said)),
        "{text}"
    );
    assert!(!text.contains(['\x1b', '~']), "{text}");
    for (name, expected) in history.commands.into_iter().filter(|(_, expected)| expected.runs > 0) {
        assert_eq!(named(&report["commands"], name)["saved_tokens"], expected.saved());
        assert!(has(name, expected.saved()), "{name}: {text}");
        assert!(csv.contains(&format!("\ncommand,\"{name}\",{},", expected.saved())), "{csv}");
    }
}

#[test]
fn it_leads_with_the_share_of_the_real_bill() {
    let sandbox = Sandbox::new();
    append(&sandbox, [json!({"agent": "claude-code", "raw_bytes": 4_040}), json!({"agent": "cursor"})]);
    assert!(sandbox.rtk(&["gain"]).stdout.starts_with("Tokens saved"));

    // A result is carried by two requests, without a cache, at $2 a million.
    let (now, output) = (jiff::Timestamp::now(), "some words ".repeat(500));
    let record = |kind, message| json!({"type": kind, "sessionId": "one", "cwd": sandbox.project, "timestamp": now, "message": message});
    let request = |id, input: i64, content: Value| {
        let usage = json!({"input_tokens": input, "output_tokens": 0});
        record(
            "assistant",
            json!({"id": id, "model": "claude-sonnet-5-6", "usage": usage, "content": content}),
        )
    };
    let records = [
        request(
            "a",
            10_000,
            json!([{"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "make"}}]),
        ),
        record("user", json!({"content": [{"type": "tool_result", "tool_use_id": "t", "content": output}]})),
        request("b", 10_000 + tokens(&output), json!([])),
        request("c", 10_000 + tokens(&output), json!([])),
    ];
    sandbox.write(
        sandbox.home.join(".claude/projects/shop/one.jsonl"),
        records.map(|record| format!("{record}\n")).concat(),
    );
    let micros =
        |field: &str| json!((gain(&sandbox, &["-p"])["bill"][field].as_f64().unwrap() * 1e6).round() as i64);
    let paid = 2 * (30_000 + 2 * tokens(&output));
    assert_eq!(micros("paid_usd"), paid);
    assert_within_a_tenth(&micros("saved_usd"), 1_000 * 2 * 2);
    assert!(sandbox.rtk(&["gain"]).stdout.starts_with("Saved: ~"));

    append(&sandbox, [json!({"agent": "claude-code", "event": "recall", "view_bytes": 4_000})]);
    assert_within_a_tenth(&json!(-micros("saved_usd").as_i64().unwrap()), paid / 3);
    assert!(sandbox.rtk(&["gain"]).stdout.starts_with("Saved (loss): ~-"));
}

#[test]
fn an_empty_ledger_says_how_to_start_and_makes_no_file() {
    let sandbox = Sandbox::new();
    assert!(sandbox.rtk(&["gain"]).stdout.contains("rtk init"));
    assert_eq!(gain(&sandbox, &[])["total"]["saved_tokens"], 0);
    assert!(!sandbox.data().exists());
    assert!(sandbox.rtk(&["gain", "--since", "soon"]).stderr.contains("give a date"));
}

#[test]
fn instructions_are_charged_once_a_conversation_where_they_are_installed() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.rtk(&["init", "-g", "--auto-patch"]).code, 0);
    let conversations =
        [("claude-code", "one"), ("claude-code", "one"), ("claude-code", "two"), ("codex", "three")];
    append(
        &sandbox,
        conversations.map(|(agent, session)| json!({"agent": agent, "session": session, "raw_bytes": 40})),
    );
    let cost = tokens(&sandbox.read(sandbox.home.join(".claude/RTK.md")));
    assert_eq!(gain(&sandbox, &[])["total"]["saved_tokens"], -2 * cost);
    assert!(sandbox.rtk(&["gain"]).stdout.contains(&format!("= Saved (loss)  ~-{}", 2 * cost)));
}

#[test]
fn a_project_has_its_own_figures_and_a_row_for_its_maps() {
    let sandbox = Sandbox::new();
    append(&sandbox, [json!({}), json!({"project": "/elsewhere"})]);
    assert_eq!(named(&gain(&sandbox, &["-p"])["commands"], "project map hook")["saved_tokens"], 0);
    append(
        &sandbox,
        [json!({"event": "context", "filter": "map", "raw_bytes": 0, "estimated_view_tokens": 13})],
    );
    let report = gain(&sandbox, &["--project"]);
    assert_eq!(named(&report["commands"], "project map hook")["saved_tokens"], -13);
    assert_eq!([&report["total"]["saved_tokens"], &gain(&sandbox, &[])["total"]["saved_tokens"]], [77, 167]);
}

#[test]
fn days_are_local_and_follow_a_change_of_zone() {
    let sandbox = Sandbox::new();
    append(&sandbox, ["2026-05-31T18:14:59Z", "2026-05-31T18:29:59Z", "2026-05-31T18:30:00Z"].map(at));
    for (zone, runs) in [("UTC", json!([3])), ("IST-5:30", json!([2, 1])), ("<+0545>-5:45", json!([1, 2]))] {
        let report = gain_in(zone, &sandbox, &["--daily", "--weekly", "--monthly"]);
        // 31 May 2026 is a Sunday.
        ["daily", "weekly", "monthly"]
            .iter()
            .for_each(|part| assert_eq!(column(&report[part], "runs"), runs));
        assert_eq!(report["weekly"][0]["name"], "2026-05-25");
    }
    let june = gain_in("IST-5:30", &sandbox, &["--since", "2026-06-01", "--history"]);
    assert_eq!(column(&june["history"], "time"), json!(["2026-06-01T00:00:00+05:30"]));
    assert_eq!(june["total"]["runs"], 1);
}

#[test]
fn only_a_repeat_of_a_shortened_run_in_the_same_conversation_is_a_rerun() {
    let sandbox = Sandbox::new();
    let proxy =
        |line, session| json!({"event": "proxy", "command": line, "session": session, "view_bytes": 400});
    append(
        &sandbox,
        [json!({"session": "one"}), json!({"command": "ls", "session": "one", "view_bytes": 400})],
    );
    append(&sandbox, [proxy("make", "two"), proxy("make all", "one"), proxy("ls", "one")]);
    assert_eq!(gain(&sandbox, &[])["total"]["saved_tokens"], 90);
    append(&sandbox, [proxy("RTK_DISABLED=1 make 2>&1", "one")]);
    assert_eq!(gain(&sandbox, &[])["total"]["saved_tokens"], -10 - 5_000);
}

#[test]
fn a_hooks_fold_shortens_its_run_and_a_native_read_is_its_own() {
    let sandbox = Sandbox::new();
    let fold = |event, line, raw: u64| json!({"event": event, "command": line, "filter": "repeats", "raw_bytes": raw, "view_bytes": 8});
    append(&sandbox, [json!({}), fold("pipe", "make", 40), fold("read", "Read a.rs", 80_000)]);
    let commands = &gain(&sandbox, &[])["commands"];
    let figures = |name| ["runs", "raw_tokens", "view_tokens"].map(|field| &named(commands, name)[field]);
    assert_eq!(figures("make"), [1, 100, 2]);
    assert_eq!(figures("Read"), [1, 20_000, 2]);
}

#[test]
fn rtks_own_commands_are_counted_once_and_credited_only_for_an_agent() {
    let sandbox = Sandbox::new();
    let raw = noisy_tool(&sandbox, "migrate", 200, 0);
    let view = as_agent(&sandbox, &["migrate"]).stdout;
    let mut shell = sandbox.command(env!("CARGO_BIN_EXE_rtk-shell"));
    assert_eq!(run(shell.env("SHELL", "/bin/bash").args(["-c", "rtk show-log 1"]), b"").stdout, raw);
    sandbox.write("a.py", "def f():\n    return 1 + 2 + 3 + 4\n".repeat(50));
    sandbox.bash("rtk read --outline a.py > outline.txt");
    let total = &gain(&sandbox, &[])["total"];
    let figures = ["runs", "raw_tokens", "view_tokens", "recalled_tokens"].map(|field| &total[field]);
    assert_eq!(figures, [1, tokens(&raw), tokens(&view), tokens(&raw)]);
}

#[test]
fn a_long_read_that_the_agent_cuts_is_neither_gain_nor_loss() {
    let sandbox = Sandbox::new();
    noisy_tool(&sandbox, "rows", 3_000, 0);
    as_agent(&sandbox, &["cat", "../bin/rows.txt"]);
    as_agent(&sandbox, &["read", "../bin/rows.txt"]);
    let commands = &gain(&sandbox, &[])["commands"];
    assert_eq!(column(commands, "saved_tokens"), json!([0, 0]));
    assert_eq!(named(commands, "cat")["estimated_tokens"], 0);
    let sent = tokens(&sandbox.read(sandbox.bin.join("rows.txt"))[..2_000]);
    assert_eq!(named(commands, "cat")["raw_tokens"], sent);
    assert_within_a_tenth(&named(commands, "rtk read")["raw_tokens"], sent);
}

#[track_caller]
fn assert_within_a_tenth(figure: &Value, expected: i64) {
    assert!((figure.as_i64().unwrap() - expected).abs() <= expected / 10, "{figure} is not about {expected}");
}

/// Writes `a.py`, and returns its text.
fn source_file(sandbox: &Sandbox) -> String {
    let function = |n| format!("def f{n}(x):\n{}", "    x = (x * 31 + 7) % 1009\n".repeat(12));
    let text: String = (0..40).map(function).collect();
    sandbox.write("a.py", &text);
    text
}

#[test]
fn a_part_that_the_agent_chose_earns_nothing() {
    let sandbox = Sandbox::new();
    source_file(&sandbox);
    for part in
        [&["--symbol", "f1", "a.py"][..], &["a.py:f2"], &["a.py:5-9"], &["--from", "3", "--to", "9", "a.py"]]
    {
        assert_eq!(as_agent(&sandbox, &[&["read"], part].concat()).code, 0);
    }
    let total = &gain(&sandbox, &[])["total"];
    assert_eq!([&total["runs"], &total["saved_tokens"]], [4, 0]);
}

#[test]
fn a_summary_is_credited_once_and_later_reads_take_that_back() {
    for full_read in [&["read", "./a.py"][..], &["cat", "a.py"]] {
        let sandbox = Sandbox::new();
        let file = tokens(&source_file(&sandbox));
        let outline = || tokens(&as_agent(&sandbox, &["read", "--outline", "a.py"]).stdout);
        let total = || gain(&sandbox, &[])["total"].clone();
        let shown = outline();
        assert_within_a_tenth(&total()["saved_tokens"], file - shown);
        let credit = total()["raw_tokens"].clone();
        outline();
        assert_eq!(total()["raw_tokens"], credit);

        as_agent(&sandbox, full_read);
        let loss = total()["saved_tokens"].as_i64().unwrap();
        assert_within_a_tenth(&json!(-loss), 2 * shown + 5_000);
        // Another conversation was promised nothing.
        run(sandbox.command(RTK).args(full_read).env("CLAUDE_CODE_SESSION_ID", "two"), b"");
        assert_eq!(total()["saved_tokens"], loss);
    }
}

#[test]
fn a_view_that_is_piped_on_earns_nothing() {
    let sandbox = Sandbox::new();
    noisy_tool(&sandbox, "rows", 400, 0);
    for line in ["rtk rows", "rtk summary rows", "rows | rtk pipe --command rows"] {
        assert_eq!(sandbox.bash(&format!("{line} | head -1")).stdout.lines().count(), 1, "{line}");
    }
    assert_eq!(gain(&sandbox, &[])["total"]["saved_tokens"], 0);
}

#[test]
fn the_limit_on_commands_does_not_hold_for_a_clients_own_tools() {
    let sandbox = Sandbox::new();
    let result = json!({
        "event": "pipe", "agent": "claude-code", "command": "mcp__shop__orders", "raw_bytes": 60_000,
        "view_bytes": 20_000, "estimated_raw_tokens": 15_000, "estimated_view_tokens": 6_000,
    });
    append(&sandbox, [result]);
    assert_eq!(gain(&sandbox, &[])["total"]["saved_tokens"], 9_000);
}

#[test]
fn commands_stay_text_in_a_spreadsheet_and_a_terminal() {
    let sandbox = Sandbox::new();
    append(&sandbox, [json!({"command": "=cmd|\"x\",1\n\u{1b}[2J", "project": "@SUM(1)"})]);
    let csv = sandbox.rtk(&["gain", "--history", "--format", "csv"]).stdout;
    assert_has(&csv, &[r#"history,"'=cmd|""x"",1\n\u{1b}[2J",90,"#, "\"'@SUM(1)\""]);
    assert!(!sandbox.rtk(&["gain", "--history"]).stdout.contains('\x1b'));
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_colour_unless_it_is_declined() {
    let sandbox = Sandbox::new();
    append(&sandbox, [json!({})]);
    let on_terminal = |line| sandbox.bash(&format!("script -qec '{line}' /dev/null")).stdout;
    assert!(on_terminal("rtk gain").contains("\x1b[32m"));
    let plain = on_terminal("NO_COLOR=1 rtk gain");
    assert!(plain.contains("= Saved") && !plain.contains('\x1b'));
}
