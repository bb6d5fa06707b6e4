//! Reads JSON with comments and trailing commas, and JSON Lines, whole or as a stream.

use std::io::{self, BufReader, Read};

use serde::de::DeserializeOwned;
use serde_json::de::IoRead;
use serde_json::{Deserializer, Value};

use super::strict::{Mender, Stream};
use crate::{ReadError, SyntaxError};

/// Every document in the text, at least one. `NaN` and `Infinity`, which Python writes, read as zero.
pub fn parse(text: &str) -> Result<Vec<Value>, SyntaxError> {
    documents(text, &to_strict(text)?)
}

pub(super) fn to_strict(text: &str) -> Result<Vec<u8>, SyntaxError> {
    let mut bytes = text.as_bytes().to_vec();
    Mender::default().mend(&mut bytes, true).map_err(|at| SyntaxError::at_offset(text, at, OPEN_COMMENT))?;
    Ok(bytes)
}

pub(super) const OPEN_COMMENT: &str = "a comment is never closed";

pub(super) fn documents<T: DeserializeOwned>(text: &str, strict: &[u8]) -> Result<Vec<T>, SyntaxError> {
    match Deserializer::from_slice(strict).into_iter().collect::<Result<Vec<T>, _>>() {
        Ok(documents) if documents.is_empty() => Err(no_value()),
        Ok(documents) => Ok(documents),
        Err(error) => Err(syntax_error(&error).with_hint(text)),
    }
}

type StreamedText<'a, 'b> = Deserializer<IoRead<BufReader<&'a mut Stream<'b>>>>;

/// Has `read_document` take each document of the text, of which there is at least one.
pub(crate) fn stream(
    source: &mut dyn Read,
    mut read_document: impl FnMut(&mut StreamedText) -> serde_json::Result<()>,
) -> Result<(), ReadError> {
    let mut strict = Stream::new(source);
    let mut text = Deserializer::from_reader(BufReader::new(&mut strict));
    let mut count = 0;
    let error = loop {
        // `end` fails where another document follows, and takes nothing of it.
        match text.end() {
            Ok(()) => return if count == 0 { Err(no_value().into()) } else { Ok(()) },
            Err(error) if error.is_io() => break error,
            Err(_) => count += 1,
        }
        if let Err(error) = read_document(&mut text) {
            break error;
        }
    };
    if error.is_io() {
        return Err(io::Error::from(error).downcast().map_or_else(ReadError::Io, ReadError::Syntax));
    }
    let error = syntax_error(&error);
    let line = strict.held_line(error.line);
    Err(error.with_hint_from(&line).into())
}

fn no_value() -> SyntaxError {
    SyntaxError { line: 1, cause: "there is no JSON value".into() }
}

fn syntax_error(error: &serde_json::Error) -> SyntaxError {
    let message = error.to_string();
    let cause = match message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause) {
        // This message quotes the value.
        _ if error.is_data() => "a value is not of the type that belongs there".into(),
        "recursion limit exceeded" => "nested more than 127 levels deep".into(),
        cause => cause.replace("EOF while parsing", "the text ends inside"),
    };
    match error.column() {
        // The place is after the text's last line feed.
        0 if error.is_eof() => SyntaxError { line: error.line().saturating_sub(1), cause },
        column => SyntaxError { line: error.line(), cause: format!("{cause} (column {column})") },
    }
}
