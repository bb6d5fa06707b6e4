//! `rgt graph`, read by the programs that it is written for.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::rgt_derive::{derive, ids, record};
use crate::sandbox::{Sandbox, run, say_skipped};

const NAMES: [&str; 14] = [
    r#"x"]; forged [label="y"#,
    r"C:\new \\host \N \l end\",
    "<img src=x onerror=alert()><b>bold</b>",
    "&amp; &lt; #quot; #x;",
    "**strong** _slanted_ `code` ~~gone~~",
    "[link](javascript:x) www.example.com a@example.com",
    "a --> b |c| {d} (e); end",
    "%%{init: {'theme':'dark'}}%% comment",
    "direction TB",
    "style x fill:#f;",
    "fa:fa-car $$x^y$$",
    "ﬂ°amp¶ß",
    "Umsatz größer 收入 💶",
    "two\nlines",
];

const FILE: &str = "a\"<i>\u{1b}\u{ffff}.txt";

/// One value of a deleted file, and a derivation from it under each name.
fn marked_up_project() -> Sandbox {
    let sandbox = Sandbox::new();
    let parent = record(&sandbox, FILE, "7\n").remove(0);
    for (index, name) in NAMES.iter().enumerate() {
        let flags =
            format!("derive --operation EXPRESSION --expression -a*0*{index}%(a^2) --result 0 --parents");
        let args: Vec<&str> = flags.split(' ').chain([&parent, "--label", name]).collect();
        assert_eq!(sandbox.rgt(&args).code, 0, "{name}");
    }
    std::fs::remove_file(sandbox.project.join(FILE)).unwrap();
    sandbox
}

fn graph(sandbox: &Sandbox, args: &[&str]) -> String {
    sandbox.rgt(&[&["graph"], args].concat()).succeeded()
}

/// Spaces do not count, as labels are wrapped, and Mermaid is given a look-alike for the backtick.
fn letters(text: &str) -> String {
    text.replace([' ', '\n', '\u{feff}'], "").replace('ˋ', "`")
}

fn assert_shows_every_name(labels: &[String]) {
    assert_eq!(labels.len(), NAMES.len() + 1, "{labels:#?}");
    for (index, name) in NAMES.iter().enumerate() {
        let start = letters(&format!("0 {name} = -a*0*{index}%(a^2) STALE: FILE_DELETED node_drv_"));
        assert!(labels.iter().any(|label| letters(label).starts_with(&start)), "{name}: {labels:#?}");
    }
    assert!(labels.iter().any(|label| letters(label).starts_with("7a\"<i>")), "{labels:#?}");
}

#[test]
fn graphviz_draws_names_as_text() {
    let sandbox = marked_up_project();
    if sandbox.command("dot").arg("-V").output().is_err() {
        return say_skipped("no Graphviz on PATH");
    }
    let drawn = run(sandbox.command("dot").arg("-Tjson"), graph(&sandbox, &["-f", "dot"]).as_bytes());
    assert_eq!((drawn.code, drawn.stderr.as_str()), (0, ""));
    let drawing: Value = serde_json::from_str(&drawn.stdout).unwrap();
    let label = |node: &Value| -> String {
        node["_ldraw_"].as_array().unwrap().iter().filter_map(|stroke| stroke["text"].as_str()).collect()
    };
    assert_shows_every_name(&drawing["objects"].as_array().unwrap().iter().map(label).collect::<Vec<_>>());
    assert_eq!(drawing["edges"].as_array().unwrap().len(), NAMES.len());
}

#[test]
fn mermaid_draws_names_as_text() {
    let Some(bundles) = std::env::var_os("RTK_TEST_MERMAID") else {
        return say_skipped("no Mermaid; set RTK_TEST_MERMAID to what scripts/fetch-mermaid prints");
    };
    std::env::split_paths(&bundles).for_each(check_mermaid);
}

fn check_mermaid(bundle: std::path::PathBuf) {
    let Some(browser) = Browser::start() else { return };
    browser.value(&(std::fs::read_to_string(bundle).unwrap() + "\n;null"));
    let draw = |export: String| {
        let script = format!(
            "document.body.innerHTML = ''; \
             mermaid.render('drawn', {}).then(drawn => {{ document.body.innerHTML = drawn.svg }})",
            json!(export)
        );
        let result = browser.call("Runtime.evaluate", json!({ "expression": script, "awaitPromise": true }));
        assert!(result["exceptionDetails"].is_null(), "{result}\n{export}");
        browser.texts(".node")
    };
    assert_shows_every_name(&draw(graph(&marked_up_project(), &["--format", "mermaid"])));
    let count = |selector: &str| browser.value(&format!("document.querySelectorAll('{selector}').length"));
    assert_eq!(count(".flowchart-link"), NAMES.len());
    assert_eq!(count(".nodeLabel :not(p, br)"), 0);

    let crowded = Sandbox::new();
    record(&crowded, "many.txt", &"7\n".repeat(150));
    let labels = draw(graph(&crowded, &["-f", "mermaid"]));
    assert!(
        labels.iter().any(|label| letters(label) == letters("50 more not shown, see rgt graph --all")),
        "{labels:?}"
    );
}

#[test]
fn derivations_come_first_and_unused_values_are_counted() {
    let sandbox = Sandbox::new();
    let raw = record(&sandbox, "many.txt", &"7\n".repeat(300));
    let sum = derive(&sandbox, &raw[298..], "a + b", "14");
    let double = derive(&sandbox, std::slice::from_ref(&sum), "a * 2", "28");
    let other = derive(&sandbox, &raw[299..], "a", "7");

    let whole = graph(&sandbox, &[]);
    assert!(whole.starts_with(&other) && whole.contains("\n198 more not shown"), "{whole}");
    let listed = |args: &[&str]| {
        let text = graph(&sandbox, args);
        let mut listed =
            ids(&text.lines().filter(|line| !line.contains("<-")).collect::<Vec<_>>().join(" "), "node_");
        listed.sort();
        listed
    };
    assert_eq!(listed(&["--all"]).len(), 303);
    let mut family = [&sum, &double, &raw[298], &raw[299]].map(String::clone);
    family.sort();
    assert_eq!(listed(&[&sum]), family);
    assert_eq!(sandbox.rgt(&["graph", "node_drv_0"]).code, 1);
}

#[test]
fn names_cannot_steer_a_terminal() {
    let text = graph(&marked_up_project(), &[]);
    assert!(text.contains("two lines") && !text.contains('\u{1b}'), "{text}");
}
