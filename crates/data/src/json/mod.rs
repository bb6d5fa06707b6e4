//! JSON as people write it, and its structure without the values.

mod lenient;
mod located;
mod shape;
mod strict;
mod structure;

pub use lenient::parse;
pub(crate) use lenient::stream;
pub use located::{Node, parse_located};
pub use shape::Keys;
pub use structure::{Options, structure};
