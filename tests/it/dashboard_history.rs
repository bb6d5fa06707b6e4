//! The dashboard's list of commands, its folded repeats and its connection, in headless Chromium.

use serde_json::json;

use crate::browser::Browser;
use crate::claude_session::{Session, source};
use crate::dashboard::Dashboard;
use crate::dashboard_page::assert_clean;
use crate::sandbox::{Sandbox, fake_token};

const ODD_COMMANDS: [&str; 6] =
    ["echo 100%", "ls a_b", "echo 'it''s' \"so\"", "ls [ab]*?", "cat ÉTÉ.txt", "echo a+b&c=d#e\\f"];

fn wait_for_commands(browser: &Browser, expected: &[&str]) {
    let listed = "[...recent.querySelectorAll('button')].map(it => it.textContent)";
    browser.wait_until(&format!("JSON.stringify({listed}) === JSON.stringify({})", json!(expected)));
}

#[test]
fn one_command_among_a_hundred_thousand_is_found() {
    let Some(browser) = Browser::start() else { return };
    let sandbox = Sandbox::new();
    let start = jiff::Timestamp::now().as_millisecond() - 86_400_000;
    let record = |number: i64| {
        let command =
            ODD_COMMANDS.get(number as usize).map_or(format!("make aXb n{number}."), |&odd| odd.into());
        let project = if number % 1000 == 7 { "/rare" } else { "/usual" };
        let run = json!({"time_ms": start + number, "command": command, "project": project,
            "status": i32::from(number % 50_000 == 7), "raw_bytes": 400, "view_bytes": 40});
        format!("{run}\n")
    };
    sandbox.write(sandbox.data().join("ledger-v1.jsonl"), (0..100_000).map(record).collect::<String>());
    sandbox.rtk(&["gain"]).succeeded();
    let dashboard = Dashboard::start(&sandbox);
    browser.open(&dashboard.url);
    browser.wait_for("#found", "1–50 of 100,000");

    browser.value("older.click()");
    browser.wait_for("#found", "51–100 of 100,000");
    sandbox.rtk_with_input(&["pipe", "--command", "frobnicate"], "done\n");
    browser.wait_for("#share", "100,001 commands");
    browser.value("older.click()");
    browser.wait_for("#found", "101–150 of 100,000");
    assert_eq!(browser.texts("#recent button")[0], "make aXb n99899.");
    browser.value("oldest.click()");
    browser.wait_for("#recent tr:last-child", ODD_COMMANDS[0]);

    for (text, odd) in
        [("%", 0), ("a_b", 1), ("'", 2), ("[ab]*?", 3), ("\"SO\" echo", 2), ("été", 4), ("+b&c=d#e\\", 5)]
    {
        browser.enter("search", text);
        wait_for_commands(&browser, &[ODD_COMMANDS[odd]]);
    }
    browser.enter("search", "a?b");
    browser.wait_for("#found", "No command matches");
    browser.enter("search", "");
    browser.enter("project", "/rare");
    browser.wait_for("#found", "1–50 of 100");
    browser.enter("outcome", "true");
    wait_for_commands(&browser, &["make aXb n50007.", "make aXb n7."]);
    browser.enter("outcome", "false");
    browser.wait_for("#found", "1–50 of 98");
    for width in [1200, 320] {
        browser.resize(width);
        assert_eq!(browser.value("document.documentElement.scrollWidth <= innerWidth"), true, "{width}");
    }
    assert_clean(&browser, &dashboard);
}

/// Opens the newest run of `command`, and checks both sides.
fn assert_compared(browser: &Browser, command: &str, raw: &str, got: &str) {
    browser.wait_for("#recent button", command);
    let button =
        format!("[...recent.querySelectorAll('button')].find(it => it.textContent.includes('{command}'))");
    browser.value(&format!("comparison.close(); {button}.click()"));
    browser.wait_for("#view", "shown earlier");
    assert_eq!(browser.texts("#raw .line > :last-child"), raw.lines().collect::<Vec<_>>(), "{command}");
    assert_eq!(browser.texts("#view .line > :last-child"), got.lines().collect::<Vec<_>>(), "{command}");
    assert!(browser.texts("#notice").is_empty());
}

#[test]
fn a_folded_repeat_shows_what_the_agent_got() {
    let Some(browser) = Browser::start() else { return };
    let session = Session::new();
    let text = format!("{}let token = \"{}\";\n{}", source(0..30), fake_token(), source(30..60));
    let unnumbered = |read: String| -> String {
        read.lines().map(|line| format!("{}\n", line.split_once('\t').unwrap().1)).collect()
    };
    let [whole_read, folded_read] = [(); 2].map(|()| unnumbered(session.read(text.trim_end(), 1)));
    assert!(!whole_read.contains(&fake_token()));

    let printed = source(100..160);
    session.sandbox.write("b.rs", &printed);
    let [_, folded_run] = [(); 2].map(|()| {
        let script = rtk_sh::quote(&rtk_agents::claude::script_for("cat b.rs")).to_string();
        let wrapped = format!("CLAUDE_CODE_SESSION_ID=s1 rtk claude-shell bash -c {script} 2>&1");
        session.bash("cat b.rs", session.sandbox.bash(&wrapped).stdout.trim_end())
    });
    let unwrapped = source(200..260);
    let [_, folded_text] = [(); 2].map(|()| session.bash("cat c.rs", unwrapped.trim_end()));

    let dashboard = Dashboard::start(&session.sandbox);
    browser.open(&dashboard.url);
    assert_compared(&browser, "Read ", &whole_read, &folded_read);
    assert_compared(&browser, "cat c.rs", &unwrapped, &folded_text);
    assert_compared(&browser, "cat b.rs", &printed, &folded_run);

    // Earlier versions stored no folded view.
    std::fs::remove_file(session.sandbox.data().join("logs-v1/3.folded")).unwrap();
    browser.value(
        "comparison.close(); document.activeElement.blur(); recent.querySelectorAll('button')[1].click()",
    );
    browser.wait_for("#notice", "The agent got less than this");
    assert_clean(&browser, &dashboard);
}

#[test]
fn a_silent_server_is_not_live_until_it_answers_again() {
    let Some(browser) = Browser::start() else { return };
    let sandbox = Sandbox::new();
    let dashboard = Dashboard::start(&sandbox);
    browser.open(&dashboard.url);
    browser.wait_for("#state", "Live");
    dashboard.signal("STOP");
    browser.wait_for("#state", "does not answer");
    sandbox.rtk_with_input(&["pipe", "--command", "frobnicate"], "done\n");
    dashboard.signal("CONT");
    browser.wait_for("#state", "Live");
    browser.wait_for("#recent", "frobnicate");

    let port = dashboard.address.rsplit(':').next().unwrap().to_owned();
    drop(dashboard);
    browser.wait_for("#state", "has stopped");
    let _next = Dashboard::spawn(sandbox.command(crate::sandbox::RTK).args([
        "dashboard",
        "--no-open",
        "--port",
        &port,
    ]));
    browser.wait_for("#state", "Open the new address");
}
