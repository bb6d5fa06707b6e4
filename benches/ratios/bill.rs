//! `rtk bill` on a gigabyte of Claude Code's transcripts, against a tenth of that. `RTK_BENCH_BILL_MB` sets another size.
//!
//! Half of the bytes are one conversation. Each step is a request and a result of up to 6 KB.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::time::Instant;

use serde_json::{Value, json};

use crate::measure::{Job, peak_megabytes};
use crate::sandbox::{RTK, Sandbox};

const STEPS_A_CONVERSATION: u64 = 100;

pub fn print_ratios() {
    let megabytes: usize = std::env::var("RTK_BENCH_BILL_MB").map_or(1_000, |size| size.parse().unwrap());
    let [(small_seconds, small_peak, _), (seconds, peak, requests)] =
        [megabytes * 100_000, megabytes * 1_000_000].map(measure);
    println!("\nbill, {megabytes} MB with {requests} requests: {seconds:.1} s, peak {peak} MB");
    let (time, memory) = (seconds / small_seconds, peak as f64 / small_peak as f64);
    println!("against a tenth of that: {time:.1} times the time, {memory:.2} times the memory");
}

fn measure(bytes: usize) -> (f64, i64, u64) {
    let sandbox = Sandbox::new();
    let requests = write_conversations(&sandbox, bytes);
    let line = format!("exec {RTK} bill --format json > report.json");
    let started = Instant::now();
    let peak = peak_megabytes(Job::new(&sandbox, "sh".as_ref(), &["-c", &line]));
    let seconds = started.elapsed().as_secs_f64();
    let report: Value = serde_json::from_str(&sandbox.read("report.json")).unwrap();
    assert_eq!(report["total"]["requests"], requests);
    (seconds, peak, requests)
}

fn write_conversations(sandbox: &Sandbox, bytes: usize) -> u64 {
    let folder = sandbox.home.join(".claude/projects/shop");
    fs::create_dir_all(&folder).unwrap();
    let create = |step| BufWriter::new(File::create(folder.join(format!("{step}.jsonl"))).unwrap());
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut file, mut written, mut step) = (create(0), 0, 0);
    while written < bytes {
        step += 1;
        let (id, command) = (format!("id{step}"), format!("script{} --all | tail", rng.u16(..500)));
        let usage = json!({ "input_tokens": 3, "output_tokens": 200, "cache_creation_input_tokens": 1_000,
            "cache_read_input_tokens": 20_000 + step % STEPS_A_CONVERSATION * 1_000 });
        let reply = json!({ "type": "assistant", "cwd": sandbox.project, "timestamp": "2026-03-01T12:00:00Z",
            "message": { "id": id, "model": "claude-sonnet-5-6", "usage": usage,
                "content": [{ "type": "tool_use", "id": id, "name": "Bash", "input": { "command": command } }] } });
        let output = "copied a batch of rows to disk\n".repeat(rng.usize(..200));
        let result = json!({ "type": "user",
            "message": { "content": [{ "type": "tool_result", "tool_use_id": id, "content": output }] } });
        let records = format!("{reply}\n{result}\n");
        file.write_all(records.as_bytes()).unwrap();
        written += records.len();
        if written > bytes / 2 && step % STEPS_A_CONVERSATION == 0 {
            file = create(step);
        }
    }
    step
}
