use rtk_data::json::{Keys, Options, parse, structure};

fn shape_with(text: &str, depth: usize, keys: Keys) -> String {
    structure(&mut text.as_bytes(), Options { depth, keys, redact: &str::to_owned })
        .unwrap()
        .trim_end()
        .into()
}

fn streamed(text: &str) -> Result<String, String> {
    let options = Options { depth: 8, keys: Keys::CollapseMaps, redact: &str::to_owned };
    structure(&mut text.as_bytes(), options).map_err(|error| error.to_string())
}

fn shape(text: &str) -> String {
    shape_with(text, usize::MAX, Keys::CollapseMaps)
}

#[test]
fn values_in_one_place_are_merged() {
    for (text, expected) in [
        (r#"[{"a":1,"b":"x"},{"a":null}]"#, "[2] {a: number | null, b?: string}"),
        (r#"[[1],[2,"x",true],[]]"#, "[3] [0..3] (string | number | boolean)"),
        (r#"{"a b":{},"":[],"x?":1}"#, r#"{"a b": {}, "": [], "x?": number}"#),
        ("{\"a\":1}\n\n{\"b\":2}\n", "2 documents, each {a?: number, b?: number}"),
        (r#"{"17":{"n":1},"18":{"n":2},"19":{}}"#, "{<3 keys like 17>: {n?: number}}"),
        (r#"{"p50":1,"p90":2,"sha256":3}"#, "{p50: number, p90: number, sha256: number}"),
    ] {
        assert_eq!(shape(text), expected);
    }
}

#[test]
fn depth_and_folding_count_what_they_hide() {
    assert_eq!(shape_with(r#"{"a":[{"b":1,"c":2}]}"#, 1, Keys::CollapseMaps), "{a: [1] {… 2 keys}}");
    assert_eq!(shape_with(r#"{"1":1,"2":2,"3":3}"#, 1, Keys::All), "{1: number, 2: number, 3: number}");
    let object = |value: fn(char) -> String| {
        format!("{{{}}}", ('a'..='z').map(|key| format!("\"{key}\":{},", value(key))).collect::<String>())
    };
    assert_eq!(shape(&object(|_| r#"{"v":1}"#.into())), "{<26 keys like a>: {v: number}}");
    assert_eq!(shape(&object(|key| format!("{{\"{key}\":1}}"))).lines().count(), 28);
    assert_eq!(shape(&object(|_| "1".into())).lines().count(), 28);
}

#[test]
fn json_is_taken_as_people_and_programs_write_it() {
    let text = "// it's \"top\"\r{\"u\": \"http://x/*\\\"\", /* , */ \"n\": [NaN, -Infinity,], // end\n\"s\": \"\\ud83d\",}";
    assert_eq!(shape(text), "{u: string, n: [2] number, s: string}");
    assert_eq!(shape("```json\n[1]\n```\n"), "[1] number");
    assert_eq!(parse(r#""\ud83d\ude00 ,] NaN""#).unwrap(), ["😀 ,] NaN"]);
}

#[test]
fn an_error_names_its_line() {
    for (text, line) in [
        ("/* a\nb */ {\n\"a\": 1\n\"b\": 2}", 4),
        ("{}\n{}\n{\"a\":}\n{}", 3),
        ("[\n,]", 2),
        ("{}\n/* open", 2),
        ("{\n\"a\": [1\n", 2),
        ("{\r\"a\": 1\r\"b\": 2}", 3),
        ("", 1),
    ] {
        assert_eq!(parse(text).unwrap_err().line, line, "{text}");
        assert_eq!(streamed(text).unwrap_err().split_once(':').unwrap().0, format!("line {line}"), "{text}");
    }
    let deep = "[\n".repeat(200) + &"]".repeat(200);
    let error = rtk_data::json::parse_located(&deep).unwrap_err();
    assert_eq!(error.to_string(), "line 129: nested more than 127 levels deep");
    assert!(parse(&"[".repeat(100_000)).unwrap_err().cause.contains("levels deep"));
}

#[test]
fn whatever_strict_json_takes_reads_the_same() {
    let pieces = [
        "[", "]", "{", "}", ",", ":", "\"", "\"a\"", "1", "//", "/*", "*/", "\n", "\\", "\\ud83d", "é", "NaN",
    ];
    let (mut random, mut valid) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..30_000 {
        let text: String = (0..random.usize(..7)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let lenient = parse(&text);
        assert_eq!(streamed(&text).is_ok(), lenient.is_ok(), "{text}");
        if let Ok(strict) = serde_json::from_str::<serde_json::Value>(&text) {
            assert_eq!(lenient, Ok(vec![strict]), "{text}");
            valid += 1;
        }
    }
    assert!(valid > 100);
}

#[test]
fn a_stream_reads_the_same_wherever_its_chunks_end() {
    let piece = "{\"\\ud83d\\ude00\": [NaN, -Infinity, /* ] */ ], // }\r\n\"b\": \"\\\"\",\n}";
    for padding in (64 << 10) - piece.len() - 10..64 << 10 {
        assert_eq!(shape(&format!("{}{piece}", " ".repeat(padding))), "{\"😀\": [2] number, b: string}");
    }
    let late = streamed(&("{}\n".repeat(30_000) + "{“a”: 1}")).unwrap_err();
    assert!(late.starts_with("line 30001: ") && late.ends_with("curly quotes"), "{late}");
}

#[test]
fn a_map_that_is_folded_on_the_way_loses_no_type() {
    let entries: String = (0..30_000).map(|id| format!("\"u_{id:05}\": {{\"n\": 1}},")).collect();
    let text =
        format!("{{\"users\": {{{entries} \"u_last\": {{\"n\": null, \"x\": \"\"}}}}, \"next\": true}}");
    assert_eq!(
        shape(&text),
        "{\n  users: {<30001 keys like u_00000>: {n: number | null, x?: string}}\n  next: boolean\n}"
    );
}
