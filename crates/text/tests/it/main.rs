mod paths;

use std::io::Read;

use rtk_text::{DecodingReader, Encoding, decode, encode};

const SAMPLES: &[(&str, &str)] = &[
    ("UTF-8", "café, 日本語, 🦀"),
    ("Shift_JIS", "設定ファイルを読み込んで、表を表示します。"),
    ("EUC-JP", "設定ファイルを読み込んで、表を表示します。"),
    ("GBK", "读取配置文件并显示所有用户的列表。"),
    ("Big5", "讀取設定檔並顯示所有使用者的功能列表。"),
    ("EUC-KR", "설정 파일을 읽고 사용자 목록을 표시합니다."),
    ("windows-1251", "Читает файл настроек и показывает таблицу."),
    ("windows-1252", "Müller zahlt 5 € für den Café – ação."),
    ("windows-1253", "Άνοιγμα του αρχείου ρυθμίσεων και εμφάνιση του πίνακα."),
    ("windows-1252", "Rent,£1200,±2"),
    ("windows-1256", "يقرأ ملف الإعدادات ويعرض الجدول"),
    ("UTF-16LE", "\u{feff}café, 日本語, 🦀"),
    ("UTF-16BE", "\u{feff}café, 日本語, 🦀"),
];

fn named(label: &str) -> &'static Encoding {
    Encoding::for_label(label.as_bytes()).unwrap()
}

/// Gives one byte at a time, as a slow pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

fn streamed(source: impl Read) -> Vec<u8> {
    let (mut reader, mut text) = (DecodingReader::new(source), Vec::new());
    reader.detect().unwrap().unwrap();
    reader.read_to_end(&mut text).unwrap();
    text
}

#[test]
fn a_file_and_a_stream_give_the_same_text_in_every_encoding() {
    for (label, line) in SAMPLES {
        let text = format!("{line}\r\nx = 1\n");
        let bytes = encode(&text, named(label)).unwrap();
        let (decoded, expected) = (decode(&bytes).unwrap(), text.trim_start_matches('\u{feff}'));
        assert_eq!((&*decoded.text, decoded.encoding.name()), (expected, *label));
        assert_eq!(streamed(Trickle(&bytes)), expected.as_bytes(), "{label}");
    }
}

#[test]
fn a_long_ascii_start_leaves_the_encoding_open() {
    for (label, line) in &SAMPLES[..2] {
        for padding in [(64 << 10) - 1, 200_000] {
            let text = "a".repeat(padding) + &format!("{line}\n").repeat(2_000);
            let bytes = encode(&text, named(label)).unwrap();
            assert!(
                decode(&bytes).unwrap().text == text && streamed(&bytes[..]) == text.as_bytes(),
                "{label}"
            );
        }
    }
}

#[test]
fn utf8_that_is_cut_short_or_marked_stays_utf8() {
    assert_eq!(decode(b"\xc3\xa9 \xe6\x97").unwrap().text, "é \u{fffd}");
    assert_eq!(decode(b"\xef\xbb\xbf\xc3\xa9 \xff.").unwrap().text, "é \u{fffd}.");
    assert_eq!(streamed(&b"\xef\xbb\xbf\xc3\xa9 \xff."[..]), b"\xef\xbb\xbf\xc3\xa9 \xff.");
    assert_eq!(decode(b"").unwrap().text, "");
}

#[test]
fn a_character_that_an_encoding_lacks_is_named() {
    assert_eq!(encode("a 日", named("windows-1252")), Err('日'));
    assert_eq!(encode("5 ¥", named("Shift_JIS")), Err('¥'));
}

#[test]
fn binary_is_named() {
    assert_eq!(decode(b"\x89PNG\r\n\x1a\n").unwrap_err().kind, "a PNG image");
    assert_eq!(decode(b"\xff\xfe\0\0a\0\0\0").unwrap_err().kind, "UTF-32 data");
    assert!(decode(b"a\0b\0").unwrap_err().kind.contains("UTF-16 without a byte order mark"));
}
