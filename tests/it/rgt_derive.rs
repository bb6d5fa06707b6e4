//! `rgt derive` and `rgt verify`. The arithmetic itself is tested in its own crate.

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

pub fn ids(text: &str, prefix: &str) -> Vec<String> {
    let words = text.split(|next: char| !next.is_ascii_alphanumeric() && next != '_');
    words.filter(|word| word.starts_with(prefix)).map(str::to_owned).collect()
}

pub fn record(sandbox: &Sandbox, file: &str, content: &str) -> Vec<String> {
    sandbox.write(file, content);
    ids(&sandbox.rgt(&["record", "--all", file]).succeeded(), "node_raw_")
}

/// `command` may hold more flags.
fn calculate(sandbox: &Sandbox, command: &str, parents: &[String], expression: &str, result: &str) -> Ran {
    let parents = parents.join(",");
    let mut args: Vec<&str> = command.split(' ').collect();
    args.extend(["--parents", &parents, "--operation", "EXPRESSION"]);
    args.extend(["--expression", expression, "--result", result]);
    sandbox.rgt(&args)
}

pub fn derive(sandbox: &Sandbox, parents: &[String], expression: &str, result: &str) -> String {
    ids(&calculate(sandbox, "derive", parents, expression, result).succeeded(), "node_drv_").remove(0)
}

fn budget() -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::with(&[(".git/HEAD", "")]);
    let parents = record(&sandbox, "budget.csv", "item,amount\nrevenue,100000\ncosts,30000\n");
    (sandbox, parents)
}

fn derived(sandbox: &Sandbox) -> Vec<String> {
    ids(&sandbox.rgt(&["graph"]).stdout, "node_drv_")
}

#[test]
fn only_a_correct_derive_records_and_only_once() {
    let (sandbox, parents) = budget();
    assert_eq!(calculate(&sandbox, "verify", &parents, "a - b", "70,000").code, 0);
    for command in ["derive", "verify"] {
        let wrong = calculate(&sandbox, command, &parents, "a - b", "60000");
        assert!(wrong.code == 1 && wrong.stderr.contains("70000"), "{wrong:?}");
    }
    assert!(derived(&sandbox).is_empty());
    let id = derive(&sandbox, &parents, "a - b", "70000");
    assert_eq!(derive(&sandbox, &parents, "a - b", "$70,000.00"), id);
    assert_eq!(derived(&sandbox), [id]);
    derive(&sandbox, &parents, "-a + b", "-70000");
}

#[test]
fn a_rounded_result_is_stored_exactly() {
    let (sandbox, parents) = budget();
    let json = |ran: Ran| (ran.code, serde_json::from_str::<Value>(&ran.stdout).unwrap());
    let (code, ratio) = json(calculate(&sandbox, "derive --json", &parents, "a / b", "3.33"));
    assert_eq!((code, &ratio["verdict"], &ratio["value"]), (0, &json!("rounded"), &json!("10/3")));
    let ratio = [ratio["id"].as_str().unwrap().to_owned()];
    assert_eq!(
        json(calculate(&sandbox, "verify --json", &ratio, "a * 3", "9.99")),
        (1, json!({ "verdict": "mismatch", "id": null, "value": "10", "claimed": "9.99" }))
    );
    assert_eq!(
        json(calculate(&sandbox, "verify --json", &ratio, "a / 0", "1")),
        (2, json!({ "verdict": "invalid", "error": "division by zero" }))
    );
}

#[test]
fn whatever_is_invalid_exits_2() {
    let (sandbox, parents) = budget();
    let [a, b] = [&parents[0], &parents[1]];
    for (flags, why) in [
        (format!("{a} --operation expression --expression a --result 1"), "unknown operation"),
        (format!("{a} --operation EXPRESSION --result 1"), "needs an expression"),
        (format!("{a} --operation EXPRESSION --expression a"), "--result"),
        (format!("{a} --operation EXPRESSION --expression a^a^a --result 1"), "too large"),
        (format!("{a} --operation EXPRESSION --expression a --result lots"), "not a number"),
        (format!("{a},node_raw_0 --operation EXPRESSION --expression a --result 1"), "node_raw_0"),
        (format!("{a},,{b} --operation EXPRESSION --expression a --result 1"), "`b` is empty"),
        (format!("{a},{b} --operation DATE_DIFF --result 1"), "must be dates"),
    ] {
        for command in ["derive", "verify"] {
            let ran = sandbox.rgt(&format!("{command} --parents {flags}").split(' ').collect::<Vec<_>>());
            assert!(ran.code == 2 && ran.stderr.contains(why), "{flags}: {ran:?}");
        }
    }
    assert_eq!(calculate(&Sandbox::new(), "verify", &parents, "a", "1").code, 2);
    assert!(derived(&sandbox).is_empty());
}

#[test]
fn dates_are_subtracted_in_order() {
    let (sandbox, _) = budget();
    let dates = record(&sandbox, "plan.txt", "Start: 2023-12-31\nEnd: 2024-03-01\n");
    let days = |parents: String| {
        sandbox.rgt(&["derive", "--parents", &parents, "--operation", "DATE_DIFF", "--result", "61"])
    };
    assert_eq!(days(dates.join(", ")).code, 0);
    let swapped = days(format!("{},{}", dates[1], dates[0]));
    assert!(swapped.code == 2 && swapped.stderr.contains("swapped"), "{swapped:?}");
}

#[test]
fn an_unused_parent_is_pointed_out() {
    let (sandbox, parents) = budget();
    let ran = calculate(&sandbox, "derive", &parents, "a * 2", "200000");
    assert!(ran.code == 0 && ran.stderr.contains(&format!("`b` ({})", parents[1])), "{ran:?}");
}

#[test]
fn a_stale_parent_is_refused_with_its_replacement() {
    let (sandbox, parents) = budget();
    let profit = [derive(&sandbox, &parents, "a - b", "70000")];
    let edited = "item,amount\nrevenue,100000\ncosts,45000\n";
    sandbox.write("budget.csv", edited);
    let refused = calculate(&sandbox, "verify", &profit, "a", "70000");
    assert!(refused.code == 2 && refused.stderr.contains("rgt refresh"), "{refused:?}");

    assert_eq!(sandbox.rgt(&["refresh"]).code, 0);
    let costs = record(&sandbox, "budget.csv", edited).remove(1);
    let refused = calculate(&sandbox, "derive", &parents[1..], "a", "30000");
    assert!(refused.code == 2 && refused.stderr.contains(&costs), "{refused:?}");
    let refused = calculate(&sandbox, "derive", &profit, "a", "70000");
    let replacement = ids(&refused.stderr, "node_drv_").pop().unwrap();
    derive(&sandbox, &[replacement], "a", "55000");
}

#[test]
fn check_gives_a_stale_growth_rate_its_current_value() {
    let sandbox = Sandbox::new();
    let parents = record(&sandbox, "sales.csv", "period,sales\nfirst,100\nlast,180\n");
    derive(&sandbox, &parents, "(b/a)^(1/5)-1", "12.47%");
    sandbox.write("draft.md", "1. In 2024, growth was 12.5% over 7 shops.\n");
    let lines = sandbox.rgt(&["check", "draft.md"]).succeeded();
    assert!(lines.contains("12.5%  matches (by value alone) ≈0.1247461131…"), "{lines}");
    assert!(lines.ends_with("1 current, 1 with no source\n"), "{lines}");
    assert_eq!(sandbox.rgt(&["check", "--strict", "draft.md"]).code, 1);

    sandbox.write("sales.csv", "period,sales\nfirst,100\nlast,2000\n");
    let stale = sandbox.rgt(&["check", "draft.md"]);
    assert_eq!(stale.code, 1);
    assert!(stale.stdout.contains("is now ≈0.82056"), "{}", stale.stdout);
}
