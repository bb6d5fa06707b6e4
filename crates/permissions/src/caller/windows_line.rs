//! Splits a Windows command line. Pure, and so tested on every platform.

/// Backslashes are plain unless a quote follows. Then each pair is one, and one left over keeps the quote.
pub fn split(line: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let (mut is_quoted, mut backslashes) = (false, 0_usize);
    for character in line.chars() {
        match character {
            ' ' | '\t' if !is_quoted => words.extend(word.take()),
            '"' => {
                let word = word.get_or_insert_default();
                word.truncate(word.len() - backslashes.div_ceil(2));
                if backslashes % 2 == 1 { word.push('"') } else { is_quoted = !is_quoted }
            }
            _ => word.get_or_insert_default().push(character),
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
    }
    words.extend(word);
    words
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn quotes_hold_a_word_together_and_backslashes_escape_only_them() {
        assert_eq!(
            split(r#""C:\Program Files\node.exe"  --deny-tool="shell(git push)" """#),
            [r"C:\Program Files\node.exe", "--deny-tool=shell(git push)", ""]
        );
        assert_eq!(split(r#"a\\b "c\\" d\"e f\\\"g"#), [r"a\\b", r"c\", r#"d"e"#, r#"f\"g"#]);
    }
}
