//! The encoder on a tiny model and on the real one, and pulling from a server on loopback.

mod embedder;
mod pull;
#[cfg(feature = "real-model")]
mod real_model;
mod tiny_model;
