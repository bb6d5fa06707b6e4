//! Tells a binary file from text, and names its type.

/// How much of a file's start is inspected.
const SAMPLE_BYTES: usize = 8192;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("not text but {kind}")]
pub struct Binary {
    /// As in a sentence: "a PNG image".
    pub kind: &'static str,
}

const SIGNATURES: &[(&[u8], &str)] = &[
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"GIF87a", "a GIF image"),
    (b"GIF89a", "a GIF image"),
    (b"%PDF-", "a PDF document"),
    (b"PK\x03\x04", "a ZIP archive or Office document"),
    (b"\xd0\xcf\x11\xe0", "an Office document"),
    (b"\x1f\x8b", "gzip data"),
    (b"\x28\xb5\x2f\xfd", "Zstandard data"),
    (b"\xfd7zXZ\0", "xz data"),
    (b"\x7fELF", "an ELF program"),
    (b"\xcf\xfa\xed\xfe", "a Mach-O program"),
    (b"MZ\x90\0", "a Windows program"),
    (b"\0asm", "a WebAssembly module"),
    (b"SQLite format 3\0", "an SQLite database"),
    (b"PAR1\x15", "a Parquet table"),
    (b"\xff\xfe\0\0", "UTF-32 data"),
    (b"\0\0\xfe\xff", "UTF-32 data"),
];

/// An error if the file that starts with these bytes is not text.
pub(crate) fn check(start: &[u8]) -> Result<(), Binary> {
    if let Some(&(_, kind)) = SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature)) {
        return Err(Binary { kind });
    }
    // This decoder obeys a byte order mark, so the zero bytes of UTF-16 do not count as NULs.
    let (sample, ..) = encoding_rs::WINDOWS_1252.decode(&start[..start.len().min(SAMPLE_BYTES)]);
    let controls = sample.bytes().filter(|byte| matches!(byte, 1..=6 | 14..=25 | 28..=31)).count();
    if sample.contains('\0') || controls * 20 > sample.len() {
        return Err(Binary { kind: "binary data (or UTF-16 without a byte order mark)" });
    }
    Ok(())
}
