//! Search by meaning, with the model in the folder that `RTK_BENCH_MODEL` names.

use std::time::Instant;

use crate::measure::{Job, medians_of, peak_megabytes};
use crate::sandbox::{RTK, Sandbox};

const QUERY: [&str; 2] = ["rgai", "parse the header of a request"];
const WORDS: [&str; 8] = ["request", "header", "parse", "cache", "token", "route", "write", "limit"];
const FILES: usize = 10;
const FUNCTIONS_PER_FILE: usize = 10;
const GROWTH: usize = 10;
const QUERY_ROUNDS: usize = 10;

pub fn print_ratios() {
    let Ok(model) = std::env::var("RTK_BENCH_MODEL") else { return };
    let settings = format!("embeddings.model_folder = '{model}'");
    let [(_, small_seconds, small_peak), (large, seconds, peak)] = [FILES, FILES * GROWTH].map(|files| {
        let sandbox = indexed_project(files);
        sandbox.global_settings(&settings);
        let start = Instant::now();
        let peak = peak_megabytes(Job::new(&sandbox, RTK.as_ref(), &["index", "run"]));
        let seconds = start.elapsed().as_secs_f64();
        assert!(
            sandbox.rtk(&["index", "run"]).stdout.contains("embedded 0 chunks"),
            "the model does not work"
        );
        (sandbox, seconds, peak)
    });
    println!(
        "\nembedding {GROWTH} times the code: {:.1} times the time, {:.1} times the memory",
        seconds / small_seconds,
        peak as f64 / small_peak as f64
    );
    let plain = indexed_project(FILES * GROWTH);
    let query = |sandbox| Job::new(sandbox, RTK.as_ref(), &QUERY);
    let [with, without] = medians_of([query(&large), query(&plain)], QUERY_ROUNDS);
    let peak = peak_megabytes(query(&large));
    println!("a query with the model, times one without: {:.1} ({with:.3} s, {peak} MB)", with / without);
}

/// Every function differs from the others, because equal chunks share one vector.
fn indexed_project(files: usize) -> Sandbox {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    let mut name = || [(); 4].map(|()| WORDS[random.usize(..WORDS.len())]).join("_");
    for file in 0..files {
        let mut function = |_| format!("def {}({}):\n    return {}({})\n\n", name(), name(), name(), name());
        sandbox
            .write(format!("part{file}.py"), (0..FUNCTIONS_PER_FILE).map(&mut function).collect::<String>());
    }
    sandbox.rtk(&["index", "run"]).succeeded();
    sandbox
}
