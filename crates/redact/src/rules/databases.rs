//! Passwords in the statements and connection strings of databases, where no name stands beside them.

use crate::line::{Line, is_listed, mentions, run_len, skip_blanks};
use crate::names::is_name_byte;
use crate::rules::arguments;
use crate::span::Span;
use crate::value::{self, Ending};

/// The password of `IDENTIFIED BY 'x'` or `IDENTIFIED WITH plugin BY 'x'`, whose first word ends at `at`.
pub(crate) fn identified_by(line: Line, mut at: usize) -> Option<Span> {
    let text = line.text;
    let is_upper_case = text[at - 2].is_ascii_uppercase();
    let mut next_word = || {
        let start = skip_blanks(text, at);
        at = start
            + run_len(&text[start..text.len().min(start + 40)], |byte| is_name_byte(byte) || byte == b'\'');
        &text[start..at]
    };
    let mut word = next_word();
    if is_listed(word, "with") {
        word = [next_word(), next_word()][1];
    }
    let start = skip_blanks(text, at);
    // In lower case it is also English: "identified by 'name'".
    let is_sql = is_upper_case
        || ["create user ", "alter user ", "grant "].iter().any(|verb| mentions(line.before(at), verb));
    let unquoted = || {
        value::bare(text, start, Ending::Parameter, |word| {
            text[word.clone()].iter().any(u8::is_ascii_digit) && !text[word].contains(&b'-')
        })
    };
    let password =
        (is_sql && is_listed(word, "by")).then(|| value::quoted(text, start).or_else(unquoted))??;
    arguments::password_at(line, password)
}

/// The password of `SET PASSWORD FOR user = 'x'`, whose user starts at `at`.
pub(crate) fn password_for(line: Line, at: usize) -> Option<Span> {
    let equals = at + line.text[at..].iter().take(value::SAMPLE).position(|&byte| byte == b'=')?;
    let password = value::quoted(line.text, skip_blanks(line.text, equals + 1))?;
    arguments::password_at(line, password)
}

/// The password of Oracle's `user/password@host`, which starts at `at`.
pub(crate) fn oracle_login(line: Line, at: usize) -> Option<Span> {
    let text = &line.text[..line.text.len().min(at + value::SAMPLE)];
    let slash = at + run_len(&text[at..], is_name_byte);
    let start = slash + usize::from(slash > at && text.get(slash) == Some(&b'/'));
    let password = start..start + run_len(&text[start..], |byte| byte > b' ' && !b"@\"'".contains(&byte));
    arguments::password_at(line, password).filter(|_| start > slash)
}
