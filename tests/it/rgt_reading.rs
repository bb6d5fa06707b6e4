//! What `rgt record` prints of a large file, and how its values are found afterwards.

use crate::rgt_store::{ids, json};
use crate::sandbox::{Sandbox, fake_token};

#[test]
fn a_large_file_gets_a_short_account() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", format!("item,q1,q2\n{}", "part,100,200\n".repeat(150)));
    let account = sandbox.rgt(&["record", "a.csv"]).succeeded();
    assert_eq!(account.lines().count(), 4, "{account}");
    assert!(account.contains("column q2: 150 values") && account.contains("rgt find"), "{account}");
    assert_eq!(ids(sandbox.rgt(&["record", "--all", "a.csv"])).len(), 300);
}

#[test]
fn status_needs_no_store_and_makes_none() {
    let sandbox = Sandbox::new();
    assert_eq!(json(&sandbox, &["status"])["total"], 0);
    assert!(!sandbox.project.join(".rgt").exists());
}

#[test]
fn a_json_record_is_found_by_its_name_but_not_by_its_secrets() {
    let (sandbox, token) = (Sandbox::new(), fake_token());
    let secrets = format!("\"password\": \"hunter2xyz\",\n\"note\": \"{token}\"");
    sandbox.write("a.json", format!("[{{\"name\": \"Nut\",\n{secrets},\n\"price\": 7}},\n{{\"price\": 9}}]"));
    let recorded = sandbox.rgt(&["record", "a.json"]).succeeded();
    let found = json(&sandbox, &["find", "Nut", "price"]);
    assert!(found["total"] == 1 && found["values"][0]["value"] == "7", "{found}");
    let seen = recorded + &sandbox.read(".rgt/store.db");
    assert!(!seen.contains("hunter2xyz") && !seen.contains(&token[4..]));
}
