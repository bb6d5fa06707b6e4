//! The provenance store under parallel and killed writers, other programs' files, and sizes.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use crate::rgt_store::{add, budget, ids, json, open};
use crate::sandbox::{RGT, Sandbox, eventually};

fn table(rows: usize) -> String {
    (0..rows).fold("item,amount\n".into(), |text, row| text + &format!("part,{row}\n"))
}

#[test]
fn parallel_first_writers_lose_nothing() {
    let sandbox = Sandbox::new();
    std::thread::scope(|scope| {
        for writer in 0..12 {
            let (sandbox, file) = (&sandbox, format!("{writer}.csv"));
            sandbox.write(&file, table(50));
            scope.spawn(move || assert_eq!(ids(sandbox.rgt(&["record", &file])).len(), 50));
        }
    });
    assert_eq!(json(&sandbox, &["status"])["active"], 600);
}

#[test]
fn a_writer_killed_in_its_transaction_stores_all_or_nothing() {
    const ROWS: usize = 10_000;
    let (sandbox, profit) = budget();
    sandbox.write("large.csv", table(ROWS));
    for pause in [0, 20, 80] {
        let mut writer =
            sandbox.command(RGT).args(["record", "large.csv"]).stdout(Stdio::null()).spawn().unwrap();
        let running = std::cell::RefCell::new(&mut writer);
        eventually("the write", || {
            sandbox.project.join(".rgt/store.db-journal").exists()
                || running.borrow_mut().try_wait().unwrap().is_some()
        });
        std::thread::sleep(Duration::from_millis(pause));
        writer.kill().unwrap();
        writer.wait().unwrap();
        let active = &json(&sandbox, &["status"])["active"];
        assert!(active == 3 || active == 3 + ROWS, "{active}");
        open(&sandbox).verify().unwrap();
    }
    assert_eq!(json(&sandbox, &["query", &profit])["value"], "60000");
    assert_eq!(ids(sandbox.rgt(&["record", "--all", "large.csv"])).len(), ROWS);
}

#[test]
fn a_newer_foreign_or_damaged_store_is_left_as_it_is() {
    let edits = [(63, "newer rgt"), (70, "another program"), (3, "damaged"), (100, "damaged")];
    for (offset, message) in edits {
        let (sandbox, _) = budget();
        let file = sandbox.project.join(".rgt/store.db");
        let mut bytes = fs::read(&file).unwrap();
        bytes[offset] = 99;
        fs::write(&file, &bytes).unwrap();
        let ran = sandbox.rgt(&["record", "budget.csv"]);
        assert!(ran.code == 1 && ran.stderr.contains(message), "{ran:?}");
        assert!(fs::read(&file).unwrap() == bytes);
    }
}

#[test]
fn a_store_of_version_1_is_read() {
    let sandbox = Sandbox::new();
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/fixtures/provenance-v1.db");
    sandbox.write(".rgt/store.db", fs::read(fixture).unwrap());
    sandbox.write("budget.csv", "item,amount\nrevenue,100000\ncosts,45000\n");
    let refreshed = sandbox.rgt(&["refresh"]);
    assert!(refreshed.stdout.contains("was 60000, is 55000"), "{refreshed:?}");
}

#[test]
fn a_file_past_the_limit_is_refused_unread_and_the_others_are_recorded() {
    let sandbox = Sandbox::new();
    sandbox.write("small.csv", table(2));
    fs::File::create(sandbox.project.join("huge.csv")).unwrap().set_len(1 << 36).unwrap();
    let ran = sandbox.rgt(&["record", "huge.csv", "missing.csv", ".", "small.csv"]);
    assert!(ran.code == 1 && ran.stderr.contains("too large: more than 128 MiB"), "{ran:?}");
    assert_eq!((ran.stdout.lines().count(), ran.stderr.lines().count()), (2, 3), "{ran:?}");
}

/// The stack has under 40 bytes for each link. The benchmark has a chain of 100,000.
#[test]
fn a_long_chain_needs_no_stack() {
    const LINKS: usize = 5_000;
    let (sandbox, profit) = budget();
    let chain = || {
        let store = open(&sandbox);
        let build =
            || Ok((0..LINKS).fold(store.node(&profit)?, |last, _| add(&store, "a + 1", &[last], None)));
        let last = store.atomically(build).unwrap();
        sandbox.write("budget.csv", "item,amount\nrevenue,100000\ncosts,45000\n");
        store.check().unwrap();
        assert_eq!(store.status().unwrap().derived.stale, LINKS + 1);
        assert_eq!(store.lineage(&last.id).unwrap().len(), LINKS + 3);
        assert_eq!(store.refresh().unwrap().updates.last().unwrap().new.value.to_string(), "60000");
        assert_eq!(store.collect().unwrap().derived, LINKS + 1);
    };
    let small = std::thread::Builder::new().stack_size(192 << 10);
    std::thread::scope(|scope| small.spawn_scoped(scope, chain).unwrap().join().unwrap());
}

#[test]
fn derivations_outlast_git_clean() {
    let sandbox = Sandbox::with(&[("a.csv", "item,amount\nrent,700\nfood,300\n")]);
    let values = ids(sandbox.rgt(&["record", "a.csv"]));
    let derive = ["--operation", "EXPRESSION", "--expression", "a * 2", "--result", "1400"];
    assert_eq!(sandbox.rgt(&[&["derive", "--parents", &values[0]], &derive[..]].concat()).code, 0);
    assert_eq!(sandbox.bash("git init -q && git add . && git clean -qfdx && test ! -e .rgt").code, 0);
    let found = sandbox.rgt(&["find", "1400"]);
    assert!(found.stdout.starts_with("node_drv_") && found.stderr.contains("restored"), "{found:?}");
    assert_eq!(sandbox.rgt(&["refresh"]).stderr, "");
    assert_eq!(ids(sandbox.rgt(&["find", "300"])), values[1..]);
    sandbox.write("a.csv", "item,amount\nrent,800\n");
    assert!(sandbox.rgt(&["refresh"]).stdout.contains("was 1400, is 1600"));
}

#[test]
fn a_copy_that_cannot_be_restored_is_never_overwritten() {
    let sandbox = Sandbox::with(&[("a.csv", "item,amount\nrent,700\n")]);
    let values = ids(sandbox.rgt(&["record", "a.csv"]));
    let derive = ["--operation", "EXPRESSION", "--expression", "a * 2", "--result", "1400"];
    assert_eq!(sandbox.rgt(&[&["derive", "--parents", &values[0]], &derive[..]].concat()).code, 0);
    let spoil = |at: u32, with: &str| {
        let copy = "$(echo ~/.local/share/rtk/provenance-v1/*.db)";
        let line =
            format!("rm -rf .rgt && printf '{with}' | dd of={copy} bs=1 seek={at} conv=notrunc status=none");
        assert_eq!(sandbox.bash(&line).code, 0);
    };
    let copies = || sandbox.bash("cat ~/.local/share/rtk/provenance-v1/*.db* | cksum").stdout;

    spoil(60, "zzzz");
    let (newer, refused) = (copies(), sandbox.rgt(&["gc"]));
    assert!(refused.code == 1 && refused.stderr.contains("newer rgt"), "{refused:?}");
    assert_eq!(copies(), newer);

    spoil(0, "spoilt");
    let (damaged, went_on) = (copies(), sandbox.rgt(&["record", "a.csv"]));
    assert!(went_on.code == 0 && went_on.stderr.contains("is kept as"), "{went_on:?}");
    assert_eq!(copies(), damaged);
}
