//! Data is not noise: what only looks like progress, codes or repetition stays in the view.

use rtk_filters::{Access, Treatment};

use crate::fixture::{FINISHED, check_plans, default_view_of, lines};

/// Enough noise to make any view worth its change of layout.
fn after_a_build(output: &str) -> String {
    lines(60, |n| format!("   Compiling part{n} v0.1.0")) + FINISHED + output
}

#[test]
fn a_chart_keeps_every_row() {
    for mark in ["█", "▇", "#", "*", "=", "-", "■"] {
        let bar = |n: usize| mark.repeat(n + 1);
        for chart in [
            lines(90, |n| format!("{:<90} {n}%  <= {} ms", bar(n), n * 25)),
            lines(90, |n| format!("latency [{}] {n}% ({} requests)", bar(n), n * 31)),
            lines(90, |n| format!("10:{:02}:00 {} {}", n % 60, bar(n % 40 + 3), n % 40)),
            lines(90, |n| format!("{} {n}%", bar(n))),
        ] {
            assert_eq!(default_view_of("./chart.sh", &chart, 0), chart);
        }
    }
}

#[test]
fn a_meter_goes_but_the_values_on_it_are_counted() {
    let frame = |n: usize| format!("train: {n}%|{:<9}| {n}/100 [00:01<00:09, 9.50it/s", "█".repeat(n / 10));
    let plain = default_view_of("python train.py", lines(100, |n| format!("{}]", frame(n))), 0);
    assert_eq!(plain, format!("{}]\n", frame(99)));
    let with_loss =
        default_view_of("python train.py", lines(100, |n| format!("{}, loss=0.{n}]", frame(n))), 0);
    assert!(with_loss.contains("loss=0.50]") || with_loss.contains("left out"), "{with_loss}");
}

#[test]
fn a_lone_carriage_return_erases_only_progress() {
    let rows = "id,name\r1,alice\r2,bob\rItem 1 is 10% off\rItem 2 is 20% off\n";
    let view = default_view_of("cargo run", after_a_build(&format!("copying 10%\rcopying 100%\n{rows}")), 0);
    assert!(
        view.ends_with(&format!("copying 100%\n{}", rows.replace('\r', "\n"))) && !view.contains(" 10%\n"),
        "{view}"
    );
}

#[test]
fn control_bytes_in_a_diff_or_a_match_are_the_files_own() {
    let changes = "-label \x1b[31mfail\x1b[0m\n-end\r\n+label \x1b[32mfail\x1b[0m\n+end\n";
    let patch = |n: usize| {
        format!(
            "diff --git a/s{n} b/s{n}\nindex 1234567..89abcde 100644\n--- a/s{n}\n+++ b/s{n}\n@@ -1,2 +1,2 @@\n{changes}"
        )
    };
    let patches: String = (0..20).map(patch).collect();
    for (command, output) in
        [("git diff", patches.clone()), ("./check.sh", format!("\x1b[1mdiffers\x1b[0m\n{patches}"))]
    {
        let view = default_view_of(command, &output, 0);
        assert!(view.len() < output.len() && view.matches(changes).count() == 20, "{command}: {view:?}");
    }
    let matches = lines(60, |n| format!("tests/snapshots/labels/{}.snap:{n}:\x1b[3{}mfail", n / 30, n % 8));
    let view = default_view_of("grep -rn fail tests", &matches, 0);
    assert!(view.len() < matches.len() && view.contains("\n10:\x1b[32mfail\n"), "{view:?}");
}

#[test]
fn the_one_unlike_line_among_look_alikes_stays() {
    let scattered = |n: usize| 100 + n * 7_919 % 811;
    let cases: [(&dyn Fn(usize) -> String, &str); 9] = [
        (&|n| format!("row {n}: expected {0} got {0}", scattered(n)), "row 77: expected 500 got 501"),
        (&|n| format!("item {n} should be a{0}f is a{0}f", scattered(n)), "item 77 should be a500f is a501f"),
        (&|n| format!("step {n} reached offset {}", n * 7), "step 77 reached offset 540"),
        (
            &|n| format!("pool {n} used {} of {}", scattered(n), scattered(n) + 1 + n % 9),
            "pool 77 used 500 of 499",
        ),
        (&|n| format!("probe {n} read {} degrees", 100 + n * 7 % 11), "probe 77 read 140 degrees"),
        (&|n| format!("probe {n} read {} degrees", scattered(n)), "probe 77 read -500 degrees"),
        (&|n| format!("case {n} gave {} == wanted", scattered(n)), "case 77 gave 500 != wanted"),
        (&|n| format!("removed 'out/{}.o'", scattered(n)), "removed 'out/my_thesis.tex'"),
        (&|n| format!("copied file cache/{}.bin", scattered(n)), "copied file home/500.bin"),
    ];
    for (usual, odd) in cases {
        let view =
            default_view_of("./run.sh", lines(200, |n| if n == 77 { odd.into() } else { usual(n) }), 0);
        assert!(
            view.contains(odd) && view.contains("left out") && view.lines().count() < 25,
            "{odd}:\n{view}"
        );
    }
}

#[test]
fn a_large_search_keeps_its_unlike_lines_first() {
    for (usual, odd) in [
        ("\tv := cfg.Limit + compute(item, \"k\") // filler text", "\tcfg.Limit = 0"),
        (
            "    option cfg.Limit is enabled for every worker here",
            "    option cfg.Limit is disabled for every worker here",
        ),
        (
            "    set_default_option(cfg.Limit, seconds=30, retries=2)",
            "    set_default_option(cfg.Limit, seconds=31, retries=2)",
        ),
    ] {
        for (files, each) in [(30, 13), (400, 3)] {
            let is_odd = |n: usize| n == 18 * each - 1;
            let line = |n| {
                format!("src/m{}.go:{}:{}", n / each, n % each * 9 + 5, if is_odd(n) { odd } else { usual })
            };
            let view = default_view_of("grep -rn cfg.Limit src", lines(files * each, line), 0);
            assert!(view.contains(odd) && view.contains("left out"), "{odd}:\n{view}");
        }
    }
}

#[test]
fn the_size_cap_keeps_an_unlike_line_too() {
    let line =
        |n| format!("{n}:    set_option(limit, seconds={}, retries=2)", if n == 2_345 { 31 } else { 30 });
    let view = default_view_of("grep -n limit options.py", lines(5_000, line), 0);
    assert!(view.contains("seconds=31") && view.contains("left out"), "{view}");
}

#[test]
fn context_does_not_run_on_across_matches_that_are_left_out() {
    let hit = |n: usize| {
        let (file, number, value) =
            (n / 20, n % 20 * 2 + 1, if n == 39 { "None" } else { "compute(item, other, third)" });
        format!(
            "./m{file}.py-{number}-    prepare_everything(item)\n./m{file}.py:{}:    total = {value}",
            number + 1
        )
    };
    let view = default_view_of("grep -rn -B1 total .", lines(800, hit), 0);
    assert!(view.contains("\n--\n39-    prepare_everything(item)\n40:    total = None\n"), "{view}");
}

#[test]
fn whatever_unpacks_a_file_to_stdout_is_a_read() {
    let reads = "gunzip -c a.gz,gzip -dc a.gz,gunzip < a.gz,curl -s a.test/a.gz | gzip -d,xz -dc a.xz,unzstd --stdout a.zst,\
                 bunzip2 -c a.bz2,unzip -p a.zip b,tar -xOf a.tar b,tar xzOf a.tgz b,7z e -so a.7z,dd if=a,pdftotext a.pdf -";
    check_plans(
        &reads.split(',').map(|line| (line, Access::Mutating, Treatment::Verbatim)).collect::<Vec<_>>(),
    );
    let others = ["gunzip a.gz", "unzip a.zip", "tar -xzf Out.tgz", "dd if=a of=b"];
    check_plans(&others.map(|line| (line, Access::Mutating, Treatment::Filtered)));
}

#[test]
fn a_shortened_hash_is_counted_and_can_be_recalled() {
    let hash = |n: usize| format!("{n:02}{}", &"9fceb02d0ae598e95dc970b74767f19372d61af8"[2..]);
    let commit = |n| {
        format!(
            "commit {}\nAuthor: Ada <a@example.org>\nDate:   Mon Nov 9 05:58:07 2026 +0100\n\n    Step {n}\n",
            hash(n)
        )
    };
    for commits in 2..40 {
        let view = default_view_of("git log -40", lines(commits, commit), 0);
        let is_counted = view.contains(&format!("the full hashes, times and emails of {commits} commits"))
            && view.ends_with("rtk show-log 1\n");
        assert!(is_counted || view.contains(&hash(1)) && view.contains("05:58:07"), "{view}");
    }
    let list = lines(90, |n| format!("{n}\tFix the cart\tfix-{n}\tOPEN\t2026-12-25T06:13:56Z"));
    assert_eq!(default_view_of("gh pr list -L 90", &list, 0), list);
}

#[test]
fn a_file_is_given_no_count_that_the_tool_did_not_give() {
    let wrapped = |line: usize| {
        format!(
            "a.py:{line}: error: Function is missing a type annotation for one or\nmore parameters  [no-untyped-def]\n    def f(a):\n    ^~~~~~~~~\n"
        )
    };
    let findings = format!("{}{}Found 2 errors in 1 file (checked 1 source file)\n", wrapped(7), wrapped(9));
    let view = default_view_of("cargo build; mypy --pretty", after_a_build(&findings), 1);
    assert!(view.contains(&findings), "{view}");
}

#[test]
fn a_containers_failure_outlasts_its_later_states() {
    let states =
        lines(40, |n| format!(" Container shop-web-{n}  Creating\n Container shop-web-{n}  Created"));
    let output = states + " Container shop-db-1  Error\n Container shop-db-1  Stopped\n";
    let view = default_view_of("docker compose up --wait 2>&1 | tail -99", output, 0);
    assert!(view.contains("shop-db-1 Error") && !view.contains("Creating"), "{view}");
}
