//! Small tests and splits on a line of output: digits, indentation, rulers and carets.

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// How many spaces the line begins with.
pub fn indent(line: &str) -> usize {
    line.bytes().take_while(|&byte| byte == b' ').count()
}

/// Leading digits, and the rest.
pub fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// `    ~~~~^^^^`
pub fn is_carets(line: &str) -> bool {
    let marks = line.trim();
    line.starts_with(' ') && !marks.is_empty() && marks.bytes().all(|byte| matches!(byte, b'^' | b'~'))
}

/// A line of nothing but this mark.
pub fn is_ruler(line: &str, mark: char) -> bool {
    line.len() >= 20 && line.chars().all(|c| c == mark)
}

/// The title of `==== title ====`. A long title leaves room for only one mark a side.
pub fn ruled(line: &str, mark: char) -> Option<&str> {
    let inner = line.strip_prefix(mark)?.strip_suffix(mark)?.trim_matches(mark);
    let title = inner.strip_prefix(' ')?.strip_suffix(' ')?;
    (line.len() >= 40 && title.chars().any(|c| c != mark && c != ' ')).then_some(title)
}

pub fn starts_with_any(line: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| line.starts_with(prefix))
}
