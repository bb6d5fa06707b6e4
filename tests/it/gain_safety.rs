//! The database under load, kills and damage, and beside other programs' files.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::gain::{append, gain};
use crate::sandbox::{RTK, Sandbox, eventually, run};

/// Holds a run, its recall, its re-run and a refusal. Every later version must read it, so it is never made again.
const VERSION_1: &[u8] = include_bytes!("fixtures/accounts-v1.db");

fn runs(sandbox: &Sandbox) -> i64 {
    gain(sandbox, &[])["total"]["runs"].as_i64().unwrap()
}

/// Together they all but fill a ledger file.
fn append_long_records(sandbox: &Sandbox, count: usize) {
    append(sandbox, (0..count).map(|_| json!({"session": "s".repeat((4 << 20) / count - 200)})));
}

#[test]
fn importing_while_32_wrappers_write_loses_and_doubles_nothing() {
    let sandbox = Sandbox::new();
    append_long_records(&sandbox, 100);
    let writer = "for run in 1 2 3 4 5 6 7 8; do rtk true; done";
    std::thread::scope(|scope| {
        let writers: Vec<_> = (0..32).map(|_| scope.spawn(|| sandbox.bash(writer))).collect();
        while !writers.iter().all(|writer| writer.is_finished()) {
            [(); 2]
                .map(|()| scope.spawn(|| runs(&sandbox)))
                .into_iter()
                .for_each(|import| assert!(import.join().unwrap() >= 100));
        }
    });
    assert_eq!(runs(&sandbox), 100 + 32 * 8);
    assert!(sandbox.data().join("ledgers-v1").exists());
}

#[test]
fn a_fold_that_is_killed_loses_and_doubles_nothing() {
    let sandbox = Sandbox::new();
    append(&sandbox, [json!({})]);
    assert_eq!(runs(&sandbox), 1);
    append(&sandbox, (0..15_000).map(|_| json!({})));
    let (database, journal) = (sandbox.data().join("rtk.db"), sandbox.data().join("rtk.db-journal"));
    let size = || database.metadata().unwrap().len();
    let empty = size();
    // Once before anything is committed, and once as a commit writes or just after.
    for is_time in [&(|| journal.exists()) as &dyn Fn() -> bool, &|| size() > empty] {
        let mut import =
            sandbox.command(RTK).arg("gain").env("TZ", "UTC").stdout(Stdio::null()).spawn().unwrap();
        eventually("the import writes", || is_time() || size() > empty);
        import.kill().unwrap();
        import.wait().unwrap();
    }
    let total = &gain(&sandbox, &[])["total"];
    assert_eq!([&total["runs"], &total["saved_tokens"]], [15_001, 15_001 * 90]);
}

#[test]
fn a_record_that_arrives_in_parts_or_in_a_sealed_file_is_counted_once() {
    use std::io::Write;
    let sandbox = Sandbox::new();
    append_long_records(&sandbox, 10);
    append(&sandbox, [json!({"session": "s".repeat(2_000)})]);
    let mut slow = fs::File::options().append(true).open(sandbox.data().join("ledger-v1.jsonl")).unwrap();
    slow.write_all(b"\n{torn\n{\"event\":\"run\",").unwrap();
    assert_eq!(runs(&sandbox), 11);
    assert!(!sandbox.data().join("ledger-v1.jsonl").exists());
    slow.write_all(br#""time_ms":18446744073709551615,"raw_bytes":18446744073709551615}"#).unwrap();
    append(&sandbox, [json!({})]);
    assert_eq!([runs(&sandbox), runs(&sandbox)], [13, 13]);

    slow.set_modified(SystemTime::now() - Duration::from_secs(91 * 24 * 60 * 60)).unwrap();
    sandbox.rtk(&["gc"]);
    assert_eq!(sandbox.data().join("ledgers-v1").read_dir().unwrap().count(), 0);
    assert_eq!(runs(&sandbox), 13);
}

#[test]
fn a_version_1_database_is_read_and_added_to() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.data().join("rtk.db"), VERSION_1);
    append(&sandbox, [json!({})]);
    let total = &gain(&sandbox, &[])["total"];
    assert_eq!(
        [&total["runs"], &total["saved_tokens"], &total["recalls"], &total["refusals"]],
        [3, 90 + 840, 1, 1]
    );
}

#[test]
fn another_programs_database_and_a_newer_one_are_never_changed() {
    let with = |at: usize, field: [u8; 4]| [&VERSION_1[..at], &field, &VERSION_1[at + 4..]].concat();
    for (bytes, code, said) in
        [(with(68, [0; 4]), 0, "rtk.accounts.db"), (with(60, [0, 0, 0, 99]), 1, "newer rtk")]
    {
        let sandbox = Sandbox::new();
        let path = sandbox.data().join("rtk.db");
        sandbox.write(&path, &bytes);
        append(&sandbox, [json!({})]);
        let ran = sandbox.rtk(&["gain"]);
        assert!(ran.code == code && ran.stderr.contains(said), "{ran:?}");
        assert_eq!(ran.stdout.contains("1 run,"), code == 0);
        assert_eq!(sandbox.rtk(&["gc"]).code, 0);
        assert!(fs::read(path).unwrap() == bytes);
    }
}

#[test]
fn a_damaged_database_is_kept_aside_and_made_again() {
    let scribbled = [&VERSION_1[..4096], &vec![0xAB; VERSION_1.len() - 4096]].concat();
    for bytes in [b"not a database".to_vec(), VERSION_1[..5000].to_vec(), scribbled] {
        let sandbox = Sandbox::new();
        sandbox.write(sandbox.data().join("rtk.db"), &bytes);
        append(&sandbox, [json!({})]);
        let ran = sandbox.rtk(&["gain"]);
        assert!(ran.stdout.contains("1 run,") && ran.stderr.contains("damaged"), "{ran:?}");
        let files = sandbox.data().read_dir().unwrap().map(|entry| entry.unwrap().path());
        assert!(files.filter_map(|path| fs::read(path).ok()).any(|kept| kept == bytes));
    }
}

#[test]
fn the_database_can_be_moved_but_not_over_a_users_file() {
    let sandbox = Sandbox::new();
    append(&sandbox, [json!({})]);
    sandbox.global_settings("[tracking]\ndatabase_path = '~/books/mine.db'\n");
    assert_eq!(runs(&sandbox), 1);
    assert!(sandbox.home.join("books/mine.db").exists() && !sandbox.data().join("rtk.db").exists());
    sandbox.write("notes.txt", "mine");
    let ran = run(sandbox.command(RTK).arg("gain").env("RTK_DB_PATH", "notes.txt"), b"");
    assert!(ran.stdout.contains("1 run,") && ran.stderr.contains("notes.accounts.db"), "{ran:?}");
    assert_eq!(sandbox.read("notes.txt"), "mine");
}
