//! What a sed script writes, as far as can be known without running it.

/// The text that a script adds: replacements, and the lines of `a`, `i` and `c`. Patterns are not included.
#[derive(Debug, Default)]
pub(crate) struct Written {
    pub text: String,
    /// Some command may change or delete an existing line.
    pub changes_lines: bool,
}

pub(crate) fn written(script: &str) -> Written {
    let (mut written, mut rest) = (Written::default(), script);
    loop {
        rest = rest
            .trim_start_matches(|c: char| c.is_whitespace() || c.is_ascii_digit() || ";{}!,$~+".contains(c));
        let mut characters = rest.chars();
        let Some(command) = characters.next() else { return written };
        rest = characters.as_str();
        let brought = match (command, characters.next()) {
            ('/', _) => {
                rest = up_to(rest, '/').1;
                continue;
            }
            ('s', Some(delimiter)) => {
                let (replacement, flags) = up_to(up_to(characters.as_str(), delimiter).1, delimiter);
                rest = flags.trim_start_matches(char::is_alphanumeric);
                replacement
            }
            ('a' | 'i' | 'c', _) => {
                let text;
                (text, rest) = up_to(rest, '\n');
                text
            }
            _ => "",
        };
        written.changes_lines |= !matches!(command, 'a' | 'i');
        written.text.extend([brought, "\n"]);
    }
}

/// The text before the first delimiter that has no backslash, and the text after it.
fn up_to(text: &str, delimiter: char) -> (&str, &str) {
    let mut is_escaped = false;
    let is_end = |c: char| {
        let is_end = c == delimiter && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_end
    };
    text.split_once(is_end).unwrap_or((text, ""))
}
