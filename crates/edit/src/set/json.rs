//! Reads JSON with comments and trailing commas into a tree.

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};

use super::tree::{Entry, Form, Node, Scalar, Value};
use super::{SetError, Syntax};

const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_non_finite_numbers: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_extended_string_escapes: false,
};

/// `None` if the text holds only white space and comments.
pub(super) fn parse(text: &str) -> Result<Option<Node>, SetError> {
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &OPTIONS)
        .map_err(|error| Syntax::Json.malformed(text, error.range().start, &error.kind().to_string()))?;
    Ok(parsed.value.as_ref().map(node))
}

fn node(parsed: &ast::Value) -> Node {
    let entry = |property: &ast::ObjectProp| Entry {
        name: property.name.as_str().into(),
        key: property.name.start()..property.name.end(),
        node: node(&property.value),
    };
    let value = match parsed {
        ast::Value::StringLit(string) => Value::Scalar(Scalar::String, string.value.to_string()),
        ast::Value::NumberLit(number) => Value::Scalar(Scalar::Number, number.value.into()),
        ast::Value::BooleanLit(boolean) => Value::Scalar(Scalar::Boolean, boolean.value.to_string()),
        ast::Value::NullKeyword(_) => Value::Scalar(Scalar::Null, "null".into()),
        ast::Value::Array(array) => Value::Array(array.elements.iter().map(node).collect()),
        ast::Value::Object(object) => Value::Table(object.properties.iter().map(entry).collect()),
    };
    Node { span: parsed.start()..parsed.end(), form: Form::Inline, value }
}
