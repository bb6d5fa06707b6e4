//! What must hold for a client's own tools and for MCP servers: one conversation, which is then resumed and compacted.
//!
//! A client's test installs rtk, registers [`mcp_server`] as `shop`, describes its tools in a [`Client`], and calls
//! [`assert_views`].

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::client::{PROMPT, Shown};
use crate::model::{LAST_REQUEST, OVERFLOWING_STEP, REQUESTS, Step};
use crate::resume;
use crate::sandbox::{Sandbox, fake_token};

pub const SUBAGENT_PROMPT: &str = "Follow the subagent's script.";
const FOLD: &str = "shown earlier";
/// Enough for thin numbers to be worth a view.
const LINES: usize = 200;
/// The third is in the middle of what the read after the first two folds.
const EDITED_LINES: [usize; 3] = [10, 140, 75];

/// A tool's name and its input.
pub type Use = (&'static str, Value);

pub struct Client {
    /// For an absolute path.
    pub read: fn(&str) -> Use,
    /// For an absolute path, the old text and the new.
    pub edit: fn(&str, &str, &str) -> Use,
    pub shell: fn(&'static str, &str) -> Step,
    /// Shows the lines that match a pattern, in the whole project.
    pub search: Option<fn(&str) -> Use>,
    /// Calls the tool `orders` of the server `shop`.
    pub mcp: Option<Use>,
    /// Starts a subagent with [`SUBAGENT_PROMPT`].
    pub delegate: Option<Use>,
    /// Its reads have line numbers, which rtk thins.
    pub numbers_lines: bool,
    /// Repeats are folded, so the conversation is also compacted.
    pub folds: bool,
}

/// One launch of the client.
pub struct Launch {
    pub resumes: bool,
    pub steps: Vec<Step>,
    pub subagent_steps: Vec<Step>,
}

/// Makes a server whose tool `orders` gives indented JSON with a secret, and returns its program.
pub fn mcp_server(sandbox: &Sandbox) -> PathBuf {
    let orders: Vec<_> =
        (1..=40).map(|n| json!({ "id": n, "item": format!("wheel-{n}"), "state": "late" })).collect();
    let text = format!("{:#}", json!({ "token": fake_token(), "orders": orders }));
    let tool = json!({ "name": "orders", "description": "Lists orders", "inputSchema": { "type": "object", "properties": {} } });
    let results = json!({
        "initialize": { "capabilities": { "tools": {} }, "serverInfo": { "name": "shop", "version": "1" } },
        "tools/list": { "tools": [tool] },
        "tools/call": { "content": [{ "type": "text", "text": text }] },
    });
    let script = sandbox.home.join("shop.cjs");
    let serve = r#"require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = { protocolVersion: params?.protocolVersion, ...results[method] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
});"#;
    sandbox.write(&script, format!("const results = {results};\n{serve}"));
    sandbox.tool("shop", &format!("exec '{}' '{}'", sandbox.bin.join("node").display(), script.display()));
    sandbox.bin.join("shop")
}

pub fn assert_views(sandbox: &Sandbox, client: &Client, drive: impl Fn(Launch) -> Shown) {
    for name in ["wheel", "spoke", "rim"] {
        sandbox.write(format!("{name}.rs"), source(name, &[]));
    }
    sandbox.write("app.py", format!("debug = 1\ntoken = \"{}\"\n", fake_token()));
    let path = |file: &str| sandbox.project.join(file).display().to_string();
    let step = |name, (tool, input): Use| Step { name, tool, input };
    let read = |name, file: &str| step(name, (client.read)(&path(file)));
    let edit = |name, line: usize| {
        let [old, new] = ["turn", "spin"].map(|verb| format!("wheel_{line} = {verb}"));
        step(name, (client.edit)(&path("wheel.rs"), &old, &new))
    };

    let mut steps = vec![
        read("first_read", "wheel.rs"),
        edit("early_edit", EDITED_LINES[0]),
        edit("late_edit", EDITED_LINES[1]),
        read("second_read", "wheel.rs"),
        edit("edit_in_fold", EDITED_LINES[2]),
        read("spoke_read", "spoke.rs"),
        (client.shell)("spoke_cat", "cat spoke.rs"),
        read("secret_read", "app.py"),
    ];
    steps.extend(client.search.map(|search| step("search", search("token|_1[0-9] ="))));
    steps.extend(client.mcp.clone().map(|mcp| step("mcp", mcp)));
    steps.extend(client.delegate.clone().map(|delegate| step("delegate", delegate)));
    let subagent_steps = client.delegate.iter().map(|_| read("subagent_read", "wheel.rs")).collect();
    let shown = drive(Launch { resumes: false, steps, subagent_steps });

    assert_whole(client, &shown["first_read"], &source("wheel", &[]));
    let edited = source("wheel", &EDITED_LINES);
    assert_eq!(sandbox.read("wheel.rs"), edited);
    if client.folds {
        assert_folded_between_edits(&shown["second_read"]);
        assert!(shown["spoke_cat"].contains(FOLD), "{}", shown["spoke_cat"]);
    } else {
        assert_whole(client, &shown["second_read"], &source("wheel", &EDITED_LINES[..2]));
    }
    if client.delegate.is_some() {
        assert_whole(client, &shown["subagent_read"], &edited);
    }
    assert_nothing_but_secrets_is_lost(client, &shown);

    let mut steps = vec![read("resumed_read", "rim.rs"), (client.shell)("pause", "true")];
    if client.folds {
        steps.extend([(client.shell)(OVERFLOWING_STEP, "true"), read("compacted_read", "rim.rs")]);
    }
    let resumed = drive(Launch { resumes: true, steps, subagent_steps: Vec::new() });
    let requests = shown[REQUESTS].lines().chain(resumed[REQUESTS].lines().take(3));
    let of_main_agent: Vec<_> = requests.filter(|request| request.contains(PROMPT)).collect();
    resume::assert_each_extends_the_last(&of_main_agent.join("\n"));
    if client.folds {
        assert!(!resumed[LAST_REQUEST].contains("let wheel_50 ="), "the conversation was not compacted");
        assert_whole(client, &resumed["compacted_read"], &source("rim", &[]));
    }
}

/// The client must be set up to prune the result of the step `pruned` once the model has seen it. `read` reads `wheel.rs`.
pub fn assert_pruned_result_is_forgotten(
    sandbox: &Sandbox,
    read: fn(&'static str) -> Step,
    shell: fn(&'static str, &str) -> Step,
    drive: impl FnOnce(Vec<Step>) -> Shown,
) {
    sandbox.write("wheel.rs", source("wheel", &[]));
    let shown = drive(vec![read("pruned"), shell("pause", "true"), read("whole"), read("folded")]);
    assert_eq!(shown[LAST_REQUEST].matches("let wheel_50 =").count(), 1, "nothing was pruned");
    assert_eq!(numbered_lines(&shown["whole"]).len(), LINES, "{}", shown["whole"]);
    assert!(shown["folded"].contains(FOLD), "{}", shown["folded"]);
}

fn source(name: &str, edited: &[usize]) -> String {
    let verb = |line| if edited.contains(&line) { "spin" } else { "turn" };
    (1..=LINES).map(|line| format!("    let {name}_{line} = {}(axle, {line});\n", verb(line))).collect()
}

/// For each line of source in the view, its true number and whether it is numbered. Every number must be true.
#[track_caller]
fn numbered_lines(view: &str) -> Vec<(usize, bool)> {
    let check = |line: &str| {
        let (gutter, code) = line.split_once("    let ").filter(|_| !line.contains(FOLD))?;
        let true_number: usize = code.rsplit_once(", ")?.1.strip_suffix(");")?.parse().ok()?;
        let digits: String = gutter.chars().filter(char::is_ascii_digit).collect();
        assert!(digits.is_empty() || digits == true_number.to_string(), "a wrong number in:\n{view}");
        Some((true_number, !digits.is_empty()))
    };
    view.lines().filter_map(check).collect()
}

#[track_caller]
fn assert_whole(client: &Client, view: &str, source: &str) {
    assert!(source.lines().all(|line| view.contains(line)), "a line is missing from:\n{view}");
    let numbered: Vec<bool> = numbered_lines(view).into_iter().map(|(_, is_numbered)| is_numbered).collect();
    assert_eq!(numbered.len(), LINES, "{view}");
    if client.numbers_lines {
        let count = numbered.iter().filter(|is_numbered| **is_numbered).count();
        assert!(numbered[0] && count < LINES / 4, "the numbers are not thin in:\n{view}");
        assert!(numbered.windows(10).all(|lines| lines.contains(&true)), "too few numbers in:\n{view}");
    }
}

#[track_caller]
fn assert_folded_between_edits(view: &str) {
    let lines: Vec<usize> = numbered_lines(view).into_iter().map(|(number, _)| number).collect();
    let [early, late, between] = EDITED_LINES;
    assert!(lines.contains(&early) && lines.contains(&late) && !lines.contains(&between), "{view}");
    let middle = view.split(" = spin").nth(1).unwrap_or_default();
    assert!(middle.contains(FOLD), "no fold between the edits in:\n{view}");
}

#[track_caller]
fn assert_nothing_but_secrets_is_lost(client: &Client, shown: &Shown) {
    let has = |step: &str, facts: Vec<String>| {
        for fact in facts.iter().map(String::as_str).chain(["[REDACTED_API_KEY]"]) {
            assert!(shown[step].contains(fact), "no {fact} in:\n{}", shown[step]);
        }
    };
    has("secret_read", vec!["debug = 1".into()]);
    if client.search.is_some() {
        has("search", (10..20).map(|line| format!("let spoke_{line} = turn(axle, {line});")).collect());
    }
    if client.mcp.is_some() {
        has("mcp", (1..=40).map(|n| format!("wheel-{n}")).collect());
    }
    assert!(!shown[REQUESTS].contains(&fake_token()), "a request held the secret");
}
