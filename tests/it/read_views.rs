//! The views of `rtk read` and `rtk smart`: structure, digests, changes, encodings and the parse cache.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use crate::sandbox::{RGT, Sandbox, assert_has, fake_token};

const SHAPES: &str = r##""""Areas of shapes."""
import math

class Square:
    # the easy one
    def area(self):
        return "# kept"


class Circle:
    def area(self):
        return math.pi
"##;

fn with_shapes() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("s.py", SHAPES);
    sandbox
}

fn table(rows: usize) -> String {
    (0..rows).fold("id,city\n".into(), |text, row| text + &format!("{row},Town {}\n", row % 7))
}

fn cached(sandbox: &Sandbox) -> Vec<PathBuf> {
    fs::read_dir(sandbox.data().join("parses-v1")).unwrap().map(|file| file.unwrap().path()).collect()
}

#[test]
fn an_outline_gives_spans_that_a_range_can_read() {
    let sandbox = with_shapes();
    let outline = sandbox.rtk(&["read", "--outline", "s.py"]).stdout;
    assert!(outline.starts_with("[outline") && outline.contains("\n  11-12 def area(self)"), "{outline}");
    let late = sandbox.rtk(&["read", "--outline", "--from", "10", "s.py"]).stdout;
    assert!(late.contains("Circle") && !late.contains("Square"), "{late}");
    let cut = sandbox.rtk(&["read", "--outline", "--max-lines", "1", "s.py"]).stdout;
    assert!(cut.ends_with("[3 lines left out by --max-lines]\n"), "{cut}");

    let json = sandbox.rtk(&["read", "--symbols", "s.py", "s.py"]).stdout;
    let files: Vec<serde_json::Value> = json.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(files.len(), 2);
    assert_eq!(files[0]["symbols"][1]["children"][0]["end_line"], 12);

    sandbox.write("a.lua", "function greet(name)\n  print(name)\nend\n");
    assert_has(&sandbox.rtk(&["read", "--outline", "a.lua"]).stdout, &["by pattern", "greet"]);
}

#[test]
fn a_symbol_is_shown_each_time_or_its_nearest_is_named() {
    let sandbox = with_shapes();
    let one = sandbox.rtk(&["read", "-n", "--symbol", "Circle.area", "s.py"]).stdout;
    let lines = sandbox.bash("cat -n s.py | tail -2").stdout;
    assert_eq!(one, format!("[Circle.area: lines 11-12 of 12]\n{lines}"));
    assert_eq!(sandbox.rtk(&["read", "--symbol", "area", "s.py"]).stdout.matches("def area").count(), 2);
    let missed = sandbox.rtk(&["read", "--symbol", "circel", "s.py"]);
    assert_has(&missed.stdout, &["showing Circle (s.py:10)", "class Circle"]);
}

#[test]
fn numbers_are_the_files_own_at_every_level() {
    let sandbox = with_shapes();
    let numbered = sandbox.bash("cat -n s.py").stdout;
    let minimal = sandbox.rtk(&["read", "-n", "-l", "minimal", "--from", "4", "--to", "7", "s.py"]).stdout;
    let expected: Vec<_> = [4, 6, 7].map(|number| numbered.lines().nth(number - 1).unwrap()).into();
    assert_eq!(minimal.lines().skip(1).collect::<Vec<_>>(), expected);
    assert!(minimal.starts_with("[without comments: 3 of 12 lines; text: --level none]"));
    let signatures = sandbox.rtk(&["read", "-n", "-l", "aggressive", "s.py"]).stdout;
    assert_has(&signatures, &["    11\t    def area(self):"]);
    assert!(!signatures.contains("math.pi"), "{signatures}");

    sandbox.write("notes", "# not a comment\n");
    let plain = sandbox.rtk(&["read", "-l", "minimal", "notes"]);
    assert!(plain.stdout == "# not a comment\n" && plain.stderr.contains("no grammar"), "{plain:?}");
}

#[test]
fn only_data_too_large_for_the_agents_client_is_digested_unasked() {
    let sandbox = Sandbox::new();
    let text = table(3000);
    sandbox.write("t.csv", &text);
    let digest = sandbox.rtk(&["read", "t.csv"]).stdout;
    assert!(digest.starts_with("[CSV digest of 3001 lines; text: rtk read --level none t.csv"), "{digest}");
    let record = &sandbox.ledger()[0];
    assert!(record["raw_bytes"] == text.len() && record["view_bytes"] == digest.len(), "{record}");
    for line in [
        "rtk read --level none t.csv",
        "rtk read --from 1 t.csv",
        "rtk read --tail-lines 9999 t.csv",
        "rtk read t.csv > copy; cat copy",
        "RTK_DISABLED=1 rtk read t.csv",
        "RTK_ACTIVE=1 rtk read t.csv | cat",
    ] {
        assert!(sandbox.bash(line).stdout == text, "{line}");
    }
    sandbox.write("t.csv", table(2400));
    assert!(sandbox.rtk(&["read", "t.csv"]).stdout == table(2400));
    assert!(sandbox.bash("RTK_ACTIVE=1 rtk read --digest t.csv | cat").stdout.starts_with("[CSV digest"));
}

#[test]
fn what_people_edit_is_never_digested_unasked() {
    let sandbox = Sandbox::new();
    let prose = "some words ".repeat(8000);
    for (name, text) in [
        ("package.json", format!("{{\"name\": \"a\", \"readme\": \"{prose}\"}}\n")),
        ("tsconfig.base.json", format!("// {prose}\n{{}}\n")),
        ("Cargo.toml", format!("# {prose}\n[package]\nname = \"a\"\n")),
        (".env.local", format!("NOTE=\"{prose}\"\n")),
        ("Dockerfile", format!("# {prose}\nFROM scratch\n")),
        ("docs/A.MD", format!("# Title\n\n{prose}\n")),
    ] {
        sandbox.write(name, &text);
        assert!(sandbox.rtk(&["read", name]).stdout == text, "{name}");
    }
    assert!(sandbox.rtk(&["read", "--digest", "docs/A.MD"]).stdout.starts_with("[Markdown digest"));
}

#[test]
fn a_file_that_does_not_parse_is_shown_as_text() {
    let sandbox = Sandbox::new();
    let broken = format!("{{\"name\": {}\n", "oops ".repeat(20_000));
    sandbox.write("package.json", &broken);
    sandbox.write("a.jsonl", &broken);
    assert!(sandbox.rtk(&["read", "a.jsonl"]).stdout == broken);
    let asked = sandbox.rtk(&["read", "--digest", "package.json"]);
    assert!(
        asked.stdout == broken && asked.stderr.contains("not valid package.json: line"),
        "{}",
        asked.stderr
    );
}

#[test]
fn other_encodings_are_decoded_and_then_redacted() {
    let sandbox = Sandbox::new();
    // Of an odd length, so that sooner or later a chunk ends inside a surrogate pair.
    let body = "é 😀😀\n".repeat(40_000);
    let units: Vec<u16> = format!("\u{feff}key = \"{}\"\n{body}", fake_token()).encode_utf16().collect();
    for (name, bytes) in
        [("UTF-16LE", u16::to_le_bytes as fn(u16) -> [u8; 2]), ("UTF-16BE", u16::to_be_bytes)]
    {
        sandbox.write("f", units.iter().copied().flat_map(bytes).collect::<Vec<_>>());
        let ran = sandbox.rtk(&["read", "f"]);
        assert!(ran.stdout == format!("key = \"[REDACTED_API_KEY]\"\n{body}") && ran.stderr.contains(name));
        assert_eq!(sandbox.bash("rtk read f > copy; cmp f copy").code, 0);
    }
    let ascii = "a".repeat((64 << 10) - 1);
    for (ending, remark) in [(&b"\xe9t\xe9\n"[..], "windows-1252"), ("été\n".as_bytes(), "")] {
        sandbox.write("f", [ascii.as_bytes(), ending].concat());
        let ran = sandbox.rtk(&["read", "f"]);
        assert!(ran.stdout == format!("{ascii}été\n"));
        assert!(ran.stderr.contains(remark) && ran.stderr.is_empty() == remark.is_empty(), "{}", ran.stderr);
    }
}

#[test]
fn legacy_encodings_are_read_by_every_reader() {
    let sandbox = Sandbox::new();
    for (encoding, name, line) in [
        ("SHIFT_JIS", "Shift_JIS", "// 設定ファイルを読み込んで、表を表示します。\n"),
        ("GBK", "GBK", "// 读取配置文件并显示所有用户的列表。\n"),
        ("CP1251", "windows-1251", "// Читает файл настроек и показывает таблицу.\n"),
        ("CP1252", "windows-1252", "// £5, Müller, ação\n"),
        ("UTF-16", "UTF-16LE", "// 設定, café\n"),
    ] {
        let text = line.repeat(5000);
        sandbox.write("utf8", &text);
        let ran = sandbox.bash(&format!("iconv -f UTF-8 -t {encoding} utf8 > f && rtk read f"));
        assert!(ran.stdout == text && ran.stderr.contains(name), "{name}: {}", ran.stderr);
        let words = line.trim_matches(['/', ' ', '\n']).replace([',', '£'], "");
        sandbox.write("t", format!("name;amount\n{words};7\n"));
        sandbox.write("j", format!("{{\"{words}\": 7}}"));
        let convert = format!("iconv -f UTF-8 -t {encoding}");
        sandbox.bash(&format!("{convert} t > t.csv; {convert} j > j.json"));
        for reader in
            ["rtk read --digest t.csv", "rtk log t.csv", "rtk json j.json", &format!("{RGT} record t.csv")]
        {
            let ran = sandbox.bash(reader);
            assert!(ran.stdout.contains(&words), "{name}: {ran:?}");
        }
    }
}

#[test]
fn inside_a_line_that_rtk_runs_an_agent_gets_markers_and_a_file_the_bytes() {
    let sandbox = Sandbox::new();
    let text = format!("\u{feff}key = \"{}\"\n", fake_token());
    sandbox.write("f", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let ran =
        sandbox.bash("rtk sh -c 'rtk read f; rtk read f > copy 2>&1; cmp f copy && rtk read f | cmp f' 2>&1");
    assert!(ran.code == 0 && ran.stdout.contains("key = \"[REDACTED_API_KEY]\"\n"), "{ran:?}");
}

#[test]
fn a_binary_file_gets_its_type_and_size() {
    let sandbox = Sandbox::new();
    sandbox.write("f", b"\x89PNG\r\n\x1a\n\0\0");
    for line in ["rtk read f", "cat f | rtk read -", "rtk read --outline f", "rtk smart f"] {
        assert!(sandbox.bash(line).stdout.contains("a PNG image, 10 bytes"), "{line}");
    }
    assert_eq!(sandbox.bash("rtk read --level none f"), sandbox.bash("cat f"));
}

#[test]
fn a_missing_file_does_not_stop_the_rest() {
    let sandbox = Sandbox::with(&[("a", "one"), ("b", "two\n")]);
    let ran = sandbox.rtk(&["read", "a", "gone", "b"]);
    assert_eq!((ran.code, ran.stdout.as_str()), (1, "==> a <==\none\n==> b <==\ntwo\n"));
    assert!(ran.stderr.contains("gone: No such file"));
}

#[test]
fn changes_are_those_since_the_commit_staged_or_not() {
    let sandbox = Sandbox::new();
    sandbox.write("sub/f*", table(20));
    let changed = |flags: &str| sandbox.bash(&format!("rtk read {flags} 'sub/f*'"));
    assert!(changed("--changed").stderr.contains("not a git repository"));
    sandbox.bash("git init -q");
    assert!(
        changed("--changed").stdout.starts_with("[new since HEAD: 21 lines]\n@@ -0,0 +1,21 @@\n+id,city")
    );
    sandbox.commit();
    assert_eq!(changed("--changed").stdout, "[no changes since HEAD]\n");

    sandbox.write("sub/f*", table(20).replace("\n2,", "\ntwo,"));
    sandbox.bash("git add -A");
    sandbox.write("sub/f*", table(19).replace("\n2,", "\ntwo,"));
    let (first, last) = ("@@ -4,1 +4,1 @@\n-2,Town 2\n+two,Town 2\n", "@@ -21,1 +20,0 @@\n-19,Town 5\n");
    let header = "[changes since HEAD: +1 -2; text: --from N --to M]\n";
    assert_eq!(changed("--changed --context 0").stdout, [header, first, last].concat());
    assert_eq!(changed("--changed --context 0 --from 10 --to 20").stdout, [header, last].concat());
    assert!(changed("--changed -n").stdout.contains("      \t-2,Town 2\n     4\t+two,Town 2\n"));

    sandbox.commit();
    assert!(changed("--since HEAD~1").stdout.contains("+two,Town 2"));
    for revision in ["nowhere", "--output=made", "HEAD:sub", "HEAD~1..HEAD", "^HEAD", "HEAD~9"] {
        let ran = changed(&format!("--since {revision}"));
        assert!(ran.code == 1 && ran.stderr.contains(&format!("`{revision}` is not a")), "{ran:?}");
    }
    sandbox.write("untracked", "a\n");
    assert!(sandbox.rtk(&["read", "--changed", "untracked"]).stdout.starts_with("[new since HEAD: 1 line]"));
}

#[test]
fn changes_run_no_program_of_the_repository_and_show_no_secret() {
    let sandbox = Sandbox::new();
    let token = fake_token();
    sandbox.write("f", format!("key = \"{token}\"\n"));
    sandbox.commit();
    sandbox.write("f", format!("key = \"{}\"\n", token.replace('Z', "Q")));
    sandbox.tool("spy", "touch \"$HOME/ran\"");
    sandbox.write(".gitattributes", "* diff=spy filter=spy\n");
    sandbox.bash("for key in diff.external diff.spy.textconv filter.spy.clean; do git config $key spy; done");
    let ran = sandbox.rtk(&["read", "--changed", "f"]);
    assert!(
        ran.stdout.ends_with("-key = \"[REDACTED_API_KEY_2]\"\n+key = \"[REDACTED_API_KEY]\"\n"),
        "{ran:?}"
    );
    assert!(!sandbox.home.join("ran").exists());
    sandbox.bash("git diff");
    assert!(sandbox.home.join("ran").exists());

    let ran = sandbox.bash("git config filter.spy.smudge spy && rtk read --changed f");
    assert!(ran.code == 1 && ran.stderr.contains("through its `spy` filter"), "{ran:?}");
}

#[test]
fn no_view_and_no_cached_parse_holds_a_secret() {
    let sandbox = Sandbox::new();
    let token = fake_token();
    sandbox.write("a.py", format!("\"\"\"Uses {token}.\"\"\"\ndef f(key=\"{token}\"):\n    pass\n"));
    sandbox.write("a.md", format!("# {token}\n"));
    let views = ["--outline", "--symbols", "--symbol f", "-l minimal", "-l aggressive", "--digest"];
    let lines = views.map(|view| format!("rtk read {view} a.py"));
    for line in lines.iter().map(String::as_str).chain(["rtk smart a.py", "rtk read --digest a.md"]) {
        let shown = sandbox.bash(&format!("{line} > out; cat out")).stdout;
        assert!(shown.contains("[REDACTED_API_KEY]") && !shown.contains(&token), "{line}: {shown}");
    }
    for file in cached(&sandbox) {
        assert!(!sandbox.read(&file).contains(&token));
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn the_cache_follows_the_content_survives_damage_and_expires() {
    let sandbox = with_shapes();
    let outline = || sandbox.rtk(&["-v", "read", "--outline", "s.py"]);
    let (first, second) = (outline(), outline());
    assert!(
        first.stdout == second.stdout && first.stderr.is_empty() && second.stderr.contains("parsed earlier")
    );

    let [entry] = &cached(&sandbox)[..] else { panic!("one parse, one entry") };
    for damaged in [sandbox.read(entry).replace("Circle", "Cirque"), String::new()] {
        sandbox.write(entry, damaged);
        assert_eq!(outline(), first);
    }
    sandbox.write("s.py", SHAPES.replace("Circle", "Sphere"));
    assert!(outline().stdout.contains("Sphere"));

    fs::File::open(entry).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    sandbox.rtk(&["gc"]);
    assert!(!entry.exists() && cached(&sandbox).len() == 1);

    sandbox.bash("cd ~/.local/share/rtk && rm -r parses-v1 && touch parses-v1");
    assert!(outline().stdout.contains("Sphere"));
}

#[test]
fn smart_is_two_lines_for_any_file() {
    let sandbox = with_shapes();
    assert_eq!(
        sandbox.rtk(&["smart", "s.py"]).stdout,
        "s.py: Python, 12 lines; 2 classes, 2 methods; imports math\nAreas of shapes. Defines Square, Circle\n"
    );
    for (name, text) in
        [("empty", ""), ("notes", "\nfirst\nsecond\n"), ("package.json", "{"), ("a.md", "# A\n# B\n")]
    {
        sandbox.write(name, text);
        assert_eq!(sandbox.rtk(&["smart", name]).stdout.lines().count(), 2, "{name}");
    }
}
