//! Claude Code: a subagent starts with the project map, and never waits for a first index.

use serde_json::json;

use crate::claude::{SUBAGENT_PROMPT, bash, drive, installed};
use crate::client::PROMPT;
use crate::sandbox::{Sandbox, assert_has, eventually};

const MAP: &str = "<project-map>";

fn project() -> Sandbox {
    let sandbox = installed(|_| json!({ "permissions": { "deny": ["Read(./vault.py)"] } }));
    sandbox.write("pyproject.toml", "[project]\nname = \"shop\"\n");
    sandbox.write("shop.py", "def check_out_basket(): pass\n");
    sandbox.write("vault.py", "def open_the_vault(): pass\n");
    sandbox
}

/// The first request that the model got from the main agent, and from its subagent.
fn first_requests(sandbox: &Sandbox) -> [String; 2] {
    let shown = drive(sandbox, "/bin/bash", Vec::new(), vec![bash("work", "true")]);
    [PROMPT, SUBAGENT_PROMPT].map(|prompt| shown[prompt].clone())
}

#[test]
fn a_subagent_receives_the_map_once_there_is_an_index() {
    let sandbox = project();
    let [_, before_the_index] = first_requests(&sandbox);
    assert!(!before_the_index.contains(MAP));
    eventually("the index", || sandbox.rtk(&["index", "status"]).stdout.contains("up to date"));

    sandbox.write("refunds.py", "def refund_an_order(): pass\n");
    let [main, subagent] = first_requests(&sandbox);
    assert!(!main.contains(MAP));
    let (_, map) = subagent.split_once(MAP).expect("the subagent has a map");
    assert_has(map, &["- shop.py: check_out_basket", "- refunds.py: refund_an_order", "pip install -e ."]);
    assert!(!subagent.contains("open_the_vault"), "{map}");
}
