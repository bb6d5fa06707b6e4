//! A byte order mark names the encoding. Without one the text is UTF-8, and where it is not, `chardetng` guesses.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::binary::{self, Binary};

/// How much is inspected, from the first non-ASCII byte. Streams and whole texts share it, so that they agree.
pub(crate) const SAMPLE_BYTES: usize = 16 << 10;
/// The detector favours the encodings of a region, which it takes as a top-level domain. Without a Western one, it
/// reads the amounts of a British spreadsheet as Polish: `£5` becomes `Ł5`.
const REGION: &[u8] = b"uk";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decoded<'a> {
    /// Without its byte order mark; line ends are as they were.
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    /// Empty if there is none.
    pub byte_order_mark: &'a [u8],
}

/// Decodes a whole file, or returns its type if it is not text. Undecodable bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Result<Decoded<'_>, Binary> {
    binary::check(bytes)?;
    let (encoding, marked) = Encoding::for_bom(bytes).unwrap_or_else(|| (of_unmarked(bytes), 0));
    let (byte_order_mark, body) = bytes.split_at(marked);
    Ok(Decoded { text: encoding.decode_without_bom_handling(body).0, encoding, byte_order_mark })
}

pub(crate) fn of_unmarked(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    if is_utf8(sample) {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    detector.guess(Some(REGION), Utf8Detection::Deny)
}

/// A few stray bytes, such as a cut character, must not garble all the other characters of a UTF-8 file.
fn is_utf8(sample: &[u8]) -> bool {
    let valid = sample.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).filter(|c| !c.is_ascii());
    valid.count() >= sample.utf8_chunks().map(|chunk| chunk.invalid().len()).sum()
        || str::from_utf8(sample).is_err_and(|error| error.error_len().is_none())
}

/// The text's bytes, with no byte order mark added, or the first character that the encoding lacks.
pub fn encode(text: &str, encoding: &'static Encoding) -> Result<Vec<u8>, char> {
    // The library reads UTF-16, but does not write it.
    if encoding == UTF_16LE || encoding == UTF_16BE {
        let unit = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return Ok(text.encode_utf16().flat_map(unit).collect());
    }
    // The library writes a stand-in for a missing character, such as `&#26085;` for `日` or `\` for `¥`.
    let (bytes, ..) = encoding.encode(text);
    let (read_back, _) = encoding.decode_without_bom_handling(&bytes);
    let missing = text.chars().zip(read_back.chars()).find(|(written, read)| written != read);
    missing.map_or_else(|| Ok(bytes.to_vec()), |(character, _)| Err(character))
}
