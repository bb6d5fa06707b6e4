//! Users' text made safe to print.

/// Whether a character would break a line, control the terminal or reverse the direction of text.
pub fn is_hidden(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// With each hidden character written as its escape.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if is_hidden(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn controls_and_direction_marks_are_shown_and_other_text_is_kept() {
        assert_eq!(super::printable("é\n\x1b[2J\u{202e}x"), r"é\n\u{1b}[2J\u{202e}x");
    }
}
