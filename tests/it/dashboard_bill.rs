//! The bill on the dashboard, in headless Chromium.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::dashboard::Dashboard;
use crate::dashboard_page::assert_clean;
use crate::sandbox::Sandbox;

const PRICED: &str = "claude-sonnet-4-6";
const UNPRICED: &str = "<b>home-made";

/// A Claude Code conversation of one request, for 101,000 tokens of input.
fn converse(sandbox: &Sandbox, name: &str, model: &str, days_ago: i64) {
    let time = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24 * days_ago);
    let usage = json!({"input_tokens": 1000, "cache_creation_input_tokens": 40_000,
        "cache_read_input_tokens": 60_000, "output_tokens": 20_000});
    let record = json!({"type": "assistant", "sessionId": name, "uuid": name, "requestId": name, "cwd": "/shop",
        "timestamp": time, "message": {"id": name, "role": "assistant", "model": model, "content": [], "usage": usage}});
    sandbox.write(sandbox.home.join(format!(".claude/projects/-shop/{name}.jsonl")), format!("{record}\n"));
}

fn dollars(row: &Value) -> String {
    format!("${:.2}", row["usd"].as_f64().unwrap())
}

#[test]
fn the_page_opens_on_the_figures_of_rtk_bill() {
    let Some(browser) = Browser::start() else { return };
    let sandbox = Sandbox::new();
    for (name, model, days_ago) in
        [("a", PRICED, 0), ("b", PRICED, 10), ("c", PRICED, 10), ("d", UNPRICED, 10)]
    {
        converse(&sandbox, name, model, days_ago);
    }
    let bill = |since| -> Value {
        serde_json::from_str(&sandbox.rtk(&["bill", "--format", "json", "--since", since]).succeeded())
            .unwrap()
    };
    let all = bill("999");
    let dashboard = Dashboard::start(&sandbox);
    browser.open(&dashboard.url);
    browser.wait_for("#requests", "484,000 tokens in 4 requests");
    assert_eq!(browser.texts("#spent"), [dollars(&all["total"]) + "+"]);
    let causes: Vec<_> = all["by_cause"].as_array().unwrap().iter().map(dollars).collect();
    assert_eq!(browser.texts("#causes td:nth-child(3)"), causes);
    browser.wait_for("#unpriced", &format!("121,000 tokens of {UNPRICED}"));
    browser.wait_for("#bill-models tr:last-child", "no price");
    browser.wait_for("#bill-readout", &format!("{} in 1 request", dollars(&all["by_day"][1])));
    let heights = "[...document.querySelectorAll('#bill-bars i')].map(it => it.offsetHeight).filter(Boolean)";
    assert_eq!(browser.value(&format!("{heights}.reduce((old, today) => Math.round(old / today))")), 2);
    for width in [1200, 320] {
        browser.resize(width);
        assert_eq!(browser.value("document.documentElement.scrollWidth <= innerWidth"), true, "{width}");
    }

    browser.enter("period", "7");
    browser.wait_for("#requests", "121,000 tokens in 1 request");
    assert_eq!(browser.texts("#spent"), [dollars(&bill("7")["total"])]);
    assert!(browser.texts("#unpriced").is_empty());
    assert_clean(&browser, &dashboard);
}

#[test]
fn no_records_are_explained_and_no_price_is_not_free() {
    let Some(browser) = Browser::start() else { return };
    let sandbox = Sandbox::new();
    let dashboard = Dashboard::start(&sandbox);
    browser.open(&dashboard.url);
    browser.wait_for("#no-bill", "No usage records were found");
    assert!(browser.texts("#bill").is_empty());

    converse(&sandbox, "a", UNPRICED, 0);
    browser.enter("period", "7");
    browser.wait_for("#spent", "121K tokens");
    browser.wait_for("#bill-readout", "121,000 tokens in 1 request");
    assert!(!browser.texts("#bill")[0].contains('$'));
    assert_clean(&browser, &dashboard);
}
