//! The code index on a real code base, which `RTK_BENCH_CODEBASE` names. It is copied, never changed.

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::measure::{Job, medians_of, peak_megabytes};
use crate::sandbox::{RTK, Sandbox};

const QUERY: &str = "parse the header of a request";
/// In Django, its trace fills the answer.
const TRACED: &str = "Model.save";
/// From Django. In another code base they are misses, which take longer.
const NAMES: &str =
    "QuerySet.filter,Query.add_q,Model.save_base,BaseHandler.get_response,URLResolver.resolve,reverse";
const MAX_READ_RATIO: f64 = 3.0;
const QUERY_ROUNDS: usize = 30;
const FIRST_INDEX_ROUNDS: usize = 3;
const COPIES: usize = 10;

/// A peer takes part if it has `index run`.
pub fn print_ratios(codebase: &Path, peers: &[PathBuf]) {
    let sandbox = repository_of(codebase, 1);
    let has_index = |peer: &&PathBuf| {
        crate::sandbox::run(sandbox.command(peer).args(["index", "run", "--help"]), b"").code == 0
    };
    let programs: Vec<&Path> =
        peers.iter().filter(has_index).map(PathBuf::as_path).chain([RTK.as_ref()]).collect();
    let mut best = vec![(f64::MAX, 0); programs.len()];
    for _ in 0..FIRST_INDEX_ROUNDS {
        for (program, best) in programs.iter().zip(&mut best) {
            let (seconds, peak) = first_index(&sandbox, program);
            *best = (seconds.min(best.0), peak);
        }
    }
    println!("\n{:<44}{:>10}{:>14}", "first index, best of three", "seconds", "peak");
    for (program, (seconds, peak)) in programs.iter().zip(&best) {
        println!("{:<44}{seconds:>10.2}{peak:>11} MB", crate::name_of(program));
    }
    let once = query_ratio(&sandbox, &["rgai", QUERY]);
    println!("a trace, times git status: {:.2}", query_ratio(&sandbox, &["trace", TRACED]));
    let read = query_ratio(&sandbox, &["read", "--symbol", NAMES]);
    println!("a read of six names, times git status: {read:.2} (limit {MAX_READ_RATIO})");

    let larger = repository_of(codebase, COPIES);
    let rounds = (0..FIRST_INDEX_ROUNDS).map(|_| first_index(&larger, RTK.as_ref()));
    let (seconds, peak) = rounds.min_by(|one, other| one.0.total_cmp(&other.0)).expect("there are rounds");
    let (small_seconds, small_peak) = best[best.len() - 1];
    println!(
        "{COPIES} copies: {:.1} times the time, {:.1} times the memory",
        seconds / small_seconds,
        peak as f64 / small_peak as f64
    );
    println!(
        "a query, times git status: {once:.2}; on {COPIES} copies {:.2}",
        query_ratio(&larger, &["rgai", QUERY])
    );
}

fn first_index(sandbox: &Sandbox, program: &Path) -> (f64, i64) {
    sandbox.bash("rm -rf ~/.local ~/.config");
    let start = Instant::now();
    let peak = peak_megabytes(Job::new(sandbox, program, &["index", "run"]));
    (start.elapsed().as_secs_f64(), peak)
}

fn query_ratio(sandbox: &Sandbox, query: &[&str]) -> f64 {
    let jobs = [Job::new(sandbox, "git".as_ref(), &["status"]), Job::new(sandbox, RTK.as_ref(), query)];
    let [git, query] = medians_of(jobs, QUERY_ROUNDS);
    query / git
}

fn repository_of(codebase: &Path, copies: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    let source = codebase.canonicalize().expect("RTK_BENCH_CODEBASE names a folder");
    let made = sandbox.bash(&format!(
        "for n in $(seq {copies}); do cp -R {} copy$n && rm -rf copy$n/.git; done && git init -q && git add . \
         && git -c user.name=dev -c user.email=dev@example.com -c gc.auto=0 commit -qm start",
        rtk_sh::quote(&source.to_string_lossy())
    ));
    assert_eq!(made.code, 0, "{made:?}");
    sandbox
}
