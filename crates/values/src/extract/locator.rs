//! Lines and columns of byte offsets, in linear time when the offsets are asked for in order.

pub(super) struct Locator<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    column: usize,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1, column: 1 }
    }

    /// Where a slice of the text starts in it.
    pub fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// The line and column of `offset`. It never moves back: an earlier offset gives the previous result.
    pub fn locate(&mut self, offset: usize) -> (usize, usize) {
        let end = offset.clamp(self.offset, self.text.len());
        for &byte in &self.text.as_bytes()[self.offset..end] {
            match byte {
                b'\n' => (self.line, self.column) = (self.line + 1, 1),
                0x80..0xc0 => {}
                _ => self.column += 1,
            }
        }
        self.offset = end;
        (self.line, self.column)
    }
}
