//! The dashboard's page, in headless Chromium.

use std::collections::BTreeMap;

use serde_json::json;

use crate::browser::Browser;
use crate::dashboard::Dashboard;
use crate::history;
use crate::sandbox::Sandbox;

const MARKUP: &str = r#"</script><img src=x onerror="window.ran=1"><b>&amp;</b>"#;

/// Everything came from the dashboard, and nothing was thrown or went against its policy.
pub fn assert_clean(browser: &Browser, dashboard: &Dashboard) {
    let requests = browser.events("Network.requestWillBeSent");
    assert!(requests.len() >= 2);
    for request in requests {
        let url = request["request"]["url"].as_str().unwrap();
        assert!(url.starts_with(&format!("http://{}/", dashboard.address)) || url == "data:,", "{url}");
    }
    let mut problems = browser.events("Runtime.exceptionThrown");
    problems.extend(
        browser.events("Log.entryAdded").into_iter().filter(|log| log["entry"]["source"] != "network"),
    );
    assert!(problems.is_empty(), "{problems:#?}");
}

fn focused(browser: &Browser) -> String {
    browser.value("document.activeElement.id || document.activeElement.textContent").as_str().unwrap().into()
}

/// The page's numbers have separators and a true minus sign.
fn numbers(browser: &Browser, selector: &str) -> Vec<i64> {
    browser
        .texts(selector)
        .iter()
        .map(|text| text.replace(',', "").replace('−', "-").parse().expect(text))
        .collect()
}

#[test]
fn the_page_has_the_scripted_figures_and_looking_costs_nothing() {
    let Some(browser) = Browser::start() else { return };
    let sandbox = Sandbox::new();
    let history::History { total, commands } = history::play(&sandbox);
    let dashboard = Dashboard::start(&sandbox);
    browser.resize(1200);
    browser.open(&dashboard.url);
    browser.wait_for("#recent", "sync-rows");

    assert_eq!(numbers(&browser, "#saved"), [total.saved()]);
    assert_eq!(
        numbers(&browser, "#rule dd"),
        [total.raw, total.view, total.recalled, total.rerun, total.turns(), 0]
    );
    assert_eq!(numbers(&browser, "#projects td:nth-child(3)"), [total.saved()]);
    assert_eq!(numbers(&browser, "#recalled td:nth-child(n+3)"), [total.recalls, total.recalled]);
    let saved_by = |table: &str, column: &str| -> BTreeMap<_, _> {
        let names = browser.texts(&format!("{table} td:first-child"));
        names.into_iter().zip(numbers(&browser, &format!("{table} td:{column}"))).collect()
    };
    let expected: BTreeMap<_, _> =
        commands.iter().map(|(name, its)| (name.to_string(), its.saved())).collect();
    assert_eq!(saved_by("#tools", "nth-child(3)"), expected);
    assert_eq!(saved_by("#recent", "last-child")["migrate"], expected["migrate"]);

    let ledger = sandbox.ledger();
    browser
        .value("[...recent.querySelectorAll('button')].find(it => it.textContent === 'export-all').click()");
    browser.wait_for("#raw-count", "6,000 lines");
    browser.wait_for("#raw .gap", "not shown on this page");
    browser.wait_for("#facts", "past the agent's limit");
    assert_eq!(sandbox.ledger(), ledger);
    assert_clean(&browser, &dashboard);
}

#[test]
fn a_loss_lies_below_the_axis_in_either_theme() {
    let Some(browser) = Browser::start() else { return };
    let sandbox = Sandbox::new();
    let ten_days_ago = jiff::Timestamp::now().as_millisecond() - 10 * 86_400_000;
    let old_loss =
        json!({ "time_ms": ten_days_ago, "event": "context", "filter": "map", "view_bytes": 4000 });
    sandbox.write(sandbox.data().join("ledger-v1.jsonl"), old_loss.to_string());
    history::noisy_tool(&sandbox, "sync-rows", 50, 0);
    sandbox.rtk(&["sync-rows"]);
    let dashboard = Dashboard::start(&sandbox);
    browser.open(&dashboard.url);

    browser.wait_for("#saved.loss", "~−");
    assert_eq!(numbers(&browser, "#rule div:last-child dd"), [1000]);
    let sides = "{ const [loss, gain] = ['loss', 'gain'].map(it => bars.querySelector('.' + it).getBoundingClientRect());
        [Math.abs(loss.top - gain.bottom) < 1, loss.height > gain.height] }";
    assert_eq!(browser.value(sides), json!([true, true]));
    (0..4).for_each(|_| browser.press("Tab"));
    browser.press("Home");
    browser.wait_for("#readout", "1,000 tokens lost");
    browser.press("End");
    browser.press("ArrowLeft");
    assert_eq!(browser.value("bars.ariaValueMax - bars.ariaValueNow"), 1);

    browser.enter("period", "7");
    browser.wait_until("saved.className === 'gain' && !bars.querySelector('.loss')");

    let is_dark =
        || browser.value("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128") == true;
    for (system, other) in [("dark", "light"), ("light", "dark")] {
        let features = json!([{ "name": "prefers-color-scheme", "value": system }]);
        browser.call("Emulation.setEmulatedMedia", json!({ "features": features }));
        for (theme, shown) in [("system", system), (other, other)] {
            browser.enter("theme", theme);
            assert_eq!(is_dark(), shown == "dark", "{theme} on {system}");
        }
    }
    assert_clean(&browser, &dashboard);
}

#[test]
fn a_new_command_appears_and_opens_by_keyboard_with_its_markup_as_text() {
    let Some(browser) = Browser::start() else { return };
    let mut sandbox = Sandbox::new();
    sandbox.project = sandbox.project.join("<b>shop");
    sandbox.write("README", "");
    let dashboard = Dashboard::start(&sandbox);
    browser.open(&dashboard.url);
    browser.wait_for("#empty", "Nothing is recorded yet");
    assert!(browser.texts("#report").is_empty());

    let command = format!("cargo test '{MARKUP}'");
    let passes: String = (0..40).map(|number| format!("test case_{number} ... ok\n")).collect();
    let output = format!(
        "running 41 tests\n{passes}test page ... FAILED\n\nfailures:\n\n---- page stdout ----\n{MARKUP}\n\n\
         failures:\n    page\n\ntest result: FAILED. 40 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out\n"
    );
    let view = sandbox.rtk_with_input(&["pipe", "--command", &command, "--exit", "101"], &output).stdout;
    browser.wait_for("#recent button", &command);
    assert_eq!(browser.texts("#projects .name"), ["<b>shop"]);

    for control in ["period", "theme", "What rtk saved", "bars", "search", "project", "outcome", "run-"] {
        browser.press("Tab");
        assert!(focused(&browser).starts_with(control), "{control}: {}", focused(&browser));
    }
    // A refresh must not take the focus away.
    let button = focused(&browser);
    sandbox.rtk_with_input(&["pipe", "--command", "frobnicate"], "done\n");
    browser.wait_for("#recent button", "frobnicate");
    assert_eq!(focused(&browser), button);

    browser.press("Enter");
    browser.wait_for("#view", MARKUP);
    assert_eq!(browser.texts("#command"), [command.as_str()]);
    assert_eq!(browser.texts("#raw .line > :last-child"), output.lines().collect::<Vec<_>>());
    assert_eq!(browser.texts("#view .line > :last-child"), view.lines().collect::<Vec<_>>());
    let left_out = browser.texts("#raw .alone > :last-child");
    assert!(passes.lines().all(|pass| left_out.iter().any(|line| line == pass)), "{left_out:?}");
    assert!(!left_out.iter().any(|line| line == MARKUP));
    assert_eq!(browser.value("[document.querySelector('img, b'), window.ran]"), json!([null, null]));

    let beside = "raw.getBoundingClientRect().right <= view.getBoundingClientRect().left";
    let fits = "[document.documentElement, comparison, recent.parentNode].every(it => it.scrollWidth <= it.clientWidth)";
    for (width, is_beside) in [(1200, true), (320, false)] {
        browser.resize(width);
        assert_eq!(browser.value(&format!("[{beside}, {fits}]")), json!([is_beside, true]), "{width}");
    }
    for pane in ["raw", "view"] {
        browser.press("Tab");
        assert_eq!(focused(&browser), pane);
    }
    browser.press("Escape");
    browser.wait_until(&format!("!comparison.open && document.activeElement.id === '{button}'"));

    std::fs::remove_file(sandbox.data().join("logs-v1/1.log")).unwrap();
    browser.press("Enter");
    browser.wait_for("#notice", "expired");
    assert!(browser.texts("#raw").is_empty());
    assert_eq!(focused(&browser), "Close");
    browser.press("Enter");
    browser.wait_until("!comparison.open");

    assert_clean(&browser, &dashboard);
    drop(dashboard);
    browser.wait_for("#state", "has stopped");
}
