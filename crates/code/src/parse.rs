//! Runs tree-sitter within bounds of size and time.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use crate::grammars::Grammar;

/// A tree takes some forty times the memory of its text.
const MAX_BYTES: usize = 8 << 20;
/// Error recovery can take more than linear time, so a limit on size is not enough.
const MAX_TIME: Duration = Duration::from_secs(5);

/// The syntax tree of `text`. `None` if it is too large, too slow or unsafe to parse.
pub(crate) fn parse(grammar: &Grammar, text: &str) -> Option<Tree> {
    if text.len() > MAX_BYTES {
        return None;
    }
    let prepared = (grammar.prepare)(text)?;
    let mut parser = Parser::new();
    parser.set_language(&(grammar.parser)()).ok()?;
    parse_bytes(&mut parser, &prepared)
}

pub(crate) fn parse_bytes(parser: &mut Parser, bytes: &[u8]) -> Option<Tree> {
    let started = Instant::now();
    let mut watch = |_: &ParseState| {
        if started.elapsed() < MAX_TIME { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut watch);
    parser.parse_with_options(&mut |offset, _| bytes.get(offset..).unwrap_or_default(), None, Some(options))
}
