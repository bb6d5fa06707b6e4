//! Turns the bytes of users' files into text and back, and words counts and excerpts. It opens no file and reads no environment.

mod binary;
mod encoding;
mod escape;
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
