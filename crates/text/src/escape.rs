//! Reads one escape sequence.

use std::borrow::Cow;

pub const ESCAPE: char = '\x1b';

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Escape {
    /// A colour, a font style or the target of a hyperlink.
    Style,
    Up(usize),
    Down(usize),
    PreviousLine(usize),
    NextLine(usize),
    Left(usize),
    Right(usize),
    /// Counted from zero.
    Column(usize),
    EraseRight,
    EraseLeft,
    EraseLine,
    EraseBelow,
    /// Clearing, the alternate screen, or a jump to a place that depends on the window's size.
    NewScreen,
    Save,
    Restore,
    Ignored,
}

impl Escape {
    /// The sequence that `text` starts with, and its length. A malformed sequence has length 1.
    pub fn parse(text: &str) -> (Self, usize) {
        let parsed = match text.as_bytes().get(1..).unwrap_or_default() {
            [b'[', ..] => control_sequence(&text[2..]),
            [b']' | b'P' | b'_', ..] => command_string(&text[2..]),
            [b'(' | b')', b'B' | b'0', ..] => Some((Self::Style, 1)),
            [b'7', ..] => Some((Self::Save, 0)),
            [b'8', ..] => Some((Self::Restore, 0)),
            [b'M', ..] => Some((Self::Up(1), 0)),
            [b'c', ..] => Some((Self::NewScreen, 0)),
            [b'=' | b'>' | b'\\', ..] => Some((Self::Ignored, 0)),
            _ => None,
        };
        parsed.map_or((Self::Ignored, 1), |(escape, length)| (escape, length + 2))
    }
}

fn control_sequence(body: &str) -> Option<(Escape, usize)> {
    let end = body.bytes().position(|byte| !matches!(byte, b'0'..=b'?'))?;
    let parameters = &body[..end];
    let count = parameters.parse::<u16>().map_or(1, usize::from).max(1);
    let escape = match (&body.as_bytes()[end..], parameters) {
        // The cursor's shape.
        ([b' ', b'q', ..], _) => return Some((Escape::Ignored, end + 2)),
        ([b'm', ..], _) => Escape::Style,
        ([b'A', ..], _) => Escape::Up(count),
        ([b'B', ..], _) => Escape::Down(count),
        ([b'C', ..], _) => Escape::Right(count),
        ([b'D', ..], _) => Escape::Left(count),
        ([b'E', ..], _) => Escape::NextLine(count),
        ([b'F', ..], _) => Escape::PreviousLine(count),
        ([b'G', ..], _) => Escape::Column(count - 1),
        ([b'K', ..], "" | "0") => Escape::EraseRight,
        ([b'K', ..], "1") => Escape::EraseLeft,
        ([b'K', ..], _) => Escape::EraseLine,
        ([b'J', ..], "" | "0") => Escape::EraseBelow,
        ([b'J' | b'H' | b'f' | b'd', ..], _) | ([b'h' | b'l', ..], "?47" | "?1047" | "?1049") => {
            Escape::NewScreen
        }
        ([b's', ..], "") => Escape::Save,
        ([b'u', ..], "") => Escape::Restore,
        ([b'@'..=b'~', ..], _) => Escape::Ignored,
        _ => return None,
    };
    Some((escape, end + 1))
}

/// A title, a link or the like. It must end on its own line, or it could swallow the rest of the output.
fn command_string(body: &str) -> Option<(Escape, usize)> {
    let end = memchr::memchr3(0x07, 0x1b, b'\n', body.as_bytes())?;
    let terminator = ["\x07", "\x1b\\"].into_iter().find(|terminator| body[end..].starts_with(terminator))?;
    Some((if body.starts_with("8;") { Escape::Style } else { Escape::Ignored }, end + terminator.len()))
}

/// Drops colour codes and the targets of hyperlinks, and nothing else.
pub fn without_colour(text: &str) -> Cow<'_, str> {
    if memchr::memchr(0x1b, text.as_bytes()).is_none() {
        return Cow::Borrowed(text);
    }
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.find(ESCAPE) {
        let (escape, length) = Escape::parse(&rest[at..]);
        let is_style = escape == Escape::Style;
        plain.push_str(&rest[..if is_style { at } else { at + length }]);
        rest = &rest[at + length..];
        // grep and gcc follow each colour with an erasure, which only paints the background.
        if is_style && !plain.ends_with('\r') {
            rest = rest.strip_prefix("\x1b[K").unwrap_or(rest);
        }
    }
    plain.push_str(rest);
    Cow::Owned(plain)
}
