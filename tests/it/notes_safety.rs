//! Nothing loses a note: not a clean, damage, another version, a crowd of writers or a kill.

use std::fs;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rtk_notes::{Origin, Place, Store};

use crate::notes::{memory, repository};
use crate::sandbox::{RGT, RTK, Sandbox};

/// Written by the first release of the store. Never make it again: later versions must open it as it is.
const VERSION_1: &[u8] = include_bytes!("fixtures/notes-v1.db");
const FILE: &str = ".rtk/rtk.db";

fn store(sandbox: &Sandbox) -> Store {
    Store::new(Place::new(&sandbox.project, Some(&sandbox.data())), rtk_redact::Redactor::off())
}

fn bytes(sandbox: &Sandbox) -> Vec<u8> {
    fs::read(sandbox.project.join(FILE)).unwrap()
}

#[test]
fn a_store_of_version_1_opens() {
    let sandbox = repository();
    sandbox.write(FILE, VERSION_1);
    assert_eq!(memory(&sandbox, &["get", "db_port"]), "5433\n[possibly stale: db.toml is gone]\n");
    assert!(memory(&sandbox, &["history", "old"]).ends_with("deleted: gone\n"));
    assert!(memory(&sandbox, &["search", "端口"]).starts_with("配置: "));
    assert!(memory(&sandbox, &["search", "racing"]).starts_with("thought:1: "));
    assert_eq!(memory(&sandbox, &["set", "db_port", "1"]), "updated db_port\n");
}

#[test]
fn without_tracking_no_copy_is_begun() {
    let sandbox = repository();
    sandbox.global_settings("tracking.enabled = false");
    assert!(sandbox.rtk(&["memory", "set", "a", "1"]).stderr.contains("no copy to outlast"));
    let derive = "$rgt derive --parents $($rgt record n.txt | cut -d' ' -f1) --operation EXPRESSION --expression a --result 5";
    let ran = sandbox.bash(&format!("rgt={RGT}; echo rent 5 > n.txt && {derive} >&2 && rtk memory get a"));
    assert!(ran.stdout == "1\n" && !sandbox.data().exists(), "{ran:?}");
}

#[test]
fn git_clean_loses_nothing_even_after_tracking_is_turned_off() {
    let sandbox = repository();
    sandbox
        .bash("rtk memory set a 1 && rtk memory set a 2 && rtk memory set b 3 && rtk memory delete b")
        .succeeded();
    let all = "rtk memory export && rtk memory history a && rtk memory history b && rtk memory search idea";
    let before = sandbox.bash(&format!("rtk think an idea >&2 && {all}")).succeeded();
    sandbox.global_settings("tracking.enabled = false");
    assert!(sandbox.bash("git clean -fdxq && rtk status").succeeded().contains("restored on next use"));
    assert_eq!(sandbox.bash(all).succeeded(), before);
    assert_eq!(store(&sandbox).origin().unwrap(), Origin::Own);
}

#[test]
fn a_store_and_a_copy_that_went_separate_ways_are_merged() {
    let sandbox = repository();
    sandbox
        .bash("rtk memory set a 1 && rtk memory set both old && rtk think idea && git clean -fdxq")
        .succeeded();
    sandbox.bash("export XDG_DATA_HOME=~/other; rtk memory set b 2 && rtk memory set both new").succeeded();
    assert_eq!(memory(&sandbox, &["list"]), "a: 1\nb: 2\nboth: new\n");
    assert_eq!(memory(&sandbox, &["history", "both"]).lines().count(), 2);
    assert_eq!(
        sandbox.bash("git clean -fdxq && rtk memory get b && rtk memory get thought:1").succeeded(),
        "2\nidea\n"
    );
}

#[test]
fn a_store_from_elsewhere_stays_foreign_and_a_moved_one_stays_own() {
    let sandbox = repository();
    sandbox.write(FILE, VERSION_1);
    for line in ["true", "rtk memory set a 1", "git clean -fdxq"] {
        sandbox.bash(line).succeeded();
        assert_eq!(store(&sandbox).origin().unwrap(), Origin::Foreign, "{line}");
    }
    let mut sandbox = repository();
    sandbox.bash("rtk memory set a 1 && mv \"$PWD\" ../moved").succeeded();
    sandbox.project.set_file_name("moved");
    assert_eq!(store(&sandbox).origin().unwrap(), Origin::Own);
}

#[test]
fn a_newer_store_and_another_programs_are_refused_and_left_whole() {
    // The last bytes of `user_version` and `application_id` in SQLite's header.
    for (offset, cause) in [(63, "newer rtk"), (71, "another program's")] {
        let (sandbox, mut database) = (repository(), VERSION_1.to_vec());
        database[offset] = 200;
        sandbox.write(FILE, &database);
        for line in ["rtk memory set a 1", "rtk memory list", "rtk think idea", "rtk doctor >&2"] {
            let ran = sandbox.bash(line);
            assert!(ran.code == 1 && ran.stderr.contains(cause), "{line}: {ran:?}");
        }
        assert!(bytes(&sandbox) == database);
    }
}

#[test]
fn damage_is_kept_aside_and_made_good_from_the_other_file() {
    let damages: [fn(&mut Vec<u8>); 3] =
        [|file| file[..50].fill(7), |file| file[4096..].fill(7), |file| file.truncate(5000)];
    for (damage, in_copy) in damages.into_iter().flat_map(|damage| [(damage, false), (damage, true)]) {
        let sandbox = repository();
        memory(&sandbox, &["set", "a", "1"]);
        let path = if in_copy { store(&sandbox).place().copy().unwrap() } else { sandbox.project.join(FILE) };
        let mut damaged = fs::read(&path).unwrap();
        damage(&mut damaged);
        fs::write(&path, &damaged).unwrap();

        let ran = sandbox.rtk(&["memory", "set", "b", "2"]);
        let aside = ran.stderr.lines().find_map(|line| line.split_once("kept aside as "));
        assert!(fs::read(aside.unwrap_or_else(|| panic!("{ran:?}")).1).unwrap() == damaged);
        assert_eq!(sandbox.bash("git clean -fdxq && rtk memory list").succeeded(), "a: 1\nb: 2\n");
    }
}

#[test]
fn no_note_is_written_through_a_link() {
    let sandbox = repository();
    let ran = sandbox.bash("mkdir .rtk && ln -s ~/target .rtk/rtk.db && rtk memory set a 1");
    assert!(ran.code == 1 && ran.stderr.contains("is a link"), "{ran:?}");
    assert!(!sandbox.home.join("target").exists());
}

/// Says whether the note was acknowledged. Only a kill may keep it from being so.
fn set_and_kill(sandbox: &Sandbox, key: &str, after: Option<Duration>) -> bool {
    let mut command = sandbox.command(RTK);
    command.args(["memory", "set", key, key]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    if let Some(delay) = after {
        std::thread::sleep(delay);
        child.kill().unwrap();
    }
    let output = child.wait_with_output().unwrap();
    assert!(output.stderr.is_empty() && (after.is_some() || output.status.success()), "{output:?}");
    !output.stdout.is_empty()
}

fn assert_in_copy_and_store(sandbox: &Sandbox, keys: &[String]) {
    sandbox.bash("mv .rtk ../store").succeeded();
    let from_copy = memory(sandbox, &["list", "--limit", "9999"]);
    sandbox.bash("rm -r .rtk ~/.local && mv ../store .rtk").succeeded();
    for listed in [from_copy, memory(sandbox, &["list", "--limit", "9999"])] {
        keys.iter().for_each(|key| assert!(listed.contains(&format!("{key}: {key}\n")), "{key} is lost"));
    }
    assert!(store(sandbox).inspect(true).unwrap().is_some());
}

#[test]
fn sixteen_writers_among_kills_and_upkeep_lose_no_acknowledged_note() {
    let (sandbox, is_over) = (&repository(), &AtomicBool::new(false));
    let keys = std::thread::scope(|scope| {
        for line in ["rtk gc", "rtk context add task same && rtk context compact", "rtk index run"] {
            scope.spawn(move || {
                while !is_over.load(Ordering::Relaxed) {
                    let ran = sandbox.bash(line);
                    assert!(ran.code == 0 && !ran.stderr.contains("locked"), "{line}: {ran:?}");
                    std::thread::sleep(Duration::from_millis(100));
                }
            });
        }
        let write = move |writer: u64| {
            let mut rng = fastrand::Rng::with_seed(writer);
            let mut delay = |round| (round % 2 == 1).then(|| Duration::from_millis(rng.u64(..300)));
            let keys = (0..8).map(|round| (format!("w{writer}r{round}"), delay(round)));
            keys.filter(|(key, delay)| set_and_kill(sandbox, key, *delay))
                .map(|(key, _)| key)
                .collect::<Vec<_>>()
        };
        let writers: Vec<_> = (0..16).map(|writer| scope.spawn(move || write(writer))).collect();
        let results: Vec<_> = writers.into_iter().map(|writer| writer.join()).collect();
        is_over.store(true, Ordering::Relaxed);
        results.into_iter().flat_map(Result::unwrap).collect::<Vec<_>>()
    });
    assert!(keys.len() >= 64);
    assert_in_copy_and_store(sandbox, &keys);
}

/// In a crowd most kills hit a writer that is only waiting. These hit the one that holds the lock.
#[test]
fn a_kill_at_any_step_of_a_write_loses_nothing_before_it() {
    const STEPS: u32 = 30;
    let (sandbox, mut keys) = (repository(), Vec::new());
    for step in 0..STEPS {
        let (whole, cut, start) = (format!("whole{step}"), format!("cut{step}"), Instant::now());
        keys.extend(set_and_kill(&sandbox, &whole, None).then_some(whole));
        keys.extend(set_and_kill(&sandbox, &cut, Some(start.elapsed() * step / STEPS)).then_some(cut));
    }
    assert_in_copy_and_store(&sandbox, &keys);
}
