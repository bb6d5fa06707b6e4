//! Bounds an answer. What is cut off is counted, and the same call with `offset` brings it.

use rtk_mcp::{Arguments, Kind, Parameter};

/// Clients cut or set aside an answer that is much longer.
pub const MAX_BYTES: usize = 20_000;

/// It needs no description: an answer that was cut says what to pass.
pub const OFFSET: Parameter = Parameter::optional("offset", Kind::From(0), "");

/// Takes a text of any length piece by piece, and holds one page of it.
pub struct Page {
    offset: usize,
    held: Vec<u8>,
    total: usize,
}

pub fn of(text: &str, arguments: &Arguments) -> anyhow::Result<String> {
    let mut page = Page::new(arguments);
    page.push(text.as_bytes());
    page.finish()
}

impl Page {
    pub fn new(arguments: &Arguments) -> Self {
        Self { offset: arguments.number(OFFSET.name).unwrap_or(0), held: Vec::new(), total: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let wanted = bytes.get(self.offset.saturating_sub(self.total)..).unwrap_or_default();
        self.held.extend(wanted.iter().take(MAX_BYTES - self.held.len()));
        self.total += bytes.len();
    }

    pub fn finish(self) -> anyhow::Result<String> {
        let Self { offset, held, total } = self;
        anyhow::ensure!(
            offset == 0 || offset < total,
            "`offset` is past the end: the answer has {total} bytes"
        );
        if offset + held.len() == total {
            return Ok(String::from_utf8_lossy(&held).into_owned());
        }
        let after_a_line = held.iter().rposition(|&byte| byte == b'\n').map(|end| end + 1);
        let before_a_character = || held.iter().rposition(|&byte| byte & 0xc0 != 0x80).filter(|&end| end > 0);
        let end = after_a_line.or_else(before_a_character).unwrap_or(held.len());
        let (text, next) = (String::from_utf8_lossy(&held[..end]), offset + end);
        let gap = if after_a_line.is_some() { "" } else { "\n" };
        Ok(format!("{text}{gap}[{} more bytes: ask for less, or repeat with offset={next}]", total - next))
    }
}
