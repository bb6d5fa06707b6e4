//! A file or stdin, a piece at a time. Text in another encoding arrives as UTF-8, which redaction needs.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rtk_files::input::{MAX_BYTES, too_large};
use rtk_text::DecodingReader;

pub struct Input {
    pub text: DecodingReader<Box<dyn Read>>,
    /// Known for regular files.
    pub size: Option<u64>,
}

impl Input {
    pub fn open(path: &Path) -> io::Result<Self> {
        if is_stdin(path) {
            return Ok(Self { text: DecodingReader::new(Box::new(io::stdin())), size: None });
        }
        let file = File::open(path)?;
        let about = file.metadata()?;
        if about.is_dir() {
            // A folder fails in the system's own words.
            std::fs::read(path)?;
        }
        Ok(Self { text: DecodingReader::new(Box::new(file)), size: about.is_file().then_some(about.len()) })
    }

    /// All that is left, for a view that needs the whole text.
    pub fn rest(&mut self) -> anyhow::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if self.size.unwrap_or(0) <= MAX_BYTES {
            self.text.by_ref().take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        }
        anyhow::ensure!(
            self.size.unwrap_or(0).max(bytes.len() as u64) <= MAX_BYTES,
            "over {} MB, too large to parse; --from, --to, --max-lines and --tail-lines read any size",
            MAX_BYTES / 1_000_000
        );
        Ok(bytes)
    }

    /// Reads to the end only where nothing else tells.
    pub fn measure(self) -> io::Result<u64> {
        match self.size {
            Some(size) => Ok(size),
            None => match io::copy(&mut self.text.take(MAX_BYTES), &mut io::sink())? {
                MAX_BYTES => Err(too_large(MAX_BYTES)),
                size => Ok(size),
            },
        }
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}
