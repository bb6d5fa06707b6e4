//! The crate through its public interface.

mod deps;
mod digest;
mod json;
mod locks;
mod table;
