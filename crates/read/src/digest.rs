//! A file's digest, made as its text streams by. Only the redacted text is parsed, so that a digest cannot hold
//! a secret, whole or cut.

use std::io::{BufRead, BufReader};
use std::path::Path;

use rtk_data::ReadError;
use rtk_data::digest::Format;
use rtk_engine::Redacting;
use rtk_redact::Origin;

use super::document::Document;
use crate::Reading;

const BUFFER_BYTES: usize = 64 << 10;

pub struct Digested {
    pub digest: String,
    /// The counts below describe the file's text, not the digest.
    pub lines: usize,
    pub bytes: usize,
    pub redactions: usize,
}

pub fn digest(
    reading: &Reading,
    path: &Path,
    format: Format,
    text: impl BufRead,
) -> Result<Digested, ReadError> {
    let mut redacted = Redacting::new(reading.view.redactor, text, Origin::of_file(path));
    let digest = format.digest(BufReader::with_capacity(BUFFER_BYTES, &mut redacted))?;
    Ok(Digested {
        // Parsing undoes escapes, which may have hidden a secret.
        digest: Document::new(reading, path, digest.as_bytes()).text,
        lines: redacted.lines_read(),
        bytes: redacted.bytes,
        redactions: redacted.redactions(),
    })
}
