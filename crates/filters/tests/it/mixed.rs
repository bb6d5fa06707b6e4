//! Lines that both print files and run tools.

use rtk_filters::{Options, Plan, Status, View, ViewInput, view};

/// A run of `go test`, or a file that looks like one.
fn run_of(name: &str) -> String {
    let test = |n| format!("=== RUN   {name}{n}x\n--- PASS: {name}{n}x (0.00s)\n");
    (0..100).map(test).collect::<String>() + "PASS\nok  \texample.com/m\t0.04s\n"
}

fn part(plan: &Plan, output: &str, status: Status) -> View {
    let (output, options) = (output.as_bytes(), Options::default());
    let view = view(&ViewInput { plan, output, status, recall: Some("1"), omitted_before: 0, options });
    assert!(!view.panicked);
    view
}

fn shown(line: &str, output: &str, status: i32, files: &[(&str, &str)]) -> String {
    let mut plan = Plan::for_line(line);
    plan.read_printed_files(|path| files.iter().find(|file| file.0 == path).map(|file| file.1.into()));
    String::from_utf8(part(&plan, output, Status::Exited(status)).text).unwrap()
}

#[test]
fn a_run_is_filtered_beside_a_file_that_looks_like_one() {
    let (run, file) = (run_of("TestReal"), run_of("TestSaved"));
    let numbered: String = file.lines().zip(1..).map(|(line, n)| format!("{n:>6}\t{line}\n")).collect();
    let on_disk = [("./golden.txt", &*file), ("./sub/other.txt", &*file)];
    for (line, before, after, files) in [
        ("head -202 golden.txt; go test .", &*file, "", &[][..]),
        ("go test .\ntail -n 202 golden.txt", "", &file, &[]),
        ("sed -n '1,200p;300,301p' golden.txt && go test .", &file, "", &[]),
        ("cat golden.txt; echo ---; go test .", &format!("{file}---\n"), "", &[]),
        ("go test . && echo && echo --- && cat golden.txt", "", &format!("\n---\n{file}"), &[]),
        ("nl -ba golden.txt; go test .", &numbered, "", &[]),
        ("cat golden.txt; go test .", &file, "", &on_disk),
        ("rtk read golden.txt && go test .", &file, "", &on_disk),
        ("grep -v x1 go.mod; go test .", "module m\n", "", &[("./go.mod", "module m\nx1\n")]),
        ("cd sub && go test . && head -999 other.txt", "", &file, &on_disk),
        ("for f in golden.txt; do cat $f; go test .; done", &file, "", &on_disk),
        ("rtk write replace a --from a --to b && go test .", "ok replace: 1 occurrence(s)\n", "", &[]),
        ("go test . > t.log 2>&1; tail -400 t.log", "", "", &[]),
        (
            "cd gone; head -202 golden.txt; go test .",
            &format!("bash: cd: gone: No such file\n{file}"),
            "",
            &[],
        ),
    ] {
        let view = shown(line, &format!("{before}{run}{after}"), 0, files);
        let of_run = view.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
        assert!(of_run.is_some_and(|run| run.len() < 200 && run.contains("100 passed")), "{line}\n{view}");
    }
}

#[test]
fn what_may_be_a_file_stays_verbatim() {
    let file = run_of("TestSaved");
    let with_rule = format!("{file}---\n{file}");
    for (line, output, status, files) in [
        ("cat golden.txt; go vet", &file, 0, &[][..]),
        ("cat golden.txt; go vet", &file, 0, &[("./golden.txt", "changed\n")]),
        (
            "cat golden.txt; sed -i 2,999d golden.txt; go vet",
            &file,
            0,
            &[("./golden.txt", "=== RUN   TestSaved0x\n")],
        ),
        ("head -3 *.txt; go vet", &file, 0, &[]),
        ("head -3 $FILES; go vet", &file, 0, &[]),
        ("tail -n +3 golden.txt; go vet", &file, 0, &[]),
        ("while read f; do head -1 a; done; go vet", &file, 0, &[]),
        ("head -1 golden.txt & go vet", &file, 0, &[]),
        ("go vet && echo ---; cat golden.txt", &with_rule, 0, &[]),
        ("cat golden.txt gone && echo --- && go vet", &with_rule, 1, &[]),
        ("cat golden.txt; echo ---; go vet", &format!("{with_rule}---\n"), 0, &[]),
        ("go run gen.go > gen_test.go; cat gen_test.go", &file, 0, &[]),
        ("go test >> t.log 2>&1; cat t.log", &file, 0, &[]),
        (
            "rtk write patch a --old a --new b && go test",
            &format!("rtk: a: no match; nearest:\n{file}"),
            1,
            &[],
        ),
    ] {
        assert_eq!(&shown(line, output, status, files), output, "{line}");
    }
}

#[test]
fn a_search_is_regrouped_beside_a_read() {
    let code = "def total(lines):\n    return 0\n";
    let matches: String = (1..60).map(|n| format!("src/shop/checkout/cart.py:{n}:total({n})\n")).collect();
    let view = shown("cat cart.py; grep -rn total src", &format!("{code}{matches}"), 0, &[]);
    assert!(
        view.starts_with(code) && view.matches("checkout").count() == 1 && view.contains("59:total(59)"),
        "{view}"
    );
    assert_eq!(shown("cat found.txt; grep -rn total src", &matches, 0, &[]), matches);
}

#[test]
fn later_parts_are_divided_by_what_came_before() {
    let mut plan = Plan::for_line("go test .; echo '== saved'; cat golden.txt");
    let first = part(&plan, &format!("{}== saved\n", run_of("TestReal")), Status::Running);
    assert!(first.text.len() < 200);
    plan.continue_with(&first);
    let file = run_of("TestSaved");
    assert_eq!(part(&plan, &file, Status::Exited(0)).text, file.as_bytes());
}

#[test]
fn a_typed_rtk_keeps_its_view_and_its_neighbour_gets_one() {
    let line = "rtk go test ./a; echo '== b'; go test ./b";
    let (mut plan, typed) = (Plan::for_line(line), run_of("TestTyped") + "== b\n");
    plan.keep_typed_views(line);
    let view = part(&plan, &format!("{typed}{}", run_of("TestReal")), Status::Exited(0)).text;
    assert!(view.starts_with(typed.as_bytes()) && view.len() < typed.len() + 200);
}

#[test]
fn dart_shows_failures_and_the_verdict() {
    let status = |n| format!("\r00:00 \x1b[32m+{n}\x1b[0m: adds item {n}\x1b[0m{}", " ".repeat(99));
    let failure = "\r00:01 +30 -1: totals [E]\n  Expected: <3>\n\r00:01 +30 -1: Some tests failed.\n";
    let view = shown("dart test", &((0..30).map(status).collect::<String>() + failure), 1, &[]);
    assert_eq!(
        view,
        "00:01 +30 -1: totals [E]\n  Expected: <3>\n00:01 +30 -1: Some tests failed.\n[exit 1]\n"
    );
}

#[test]
fn passed_tests_that_count_up_are_named_as_a_range() {
    let run = run_of("TestCase").replace("=== RUN   TestCase12x\n--- PASS: TestCase12x (0.00s)\n", "");
    let view = shown(
        "head -1 go.mod; go test -v .",
        &format!("module m\n{}", run.replace("x\n", "\n").replace("x (", " (")),
        0,
        &[],
    );
    assert!(
        view.starts_with("module m\npassed:\n TestCase0 to TestCase11\n TestCase13 to TestCase99\n"),
        "{view}"
    );
}
