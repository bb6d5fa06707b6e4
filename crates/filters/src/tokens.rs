//! Estimates token counts without a vocabulary, for decisions on the hot path. Reports count exactly.
//!
//! Text is split into pieces as the o200k pre-tokenizer splits it. Each piece then costs the average for its
//! kind and length in recorded tool output.

/// Costs are in tenths of a token.
const TOKEN: usize = 10;
/// One token seldom holds more than this many different punctuation marks.
const MAX_MERGED_MARKS: usize = 3;

pub fn estimate_tokens(text: &[u8]) -> usize {
    let (mut rest, mut tenths) = (text, 0);
    while !rest.is_empty() {
        let (length, cost) = piece(rest);
        tenths += cost;
        rest = &rest[length..];
    }
    tenths.div_ceil(TOKEN)
}

/// The length and cost of the piece that `text` starts with.
fn piece(text: &[u8]) -> (usize, usize) {
    match *text {
        [b'0'..=b'9', ..] => (run(&text[..text.len().min(3)], |byte| byte.is_ascii_digit()), TOKEN),
        [first, ..] if first.is_ascii_alphabetic() => word(None, text),
        [first, second, ..] if second.is_ascii_alphabetic() && first.is_ascii() && !is_line_end(first) => {
            let (length, cost) = word(Some(first), &text[1..]);
            (length + 1, cost)
        }
        [b' ', second, ..] if !second.is_ascii_whitespace() && !second.is_ascii_digit() => {
            let (length, cost) = piece_of_marks(&text[1..]);
            (length + 1, cost + if second.is_ascii_control() { TOKEN } else { 0 })
        }
        [first, ..] if first.is_ascii_whitespace() => space(text),
        _ => piece_of_marks(text),
    }
}

/// The length and cost of a word: capitals, then small letters. Words after a space are the cheapest.
fn word(before: Option<u8>, text: &[u8]) -> (usize, usize) {
    let capitals = run(text, |byte| byte.is_ascii_uppercase());
    let length = capitals + run(&text[capitals..], |byte| byte.is_ascii_lowercase());
    let (start, free_letters) = match before {
        _ if length == 1 => (0, 1),
        Some(b' ') => (0, 7),
        Some(b'.' | b'_' | b'(') => (0, 3),
        None => (0, 3),
        Some(b'/' | b'-') => (3, 2),
        Some(_) => (6, 2),
    };
    let unusual = capitals.saturating_sub(2) + 2 * length.saturating_sub(14);
    (length, TOKEN + start + length.saturating_sub(free_letters) + unusual)
}

/// Punctuation, or text outside ASCII. A line end after punctuation is free.
fn piece_of_marks(text: &[u8]) -> (usize, usize) {
    if !text[0].is_ascii() {
        let length = run(text, |byte| !byte.is_ascii());
        // Of the non-ASCII ruler characters, only box-drawing ones have tokens for whole runs.
        let is_ruler = length > 6 && matches!(text[1], 0x94..=0x96) && text[3..length] == text[..length - 3];
        let is_rare_symbol = matches!(text, [0xe2, 0x8c..=0x8f, ..]);
        let cost = |byte: &u8| match byte {
            0xf0.. => 20,
            0xe2 if is_rare_symbol => 30,
            0xe2 => 13,
            0xe0.. => 8,
            0xc0.. => 4,
            _ => 0,
        };
        return (
            length,
            if is_ruler {
                TOKEN + length / 2
            } else {
                text[..length].iter().map(cost).sum::<usize>().max(TOKEN)
            },
        );
    }
    let length =
        run(text, |byte| byte.is_ascii() && !byte.is_ascii_alphanumeric() && !byte.is_ascii_whitespace());
    let cost = |(at, same): (usize, &[u8])| match (same[0], same.len()) {
        (_, ..=3) if at < MAX_MERGED_MARKS => 5,
        (_, ..=3) => TOKEN,
        (b'^' | b'~', count) => 12 + 2 * count,
        (_, count) => 12 + count / 6,
    };
    let marks = &text[..length];
    // Nothing merges with a control byte.
    let cost = if marks.iter().any(u8::is_ascii_control) {
        length * TOKEN
    } else {
        marks.chunk_by(|a, b| a == b).enumerate().map(cost).sum::<usize>() + 2
    };
    (length + run(&text[length..], is_line_end), cost.max(TOKEN))
}

/// The last space before a word goes with that word, and before a number it stands alone.
fn space(text: &[u8]) -> (usize, usize) {
    let all = run(text, |byte| byte.is_ascii_whitespace());
    let length = match text[..all].iter().rposition(|&byte| is_line_end(byte)) {
        Some(last) => last + 1,
        None => (all - 1).max(1),
    };
    (length, TOKEN + length / if is_line_end(text[0]) { 2 } else { 12 })
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn run(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| belongs(byte)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_near_the_o200k_count() {
        for (text, exact) in [
            ("", 0),
            ("The build finished without any change to the lock file.\n", 11),
            ("2026-12-18T09:14:00.119Z INFO  consumer: committed batch size=63 took=10ms\n", 29),
            ("tests/test_cart.py:41: AssertionError: assert total == 1200\n", 17),
            ("    let total = rows.iter().map(|row| row.amount).sum::<u64>();\n", 19),
            ("commit 9fceb02d0ae598e95dc970b74767f19372d61af8\n", 25),
            ("\x1b[32mok\x1b[39m \x1b[2m(3)\x1b[22m\n", 22),
            ("⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯\n", 91),
            ("[exit 1; 320 lines left out] rtk show-log 42\n", 18),
        ] {
            let estimate = estimate_tokens(text.as_bytes());
            assert!(estimate.abs_diff(exact) * 4 <= exact, "{text:?}: {estimate}, not {exact}");
        }
    }

    #[test]
    fn counts_any_bytes() {
        let mut rng = fastrand::Rng::with_seed(2);
        let bytes: Vec<u8> = (0..20_000).map(|_| rng.u8(..)).collect();
        assert!((5_000..=40_000).contains(&estimate_tokens(&bytes)));
    }
}
