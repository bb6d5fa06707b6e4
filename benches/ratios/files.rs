//! The peak memory of the commands that read a large file, beside that for a file a tenth of its size.

use std::fs::File;
use std::io::{BufWriter, Write};

use crate::measure::{Job, peak_megabytes};
use crate::sandbox::{RTK, Sandbox};

const BYTES: usize = 33_000_000;

/// A file's name, its start, its nth record and its end, and the commands that read it.
type Case = (&'static str, &'static str, fn(usize) -> String, &'static str, &'static [&'static str]);

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("a.csv", "id,name,amount,day\n", |n| format!("{n},item {n},{}.50,2024-01-{:02}\n", n % 997, n % 28 + 1), "",
        &["read --digest", "read --level none", "read --from 90000 --to 90010", "read --tail-lines 10"]),
    ("a.json", "{", |n| format!("\"u_{n:07}\": {{\"id\": {n}, \"tags\": [\"a\"]}},"), "}", &["read --digest", "json"]),
    ("a.jsonl", "", |n| format!("{{\"id\": {n}, \"tags\": [\"a\"]}}\n"), "", &["read --digest"]),
    ("package-lock.json", "{\"lockfileVersion\": 3, \"packages\": {\n",
        |n| format!("\"node_modules/p{n}\": {{\"version\": \"1.0.0\", \"description\": \"{:300}\"}},\n", ""), "}}",
        &["read --digest"]),
    ("Cargo.lock", "", |n| format!("[[package]]\nname = 'p{n}'\nversion = '1.0.0'\nchecksum = '{:200}'\n", ""), "",
        &["read --digest"]),
    ("a.log", "", |n| format!("2024-01-01 12:00:00 INFO worker {} copied {n} rows\n", n % 9), "", &["log"]),
];

pub fn print_ratios() {
    println!("{:<50}{:>10}{:>10}", "peak memory for a file of", "3.3 MB", "33 MB");
    let sandbox = Sandbox::new();
    for (name, start, record, end, commands) in CASES {
        let [small, large] = [BYTES / 10, BYTES].map(|bytes| {
            // A child's peak includes its parent's, so the text is not held here.
            let mut file = BufWriter::new(File::create(sandbox.project.join(name)).unwrap());
            let records = (0..).map(record).take(bytes / record(100_000).len());
            [start.to_string()]
                .into_iter()
                .chain(records)
                .for_each(|text| file.write_all(text.as_bytes()).unwrap());
            file.write_all(end.as_bytes()).and_then(|()| file.flush()).unwrap();
            let peak = |command: &&str| {
                let args: Vec<_> = command.split(' ').chain([*name]).collect();
                peak_megabytes(Job::new(&sandbox, RTK.as_ref(), &args))
            };
            commands.iter().map(peak).collect::<Vec<_>>()
        });
        for (command, (small, large)) in commands.iter().zip(small.iter().zip(large)) {
            println!("{:<50}{small:>7} MB{large:>7} MB", format!("rtk {command} {name}"));
        }
    }
}
