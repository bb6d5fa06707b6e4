//! Reads a hook's payload. A flaw in one field must not hide the command in another from the guardrails.

use std::io::{self, Read};
use std::time::Duration;

use serde_json::Value;

use rtk_files::input;

const MAX_BYTES: u64 = 64_000_000;
/// Within what `serde_json` reads.
const MAX_LEVELS: usize = 100;

/// An agent may leave stdin open. After this much quiet, what has come is tried as the whole payload.
const QUIET: Duration = Duration::from_millis(50);
/// After this much, it is answered as it is. Agents wait twice as long for a hook.
const MAX_QUIET: Duration = Duration::from_secs(5);

/// `Null` for what is no JSON.
pub fn read() -> io::Result<Value> {
    // Larger than stdin's own buffer, so that no byte waits there unseen.
    let (mut bytes, mut chunk) = (Vec::new(), [0; 16 << 10]);
    loop {
        if rtk_run::stdin_stays_quiet(QUIET) {
            let payload = parse(&bytes);
            if !payload.is_null() || rtk_run::stdin_stays_quiet(MAX_QUIET) {
                return Ok(payload);
            }
        }
        match io::stdin().read(&mut chunk)? {
            0 => return Ok(parse(&bytes)),
            length => bytes.extend(&chunk[..length]),
        }
        if bytes.len() as u64 > MAX_BYTES {
            return Err(input::too_large(MAX_BYTES));
        }
    }
}

fn parse(bytes: &[u8]) -> Value {
    serde_json::from_slice(bytes)
        .or_else(|_| serde_json::from_slice(&mended(&String::from_utf8_lossy(bytes))))
        .unwrap_or_default()
}

/// The text without what agents can send and `serde_json` refuses: a byte order mark, half a surrogate pair,
/// and deep nesting, which becomes `null`.
fn mended(text: &str) -> Vec<u8> {
    let mut rest = text.trim_start_matches('\u{feff}').as_bytes();
    let (mut mended, mut level, mut in_string) = (Vec::with_capacity(rest.len()), 0, false);
    while let [first, ..] = rest {
        let (length, replacement): (usize, Option<&[u8]>) = match first {
            b'\\' => match (surrogate(rest), rest.get(6..).and_then(surrogate)) {
                (Some(Half::High), Some(Half::Low)) => (12, None),
                (Some(_), _) => (6, Some(br"\ufffd")),
                (None, _) => (rest.len().min(2), None),
            },
            _ => (1, None),
        };
        let (token, after) = rest.split_at(length);
        in_string ^= token == b"\"";
        let opens = !in_string && matches!(token, b"{" | b"[");
        level += usize::from(opens);
        if level <= MAX_LEVELS {
            mended.extend(replacement.unwrap_or(token));
        } else if opens && level == MAX_LEVELS + 1 {
            mended.extend(b"null");
        }
        level = level.saturating_sub(usize::from(!in_string && matches!(token, b"}" | b"]")));
        rest = after;
    }
    mended
}

enum Half {
    High,
    Low,
}

/// Which half of a pair the escape at the start is, if either.
fn surrogate(text: &[u8]) -> Option<Half> {
    let digits = str::from_utf8(text.strip_prefix(br"\u")?.get(..4)?).ok()?;
    match u16::from_str_radix(digits, 16).ok()? {
        0xd800..0xdc00 => Some(Half::High),
        0xdc00..0xe000 => Some(Half::Low),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::parse;

    #[test]
    fn only_the_flaw_is_lost() {
        let halves = br#"{"a": "\ud83d \ud83d\ude00 \ude00\ud83d", "b": "\\ud83d \"[{"}"#;
        let expected = json!({ "a": "\u{fffd} \u{1f600} \u{fffd}\u{fffd}", "b": "\\ud83d \"[{" });
        assert_eq!(parse(halves), expected);
        assert_eq!(parse(b"\xef\xbb\xbf[\"a\xffb\"]"), json!(["a\u{fffd}b"]));

        let deep = format!(r#"{{"a": {}"]\"}}"{}, "b": [1]}}"#, "[".repeat(500), "]".repeat(500));
        assert_eq!(parse(deep.as_bytes())["b"], json!([1]));
        for broken in ["", "]]]", "{\"a\": \"\\", "\"\\ud8"] {
            assert_eq!(parse(broken.as_bytes()), Value::Null);
        }
    }
}
