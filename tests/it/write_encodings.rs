//! `rtk write` on files that are not plain UTF-8: bytes that an edit does not name stay, or it is refused.

use std::fs;

use fastrand::Rng;
use rtk_text::{Encoding, encode};

use crate::sandbox::{Ran, Sandbox};

/// In the East Asian encodings, the second bytes of some of these characters are `\`, `|`, `@` or a letter.
const WORDS: &[(&str, &str)] = &[
    ("Shift_JIS", "表示 ソース 機能 ポート 予定 これは 日本語の コメントです 変更します"),
    ("GBK", "读取 配置文件 并显示 所有用户 的列表 錦衣 碶石 這是 中文注释"),
    ("Big5", "功能 許可 會議 讀取 設定檔 並顯示 所有使用者 的列表 這是中文"),
    ("EUC-KR", "설정 파일을 읽고 사용자 목록을 표시합니다 똠방각하 이것은 주석입니다"),
    ("windows-1250", "příliš žluťoučký kůň úpěl ďábelské ódy načte přehled"),
    ("windows-1251", "это русский комментарий файл настроек читает таблицу"),
    ("windows-1252", "café Müller ação señor größe été voilà"),
    ("UTF-16LE", "café 表示 🦀 файл"),
    ("UTF-16BE", "café 表示 🦀 файл"),
    ("UTF-8", "café 表示 🦀 файл “quoted”"),
];

fn bytes_in(label: &str, text: &str) -> Vec<u8> {
    let mark = if label.starts_with("UTF-16") { "\u{feff}" } else { "" };
    encode(&format!("{mark}{text}"), Encoding::for_label(label.as_bytes()).unwrap()).unwrap()
}

fn write(sandbox: &Sandbox, before: &[u8], args: &[&str]) -> (Ran, Vec<u8>) {
    sandbox.write("f.toml", before);
    let ran = sandbox.rtk(&[&["write", "--durability", "fast"], args].concat());
    (ran, fs::read(sandbox.project.join("f.toml")).unwrap())
}

#[test]
fn every_subcommand_edits_in_the_files_own_encoding() {
    let sandbox = Sandbox::new();
    for (label, words) in WORDS {
        let [old, new] = [0, 1].map(|at| words.split(' ').nth(at).unwrap());
        let text = |value: &str| bytes_in(label, &format!("# {words}\r\nkey = \"{value} x\"\r\n"));
        let (from, to) = (format!("\"{old} x"), format!("\"{new} x"));
        let plan =
            serde_json::json!([{"op": "replace", "file": "f.toml", "from": from, "to": to}]).to_string();
        for args in [
            &["replace", "f.toml", "--from", &from, "--to", &to][..],
            &["patch", "f.toml", "--old", &from, "--new", &to],
            &["set", "f.toml", "--key", "key", "--value", &to[1..]],
            &["batch", "--plan", &plan],
        ] {
            let (ran, after) = write(&sandbox, &text(old), args);
            assert!(ran.code == 0 && after == text(new), "{label} {args:?}: {ran:?}");
        }
    }
}

#[test]
fn a_backslash_inside_a_character_is_no_match() {
    let text = |path: &str| bytes_in("Shift_JIS", &format!("# {}\npath = '{path}'\n", WORDS[0].1));
    let args = ["replace", "f.toml", "--from", "\\", "--to", "/", "--all"];
    assert_eq!(write(&Sandbox::new(), &text("a\\b"), &args).1, text("a/b"));
}

#[test]
fn what_could_do_harm_is_refused_with_its_cause() {
    let russian = bytes_in("windows-1251", "# это русский комментарий в файле\nx = 1\n");
    let japanese = bytes_in("Shift_JIS", &format!("# {}\nx = 'a\\b'\n", WORDS[0].1));
    // Shift JIS has two spellings of this character, and the library writes the other.
    let second_spelling = [&japanese[..], b"# \xee\xe0\n"].concat();
    for (before, from, to, flags, cause) in [
        (&russian[..], "1", "café", &[][..], "in windows-1251, which has no 'é'"),
        (&japanese, "x", "¥", &[], "which has no '¥'"),
        (&japanese, "\\", "/", &["--all", "--like", "sed"], "would break a character"),
        (&[&japanese[..], b"# \xff\n"].concat(), "\\", "/", &["--all"], "line 1 may cut a character"),
        (&second_spelling, "x", "y", &[], "line 3 has bytes that could not be written back"),
        (&bytes_in("UTF-16LE", "x = 1\n"), "x", "yz", &["--like", "perl"], "would break a character"),
        (b"\xff\xfex\0\n\0\x00\xd8\n\0", "x", "y", &[], "line 2 has bytes"),
    ] {
        let args = [&["replace", "f.toml", "--from", from, "--to", to], flags].concat();
        let (ran, after) = write(&Sandbox::new(), before, &args);
        assert!(ran.code == 1 && ran.stderr.contains(cause) && after == before, "{cause}: {ran:?}");
    }
}

#[test]
fn a_stray_byte_leaves_the_rest_of_a_utf8_file_readable_and_editable() {
    let file = |value: &str| [b"# \xff\n", format!("# “é” 表示\nx = '{value}'\n").as_bytes()].concat();
    let sandbox = Sandbox::new();
    let (ran, after) = write(&sandbox, &file("1"), &["replace", "f.toml", "--from", "1", "--to", "é"]);
    assert_eq!((ran.code, after), (0, file("é")));
    assert!(sandbox.rtk(&["read", "f.toml"]).stdout.ends_with("# “é” 表示\nx = 'é'\n"));
}

/// Files of any length, some with stray bytes, so that many are taken for another encoding than their own.
#[test]
fn no_edit_changes_a_byte_that_it_does_not_name() {
    let (sandbox, mut made) = (Sandbox::new(), 0);
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let (label, words) = *rng.choice(WORDS).unwrap();
        let (words, from) =
            (Vec::from_iter(words.split(' ')), rng.choice(["\\", "|", "@", "A", "_"]).unwrap());
        let comment: Vec<_> = (0..rng.usize(1..20)).map(|_| *rng.choice(&words).unwrap()).collect();
        let strays: Vec<_> = (0..rng.usize(..4) / 2 * 2).map(|_| rng.u8(0x80..)).collect();
        let file = |value: &str| {
            let text = bytes_in(label, &format!("key = '{value}'\n# {} \n# ", comment.join(" ")));
            [text, strays.clone()].concat()
        };
        let plan =
            serde_json::json!([{"op": "patch", "file": "f.toml", "old": from, "new": "/", "all": true}]);
        let args = match rng.usize(..5) {
            0 => &["replace", "f.toml", "--from", from, "--to", "/", "--all"][..],
            1 => &["replace", "f.toml", "--from", from, "--to", "/", "--all", "--like", "sed"],
            2 => &["patch", "f.toml", "--old", from, "--new", "/", "--all"],
            3 => &["set", "f.toml", "--key", "key", "--value", "/"],
            _ => &["batch", "--plan", &plan.to_string()],
        };
        let (ran, after) = write(&sandbox, &file(from), args);
        assert!(
            after == file(if ran.code == 0 { "/" } else { from }),
            "seed {seed}, {label} {args:?}: {ran:?}"
        );
        made += usize::from(ran.code == 0);
    }
    assert!(made > 200, "only {made} edits were made");
}
