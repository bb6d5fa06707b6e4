//! Tokens that are recognised by their shape, where a prefix alone is not enough.

use crate::entropy;
use crate::line::{MIN_RUN_BYTES, long_runs, run_len, run_start, starts_word};
use crate::marker::Kind;
use crate::names::is_name_byte;
use crate::span::Span;

/// The signed or encrypted JSON Web Token at `start`, or else the offset up to which there is none.
pub(crate) fn jwt(text: &[u8], start: usize) -> Result<Span, usize> {
    if !starts_word(text, start) {
        return Err(start);
    }
    let run = &text[start..start + run_len(&text[start..], |byte| is_name_byte(byte) || byte == b'.')];
    let token = &run[..run_start(run, |byte| byte == b'.')];
    let mut parts = token.split(|&byte| byte == b'.');
    let (header, payload) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let is_whole =
        header.len() >= 12 && token.len() >= 32 && (parts.next().is_some() || payload.starts_with(b"eyJ"));
    if is_whole {
        Ok(Span::new(start..start + token.len(), Kind::Jwt))
    } else {
        Err(start + run.len().saturating_sub(MIN_RUN_BYTES * 8))
    }
}

fn is_word_byte(byte: u8) -> bool {
    is_name_byte(byte) || matches!(byte, b'.' | b'~')
}

pub(crate) fn find_in_long_words(text: &[u8], spans: &mut Vec<Span>) {
    for run in long_runs(text, is_word_byte) {
        let word = &text[run.start..run.start + run_start(&text[run.clone()], |byte| byte == b'.')];
        if word.len() >= MIN_RUN_BYTES {
            let start = if is_key(word) { Some(run.start) } else { telegram_start(&text[..run.start], word) };
            spans.extend(start.map(|start| Span::new(start..run.start + word.len(), Kind::ApiKey)));
        }
    }
}

fn is_key(word: &[u8]) -> bool {
    let is_hex = |digits: &[u8]| digits.len() == 32 && digits.iter().all(u8::is_ascii_hexdigit);
    let fits = match word {
        // Twilio, Mailgun
        [b'S', b'K', digits @ ..] | [b'k', b'e', b'y', b'-', digits @ ..] if is_hex(digits) => true,
        // Microsoft Entra client secrets
        [_, _, _, b'7' | b'8', b'Q', b'~', rest @ ..] => (31..=34).contains(&rest.len()),
        _ => is_discord_token(word) || word.len() > 60 && word[14..].starts_with(b".atlasv1."),
    };
    fits && entropy::is_jumbled(word, 4)
}

/// A bot's number in base64, a time and a signature.
fn is_discord_token(word: &[u8]) -> bool {
    let mut lengths = word.split(|&byte| byte == b'.').map(<[u8]>::len);
    matches!(word[0], b'M' | b'N' | b'O')
        && matches!([(); 4].map(|()| lengths.next()), [Some(23..=28), Some(6), Some(27..=40), None])
}

/// Where a Telegram bot's token starts, if `word` is its second half.
fn telegram_start(before: &[u8], word: &[u8]) -> Option<usize> {
    let number = before.strip_suffix(b":")?;
    let start = run_start(number, |byte| byte.is_ascii_digit());
    let fits = word.starts_with(b"AA")
        && (34..=35).contains(&word.len())
        && (8..=12).contains(&(number.len() - start));
    fits.then_some(start)
}
