//! Turns texts into vectors with a local model, and fetches that model when asked to.

mod embedder;
mod error;
mod model;
mod pull;

pub use embedder::Embedder;
pub use error::{Error, Result};
pub use model::{DEFAULT_ENDPOINT, MINI_LM, Model, PinnedFile, RELEASES, Release};
pub use pull::{pull, pulled};
