use super::*;
use crate::report::{Layout, Report};

const LINES: &str = "\
a.py:3: error: Name \"x\" is not defined  [name-defined]
b.py:1:2: warning: Unused  [unused]
a.py:9: error: Name \"x\" is not defined  [name-defined]
a.py:9: error: Name \"x\" is not defined  [name-defined]
b.py:4:1: error: Name \"y\" is not defined  [name-defined]";

fn rendered(lines: &str, grouping: Grouping) -> (String, usize) {
    let items = lines.lines().map(|line| Diagnostic::from_line(line).unwrap().with_trailing_code()).collect();
    let mut report = Report::new(Layout::Normal);
    Diagnostics { grouping, quotes: Quotes::All, items }.render(&mut report);
    (report.text(), report.omitted)
}

#[test]
fn in_order_a_message_is_said_once_with_all_its_places() {
    let expected = "\
a.py:3: error[name-defined]: Name \"x\" is not defined
 also at a.py:9
b.py:1:2: warning[unused]: Unused
b.py:4:1: error[name-defined]: Name \"y\" is not defined
";
    assert_eq!(rendered(LINES, Grouping::InOrder), (expected.into(), 0));
}

#[test]
fn by_file_a_shared_severity_moves_to_the_heading() {
    let expected = "\
errors in a.py
3, 9: name-defined Name \"x\" is not defined
b.py
1:2 warning unused Unused
4:1 error name-defined Name \"y\" is not defined
";
    assert_eq!(rendered(LINES, Grouping::ByFile), (expected.into(), 0));
}

#[test]
fn by_rule_a_rule_is_named_once() {
    let expected = "\
error name-defined
 a.py:3, a.py:9 Name \"x\" is not defined
 b.py:4:1 Name \"y\" is not defined
b.py:1:2: warning[unused]: Unused
";
    assert_eq!(rendered(LINES, Grouping::ByRule), (expected.into(), 0));
}

#[test]
fn only_warnings_are_ever_left_out() {
    let pair = |n| format!("a.c:{n}: warning: spare {n} [-Wunused]\na.c:{n}: error: missing {n}\n");
    let (text, omitted) = rendered(&(1..=200).map(pair).collect::<String>(), Grouping::InOrder);
    assert_eq!(text.matches("error: missing").count(), 200);
    assert_eq!(omitted, 180);
    assert!(text.ends_with("[… 180 more warnings: 180 -Wunused]\n"), "{text}");
}

#[test]
fn places_are_read_in_each_spelling() {
    let place = |line| split_location(line).map(|(place, rest)| format!("{place} {rest}"));
    assert_eq!(place("src/a.ts(9,26): error TS1: no").as_deref(), Some("src/a.ts:9:26 error TS1: no"));
    assert_eq!(place(r"C:\src\a.c:3:1: no").as_deref(), Some(r"C:\src\a.c:3:1 no"));
    assert_eq!(place("my dir/a.go:3: no").as_deref(), Some("my dir/a.go:3 no"));
    for line in ["12:30:05: started", "Dec 25 12:30:05: started", "error: no", "main(x): no"] {
        assert_eq!(place(line), None, "{line}");
    }
}
