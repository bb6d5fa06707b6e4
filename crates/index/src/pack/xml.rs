//! Writes a pack's elements, well-formed whatever the names and contents.

use std::fmt::Write;

use super::Form;

const CONTROL_PICTURES: u32 = 0x2400;

pub fn opening(form: Form) -> String {
    if form == Form::Full { "<pack>\n".into() } else { format!("<pack form=\"{}\">\n", form.name()) }
}

pub fn closing<'r>(skipped: impl Iterator<Item = (&'r str, usize)>) -> String {
    let line = |(reason, files)| format!("<skipped reason=\"{reason}\" files=\"{files}\"/>\n");
    skipped.map(line).collect::<String>() + "</pack>\n"
}

/// A `<file>` element. `form` is given only if it differs from the pack's.
pub fn file(path: &str, form: Option<Form>, text: Option<&str>) -> String {
    let mut xml = String::from("<file path=\"");
    for character in path.chars() {
        match character {
            '&' => xml += "&amp;",
            '<' => xml += "&lt;",
            '>' => xml += "&gt;",
            '"' => xml += "&quot;",
            '\t' | '\n' | '\r' => _ = write!(xml, "&#{};", character as u32),
            _ => xml.push(stand_in(character).unwrap_or(character)),
        }
    }
    xml.push('"');
    if let Some(form) = form {
        _ = write!(xml, " form=\"{}\"", form.name());
    }
    let replaced = path.chars().chain(text.unwrap_or_default().chars()).filter_map(stand_in).count();
    if replaced > 0 {
        _ = write!(xml, " replaced-characters=\"{replaced}\"");
    }
    let Some(text) = text else { return xml + "/>\n" };
    xml += "><![CDATA[";
    for (at, character) in text.char_indices() {
        match character {
            '>' if text[..at].ends_with("]]") => xml += "]]><![CDATA[>",
            // An XML parser would turn a lone carriage return into a line feed.
            '\r' if !text[at..].starts_with("\r\n") => xml += "]]>&#13;<![CDATA[",
            _ => xml.push(stand_in(character).unwrap_or(character)),
        }
    }
    xml + "]]></file>\n"
}

/// The replacement for a character that XML cannot hold, even as a reference.
fn stand_in(character: char) -> Option<char> {
    match character {
        '\t' | '\n' | '\r' => None,
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + character as u32),
        '\u{fffe}' | '\u{ffff}' => Some(char::REPLACEMENT_CHARACTER),
        _ => None,
    }
}
