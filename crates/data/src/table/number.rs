//! Numbers as they are written in tables, read under both conventions: `1.234` is one of two numbers.

/// An `f64` holds no more digits exactly. Longer whole numbers are identifiers.
pub const MAX_DIGITS: usize = 15;

/// A parsed number. At least one of the two readings is set.
#[derive(Debug, Clone, PartialEq)]
pub struct Number {
    pub with_decimal_point: Option<f64>,
    pub with_decimal_comma: Option<f64>,
    /// A currency or `%`, which does not scale the readings. Empty if there is none.
    pub unit: String,
}

/// None for what only looks like a number, such as `007` and `1.2.3`.
pub fn read(cell: &str) -> Option<Number> {
    let narrow: String = cell.trim().chars().map(narrowed).collect();
    let cell = narrow.as_str();
    let bracketed = cell.strip_prefix('(').and_then(|inside| inside.strip_suffix(')'));
    let cell = bracketed.unwrap_or(cell);
    let start = cell.find(|sign: char| sign.is_ascii_digit() || sign == '.' || sign == ',')?;
    let end = cell.rfind(|sign: char| sign.is_ascii_digit())? + 1;
    let (digits, mut unit) = (cell.get(start..end)?, [&cell[..start], &cell[end..]].concat());
    let is_minus = |sign: char| "-−–".contains(sign);
    let minuses = unit.matches(is_minus).count() + usize::from(bracketed.is_some());
    let is_code =
        unit.contains(char::is_alphabetic) && !unit.contains(char::is_whitespace) && !unit.contains('$');
    if minuses > 1 || is_code || cell.ends_with('+') {
        return None;
    }
    unit.retain(|sign| !is_minus(sign) && sign != '+' && !sign.is_whitespace());
    let sign = if minuses == 1 { -1.0 } else { 1.0 };
    let number = Number {
        with_decimal_point: magnitude(digits, '.', ',').map(|size| sign * size),
        with_decimal_comma: magnitude(digits, ',', '.').map(|size| sign * size),
        unit,
    };
    (is_unit(&number.unit) && number.with_decimal_point.or(number.with_decimal_comma).is_some())
        .then_some(number)
}

/// Converts a full-width character, as East Asian keyboards type it, to its ASCII form.
pub fn narrowed(sign: char) -> char {
    if ('！'..='～').contains(&sign) { char::from((u32::from(sign) - 0xfee0) as u8) } else { sign }
}

/// Whether it is a currency, `%` or empty.
pub fn is_unit(unit: &str) -> bool {
    let signs = [
        "", "%", "$", "€", "£", "¥", "₹", "₽", "₩", "R$", "US$", "kr", "zł", "Kč", "₺", "₪", "₴", "₱", "฿",
        "C$", "A$", "CA$", "AU$", "NZ$", "HK$", "Rs", "Rs.", "Fr.",
    ];
    let codes = [
        "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD", "SEK", "NOK", "DKK", "PLN", "BRL",
        "CZK", "HUF", "MXN", "NZD", "HKD", "SGD", "KRW", "ZAR",
    ];
    signs.contains(&unit) || codes.contains(&unit)
}

fn magnitude(text: &str, decimal: char, thousands: char) -> Option<f64> {
    let Digits { whole, fraction, exponent } = digits(text, decimal, thousands)?;
    let value = format!("{whole}.{fraction}e{exponent}").parse().ok().filter(|value: &f64| value.is_finite());
    value.filter(|_| whole.len() <= MAX_DIGITS)
}

/// A number without its marks, and with every digit that was written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Digits<'a> {
    pub whole: String,
    pub fraction: &'a str,
    pub exponent: i32,
}

/// Reads a number that has no sign or unit. None where these marks do not fit it.
pub fn digits(text: &str, decimal: char, thousands: char) -> Option<Digits<'_>> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once(decimal).unwrap_or((mantissa, ""));
    let groups: Vec<_> = whole.split([thousands, ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’']).collect();
    let is_grouped_well = match groups.as_slice() {
        [only] => *only == "0" || !only.starts_with('0'),
        // India groups by two above the thousands.
        [first, middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && last.len() == 3
                && mantissa == text
                && [2, 3].iter().any(|size| middle.iter().all(|group| group.len() == *size))
        }
        [] => false,
    };
    let whole = groups.concat();
    let is_digits = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    let is_number = is_grouped_well && is_digits && whole.len() + fraction.len() > 0;
    is_number.then_some(Digits { whole, fraction, exponent: exponent.parse().ok()? })
}
