//! Recognises digits that are not a quantity: addresses, versions, phone numbers and references.

use std::net::Ipv4Addr;
use std::ops::Range;

use super::Setting;
use super::line::{Line, is_space, is_word_char};

/// A number is an identifier if its field name or label ends in one of these words.
const IDENTIFYING: &[&str] = &[
    "id", "ids", "uid", "uuid", "guid", "pid", "sku", "ean", "upc", "isbn", "iban", "ssn", "zip", "zipcode",
    "postcode", "plz", "tel", "fax", "telefon", "version", "port", "hash", "sha", "checksum", "commit", "ip",
];
/// Words that make `… number` an identifier: `order number` is one, but `total number` is a count.
const NUMBERED: &[&str] = &[
    "account",
    "order",
    "invoice",
    "serial",
    "phone",
    "telephone",
    "mobile",
    "customer",
    "employee",
    "part",
    "item",
    "ticket",
    "tracking",
    "card",
    "reference",
    "zip",
    "postal",
    "product",
    "room",
    "house",
];
/// In prose, a number right after one of these words is a version or a reference.
const REFERRING: &[&str] = &[
    "v", "ver", "release", "section", "chapter", "appendix", "rfc", "iso", "python", "java", "node",
    "ubuntu", "debian", "macos", "ios", "android", "php", "ruby", "rust", "django",
];
const STREETS: &[&str] = &["Street", "St", "Avenue", "Ave", "Road", "Rd", "Boulevard", "Blvd", "Lane"];

/// Whether a column or field of this name holds identifiers: `id`, `customerId`, `Order No.`.
pub(crate) fn names_identifier(name: &str) -> bool {
    let mut spaced = String::new();
    let mut last = ' ';
    for sign in name.chars() {
        spaced.extend((sign.is_uppercase() && last.is_lowercase()).then_some(' '));
        spaced.extend(sign.to_lowercase());
        last = sign;
    }
    let mut words =
        spaced.rsplit(|sign: char| !sign.is_alphanumeric() && sign != '#').filter(|word| !word.is_empty());
    match (words.next().unwrap_or_default(), words.next()) {
        (_, Some("per")) => false,
        ("number" | "no" | "nr" | "num" | "code" | "#", Some(thing)) => NUMBERED.contains(&thing),
        (last, _) => IDENTIFYING.contains(&last),
    }
}

/// The end of the URL, mail or network address, path, link target or terminal code that starts here.
pub(super) fn address_at(line: &Line, at: usize) -> Option<usize> {
    let is_inside = |sign: char| !sign.is_whitespace() && !"\"<>|)".contains(sign);
    match (line.before(at), line.at(at)) {
        (_, '\x1b') => return Some(line.short_run(at + 1, |sign| !sign.is_ascii_alphabetic()) + 1),
        (']', '(') => return Some(line.run(at, is_inside)),
        (last, _) if last.is_whitespace() || "(<[\"'`=".contains(last) => {}
        _ => return None,
    }
    let start = line.text(at..line.short_run(at, is_inside));
    let word = start.trim_end_matches(['.', ',', ';', ']']);
    let scheme = word.split_once("://").map(|(scheme, _)| scheme);
    let is_url = scheme
        .is_some_and(|scheme| scheme.chars().all(|sign| sign.is_ascii_alphanumeric() || sign == '+'))
        || word.starts_with("www.");
    let is_path = ["/", "./", "../", "~/"].iter().any(|root| word.starts_with(root))
        && word.contains(char::is_alphabetic);
    let is_mail = word.split_once('@').is_some_and(|(name, host)| {
        !name.contains([',', ':']) && host.starts_with(char::is_alphabetic) && host.contains('.')
    });
    let is_network = word.matches(':').count() > 1
        && word.chars().all(|sign| sign.is_ascii_hexdigit() || ":/".contains(sign));
    (is_url || is_path || is_mail || is_network).then(|| line.run(at, is_inside))
}

/// If this token, which has a digit, starts an identifier, returns where the identifier ends.
pub(super) fn end_of(line: &Line, token: Range<usize>) -> Option<usize> {
    let text = line.text(token.clone());
    let is_address = text.parse::<Ipv4Addr>().is_ok() && !super::signs::has_currency(line, token.clone());
    let is_one = is_address
        || is_marked(line, &token)
        || is_list_number(line, &token, &text)
        || is_house_number(line, &token);
    phone_end(line, &token, &text).or(is_one.then_some(token.end))
}

/// Whether the text before the token marks it as an identifier: `#12`, `port 80`, `main.rs:12`, `[3]`.
fn is_marked(line: &Line, token: &Range<usize>) -> bool {
    let start = token.start;
    let label_end = line.run_back(start, |sign| is_space(sign) || ":=*\"".contains(sign));
    let is_next_to_word = label_end + 1 == start && is_space(line.at(label_end));
    let label_start = line.run_back(label_end, |sign| sign.is_alphabetic() || sign == '_');
    let two_words = line.run_back(label_start, |sign| sign == ' ');
    let label = line.text(line.run_back(two_words, char::is_alphabetic)..label_end);
    let word = line.word_before(label_end);
    let is_host = || {
        word == "localhost"
            || line
                .text(line.run_back(label_end, |sign| is_word_char(sign) || sign == '.')..label_end)
                .contains('.')
    };
    let is_abbreviated = line.before(label_end) == '.'
        && ["no", "nr", "tel", "fig"].contains(&line.word_before(label_end - 1).as_str());
    matches!(line.before(start), '#' | '^')
        || matches!(line.before(label_end), '§' | '№')
        || (line.before(start) == '@' && is_word_char(line.before(start - 1)) && !line.is_digit(start - 2))
        || (line.before(start) == ':' && is_host())
        || (line.before(start) == '[' && line.at(token.end) == ']' && token.len() < 3)
        || is_abbreviated
        || (!word.is_empty() && names_identifier(&label))
        || (is_next_to_word && REFERRING.contains(&word.as_str()))
}

/// `1. Rent`, `(2) Food`, `## 3.1 Costs`.
fn is_list_number(line: &Line, token: &Range<usize>, text: &str) -> bool {
    let indent = line.run_back(token.start, |sign| " \t#>(".contains(sign));
    if indent > 0
        || line.setting == Setting::Cell
        || !text.split('.').all(|part| (1..=2).contains(&part.len()))
    {
        return false;
    }
    let is_closed = matches!(line.at(token.end), '.' | ')') && line.at(token.end + 1) == ' ';
    let is_heading = line.at(0) == '#' && text.contains('.') && line.at(token.end + 1).is_uppercase();
    is_closed || is_heading
}

fn is_house_number(line: &Line, token: &Range<usize>) -> bool {
    let mut at = token.end;
    for index in 0..3 {
        let (word, end) = line.word_after(at);
        if !word.starts_with(char::is_uppercase) {
            break;
        }
        if index > 0 && STREETS.contains(&word.as_str()) {
            return true;
        }
        at = end;
    }
    false
}

/// The end of a phone or bank account number that starts at the token. Such numbers may contain spaces.
fn phone_end(line: &Line, token: &Range<usize>, text: &str) -> Option<usize> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    let has_plus = is_plain && line.before(token.start) == '+';
    let has_zero = is_plain && text.len() > 2 && text.starts_with('0');
    let has_area =
        is_plain && text.len() == 3 && line.before(token.start) == '(' && line.at(token.end) == ')';
    let is_iban = matches!(text.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9']);
    let label = line.word_before(line.run_back(token.start, |sign| is_space(sign) || ":.(+".contains(sign)));
    let is_named =
        is_plain && ["phone", "telephone", "tel", "fax", "call", "mobile"].contains(&label.as_str());
    if !(has_plus || has_zero || has_area || is_iban || is_named) {
        return None;
    }
    let (mut end, mut groups) = (token.end, vec![text.len()]);
    while groups.len() < 8 {
        let next = line.short_run(end, |sign| is_space(sign) || "()-/".contains(sign));
        if !line.is_digit(next) || line.text(end..next).contains("  ") {
            break;
        }
        end = line.short_run(next, |sign| sign.is_ascii_digit());
        groups.push(end - next);
    }
    let digits: usize = groups.iter().sum();
    let is_amount = matches!(line.at(end), '.' | ',') && line.is_digit(end + 1) || line.at(end) == '%';
    let is_thousands = groups[0] <= 3 && groups[1..].iter().all(|size| *size == 3);
    let is_phone = (has_plus && digits >= 10 && !is_thousands)
        || (has_zero && digits >= 9)
        || (has_area && groups == [3, 3, 4])
        || (is_iban && digits >= 15)
        || (is_named && digits >= 7);
    (is_phone && !is_amount).then_some(end)
}
