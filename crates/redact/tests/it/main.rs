//! Redaction through the public API. Provider-shaped values are assembled at run time.

mod cases;
mod commands;
mod markers;
mod origins;
mod private_keys;
mod samples;
mod streaming;
mod user_patterns;
