//! Holds back the output of `rtk read -n`, to thin its line numbers for an agent.

use std::io;

use rtk_engine::Stream;
use rtk_filters::{Gutter, MIN_LAYOUT_SAVING, estimate_tokens, thin_line_numbers};

use crate::view;

/// No agent takes in more, so a longer output is passed on as it comes.
const MAX_HELD_BYTES: usize = 1 << 20;

pub struct NumberedOutput {
    /// `None` if the numbers stay as they are.
    held: Option<Vec<u8>>,
}

impl NumberedOutput {
    pub fn new(thins: bool) -> Self {
        Self { held: thins.then(Vec::new) }
    }

    pub fn print(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        let Some(held) = self.held.as_mut().filter(|_| stream == Stream::Out) else {
            return view::print(stream, bytes);
        };
        held.extend_from_slice(bytes);
        self.held
            .take_if(|held| held.len() > MAX_HELD_BYTES)
            .map_or(Ok(()), |held| view::print(stream, &held))
    }

    /// Prints what is held, and returns it if it was thinned.
    pub fn finish(self) -> io::Result<Option<Vec<u8>>> {
        let Some(held) = self.held else { return Ok(None) };
        let thin =
            str::from_utf8(&held).ok().map(|text| thin_line_numbers(text, Gutter::Padded).into_bytes());
        let thin = thin.filter(|thin| estimate_tokens(thin) + MIN_LAYOUT_SAVING <= estimate_tokens(&held));
        let shown = thin.as_ref().unwrap_or(&held);
        match view::print(Stream::Out, shown) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
            _ => Ok(thin),
        }
    }
}
