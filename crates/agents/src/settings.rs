//! Reads clients' JSON settings. They may have comments, trailing commas and a byte order mark.

use std::path::Path;

use jsonc_parser::ParseOptions;
use serde_json::Value;

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// JSON, plus the comments and trailing commas that people leave in settings.
pub const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// `Null` if the text does not parse.
pub fn parse_settings(text: &str) -> Value {
    jsonc_parser::parse_to_serde_value(text.trim_start_matches(BYTE_ORDER_MARK), &DIALECT).unwrap_or_default()
}

/// `Null` if the file is missing or does not parse.
pub fn read_settings(path: &Path) -> Value {
    parse_settings(&rtk_files::read_utf8(path).unwrap_or_default())
}

/// The items of a list. Any other value has none.
pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn strings(list: &Value) -> impl Iterator<Item = &str> {
    items(list).filter_map(Value::as_str)
}
