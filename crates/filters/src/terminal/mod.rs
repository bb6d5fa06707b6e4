//! Resolves terminal control codes to the text that a person would have seen.
//!
//! Unlike a terminal it loses no message: clearing the screen erases nothing, a line that reads as an error
//! or warning stays although something was drawn over it, and a lone carriage return erases only progress.

mod screen;

use rtk_text::{ESCAPE, Escape, without_colour};
use screen::Screen;

use crate::generic::is_redrawn_by;

/// Whether [`resolve`] has anything to do.
pub fn has_codes(text: &[u8]) -> bool {
    memchr::memchr3(0x1b, b'\r', 0x08, text).is_some()
}

/// Applies carriage returns, backspaces, cursor moves and erasures, and drops every other code.
/// The result is never longer than the text.
pub fn resolve(text: &str) -> String {
    let text = without_colour(text);
    let bytes = text.as_bytes();
    let Some(first) = memchr::memchr3(0x1b, b'\r', 0x08, bytes) else { return text.into_owned() };
    let only_line_ends = memchr::memchr3_iter(0x1b, b'\r', 0x08, &bytes[first..])
        .all(|at| bytes[first + at..].starts_with(b"\r\n"));
    if only_line_ends {
        return text.replace("\r\n", "\n");
    }

    let text = with_returns_as_line_ends(&text);
    let mut screen = Screen::default();
    let mut rest = &*text;
    while let Some(character) = rest.chars().next() {
        let mut length = character.len_utf8();
        match character {
            '\n' => screen.line_feed(),
            '\r' => screen.carriage_return(),
            '\x08' => screen.backspace(),
            '\x07' => {}
            ESCAPE => {
                let escape;
                (escape, length) = Escape::parse(rest);
                screen.apply(escape, length);
            }
            _ => screen.put(character),
        }
        rest = &rest[length..];
    }
    screen.into_text()
}

/// A lone carriage return also ends the lines of some files, so it becomes a line end unless progress is redrawn.
fn with_returns_as_line_ends(text: &str) -> String {
    let mut repaired = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        // A program that moves the cursor or erases knows that it draws on a screen.
        if line.contains(ESCAPE) {
            repaired.push_str(line);
            continue;
        }
        let mut rest = line;
        while let Some((drawn, after)) = rest.split_once('\r') {
            let is_kept = !drawn.trim().is_empty() && {
                let next = after.trim_start_matches('\r').split(['\r', '\n']).next().unwrap_or_default();
                // Spaces are drawn over a line to erase it.
                !next.trim().is_empty() && !is_redrawn_by(drawn, next)
            };
            repaired.extend([drawn, if is_kept { "\n" } else { "\r" }]);
            rest = after;
        }
        repaired.push_str(rest);
    }
    repaired
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_what_a_person_saw_and_loses_no_message() {
        for (raw, seen) in [
            ("plain\ntext", "plain\ntext"),
            ("one\r\ntwo\r\r\nthree\r", "one\ntwo\nthree"),
            ("10%\r50%\r100%\ndone\n", "100%\ndone\n"),
            ("1000/1000 left\r99/1000 left\n", "99/1000 left\n"),
            ("wait |\rwait /\r      \rready\n", "ready\n"),
            ("id,name\r1,alice\r2,bob\r", "id,name\n1,alice\n2,bob"),
            ("1,50%\r2,75%\r1/2/2026\r2/2/2026\n", "1,50%\n2,75%\n1/2/2026\n2/2/2026\n"),
            ("east 10%\rwest 20%\rrow 1\rrow 2\n", "east 10%\nwest 20%\nrow 1\nrow 2\n"),
            ("working |\x08/\x08-\x08ok\n", "working ok\n"),
            ("N\x08NA\x08AME _\x08x\n", "NAME x\n"),
            ("\x1b[1;31mred\x1b[0m \x1b[38:2::1:2:3mrgb\x1b(B\x1b[m\n", "red rgb\n"),
            ("\x1b[?25lwait\x1b[2K\x1b[1Gready\x1b[?25h\n", "ready\n"),
            ("step: slow\x1b[7G\x1b[Kok\n", "step: ok\n"),
            ("a 1%\nb 1%\n\x1b[2A\x1b[2Ka done\n\x1b[2Kb done\n", "a done\nb done\n"),
            ("kept\na\nb\n\x1b[2F\x1b[Jc\n", "kept\nc\n"),
            ("at \x1b71\x1b82\n", "at 2\n"),
            ("\x1b]0;title\x07see \x1b]8;;http://a.test\x1b\\docs\x1b]8;;\x1b\\\n", "see docs\n"),
            ("error: disk full\r\x1b[K50%\r100%\n", "error: disk full\n100%\n"),
            ("warning: slow\nb\n\x1b[2A\x1b[Jend\n", "warning: slow\nend\n"),
            ("error: disk full\n10%\x1b[Adone", "error: disk full\ndone\n10%"),
            ("error: disk full\x1b[4G\x1b[K\n", "error: disk full\n\n"),
            ("error: try 1 |\x08/\x08\x08\x082\n", "error: try 2 /\n"),
            ("error: no\r\x1b[Kerror: no\r\x1b[Kerror: no\n", "error: no\n"),
            ("1/3, 1 failed\r\x1b[K2/3, 1 failed\r\x1b[K3/3, 2 failed\n", "3/3, 2 failed\n"),
            ("before\x1b[2J\x1b[Hafter\n\x1b[9Aover\n", "before\nover\n"),
            ("a\n\x1b[?1049hb\x1b[?1049lc\n", "a\nb\nc\n"),
            ("a\0b\u{fffd}c\x1b\u{fffd}d\x1b[\0e\r\n", "a\0b\u{fffd}c\u{fffd}d[\0e\n"),
            ("\x1b]0;never ended\nnext\n", "]0;never ended\nnext\n"),
        ] {
            assert_eq!(resolve(raw), seen, "{raw:?}");
        }
    }

    #[test]
    fn without_colour_leaves_other_codes() {
        let raw = "\x1b[01;31m\x1b[Khit\x1b[m\x1b[K \x1b]8;;file:a\x07a\x1b]8;;\x07\r\x1b[2A\x08\x1b\r\n";
        assert_eq!(without_colour(raw), "hit a\r\x1b[2A\x08\x1b\r\n");
    }

    #[test]
    fn never_grows() {
        let pieces: Vec<&str> =
            "\x1b[|\x1b]|\x1b|\x1b7|\x1b8|\x1b[A|\x1b[9B|\x1b[999C|\x1b[99G|\x1b[J|\x1b[1K|\
             \x1b[2K|\x1b[H|\r|\n|\x08|\x07|error: a|warning 1%|é|7|;|m"
                .split('|')
                .collect();
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..5_000 {
            let raw: String = (0..rng.usize(..30)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            assert!(resolve(&raw).len() <= raw.len(), "{raw:?}");
        }
    }
}
