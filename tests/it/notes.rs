//! `rtk memory set`, `get` and the rest, and `rtk think`.

use serde_json::Value;

use crate::sandbox::{Sandbox, fake_token};

pub fn repository() -> Sandbox {
    let sandbox = Sandbox::with(&[("src/db.py", "PORT = 5432\n")]);
    sandbox.commit();
    sandbox
}

#[track_caller]
pub fn memory(sandbox: &Sandbox, args: &[&str]) -> String {
    sandbox.rtk(&[&["memory"], args].concat()).succeeded()
}

fn found(sandbox: &Sandbox, query: &str) -> Vec<String> {
    let found: Value = serde_json::from_str(&memory(sandbox, &["search", query, "--json"])).unwrap();
    found["hits"].as_array().unwrap().iter().map(|hit| hit["key"].as_str().unwrap().into()).collect()
}

#[test]
fn overwritten_and_deleted_values_stay_in_the_history() {
    let sandbox = repository();
    assert_eq!(memory(&sandbox, &["set", "db_port", "5432"]), "saved db_port\n");
    assert_eq!(sandbox.bash("echo 5433 | rtk memory set db_port -").succeeded(), "updated db_port\n");
    assert_eq!(memory(&sandbox, &["get", "db_port"]), "5433\n");
    let ran = sandbox.rtk(&["memory", "get", "dbport"]);
    assert_eq!((ran.code, &*ran.stderr), (1, "rtk: no note \"dbport\"; nearest: db_port\n"));
    assert!(found(&sandbox, "5432").is_empty());

    memory(&sandbox, &["delete", "db_port"]);
    assert_eq!(memory(&sandbox, &["list"]), "no notes\n");
    let history = memory(&sandbox, &["history", "db_port"]);
    let fates: Vec<_> = history.lines().map(|line| line.split_once(' ').unwrap().1).collect();
    assert_eq!(fates, ["deleted: 5433", "overwritten: 5432"]);
    assert_eq!(sandbox.bash("git status --porcelain").succeeded(), "");
}

#[test]
fn reading_makes_no_store() {
    let sandbox = repository();
    sandbox
        .bash("rtk memory list && rtk memory search x && rtk memory export && ! rtk memory delete x")
        .succeeded();
    assert!(!sandbox.project.join(".rtk").exists() && !sandbox.data().exists());
}

#[test]
fn subfolders_and_worktrees_share_the_notes_and_judge_staleness_by_their_own_files() {
    let sandbox = repository();
    sandbox
        .bash("git worktree add -q ../other && cd ../other/src && rtk memory set port 5432 --about db.py")
        .succeeded();
    assert_eq!(sandbox.bash("cd src && touch db.py && rtk memory get port").succeeded(), "5432\n");
    sandbox.write("src/db.py", "PORT = 5433\n");
    assert_eq!(memory(&sandbox, &["get", "port"]), "5432\n[possibly stale: src/db.py changed]\n");
    assert_eq!(sandbox.bash("cd ../other && rtk memory get port").succeeded(), "5432\n");

    assert_eq!(memory(&sandbox, &["set", "port", "5433"]), "updated port, about src/db.py\n");
    memory(&sandbox, &["set", "layout", "one module", "--about", "src"]);
    assert!(!memory(&sandbox, &["list"]).contains("stale"));
    sandbox.bash("git worktree remove ../other && mv src/db.py src/base.py").succeeded();
    assert_eq!(
        memory(&sandbox, &["list"]),
        "layout: one module [possibly stale: src changed]\nport: 5433 [possibly stale: src/db.py is gone]\n"
    );
}

#[test]
fn search_takes_any_text_in_any_script() {
    let sandbox = repository();
    for (key, value) in [
        ("auth-tokens", "Rotated hourly; see parseHttpHeader"),
        ("release", "Deployments are running from the café's branch, and need auth"),
        ("mapping", "a:b means \"host\" to port"),
        ("zh", "数据库的端口是五千"),
        ("ja", "テストはローカルで実行する"),
        ("ko", "데이터베이스는 느리다"),
        ("ru", "Ошибки пишутся в журнал"),
        ("hi", "डेटाबेस धीमा है"),
        ("ttl", "The expiry is short"),
    ] {
        memory(&sandbox, &["set", key, value]);
    }
    #[rustfmt::skip]
    let cases: &[(&str, &[&str])] = &[
        ("auth-tokens", &["auth-tokens"]), ("auth", &["auth-tokens", "release"]), ("rotating", &["auth-tokens"]),
        ("header", &["auth-tokens"]), ("deploy", &["release"]), ("runn", &["release"]), ("CAFE", &["release"]),
        ("how do we deploy on fridays?", &["release"]), ("a:b", &["mapping"]), ("\"", &["mapping"]),
        ("端口", &["zh"]), ("库", &["zh"]), ("ローカル", &["ja"]), ("데이터베이스", &["ko"]), ("ошибка", &["ru"]),
        ("expire", &["ttl"]), ("expired", &["ttl"]), ("shoring", &[]),
        ("डेटाबेस", &["hi"]), ("", &[]), ("*", &[]), ("NEAR(x y) OR ^z", &[]), ("-x", &[]), ("\u{301}", &[]),
    ];
    for (query, keys) in cases {
        assert_eq!(found(&sandbox, query), *keys, "{query}");
    }
}

#[test]
fn a_word_that_most_notes_have_still_narrows_a_search() {
    let sandbox = repository();
    let notes: String =
        (0..600).map(|number| format!("note n{number}\n| service {}\n", number % 300)).collect();
    sandbox.write("notes.txt", format!("rtk notes 1\n{notes}note other\n| 299 bottles\n"));
    memory(&sandbox, &["import", "notes.txt"]);
    assert_eq!(found(&sandbox, "services 299"), ["n599", "n299"]);
    assert_eq!(found(&sandbox, "service bottles"), ["other"]);
    assert!(memory(&sandbox, &["search", "service"]).ends_with("raise --limit]\n"));
    assert!(memory(&sandbox, &["list"]).contains("[501 more"));
}

#[test]
fn a_thought_is_answered_briefly_and_found_by_a_snippet() {
    let sandbox = repository();
    let thought = format!("{0} the race is in the cache, {1} {0}", "so then ".repeat(60), fake_token());
    let reply = sandbox.rtk_with_input(&["think"], thought).stdout;
    assert_eq!(reply, "saved thought:1; 1 secret redacted\n");
    assert!(rtk_tokens::count(&reply) <= 16);
    let hit = memory(&sandbox, &["search", "racing", "caches"]);
    assert!(hit.starts_with("thought:1: …") && hit.contains("race is in") && hit.len() < 200, "{hit}");
    assert!(memory(&sandbox, &["get", "thought:1"]).len() > 900);
}

#[test]
fn no_secret_reaches_the_store_or_its_copy() {
    let (sandbox, token) = (repository(), fake_token());
    assert!(memory(&sandbox, &["set", "ci", &format!("use {token}")]).contains("1 secret redacted"));
    assert!(memory(&sandbox, &["set", "db_password", "hunter2xyz"]).contains("1 secret redacted"));
    assert_eq!(memory(&sandbox, &["set", "db_password", "ask the vault"]), "updated db_password\n");
    let ran = sandbox.rtk_with_input(&["memory", "import"], format!("rtk notes 1\nthought\n| {token}\n"));
    assert!(ran.stdout.contains("1 secret redacted"), "{ran:?}");
    assert_eq!(sandbox.rtk(&["memory", "set", &token, "x"]).code, 1);
    assert_eq!(sandbox.bash(&format!("grep -rai -e {} -e hunter2xyz .rtk ~", &token[4..])).code, 1);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let sandbox = repository();
    for (line, cause) in [
        ("rtk memory set k ' '", "the value is empty"),
        ("rtk memory set '' v", "the key is empty"),
        ("rtk think", "the thought is empty"),
        ("yes é | rtk think", "longer than 65536 bytes"),
        ("printf '\\377' | rtk memory set k -", "not UTF-8"),
        ("rtk memory set k v --about nowhere", "nowhere: No such file"),
        ("rtk memory set k v --about ..", "outside the project"),
        ("rtk memory import src/db.py", "no export of notes"),
        ("echo rtk notes 3 | rtk memory import", "newer rtk"),
        (
            "printf 'rtk notes 1\\nnote a\\n| b\\n=======' | rtk memory import",
            "line 4 is an unresolved merge",
        ),
        ("printf 'rtk notes 1\\nnote a\\n| b\\nnote c' | rtk memory import", "line 4: the value is empty"),
    ] {
        let ran = sandbox.bash(line);
        assert!(ran.code == 1 && ran.stderr.contains(cause), "{line}: {ran:?}");
    }
    assert!(!sandbox.project.join(".rtk").exists());
}

#[test]
fn export_then_import_gives_the_same_notes() {
    let (from, to) = (repository(), repository());
    let pieces =
        ["\n", "\r\n", " ", "\t", "| ", "\"", "note x", "thought", "\\n", "é", "\u{1b}[0m", "\u{2028}"];
    let mut rng = fastrand::Rng::with_seed(7);
    for number in 0..12 {
        let mut noise = || (0..rng.usize(..6)).map(|_| rng.choice(pieces).unwrap()).collect::<String>();
        let value = format!("{}x{}", noise(), noise());
        memory(&from, &["set", &format!("\"key\" {number}"), &value, "--about", "src"]);
    }
    from.bash("printf 'one\\n\\ntwo' | rtk think").succeeded();
    from.bash("rtk memory set gone 1 && rtk memory set gone 2 && rtk memory delete gone").succeeded();
    from.bash("rtk context add task old && rtk context done 1 && rtk context compact").succeeded();
    from.bash("rtk context add task open && rtk context add decision why").succeeded();
    assert!(!memory(&from, &["export", "--no-history"]).contains("gone"));
    let export = memory(&from, &["export"]);
    // As git checks it out on Windows.
    to.write("notes.txt", export.replace('\n', "\r\n"));
    memory(&to, &["import", "notes.txt"]);
    let all =
        "rtk memory export --json; rtk memory history gone; rtk context show; rtk context show --archived";
    assert_eq!(to.bash(all).succeeded(), from.bash(all).succeeded());
    assert!(to.bash(all).succeeded().contains("deleted: 2") && to.bash(all).succeeded().contains("#2 open"));
    assert_eq!(
        memory(&to, &["import", "notes.txt"]),
        "notes: 0 new, 0 updated, 12 unchanged; thoughts: 0 new\n"
    );
}

/// Run this with scripts/test-embeddings.
#[cfg(feature = "real-model")]
mod real_model {
    use super::*;

    #[test]
    fn meaning_finds_a_note_that_shares_no_word_with_the_query() {
        let sandbox = repository();
        for (key, value) in [("db_port", "5432"), ("logo", "blue on white"), ("standup", "ten every morning")]
        {
            memory(&sandbox, &["set", key, value]);
        }
        assert!(found(&sandbox, "database").is_empty());
        let folder = std::env::var("RTK_TEST_MODEL").expect("run this with scripts/test-embeddings");
        sandbox.global_settings(&format!("embeddings.model_folder = '{folder}'"));
        assert_eq!(found(&sandbox, "database"), ["db_port"]);
        memory(&sandbox, &["set", "logo", "an umbrella in heavy rain"]);
        assert_eq!(found(&sandbox, "wet weather"), ["logo"]);
    }
}
