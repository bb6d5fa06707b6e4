//! Embeds text: tokenizes it, runs the network, and averages the tokens' vectors.

#[cfg(feature = "onnx-runtime")]
mod accelerated;
mod cpu;

use std::fmt::Display;
use std::path::Path;

use tokenizers::{Encoding, Tokenizer, TruncationParams};

use crate::{Error, Model, Result};

/// The input length that all-MiniLM-L6-v2 was trained on. The rest of a text is ignored.
const MAX_TOKENS: usize = 128;
/// Text is cut first, because the tokenizer processes all of its input before it truncates.
const MAX_BYTES: usize = MAX_TOKENS * 32;

trait Network: Send + Sync {
    /// Returns one [`pooled`] vector for each text.
    fn run(&self, texts: &[Encoding]) -> Result<Vec<Vec<f32>>>;
}

pub struct Embedder {
    tokenizer: Tokenizer,
    network: Box<dyn Network>,
    fallback: Option<String>,
}

impl Embedder {
    /// Loads a model. `onnx_runtime` is the path of the accelerator library; without it, the system searches for one.
    pub fn load(model: &Model, onnx_runtime: Option<&Path>) -> Result<Self> {
        let mut tokenizer = Tokenizer::from_file(&model.tokenizer).map_err(unusable(&model.tokenizer))?;
        tokenizer
            .with_padding(None)
            .with_truncation(Some(TruncationParams { max_length: MAX_TOKENS, ..Default::default() }))
            .map_err(unusable(&model.tokenizer))?;
        let (network, fallback) = match accelerate(&model.network, onnx_runtime) {
            Some(Ok(network)) => (network, None),
            other => (Box::new(cpu::Cpu::load(&model.network)?) as _, other.and_then(Result::err)),
        };
        Ok(Self { tokenizer, network, fallback })
    }

    /// Returns a unit vector for each text, so that the dot product of two is their cosine similarity.
    pub fn embed(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vec<f32>>> {
        let encode =
            |text: &str| self.tokenizer.encode_fast(&text[..text.floor_char_boundary(MAX_BYTES)], true);
        let encoded: Result<Vec<_>, _> = texts.iter().map(|text| encode(text.as_ref())).collect();
        self.network.run(&encoded.map_err(failed)?)
    }

    /// For the user: why the model runs on the CPU, in a build that asks for an accelerator.
    pub fn fallback(&self) -> Option<&str> {
        self.fallback.as_deref()
    }
}

#[cfg(feature = "onnx-runtime")]
fn accelerate(network: &Path, library: Option<&Path>) -> Option<Result<Box<dyn Network>, String>> {
    let loaded = accelerated::Accelerated::load(network, library);
    Some(
        loaded
            .map(|network| Box::new(network) as _)
            .map_err(|why| format!("the model runs on the CPU: {why}")),
    )
}

#[cfg(not(feature = "onnx-runtime"))]
fn accelerate(_network: &Path, _library: Option<&Path>) -> Option<Result<Box<dyn Network>, String>> {
    None
}

/// One of the input tensors of a BERT-like network.
#[derive(Clone, Copy)]
enum Input {
    Ids,
    Mask,
    Types,
}

impl Input {
    fn named(name: &str) -> Result<Self, String> {
        match name {
            "input_ids" => Ok(Self::Ids),
            "attention_mask" => Ok(Self::Mask),
            "token_type_ids" => Ok(Self::Types),
            _ => Err(format!("it wants an input called {name}, so it is no text encoder that rtk knows")),
        }
    }

    fn of(self, text: &Encoding) -> impl Iterator<Item = i64> {
        let row = match self {
            Self::Ids => text.get_ids(),
            Self::Mask => text.get_attention_mask(),
            Self::Types => text.get_type_ids(),
        };
        row.iter().copied().map(i64::from)
    }
}

/// The length of each token's vector, from the shape of the network's output.
fn width(shape: &[usize]) -> Result<usize> {
    match *shape {
        [_, _, width] if width > 0 => Ok(width),
        _ => Err(failed(format_args!("its output has the shape {shape:?}, not a vector for each token"))),
    }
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

fn unusable<E: Display>(path: &Path) -> impl FnOnce(E) -> Error {
    move |cause| Error::Unusable { path: path.to_owned(), cause: format!("{cause:#}") }
}

fn failed(cause: impl Display) -> Error {
    Error::Run(format!("{cause:#}"))
}
