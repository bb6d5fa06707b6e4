//! `rtk discover` on a gigabyte of transcripts. `RTK_BENCH_DISCOVER_MB` sets another size.
//!
//! They are the recorded transcripts again and again, each time with another of the filters' fixtures as every
//! command and output. Half of the bytes are in one file.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use serde_json::{Value, json};

use crate::measure::{Job, peak_megabytes};
use crate::sandbox::{RTK, Sandbox};
use crate::transcripts::{DATABASE, FILES, install, path_for, recorded};

const RECORDED_LINE: &str = "python3 -B -m unittest -v";
/// Where the recorded command's output starts and ends.
const RECORDED_OUTPUT: [&str; 2] =
    ["test_discount (test_cart.Cart.test_discount) ... FAIL", "FAILED (failures=1)"];
const MAX_OUTPUT_BYTES: usize = 28_000;
const CALLS_A_SESSION: usize = 200;

struct Maker {
    /// Command lines and their outputs.
    cases: Vec<(String, String)>,
    rng: fastrand::Rng,
    calls: u64,
}

pub fn print_ratios() {
    let megabytes: usize = std::env::var("RTK_BENCH_DISCOVER_MB").map_or(1_000, |size| size.parse().unwrap());
    let sandbox = Sandbox::new();
    install(&sandbox, "plain");
    let discover = || {
        let line = format!("exec {RTK} discover --format json > report.json");
        let started = Instant::now();
        let peak = peak_megabytes(Job::new(&sandbox, "sh".as_ref(), &["-c", &line]));
        let seconds = started.elapsed().as_secs_f64();
        let report: Value = serde_json::from_str(&sandbox.read("report.json")).unwrap();
        assert_eq!(report["skipped_records"], json!({ "unknown": 0, "damaged": 0, "oversized": 0 }));
        (peak, seconds, report["commands"]["total"].as_u64().unwrap())
    };
    let (least, _, recorded_calls) = discover();

    let mut maker = Maker { cases: cases(), rng: fastrand::Rng::with_seed(1), calls: 0 };
    let bytes = megabytes * 1_000_000;
    maker.write_sessions(&sandbox, "claude-code", bytes / 2, usize::MAX);
    for (fixture, _) in &FILES[2..] {
        maker.write_sessions(&sandbox, fixture, bytes / 10, CALLS_A_SESSION);
    }
    maker.write_parts(&sandbox, bytes / 10);

    let (peak, seconds, calls) = discover();
    assert_eq!(calls, recorded_calls + maker.calls);
    println!("\ndiscover, {megabytes} MB with {calls} commands: {seconds:.0} s, peak {peak} MB");
    println!("{:.2} times the peak for the recorded transcripts alone", peak as f64 / least as f64);
}

fn cases() -> Vec<(String, String)> {
    let within =
        |folder: &Path| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/filters/tests/fixtures");
    let case = |folder: &Path| {
        let case: toml::Table = fs::read_to_string(folder.join("case.toml")).ok()?.parse().ok()?;
        let output = fs::read_to_string(folder.join("output")).ok()?;
        (output.len() <= MAX_OUTPUT_BYTES).then_some((case["command"].as_str()?.to_owned(), output))
    };
    let mut cases: Vec<_> =
        within(&top).flat_map(|family| within(&family)).filter_map(|folder| case(&folder)).collect();
    cases.sort();
    cases
}

fn in_json(text: &str) -> String {
    let quoted = json!(text).to_string();
    quoted[1..quoted.len() - 1].into()
}

impl Maker {
    /// The records of the recorded call, with another command and output. No two outputs are the same.
    fn call(&mut self, records: &str) -> String {
        self.calls += 1;
        let (line, output) = &self.cases[self.rng.usize(..self.cases.len())];
        let output = in_json(&format!("{output}run {}", self.calls));
        // Codex keeps the arguments as JSON within JSON.
        let line = if records.contains("exec_command") { in_json(&in_json(line)) } else { in_json(line) };
        let records = records.replace(RECORDED_LINE, &line);
        let (mut made, mut rest) = (String::new(), records.as_str());
        while let Some((before, within)) = rest.split_once(RECORDED_OUTPUT[0]) {
            made.extend([before, &output]);
            rest = within.split_once(RECORDED_OUTPUT[1]).unwrap().1;
        }
        made + rest
    }

    fn write_sessions(&mut self, sandbox: &Sandbox, fixture: &str, bytes: usize, calls_each: usize) {
        let text = recorded(sandbox, "plain", &format!("{fixture}.jsonl"));
        let opening: String = text.split_inclusive('\n').take(1).collect();
        let records: String = text.split_inclusive('\n').filter(is_of_the_call).collect();
        let mut written = 0;
        while written < bytes {
            let path = path_for(sandbox, fixture, &self.calls.to_string());
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            let mut file = BufWriter::new(File::create(path).unwrap());
            file.write_all(opening.as_bytes()).unwrap();
            for _ in 0..calls_each {
                let call = self.call(&records);
                file.write_all(call.as_bytes()).unwrap();
                written += call.len();
                if written >= bytes {
                    break;
                }
            }
        }
    }

    fn write_parts(&mut self, sandbox: &Sandbox, bytes: usize) {
        let database = rusqlite::Connection::open(sandbox.home.join(DATABASE)).unwrap();
        database.execute_batch("PRAGMA foreign_keys = OFF; BEGIN").unwrap();
        let query = "SELECT id, data FROM part WHERE instr(data, ?1)";
        let (id, data): (String, String) =
            database.query_row(query, [RECORDED_LINE], |row| row.try_into()).unwrap();
        let copy = "INSERT INTO part SELECT ?1, message_id, session_id, time_created, time_updated, ?2 \
            FROM part WHERE id = ?3";
        let mut written = 0;
        while written < bytes {
            let call = self.call(&data);
            database.execute(copy, (self.calls.to_string(), &call, &id)).unwrap();
            written += call.len();
        }
        database.execute_batch("COMMIT").unwrap();
    }
}

fn is_of_the_call(record: &&str) -> bool {
    record.contains(RECORDED_LINE) || record.contains(RECORDED_OUTPUT[0])
}
