//! Searches and JSON from a client's own tools. Each view is read back, and must give the whole result.

use fastrand::Rng;
use rtk_filters::{as_grep_lines, change_json_strings, json_view, regroup_matches, search_view};

use crate::fixture::{default_view_of, lines};

const ROOT: &str = "/home/ana/work/projects/web-shop/services/billing/";

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Rebuilds `path:12:text` lines from a view, as a reader would.
fn ungrouped(view: &str) -> String {
    let (mut folder, mut left, mut file, mut text) = ("", 0, String::new(), String::new());
    for line in view.split_terminator('\n') {
        let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
        if let Some((count, under)) =
            line.strip_prefix("[the next ").and_then(|rest| rest.split_once(" files are under "))
        {
            (folder, left) = (under.strip_suffix(']').unwrap(), count.parse().unwrap());
        } else if after_digits.len() < line.len() && after_digits.starts_with([':', '-']) {
            text += &format!("{file}{}{line}\n", &after_digits[..1]);
        } else {
            file = if left > 0 { format!("{folder}{}", line.trim_start_matches("./")) } else { line.into() };
            left = usize::saturating_sub(left, 1);
            if line.contains(':') {
                text += &format!("{file}\n");
            }
        }
    }
    text
}

#[test]
fn every_match_can_be_rebuilt_with_its_file_and_number() {
    let names = ["a.rs", "db/001-init.sql", "001-init.sql", "x-1-y.py", "Makefile", "é/ü.md", "-v.txt"];
    let texts =
        ["", "  indented\t", "b.rs:3:nested", "12:34", "--", "crlf\r", "[the next 2 files are under x/]"];
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let (root, mut output) = (pick(rng, &[ROOT, "src/"]), String::new());
        for name in names.into_iter().cycle().skip(rng.usize(..7)).take(rng.usize(1..12)) {
            for (line, mark) in [(7, ':'), (8, '-'), (9, ':')].into_iter().take(rng.usize(1..4)) {
                output += &format!("{root}{name}{mark}{line}{mark}{}\n", pick(rng, &texts));
            }
        }
        let view = search_view("Grep", "", &output);
        assert_eq!(ungrouped(&view), output, "seed {seed}:\n{view}");
        assert_eq!(regroup_matches(&output), view);
    }
}

#[test]
fn another_commands_lines_are_not_put_under_a_files_path() {
    let view = regroup_matches("a.rs:1:x\na.rs:2:y\n3:of another file\n12:30:01 started");
    assert_eq!(view, "a.rs\n1:x\n2:y\n[end of the matches in a.rs]\n3:of another file\n12:30:01 started");
}

#[test]
fn matches_under_a_clients_headings_become_grep_lines() {
    let opencode = "Found 3 matches\n/a b.go:\n  Line 1: \tx\n\n  Line 5: \n\n\n/c.go:\n  Line 2: y:\n\n\n(Results truncated.)";
    let expected = "Found 3 matches\n/a b.go:1:\tx\n/a b.go:5:\n/c.go:2:y:\n(Results truncated.)";
    assert_eq!(as_grep_lines(opencode).unwrap(), expected);
    assert_eq!(as_grep_lines("File: a.py\nL1- x\nL2: y\n---").unwrap(), "a.py-1-x\na.py:2:y");
    assert_eq!(as_grep_lines("else:\n  pass"), None);
}

#[test]
fn a_listing_keeps_its_order_and_says_its_folder_once() {
    let names = ["b.rs", "a.rs", "db/my file.rs", "c.rs", "db/x.rs", "db/y.rs", "d.rs"];
    let output =
        format!("Found 7 files\n{}\n(Results are truncated.)", lines(7, |n| format!("{ROOT}{}", names[n])));
    let expected = format!(
        "Found 7 files\n[the next 7 paths are under {ROOT}]\nb.rs a.rs\n'db/my file.rs'\nc.rs\ndb/: x.rs y.rs\nd.rs\n\n(Results are truncated.)"
    );
    assert_eq!(search_view("glob", "", &output), expected);
    assert_eq!(search_view("Grep", "MANIFEST.in", &output), output, "these are a file's own lines");
}

#[test]
fn a_varied_search_that_fits_is_shown_whole() {
    let rng = &mut Rng::with_seed(1);
    let mut output = String::new();
    for n in 0..400 {
        let text: String =
            (0..8).map(|_| pick(rng, &["cart.", "total(", "item, ", "[tax]", " = ", "&price"])).collect();
        output += &format!("{ROOT}m{}.rs:{n}:{text}\n", n / 10);
    }
    let view = default_view_of(&format!("rg -n . {ROOT}"), &output, 0);
    assert_eq!(ungrouped(view.split("[for less").next().unwrap()), output);
    assert!(view.len() < output.len() * 2 / 3);
}

fn random_json(rng: &mut Rng, depth: usize) -> String {
    const SCALARS: &[&str] = &[
        "null",
        "true",
        "0",
        "-0.0",
        "1.10",
        "1e400",
        "123456789012345678901234567890",
        r#""""#,
        r#""12""#,
        r#""null""#,
        r#""a,b""#,
        r#""a\nb""#,
        r#""<same as .a>""#,
        r#""\ud800""#,
        r#""é\u0000\n\n\n\n\n\n""#,
        r#""\nTEXT\n\t\"q\" \\n\r\nTEXT_\n""#,
        "[]",
        "{}",
    ];
    let object = |rng: &mut Rng, keys: &[&str], kept: f32| {
        let keys: Vec<_> = keys.iter().filter(|_| rng.f32() < kept).collect();
        let members = keys.iter().map(|key| format!("\"{key}\":{}", random_json(rng, depth - 1)));
        format!("{{{}}}", members.collect::<Vec<_>>().join(","))
    };
    match rng.usize(..if depth == 0 { 2 } else { 6 }) {
        0 if rng.usize(..8) == 0 => format!("\"{}\"", "long ".repeat(50)),
        0 | 1 => pick(rng, SCALARS).into(),
        2 => object(rng, &["z", "a", "", "x,y"], 0.7),
        3 => format!("[{},{}]", random_json(rng, depth - 1), random_json(rng, depth - 1)),
        _ => format!(
            "[{}]",
            (0..3).map(|_| object(rng, &["id", "b c", "a"], 0.9)).collect::<Vec<_>>().join(",")
        ),
    }
}

/// Reads a view back into minified JSON.
struct Reader<'v> {
    rest: &'v str,
    values: std::collections::HashMap<String, String>,
}

impl<'v> Reader<'v> {
    fn until(&mut self, end: &str) -> &'v str {
        let (taken, rest) = self.rest.split_once(end).unwrap();
        self.rest = rest;
        taken
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn member(&mut self, path: &str, key: &str) -> String {
        let is_word = !key.is_empty() && key.chars().all(char::is_alphanumeric);
        let path = if is_word { format!("{path}.{key}") } else { format!("{path}.\"{key}\"") };
        format!("\"{key}\":{}", self.value(&path))
    }

    fn value(&mut self, path: &str) -> String {
        let mut parts = Vec::new();
        let value = if self.eat("<same as ") {
            let path = self.until(">");
            self.values[path].clone()
        } else if self.eat("<<") {
            let end = format!("\n{}\n", self.until("\n"));
            serde_json::to_string(self.until(&end)).unwrap()
        } else if self.eat("[3 objects") {
            self.until("keys \"");
            let keys: Vec<_> = self.until("\":\n").split("\",\"").collect();
            while !self.eat("]") {
                let (row, mut members) = (format!("{path}[{}]", parts.len()), Vec::new());
                for key in &keys {
                    members.extend((!self.rest.starts_with([',', '\n'])).then(|| self.member(&row, key)));
                    self.rest = &self.rest[1..];
                }
                parts.push(format!("{{{}}}", members.join(",")));
            }
            format!("[{}]", parts.join(","))
        } else if self.eat("[") {
            while !self.eat("]") {
                self.eat(",");
                parts.push(self.value(&format!("{path}[{}]", parts.len())));
            }
            format!("[{}]", parts.join(","))
        } else if self.eat("{") {
            while !self.eat("}") {
                self.until("\"");
                let key = self.until("\":");
                parts.push(self.member(path, key));
            }
            format!("{{{}}}", parts.join(","))
        } else {
            let length = self.rest.len() - rtk_text::json::parse(self.rest, 0).unwrap().1.len();
            let (scalar, rest) = self.rest.split_at(length);
            self.rest = rest;
            scalar.into()
        };
        self.values.insert(path.into(), value.clone());
        value
    }
}

fn view(text: &str) -> Option<String> {
    json_view("mcp__shop__orders", text, true)
}

#[test]
fn every_json_value_can_be_read_back_in_its_own_spelling() {
    let mut all = String::new();
    for seed in 0..1_000 {
        let json = format!("[{}]", random_json(&mut Rng::with_seed(seed), 3));
        let view = view(&json).unwrap();
        let mut reader = Reader { rest: &view, values: Default::default() };
        assert_eq!((reader.value(""), reader.rest), (json, ""), "seed {seed}:\n{view}");
        all += &view;
    }
    assert!(["<<TEXT__", ":<same as", "absent key", "line, with"].iter().all(|form| all.contains(form)));
}

#[test]
fn a_structured_result_is_not_repeated_after_its_text() {
    let json = format!("{{\"a\": \"{}\", \"b\": [\"c\"]}}", "word ".repeat(50));
    let result = format!("\u{feff}{{\r\n \"text\": {json:?},\r\n \"structuredContent\": {json}\r\n}}");
    let expected =
        format!("{{\"text\":<<TEXT\n{json}\nTEXT\n,\"structuredContent\":<the JSON that .text holds>}}");
    assert_eq!(view(&result).unwrap(), expected);
}

#[test]
fn other_text_and_json_files_get_no_view() {
    for text in ["", "12", "{\"a\": 1", "[1] and more", "[1,]", &"[".repeat(100_000)] {
        assert_eq!(view(text), None);
    }
    for tool in ["mcp__fs__read_text_file", "mcp__ide__getFileContents"] {
        assert_eq!(json_view(tool, "{\n  \"name\": \"shop\"\n}\n", true), None);
        assert_eq!(json_view(tool, "{\"name\": \"shop\"}", true), None);
        assert!(json_view(tool, r#"{"text":"a\nb\nc\nd\ne\nf\ng"}"#, true).unwrap().contains("a\nb"));
    }
}

#[test]
fn changing_a_string_leaves_every_other_byte() {
    let changed = change_json_strings(r#"{ "n": 1.10, "n": ["a\nb", "c\td"] }"#, |text| {
        text.contains('\n').then(|| text.to_uppercase())
    });
    assert_eq!(changed.unwrap(), r#"{ "n": 1.10, "n": ["A\nB", "c\td"] }"#);
}

#[test]
fn only_line_numbers_that_a_server_added_are_thinned() {
    let source = |second: &str| format!("1: a\n2: {second}\n3: \t\"c\"\n4: d\n5: e");
    let shown =
        |text: &str, thins| json_view("read_file", &serde_json::to_string(text).unwrap(), thins).unwrap();
    assert_eq!(shown(&source(""), true), "<<TEXT\n1: a\n\n\t\"c\"\nd\n5: e\nTEXT\n");
    assert!(shown(&source(""), false).contains(&source("")));
    assert!(shown(&source("b"), true).contains(&source("b")), "this may be YAML");
}
