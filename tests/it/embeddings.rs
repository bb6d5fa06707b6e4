//! `rtk model pull`, and search with and without a model.

#[path = "../../crates/embed/tests/it/tiny_model.rs"]
mod tiny_model;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::sandbox::{Sandbox, assert_has, eventually};

/// No word of it is in the project.
const QUERY: &str = "precipitation outlook";

fn project() -> Sandbox {
    Sandbox::with(&[
        ("rain.py", "def rain_forecast(rain, forecast): pass\n"),
        ("till.py", "def charge_card(amount, currency): pass\n"),
        ("tree.py", "def rotate_left(node): pass\n"),
    ])
}

fn project_with_model() -> Sandbox {
    let sandbox = project();
    tiny_model::write(&sandbox.home.join("model"), &[&["rain", "precipitation"], &["forecast", "outlook"]]);
    sandbox.global_settings("embeddings.model_folder = '~/model'");
    sandbox
}

fn assert_words_answer_and_one_line_says(sandbox: &Sandbox, why: &str) {
    let ran = sandbox.rtk(&["rgai", "charge"]);
    assert!(ran.code == 0 && ran.stdout.contains("till.py"), "{ran:?}");
    let lines: Vec<_> = ran.stderr.lines().filter(|line| !line.contains("runs on the CPU")).collect();
    assert!(lines.len() == 1 && lines[0].contains(why), "{ran:?}");
}

fn finds_by_meaning(sandbox: &Sandbox) -> bool {
    let ran = sandbox.rtk(&["rgai", QUERY, "--max", "1"]);
    ran.stdout.contains("rain.py") && !ran.stderr.contains("by words")
}

/// A server on loopback that gives one response.
fn endpoint_that_sends(body: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
        stream.write_all(format!("HTTP/1.0 200 OK\r\n\r\n{body}").as_bytes()).unwrap();
    });
    endpoint
}

#[test]
fn without_a_model_nothing_is_said_or_fetched() {
    let sandbox = project();
    assert_has(&sandbox.rtk(&["rgai", "charge"]).succeeded_quietly(), &["till.py"]);
    assert!(!sandbox.rtk(&["index", "run"]).succeeded_quietly().contains("embedded"));
    assert!(!sandbox.rtk(&["init"]).stderr.contains("MiniLM"));
    assert!(!sandbox.data().join("models").exists());
}

#[test]
fn index_run_embeds_only_what_changed() {
    let sandbox = project_with_model();
    assert_has(&sandbox.rtk(&["index", "run"]).stdout, &["embedded 6 chunks"]);
    assert!(finds_by_meaning(&sandbox));
    assert_has(&sandbox.rtk(&["index", "run"]).stdout, &["embedded 0 chunks"]);
    sandbox.write("tree.py", "def rotate_right(node): pass\n");
    assert_has(&sandbox.rtk(&["index", "run", "--json"]).stdout, &["\"embedded\":2"]);
    sandbox.write(".rtk.toml", "embeddings.enabled = false");
    assert!(!finds_by_meaning(&sandbox));
}

#[test]
fn a_query_answers_at_once_and_the_vectors_follow_even_after_damage() {
    let sandbox = project_with_model();
    for _ in 0..2 {
        assert_words_answer_and_one_line_says(&sandbox, "0% of the code was searched by meaning");
        eventually("the vectors are made", || finds_by_meaning(&sandbox));
        assert_has(&sandbox.rtk(&["index", "run"]).stdout, &["embedded 0 chunks"]);
        sandbox
            .bash("find ~ -name vectors.db | while read -r file; do seq 999 > \"$file\"; done")
            .succeeded();
    }
}

#[test]
fn a_model_that_cannot_be_used_leaves_the_words() {
    let sandbox = project();
    sandbox.write(sandbox.data().join("models/Xenova/all-MiniLM-L6-v2/onnx/model.onnx"), "earlier");
    assert_words_answer_and_one_line_says(&sandbox, "earlier format; run rtk model pull");
    tiny_model::write(&sandbox.data().join("models").join(rtk_embed::MINI_LM.repository), &[]);
    assert_words_answer_and_one_line_says(&sandbox, "it is damaged; rtk model pull repairs");
    sandbox.global_settings("embeddings.model_folder = '~/model'");
    assert_words_answer_and_one_line_says(&sandbox, "has no model.safetensors");
    tiny_model::write(&sandbox.home.join("model"), &[]);
    sandbox.write(sandbox.home.join("model/model.safetensors"), "junk");
    assert_words_answer_and_one_line_says(&sandbox, "no safetensors file");
    assert_has(&sandbox.rtk(&["index", "run"]).succeeded(), &["indexed 3"]);
}

#[test]
fn notes_are_found_by_meaning() {
    let sandbox = project_with_model();
    sandbox.rtk(&["memory", "set", "rain", "forecast"]).succeeded();
    assert_has(&sandbox.rtk(&["memory", "search", QUERY]).succeeded(), &["rain"]);
}

#[test]
fn pull_asks_hf_endpoint_and_keeps_no_tampered_file() {
    let endpoint = endpoint_that_sends(" ".repeat(rtk_embed::MINI_LM.files[0].bytes));
    let sandbox = project();
    let ran = sandbox.bash(&format!("HF_ENDPOINT={endpoint} rtk model pull"));
    assert!(ran.code == 1 && ran.stderr.contains("SHA-256"), "{ran:?}");
    assert_eq!(sandbox.bash("find ~ -path '*/models/*' -type f").stdout, "");
    sandbox.rtk(&["rgai", "charge"]).succeeded_quietly();
}

#[test]
fn init_on_a_terminal_downloads_only_after_a_yes_and_survives_a_failure() {
    let sandbox = project();
    sandbox.rtk(&["init", "-g", "--auto-patch"]).succeeded();
    let init = |answer: &str| {
        let endpoint = endpoint_that_sends(String::new());
        let line = format!("echo {answer} | HF_ENDPOINT={endpoint} script -qec 'rtk init -g' /dev/null");
        sandbox.bash(&line).succeeded()
    };
    assert_has(&init("n"), &["all-MiniLM-L6-v2 (91 MB)"]);
    assert!(!sandbox.data().join("models").exists());
    assert_has(&init("y"), &["cannot download config.json", "rtk model pull tries again"]);
}
