//! `set`, case by case: the exact text that comes out, or the reason why none does.

use std::path::Path;

use rtk_edit::set::Syntax::{self, Json, Toml};
use rtk_edit::set::{remove, set};

/// Each case is text, key, value and result. It must hold with a byte order mark and CRLF too.
#[track_caller]
fn check(syntax: Syntax, cases: &[[&str; 4]]) {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for [text, key, value, expected] in cases {
        assert_eq!(set(text, syntax, key, value).as_deref(), Ok(*expected), "{key} in {text:?}");
        if text.contains('\n') {
            assert_eq!(set(&windows(text), syntax, key, value), Ok(windows(expected)), "{key} in {text:?}");
        }
    }
}

#[test]
fn a_toml_value_keeps_its_type_and_quotes() {
    check(
        Toml,
        &[
            ["[p]\nv  =  \"1\" # why\n", "p.v", "2.0", "[p]\nv  =  \"2.0\" # why\n"],
            ["v = 'a'", "v", r"C:\x", r"v = 'C:\x'"],
            ["v = 'a'", "v", "it's", "v = \"it's\""],
            ["v = \"a\"", "v", "say \"x\"\n", r#"v = "say \"x\"\n""#],
            ["v = \"\"\"\na\n\"\"\"\n", "v", "b\n", "v = \"\"\"\nb\n\"\"\"\n"],
            ["v = \"\\u00e9\"", "v", "é", "v = \"\\u00e9\""],
            ["v = \"1\"", "v", "\"2.0\"", "v = \"2.0\""],
            ["v = 'a'", "v", r#""\"b\"""#, "v = '\"b\"'"],
            ["v = 'a'", "v", r#""$cc" -o "x""#, r#"v = '"$cc" -o "x"'"#],
            ["v = 1.5", "v", "3", "v = 3.0"],
            ["v = 0o644", "v", "0o755", "v = 0o755"],
            ["v = 2020-01-01", "v", "2024-02-29", "v = 2024-02-29"],
            ["a.b = 1\nc = 2\na.d = 3\n", "a.d", "4", "a.b = 1\nc = 2\na.d = 4\n"],
            ["a = { \"b.c\" = [1, 2] }", "a.\"b.c\"[1]", "7", "a = { \"b.c\" = [1, 7] }"],
            ["[[a]]\nb = 1\n[[a]]\nb = 1\n", "a.1.b", "2", "[[a]]\nb = 1\n[[a]]\nb = 2\n"],
            ["a = { b = 1 }", "a", r#"{"c": [true]}"#, "a = { c = [true] }"],
        ],
    );
}

#[test]
fn a_new_toml_key_joins_its_neighbours() {
    check(
        Toml,
        &[
            ["[a]\n  b=1 # b\n\n# z\n[z]\n", "a.c", "true", "[a]\n  b=1 # b\n  c=true\n\n# z\n[z]\n"],
            ["[a]\nb = 'x'", "a.c", "007", "[a]\nb = 'x'\nc = '007'"],
            ["[a] # a\n[b]\n", "a.c", "1", "[a] # a\nc = 1\n[b]\n"],
            ["a.b = 1\nz = 1\n", "a.c", "2", "a.b = 1\na.c = 2\nz = 1\n"],
            ["# top\n\n# a\n[a]\n", "c", "2", "# top\n\nc = 2\n\n# a\n[a]\n"],
            ["a = 1\n", "x.y.z", "2", "a = 1\n\n[x.y]\nz = 2\n"],
            ["", "x.y", "2", "[x]\ny = 2\n"],
            ["[t.a]\nb = 1\n\n[z]\n", "t.c.d", "2", "[t.a]\nb = 1\n\n[t.c]\nd = 2\n\n[z]\n"],
            ["[[a]]\n[a.b.c]\n[[a]]\n", "a[0].b.d", "2", "[[a]]\n[a.b.c]\n\n[a.b]\nd = 2\n[[a]]\n"],
            ["a = { b = 1 }", "a.c", "x", "a = { b = 1, c = \"x\" }"],
            ["a = {}", "a.c", "1", "a = { c = 1 }"],
            ["a = [\n  \"3.9\", # old\n]\n", "a[1]", "3.10", "a = [\n  \"3.9\", # old\n  \"3.10\",\n]\n"],
            ["[dependencies]\n", "dependencies.serde", "1.0", "[dependencies]\nserde = \"1.0\"\n"],
        ],
    );
}

#[test]
fn json_keeps_types_comments_and_commas() {
    check(
        Json,
        &[
            ["{ /* é */ \"v\": \"1\", }", "v", "2.0", "{ /* é */ \"v\": \"2.0\", }"],
            ["{\"v\": 1.50, \"w\": 1e3}", "w", "2.5", "{\"v\": 1.50, \"w\": 2.5}"],
            ["{\"v\": null}", "v", "[1]", "{\"v\": [1]}"],
            ["[{\"0\": 1}]", "[0].0", "2", "[{\"0\": 2}]"],
            ["{\n\t\"a\": 1 // a\n}\n", "b", "x", "{\n\t\"a\": 1, // a\n\t\"b\": \"x\"\n}\n"],
            ["{\n  \"a\": 1,\n}", "b.c", "\"2\"", "{\n  \"a\": 1,\n  \"b\": {\n    \"c\": \"2\"\n  },\n}"],
            ["{\n    \"a\": {}\n}", "a.b", "null", "{\n    \"a\": {\n        \"b\": null\n    }\n}"],
            ["{\"a\":1}", "b", "12e4567", "{\"a\":1,\"b\":\"12e4567\"}"],
            ["{\"a\": [1]}", "a.1", "2", "{\"a\": [1, 2]}"],
            ["{\"a\": 1}", "b", "[WIP] 1 // x", "{\"a\": 1, \"b\": \"[WIP] 1 // x\"}"],
            ["{\"ed.size\": 1}", "ed.size", "2", "{\"ed.size\": 2}"],
            ["{\"ed.size\": 1}", "ed.wrap", "true", "{\"ed.size\": 1, \"ed.wrap\": true}"],
            ["{\"a.b\": 1, \"a\": {\"b\": 1}}", "a.b", "2", "{\"a.b\": 1, \"a\": {\"b\": 2}}"],
            ["", "a", "1", "{\n  \"a\": 1\n}\n"],
        ],
    );
}

#[test]
fn a_quoted_value_set_twice_is_set_once() {
    for syntax in [Toml, Json] {
        let once = set("", syntax, "v", "\"2.0\"").unwrap();
        assert_eq!(set(&once, syntax, "v", "\"2.0\"").as_ref(), Ok(&once));
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let deep = "[".repeat(100_000);
    for (syntax, text, key, value, cause) in [
        (Toml, "a = 1", "a", "abc", "a holds an integer and keeps its type"),
        (Toml, "a = 1", "a", "1.5", "an integer"),
        (Toml, "a = 1", "a", "99999999999999999999", "an integer"),
        (Toml, "a = 1", "a", "2\nb = 3", "an integer"),
        (Toml, "a = 1", "a", "2 # x", "an integer"),
        (Toml, "a = true", "a", "yes", "give true or false"),
        (Toml, "[a]\nb = 1", "a", "{}", "set its keys one by one"),
        (Toml, "[[a]]", "a[1].b", "1", "a has 1 item(s)"),
        (Toml, "a = 'x'", "a.b", "1", "a holds a string, so it has no key b"),
        (Toml, "a = 1\na = 2", "a", "1", "line 2: duplicate key"),
        (Json, "{\"a\": 1,\n\"a\": 2}", "a", "3", "twice, on lines 1 and 2"),
        (Json, "{\"a\": 1}", "a", "NaN", "a number"),
        (Json, "{\"a\": {}}", "a", "x", "name a key in it"),
        (Json, "{\"a\": 1\n\"b\": 2}", "a", "3", "not valid JSON"),
        (Json, "```json\n{}\n```", "a", "3", "a Markdown fence"),
        (Toml, "a\u{a0}= 1", "a", "3", "a no-break space"),
        (Json, &deep, "a", "3", "not valid JSON"),
        (Json, "{}", "a..b", "3", "a part of it is empty"),
        (Json, "{}", "a.\"b", "3", "a quote is never closed"),
        (Json, "{}", "a[-1]", "3", "brackets hold an index"),
    ] {
        let error = set(text, syntax, key, value).unwrap_err().to_string();
        assert!(error.contains(cause), "{key}: {error}");
    }
}

#[test]
fn the_name_tells_the_syntax() {
    let of = |name| Syntax::of(Path::new(name));
    assert_eq!([of("a/B.TOML"), of("Pipfile"), of("c.toml.example")], [Some(Toml); 3]);
    assert_eq!([of("a.jsonc"), of(".babelrc")], [Some(Json); 2]);
    assert_eq!([of("a.yaml"), of("a.jsonl")], [None; 2]);
}

#[test]
fn remove_takes_one_value_and_leaves_the_comments() {
    for (syntax, key, before, after) in [
        (Toml, "l[0]", "l = ['a', 'b'] # c\n", "l = ['b'] # c\n"),
        (Toml, "l[1]", "l = ['a', 'b,c', 'd']", "l = ['a', 'd']"),
        (Toml, "l[0]", "l = [\r\n  'a', # why\r\n  'b',\r\n]", "l = [\r\n  # why\r\n  'b',\r\n]"),
        (Toml, "l[1]", "l = [\n  'a' # x, y\n  , 'b'\n]", "l = [\n  'a' # x, y\n]"),
        (Toml, "a.b", "\u{feff}a.b = 1\nc = 2\n", "\u{feff}c = 2\n"),
        (Toml, "a.b", "a = { b = 1, c = 2 }", "a = { c = 2 }"),
        (Toml, "a.absent", "[a]\nb = 1", "[a]\nb = 1"),
        (Json, "b", "{\n  \"a\": 1,\n  \"b\": [2]\n}", "{\n  \"a\": 1\n}"),
    ] {
        assert_eq!(remove(before, syntax, key).as_deref(), Ok(after), "{before:?}");
    }
    assert!(remove("[a]\nb = 1", Toml, "a").is_err());
}
