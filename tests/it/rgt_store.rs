//! `rgt record`, `status`, `refresh`, `query`, `find` and `gc`.

use std::fs;
use std::os::unix::fs::symlink;

use rtk_provenance::{LOCK_TIMEOUT, NewDerivation, Node, Store};
use rtk_redact::Redactor;
use rtk_values::arithmetic::{Operation, compute};
use serde_json::Value;

use crate::sandbox::{RGT, Ran, Sandbox, assert_has, fake_token, run};

const BUDGET: &str = "item,amount\nrevenue,100000\ncosts,40000\n";

pub fn json(sandbox: &Sandbox, args: &[&str]) -> Value {
    serde_json::from_str(&sandbox.rgt(&[args, &["--json"]].concat()).succeeded()).unwrap()
}

pub fn ids(ran: Ran) -> Vec<String> {
    ran.succeeded().lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
}

pub fn open(sandbox: &Sandbox) -> Store {
    Store::open(&sandbox.project, Redactor::off(), LOCK_TIMEOUT).unwrap()
}

pub fn add(store: &Store, expression: &str, parents: &[Node], label: Option<&str>) -> Node {
    let (operation, expression) = (Operation::Expression, Some(expression));
    let values: Vec<_> = parents.iter().map(|parent| parent.value.clone()).collect();
    let exact = &compute(operation, expression, &values).unwrap();
    let (operation, stated) = (operation.name(), &exact.to_string());
    store.add_derivation(&NewDerivation { operation, expression, parents, exact, stated, label }).unwrap()
}

fn derive(sandbox: &Sandbox, expression: &str, parents: &[String]) -> String {
    let store = open(sandbox);
    let parents: Vec<_> = parents.iter().map(|id| store.node(id).unwrap()).collect();
    add(&store, expression, &parents, Some("profit")).id
}

/// With the id of the profit.
pub fn budget() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.write("budget.csv", BUDGET);
    let profit = derive(&sandbox, "a - b", &ids(sandbox.rgt(&["record", "budget.csv"])));
    (sandbox, profit)
}

fn reason(sandbox: &Sandbox, id: &str) -> Value {
    json(sandbox, &["query", id])["reason"].clone()
}

#[test]
fn equal_values_are_two_nodes_and_keep_their_ids_from_any_folder_of_a_moved_project() {
    let sandbox = Sandbox::with(&[("data/a.csv", "item,amount\nrent,500\nfood,500\n")]);
    let made = sandbox.bash(&format!("git init -q && cd data && {RGT} record a.csv"));
    let first = ids(made);
    assert!(first.len() == 2 && first[0] != first[1] && first[0].starts_with("node_raw_"), "{first:?}");
    assert_eq!(sandbox.bash("git status --porcelain").stdout, "?? data/\n");
    assert!(sandbox.project.join(".rgt/store.db").exists());
    let moved = format!("mv ../project ../moved && cd ../moved && {RGT} record data/../data/a.csv");
    assert_eq!(ids(sandbox.bash(&moved)), first);
}

#[test]
fn a_quick_edit_of_the_same_size_and_time_goes_stale_and_refreshes() {
    let (sandbox, profit) = budget();
    sandbox.bash("cp -p budget.csv old && sed -i.bak s/40000/45000/ budget.csv && touch -r old budget.csv");
    let status = json(&sandbox, &["status"]);
    assert_eq!([&status["total"], &status["active"], &status["stale"]], [3, 0, 3]);
    assert_eq!(reason(&sandbox, &profit), "FILE_CHANGED");

    assert_has(&sandbox.rgt(&["refresh"]).stdout, &["profit was 60000, is 55000"]);
    assert_eq!(json(&sandbox, &["query", &profit])["replacement"]["value"], "55000");
    assert_eq!(sandbox.rgt(&["refresh"]).stdout, "nothing to refresh\n");

    sandbox.write("budget.csv", BUDGET.replace("40000", "10000"));
    let refreshed = sandbox.rgt(&["refresh"]).stdout;
    assert!(refreshed.contains("profit was 55000, is 90000") && !refreshed.contains("60000"), "{refreshed}");
    assert_eq!(json(&sandbox, &["query", &profit])["replacement"]["value"], "90000");
    assert_eq!(json(&sandbox, &["gc", "--vacuum"])["removed"], 6);
    assert_eq!(json(&sandbox, &["status"])["total"], 3);
}

#[test]
fn refresh_follows_names_and_never_guesses() {
    for (edited, expected) in [
        ("item,amount\nrent,7\ncosts,30000\nrevenue,100000\n", Some("70000")),
        ("item,amount\nrevenue,100000\nrent,40000\n", None),
        ("item,amount\nrevenue,100000\ncosts,40000\ncosts,1\n", None),
        ("item,amount\nrevenue,100000\n", None),
    ] {
        let (sandbox, profit) = budget();
        sandbox.write("budget.csv", edited);
        let report = json(&sandbox, &["refresh"]);
        let query = json(&sandbox, &["query", &profit]);
        assert_eq!(query["replacement"]["value"].as_str(), expected, "{edited}");
        assert_eq!(report["still_stale"][1]["old"]["id"] == profit.as_str(), expected.is_none(), "{report}");
    }
}

#[test]
fn a_result_that_no_longer_exists_stays_stale() {
    let sandbox = Sandbox::new();
    sandbox.write("budget.csv", BUDGET);
    derive(&sandbox, "a / b", &ids(sandbox.rgt(&["record", "budget.csv"])));
    sandbox.write("budget.csv", BUDGET.replace("40000", "0"));
    assert_eq!(json(&sandbox, &["refresh"])["still_stale"][0]["why"], "division by zero");
}

#[test]
fn a_deleted_file_is_stale_until_it_is_back_and_an_unreadable_one_is_not() {
    let (sandbox, profit) = budget();
    let file = sandbox.project.join("budget.csv");
    fs::remove_file(&file).unwrap();
    // A loop of links fails for root too.
    symlink("budget.csv", &file).unwrap();
    let status = json(&sandbox, &["status"]);
    assert!(status["stale"] == 0 && status["check_failed"][0]["reason"] == "CHECK_FAILED", "{status}");
    fs::remove_file(&file).unwrap();
    assert_eq!(reason(&sandbox, &profit), "FILE_DELETED");
    sandbox.write("budget.csv", BUDGET);
    assert_eq!(json(&sandbox, &["status"])["active"], 3);
}

#[test]
fn piped_text_goes_stale_with_the_file_that_it_is_from() {
    let sandbox = Sandbox::new();
    let pipe = |text: &str| {
        ids(run(sandbox.command(RGT).args(["record", "--stdin", "--source", "bill.pdf"]), text.as_bytes()))
    };
    sandbox.write("bill.pdf", b"%PDF-1.4\0\xff");
    let refused = sandbox.rgt(&["record", "bill.pdf"]);
    assert!(refused.code == 1 && refused.stderr.contains("rgt record --stdin"), "{refused:?}");
    let profit = derive(&sandbox, "a - b", &[pipe("Revenue: 900"), pipe("Costs: 400")].concat());
    assert_eq!(reason(&sandbox, &profit), Value::Null);
    sandbox.write("bill.pdf", b"%PDF-1.5\0\xff");
    assert_eq!(json(&sandbox, &["refresh"])["still_stale"].as_array().unwrap().len(), 3);
    pipe("Revenue: 900\nCosts: 100");
    assert!(sandbox.rgt(&["refresh"]).stdout.contains("profit was 500, is 800"));
}

#[test]
fn gc_keeps_what_is_active_or_depended_on() {
    let (sandbox, profit) = budget();
    derive(&sandbox, "a * 2", std::slice::from_ref(&profit));
    assert_eq!(json(&sandbox, &["gc"])["removed"], 0);
    sandbox.write("budget.csv", BUDGET.replace("40000", "45000"));
    let collected = json(&sandbox, &["gc"]);
    assert_eq!([&collected["derived"], &collected["raw"], &collected["stale_kept"]], [1, 0, 3]);
    assert!(sandbox.rgt(&["refresh"]).stdout.contains("profit was 60000, is 55000"));
}

#[test]
fn query_leads_to_the_line_and_find_to_the_id() {
    let (sandbox, profit) = budget();
    let tree = sandbox.rgt(&["query", &profit]).stdout;
    let lines: Vec<_> = tree.lines().collect();
    assert!(lines[0].ends_with("60000  profit = a - b"), "{tree}");
    assert!(
        lines[2].starts_with("  b: node_raw_") && lines[2].contains("40000  budget.csv, line 3"),
        "{tree}"
    );
    let costs = ids(sandbox.rgt(&["find", "40000.0"]));
    assert!(costs.len() == 1 && lines[2].contains(&costs[0]));
    assert_eq!(ids(sandbox.rgt(&["find", "COSTS", "budget"])), costs);
    assert_eq!(ids(sandbox.rgt(&["find", "profit"])), [profit]);
    for missing in [["find", "4000"], ["find", "-5"], ["find", "%"], ["query", "node_raw_0"]] {
        assert_eq!(sandbox.rgt(&missing).code, 1, "{missing:?}");
    }
}

#[test]
fn secrets_reach_neither_the_store_nor_the_output() {
    let (sandbox, token) = (Sandbox::new(), fake_token());
    sandbox.write(
        "a.txt",
        format!("Rent 700\nquota for {token} is 50\nDB_PASSWORD=83749201\nPASSWORD=hunter2xyz seats 12\n"),
    );
    sandbox.write("b.csv", format!("key,calls\n{token},90\n"));
    let ran = sandbox.rgt(&["record", "a.txt", "b.csv", "--json"]);
    let seen = format!("{ran:?}{}", sandbox.read(".rgt/store.db"));
    for secret in [&token[4..], "83749201", "hunter2xyz"] {
        assert!(!seen.contains(secret), "{secret} in {ran:?}");
    }
    assert!(["700", "50", "90"].iter().all(|value| sandbox.rgt(&["find", value]).code == 0), "{ran:?}");
}

#[test]
fn each_conversation_is_told_once() {
    let (sandbox, profit) = budget();
    sandbox.write("budget.csv", "");
    let store = open(&sandbox);
    store.check_derived().unwrap();
    let untold =
        |name| store.take_unreported(name).unwrap().into_iter().map(|node| node.id).collect::<Vec<_>>();
    assert_eq!([untold("one"), untold("one"), untold("two")], [vec![profit.clone()], vec![], vec![profit]]);
}
