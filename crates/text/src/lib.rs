//! Plain text and its common forms: encodings, wording, paths and JSON. It opens no file and reads no environment.

mod binary;
mod encoding;
mod escape;
pub mod json;
pub mod paths;
mod printable;
mod reader;
mod wording;

pub use binary::Binary;
pub use encoding::{Decoded, decode, encode};
pub use encoding_rs::{Encoding, UTF_8};
pub use escape::{ESCAPE, Escape, without_colour};
pub use printable::{is_hidden, printable};
pub use reader::DecodingReader;
pub use wording::{counted, plural, shortened, squeezed};

/// Whether `word` is one of the space-separated `words`.
pub fn is_among(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|listed| listed == word)
}

/// The number, from 1, of the line that holds the byte at `offset`.
pub fn line_at(text: impl AsRef<[u8]>, offset: usize) -> usize {
    1 + text.as_ref().iter().take(offset).filter(|&&byte| byte == b'\n').count()
}
