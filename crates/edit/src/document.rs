//! Decodes a file's text to UTF-8, and encodes it again to exactly the same bytes.
//!
//! The encoding of a file that is not UTF-8 and has no byte order mark is a guess. An edit that would do harm
//! if that guess were wrong is refused.

use memchr::memmem;
use rtk_text::{Decoded, Encoding, UTF_8};

use crate::error::Cause;
use crate::replace::{LfText, line_at};

/// In Shift JIS, GBK, Big5, EUC and UTF-8, the later bytes of a character are this or above.
const MIN_TRAIL_BYTE: char = '@';

pub(crate) struct Document<'a> {
    /// Without the byte order mark. A UTF-8 file's stray bytes stay as they are.
    pub text: Vec<u8>,
    encoding: &'static Encoding,
    byte_order_mark: &'a [u8],
    /// The file's bytes after that mark.
    body: &'a [u8],
}

impl<'a> Document<'a> {
    pub fn decode(bytes: &'a [u8]) -> Result<Self, Cause> {
        let Decoded { text, encoding, byte_order_mark } =
            rtk_text::decode(bytes).map_err(|binary| Cause::Encoding(binary.to_string()))?;
        let body = &bytes[byte_order_mark.len()..];
        let text = if encoding == UTF_8 { body.to_vec() } else { text.into_owned().into_bytes() };
        Ok(Self { text, encoding, byte_order_mark, body })
    }

    pub fn as_str(&self) -> Result<&str, Cause> {
        as_utf8(&self.text)
    }

    /// The file's bytes, with `edited` in place of its text.
    pub fn encode(&self, edited: &[u8]) -> Result<Vec<u8>, Cause> {
        if self.encoding == UTF_8 {
            return Ok([self.byte_order_mark, edited].concat());
        }
        let (name, edited) = (self.encoding.name(), as_utf8(edited)?);
        self.check_round_trip()?;
        let is_guessed_for_new_text = self.is_guessed() && adds_non_ascii(self.as_str()?, edited);
        let body = rtk_text::encode(edited, self.encoding).map_err(|character| {
            Cause::Encoding(format!("the file is in {name}, which has no {character:?}"))
        })?;
        if is_guessed_for_new_text && !rtk_text::decode(&body).is_ok_and(|again| again.text == edited) {
            return Err(Cause::Encoding(format!(
                "the file seems to be in {name}, but the new text would not read back; convert the file to UTF-8"
            )));
        }
        Ok([self.byte_order_mark, &body].concat())
    }

    /// Refuses a text that may match half of a character. Shift JIS with a stray byte, or very little of it,
    /// is taken for an encoding with one byte a character.
    pub fn check_whole_characters(&self, wanted: &str) -> Result<(), Cause> {
        if !self.encoding.is_single_byte() {
            return Ok(());
        }
        let [text, wanted] = [&self.text, wanted.as_bytes()].map(|text| LfText::of(text).text);
        let text = as_utf8(&text)?;
        let may_cut = |at: &usize| {
            text[..*at].ends_with(|before: char| !before.is_ascii())
                && text[*at..].starts_with(|after: char| after >= MIN_TRAIL_BYTE)
        };
        let mut ends = memmem::find_iter(text.as_bytes(), &wanted).flat_map(|at| [at, at + wanted.len()]);
        ends.find(may_cut).map_or(Ok(()), |at| {
            Err(Cause::Encoding(format!(
                "the match on line {} may cut a character in half, since {} is only a guess at the file's \
                 encoding. Quote more text, from one space to another",
                line_at(text.as_bytes(), at),
                self.encoding.name()
            )))
        })
    }

    /// Refuses a file that writing would change where no edit did: one with a broken character, or with one of
    /// the few that an encoding has two spellings for.
    fn check_round_trip(&self) -> Result<(), Cause> {
        let (mut rest, mut line) = (self.body, 1);
        let is_whole = self.as_str()?.split_inclusive('\n').all(|text| {
            let after =
                rtk_text::encode(text, self.encoding).ok().and_then(|bytes| rest.strip_prefix(&*bytes));
            after.inspect(|after| (rest, line) = (after, line + 1)).is_some()
        });
        is_whole.then_some(()).ok_or_else(|| {
            let name = self.encoding.name();
            Cause::Encoding(format!("line {line} has bytes that could not be written back as {name}"))
        })
    }

    fn is_guessed(&self) -> bool {
        self.encoding != UTF_8 && self.byte_order_mark.is_empty()
    }
}

fn as_utf8(text: &[u8]) -> Result<&str, Cause> {
    str::from_utf8(text).map_err(|error| {
        Cause::Encoding(format!("line {} is not valid UTF-8", line_at(text, error.valid_up_to())))
    })
}

fn non_ascii(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| !character.is_ascii())
}

/// Whether the new text has a character outside ASCII that is not left over from the old one.
fn adds_non_ascii(old: &str, new: &str) -> bool {
    let mut old = non_ascii(old);
    !non_ascii(new).all(|character| old.any(|kept| kept == character))
}

/// The text of a file that holds a block or a plan. One that cannot be read exactly is refused.
pub fn text_of(bytes: &[u8]) -> Result<String, Cause> {
    let document = Document::decode(bytes)?;
    let text = document.as_str()?;
    document.check_round_trip()?;
    Ok(text.into())
}

/// New text for a file, in its encoding and with its byte order mark.
pub fn encoded_like(bytes: &[u8], text: &str) -> Result<Vec<u8>, Cause> {
    Document::decode(bytes)?.encode(text.as_bytes())
}
