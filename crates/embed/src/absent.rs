//! The interface of a build without the `embeddings` feature.

use std::path::Path;

use crate::{Error, Model, Release, Result};

/// This type has no values, so its methods can never be called.
pub enum Embedder {}

impl Embedder {
    pub fn load(_model: &Model, _onnx_runtime: Option<&Path>) -> Result<Self> {
        Err(Error::NotBuilt)
    }

    pub fn embed(&self, _texts: &[impl AsRef<str>]) -> Result<Vec<Vec<f32>>> {
        match *self {}
    }

    pub fn fallback(&self) -> Option<&str> {
        match *self {}
    }
}

pub fn pull(_: &Release, _endpoint: &str, _folder: &Path, _progress: &dyn Fn(usize, usize)) -> Result<usize> {
    Err(Error::NotBuilt)
}
