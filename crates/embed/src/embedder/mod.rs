//! Embeds text: tokenizes it, runs the network, and averages the tokens' vectors.

#[cfg(feature = "onnx-runtime")]
mod accelerated;
mod bert;
mod cpu;
mod matrix;
mod weights;
mod word_piece;

use std::num::NonZero;
use std::path::Path;
use std::thread;

use crate::error::unusable;
use crate::{Model, Result};

/// The input length that the card of all-MiniLM-L6-v2 gives. The rest of a text is ignored.
const MAX_TOKENS: usize = 256;
/// Text is cut first, because a tokenizer normalises all of its input before it truncates.
const MAX_BYTES: usize = MAX_TOKENS * 32;

trait Network: Send + Sync {
    /// Returns one [`pooled`] vector for each text.
    fn run(&self, texts: &[&str], threads: usize) -> Result<Vec<Vec<f32>>>;
}

pub struct Embedder {
    network: Box<dyn Network>,
    model: Model,
    fallback: Option<String>,
    /// How many texts are embedded at once. At first, one for each core.
    pub threads: usize,
}

impl Embedder {
    /// Loads a model. `onnx_runtime` is the path of the accelerator library; without it, the system searches for one.
    pub fn load(model: &Model, onnx_runtime: Option<&Path>) -> Result<Self> {
        let (network, why): Loaded = match accelerate(model, onnx_runtime) {
            Some(Ok(loaded)) => loaded,
            Some(Err(why)) if !model.weights.exists() => {
                return Err(unusable(model.onnx.as_ref().unwrap_or(&model.weights))(why));
            }
            other => (Box::new(cpu::Cpu::load(model)?), other.and_then(Result::err)),
        };
        let fallback = why.map(|why| format!("the model runs on the CPU: {why}"));
        let threads = thread::available_parallelism().map_or(1, NonZero::get);
        Ok(Self { network, model: model.clone(), fallback, threads })
    }

    /// Returns a unit vector for each text, so that the dot product of two is their cosine similarity.
    pub fn embed(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vec<f32>>> {
        let texts = texts.iter().map(AsRef::as_ref).map(|text| &text[..text.floor_char_boundary(MAX_BYTES)]);
        let vectors = self.network.run(&texts.collect::<Vec<_>>(), self.threads.max(1))?;
        let is_unit =
            |vector: &Vec<f32>| (vector.iter().map(|value| value * value).sum::<f32>() - 1.0).abs() < 0.01;
        if !vectors.iter().all(is_unit) {
            return Err(unusable(&self.model.weights)("its numbers are damaged"));
        }
        Ok(vectors)
    }

    /// For the user: why the model runs on the CPU, in a build that asks for an accelerator.
    pub fn fallback(&self) -> Option<&str> {
        self.fallback.as_deref()
    }
}

/// A network, and why it is not on an accelerator.
type Loaded = (Box<dyn Network>, Option<String>);

#[cfg(feature = "onnx-runtime")]
fn accelerate(model: &Model, library: Option<&Path>) -> Option<Result<Loaded, String>> {
    let Some(onnx) = &model.onnx else { return Some(Err("its folder has no model.onnx".into())) };
    let loaded = accelerated::Accelerated::load(onnx, &model.tokenizer, library);
    Some(loaded.map(|(network, why)| (Box::new(network) as _, why)))
}

#[cfg(not(feature = "onnx-runtime"))]
fn accelerate(_model: &Model, _library: Option<&Path>) -> Option<Result<Loaded, String>> {
    None
}

/// The mean of the tokens' vectors, scaled to length 1.
fn pooled(tokens: &[f32], width: usize) -> Vec<f32> {
    let mut sum = vec![0.0; width];
    for token in tokens.chunks_exact(width) {
        sum.iter_mut().zip(token).for_each(|(sum, value)| *sum += value);
    }
    let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    sum.iter().map(|value| value / length).collect()
}
