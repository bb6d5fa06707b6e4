//! Tells generated strings from ones that people wrote.
//!
//! Counting distinct characters fails at twenty characters: a long identifier scores as high as a key. Pairs
//! of adjacent characters work, since names are made of syllables and keys are not.

/// For each letter, those that often follow it in English and in code.
const FOLLOWERS: [&str; 26] = [
    "bcdgiklmnprstuvxy", // a
    "aeijloruy",
    "acehiklortu",
    "abdeiorsu",
    "acdefglmnpqrstvwxy", // e
    "aefilortu",
    "aehilnorsu",
    "aeiot",
    "abcdefglmnoprstvxz", // i
    "eos",
    "eis",
    "adeilostuy",
    "abeilmopsu",
    "acdefgiknostuvy",
    "bcdfgiklmnoprstuvw", // o
    "aehiloprstu",
    "u",
    "acdegikmnorstuvy",
    "acehikloptsuwy",
    "acehiloprstuy",
    "abcdefgilmnprst", // u
    "aeio",
    "aehinors",
    "ept",
    "enopst",
    "e",
];

const MIN_KEY_BYTES: usize = 16;

/// Whether `value` is long enough for a key, and does not look like words.
pub(crate) fn is_random(value: &[u8]) -> bool {
    value.len() >= MIN_KEY_BYTES
        && value.iter().all(u8::is_ascii_graphic)
        && (is_digest(value) || is_jumbled(value, 7))
        && distinct(value) >= 8
}

/// Whether `value` has the shape of a hash or a UUID, which is a secret only where a name says so.
pub(crate) fn is_digest(value: &[u8]) -> bool {
    let digits = value.strip_prefix(b"0x").unwrap_or(value);
    digits.len() >= 20
        && digits.iter().all(|&byte| byte.is_ascii_hexdigit() || byte == b'-')
        && digits.iter().any(u8::is_ascii_digit)
        && digits.iter().any(u8::is_ascii_alphabetic)
}

/// Whether at least `min_odd_pairs` adjacent pairs, and half of all pairs, would be unusual in a name.
pub(crate) fn is_jumbled(value: &[u8], min_odd_pairs: usize) -> bool {
    let (mut odd, mut usual) = (0, 0);
    for &[first, second] in value.array_windows() {
        if first.is_ascii_alphabetic() && second.is_ascii_alphabetic() {
            let followers = FOLLOWERS[usize::from(first.to_ascii_lowercase() - b'a')].as_bytes();
            let is_hump = first.is_ascii_lowercase() && second.is_ascii_uppercase();
            if !is_hump && followers.contains(&second.to_ascii_lowercase()) {
                usual += 1;
            } else {
                odd += 1;
            }
        } else if first.is_ascii_alphanumeric() && second.is_ascii_alphanumeric() {
            odd += usize::from(first.is_ascii_digit() != second.is_ascii_digit());
        }
    }
    // Short parts in one case are abbreviations, as in `gss_krb5_rfc1964_keydata`.
    let separators = value.iter().filter(|byte| b"_-.".contains(byte)).count();
    let has_both_cases = value.iter().any(u8::is_ascii_lowercase) && value.iter().any(u8::is_ascii_uppercase);
    if !has_both_cases && separators * 9 >= value.len() {
        usual += 2 * separators;
    }
    odd >= min_odd_pairs && odd >= usual
}

fn distinct(ascii: &[u8]) -> u32 {
    ascii.iter().fold(0u128, |seen, byte| seen | 1 << (byte & 0x7f)).count_ones()
}
