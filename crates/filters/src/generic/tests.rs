use super::*;

fn collapsed(text: &str) -> String {
    let mut report = Report::new(Layout::Normal);
    collapse(&text.lines().collect::<Vec<_>>(), &mut report);
    report.text()
}

fn lines(count: usize, line: impl FnMut(usize) -> String) -> String {
    (0..count).map(line).map(|line| line + "\n").collect()
}

fn word(rng: &mut fastrand::Rng) -> String {
    (0..rng.usize(3..9)).map(|_| rng.lowercase()).collect()
}

#[test]
fn similar_lines_collapse_to_first_last_and_a_count() {
    let text = lines(100, |n| format!("copied out/{n}.bin as {:08x}", n * 7_919 + 0x1000_0000));
    assert_eq!(
        collapsed(&text),
        "copied out/0.bin as 10000000\n[… 98 similar lines]\ncopied out/99.bin as 100bf66d\n"
    );
}

#[test]
fn a_cycle_shows_its_first_and_last_turn() {
    let text =
        lines(50, |n| format!("attempt {n}\n  dialling the broker\n  sleeping for {} seconds", n + 10));
    let view = collapsed(&text);
    assert!(view.starts_with("attempt 0\n  dialling the broker\n  sleeping for 10 seconds\n[… "), "{view}");
    assert!(view.ends_with("attempt 49\n  dialling the broker\n  sleeping for 59 seconds\n"), "{view}");
}

#[test]
fn a_line_that_differs_in_what_matters_stays() {
    let usual = |n: usize| format!("job {n} on /srv/a ok code=0 rows={} took {}ms", 50 + n % 40, 10 + n % 30);
    for odd in [
        "job 77 on /srv/a FAIL code=0 rows=60 took 20ms",
        "job 77 on /srv/a ok code=3 rows=60 took 20ms",
        "job 77 on /srv/b ok code=0 rows=60 took 20ms",
        "job 77 on /srv/a ok code=0 rows=0 took 20ms",
        "job 77 on /srv/a ok code=0 rows=60 took 9000ms",
        "job 77 on /srv/a ok code=0 rows=60 took 20s",
    ] {
        let view = collapsed(&lines(200, |n| if n == 77 { odd.to_owned() } else { usual(n) }));
        assert!(view.contains(odd) && view.lines().count() < 8, "{view}");
    }
}

#[test]
fn many_errors_keep_examples_and_their_count() {
    let view = collapsed(&lines(100, |n| format!("error: row {n} has no owner")));
    assert!(view.contains("row 19 has no owner\n[… 78 similar lines, 78 with errors]\n"), "{view}");
}

#[test]
fn source_data_and_a_handful_of_prints_stay_whole() {
    for text in [
        lines(100, |n| format!("    table[{n}] = lookup({n});")),
        lines(100, |n| format!("def test_{n}():\n    assert run({n})\n")),
        lines(100, |n| format!("{n}: \tresult.append({n})")),
        lines(100, |n| format!("  {{\n    \"id\": {n},\n    \"state\": \"open\"\n  }},")),
        lines(100, |n| format!("{{\"id\":{n},\"at\":\"10:00:00\"}}")),
        lines(100, |n| format!("web-{n}   Running   10:00:{:02}   {n}", n % 60)),
        lines(100, |n| format!("- name: web-{n}\n  replicas: {n}\n  state: open")),
        lines(200, |n| {
            let name = word(&mut fastrand::Rng::with_seed(n as u64));
            format!(
                "def {name}():\n    '''Runs {name}\n    to its end, and {name} again\n    if {name} is due'''\n    raise ValueError\n"
            )
        }),
        lines(100, |n| format!("ERROR tests/test_cart.py::test_total_{n} - KeyError")),
        lines(100, |n| format!("{n},user{n},active,{}", n * 3)),
        lines(100, |n| format!(" [0.{n} 0.5 1.0e+{n}]")),
        lines(60, |n| {
            let title = word(&mut fastrand::Rng::with_seed(n as u64));
            format!(
                "{title}\n\nrevision {n}f0a3\nAuthor: Dev\nReviewed: Dev\nState: merged and released to all\n"
            )
        }),
        lines(100, |n| format!("src/module_{n}/index.ts")),
        lines(30, |n| format!("DEBUG: visiting node {n} at depth {} of the tree", n % 4)),
        lines(30, |n| format!("bucket {n} [{:<30}] {n}%", "#".repeat(n))),
        format!("{{\"rows\":[{}1]}}\n", "1,".repeat(3_000)),
    ] {
        assert_eq!(collapsed(&text), text);
    }
}

#[test]
fn only_the_last_frame_of_a_progress_bar_stays() {
    let text = lines(41, |n| format!("upload [{:<40}] {}% {n}/50", "#".repeat(n), n * 2));
    assert_eq!(collapsed(&text), format!("upload [{}] 80% 40/50\n", "#".repeat(40)));
    assert_eq!(
        collapsed(&"⠋ resolving packages\n⠙ resolving packages\n".repeat(30)),
        "⠙ resolving packages\n"
    );
}

#[test]
fn the_working_sets_marks_merge_into_the_gap() {
    let half = |first: usize| lines(50, |n| format!("copied batch {}", first + n));
    assert_eq!(
        collapsed(&format!("{}[… 900 lines]\n{}", half(0), half(50))),
        "copied batch 0\n[… 998 lines]\ncopied batch 99\n"
    );
}

#[test]
fn a_very_long_line_keeps_its_ends() {
    let view = collapsed(&format!("start {} end\n", "é".repeat(9_000)));
    assert!(
        view.starts_with("start é")
            && view.ends_with("é end\n")
            && view.contains(" bytes]")
            && view.len() < 1_100
    );
}

#[test]
fn a_long_build_of_varied_lines_keeps_its_errors_and_its_end() {
    let mut rng = fastrand::Rng::with_seed(1);
    let text = lines(4_000, |n| match n {
        1_500 => "lib/ledger.zig:88:5: error: expected type 'u32'\n    return total;".to_owned(),
        2_900 => "ld: undefined symbol: settle".to_owned(),
        3_999 => "Build stopped after 2 problems".to_owned(),
        _ if n % 9 == 0 => format!("warning: {} shadows {}", word(&mut rng), word(&mut rng)),
        _ => format!("{} {} {}", word(&mut rng), word(&mut rng), word(&mut rng)),
    });
    let view = collapsed(&text);
    assert!(view.len() < 8_000, "{}", view.len());
    assert!(
        view.contains("expected type 'u32'\n    return total;") && view.contains("symbol: settle"),
        "{view}"
    );
    assert!(view.ends_with("Build stopped after 2 problems\n"));
}
