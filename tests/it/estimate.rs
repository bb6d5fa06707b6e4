//! `rtk estimate` in real repositories.

use crate::costs::{assert_near, json_of};
use crate::history::tokens;
use crate::sandbox::{Sandbox, assert_has};

fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("shop.py", "def total(items):\n    return sum(items)\n");
    sandbox.write("data.txt", "");
    sandbox.commit();
    sandbox
}

#[test]
fn each_diff_is_counted_as_git_and_rtk_print_it() {
    let sandbox = repository();
    sandbox.write(
        "data.txt",
        (0..9_000).map(|row| format!("row {row} of the table, in full:\n")).collect::<String>(),
    );
    sandbox.bash("git add data.txt");
    sandbox.write("shop.py", "def total(items):\n    return round(sum(items))\n");
    let cases = [
        (&["est"][..], "", 1),
        (&["estimate", "--staged"], "--staged", 1),
        (&["est", "--base", "HEAD"], "HEAD", 2),
    ];
    let reports = cases.map(|(args, ..)| json_of(&sandbox, args));
    assert!(!sandbox.data().exists(), "an estimate stores nothing");
    for ((_, words, files), report) in cases.iter().zip(&reports) {
        let raw = tokens(&sandbox.bash(&format!("git diff {words}")).stdout);
        let view = tokens(&sandbox.bash(&format!("rtk git diff {words}")).stdout);
        assert_eq!([&report["files"], &report["raw_tokens"], &report["view_tokens"]], [*files, raw, view]);
        for (index, price) in [5.0, 3.0, 5.0, 2.5, 2.0, 1.5].into_iter().enumerate() {
            assert_near(&report["models"][index]["raw_usd"], raw as f64 * price / 1e6);
            assert_near(&report["models"][index]["view_usd"], view as f64 * price / 1e6);
        }
    }
    let text = sandbox.rtk(&["estimate"]).succeeded_quietly();
    assert_has(&text, &[&format!("{} tokens", reports[0]["raw_tokens"]), "not a change in your bill"]);
}

#[test]
fn no_diff_program_runs_and_no_revision_is_an_option() {
    let sandbox = repository();
    sandbox.tool("spy", "touch ran");
    sandbox.bash(
        "git config diff.external spy && git config diff.x.textconv spy && git config core.fsmonitor spy \
         && git config color.ui always && echo '* diff=x' > .gitattributes && echo more >> shop.py",
    );
    assert_eq!(json_of(&sandbox, &["estimate"])["files"], 1);
    for (base, cause) in
        [("--output=ran", "not a revision"), ("shop.py", "bad revision"), ("", "not a revision")]
    {
        let ran = sandbox.rtk(&["estimate", &format!("--base={base}")]);
        assert_eq!(ran.code, 1);
        assert_has(&ran.stderr, &[cause]);
    }
    assert!(!sandbox.project.join("ran").exists());
    sandbox.bash("git diff");
    assert!(sandbox.project.join("ran").exists(), "git itself does run them");
}

#[test]
fn nothing_to_estimate_is_said_plainly() {
    let ran = Sandbox::new().rtk(&["estimate"]);
    assert_eq!((ran.code, ran.stderr.lines().count()), (1, 1));
    assert_has(&ran.stderr, &["not a git repository"]);
    let sandbox = repository();
    assert_has(&sandbox.rtk(&["estimate"]).succeeded_quietly(), &["No changes"]);
    assert_eq!(json_of(&sandbox, &["estimate", "--staged"])["raw_tokens"], 0);
}
