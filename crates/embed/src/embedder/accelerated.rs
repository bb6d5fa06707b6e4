//! Runs the network on an accelerator, through an ONNX Runtime library that is loaded at run time.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ort::ep::ExecutionProviderDispatch;
use ort::session::Session;
use ort::value::Tensor;
use tokenizers::{Encoding, Tokenizer, TruncationParams};

use super::{MAX_TOKENS, Network, pooled};
use crate::Result;
use crate::error::failed;

const BATCH: usize = 32;
const CPU: &str = "CPU";

pub struct Accelerated {
    /// Of any kind, since an ONNX model need not be a BERT.
    tokenizer: Tokenizer,
    session: Mutex<Session>,
    inputs: Vec<(String, Input)>,
}

/// The execution providers of this build, in the order in which they are tried.
fn providers() -> Vec<(&'static str, ExecutionProviderDispatch)> {
    vec![
        #[cfg(feature = "onnx-cuda")]
        ("CUDA", ort::ep::CUDA::default().build()),
        #[cfg(feature = "onnx-coreml")]
        ("Core ML", ort::ep::CoreML::default().build()),
        #[cfg(feature = "onnx-directml")]
        ("DirectML", ort::ep::DirectML::default().build()),
        (CPU, ort::ep::CPU::default().build()),
    ]
}

impl Accelerated {
    /// Loads the model on the first provider that accepts it. If that is the CPU's, also says why the others did not.
    pub fn load(
        network: &Path,
        tokenizer: &Path,
        library: Option<&Path>,
    ) -> Result<(Self, Option<String>), String> {
        let mut tokenizer = Tokenizer::from_file(tokenizer).map_err(|error| error.to_string())?;
        tokenizer
            .with_padding(None)
            .with_truncation(Some(TruncationParams { max_length: MAX_TOKENS, ..Default::default() }))
            .map_err(|error| error.to_string())?;
        let usual = || PathBuf::from(format!("{DLL_PREFIX}onnxruntime{DLL_SUFFIX}"));
        let runtime = ort::init_from(library.map_or_else(usual, Path::to_owned))
            .map_err(|error| format!("no ONNX Runtime ({error}); ORT_DYLIB_PATH can name the library"))?
            .with_telemetry(false)
            .build()
            .map_err(|error| format!("ONNX Runtime does not start ({error})"))?;
        let open = |provider: ExecutionProviderDispatch| -> ort::Result<Session> {
            // DirectML cannot work with memory patterns, and batches of varying shape gain nothing by them.
            Session::builder(&runtime)?
                .with_memory_pattern(false)?
                .with_execution_providers([provider.error_on_failure()])?
                .commit_from_file(network)
        };
        let mut refusals = Vec::new();
        for (name, provider) in providers() {
            match open(provider) {
                Ok(session) => {
                    let named = |name: &str| Ok((name.to_owned(), Input::named(name)?));
                    let inputs = session.inputs().iter().map(|input| named(input.name()));
                    let inputs = inputs.collect::<Result<_, String>>()?;
                    let why = (name == CPU).then(|| refusals.join("; "));
                    return Ok((Self { tokenizer, session: Mutex::new(session), inputs }, why));
                }
                Err(error) => {
                    let error = error.to_string();
                    refusals.push(format!("no {name} ({})", error.lines().next().unwrap_or_default().trim()));
                }
            }
        }
        Err(refusals.join("; "))
    }

    fn run_batch(&self, texts: &[Encoding]) -> Result<Vec<Vec<f32>>> {
        let longest = texts.iter().map(Encoding::len).max().unwrap_or(0).max(1);
        let tensor = |(name, input): &(String, Input)| {
            let padded =
                texts.iter().flat_map(|text| input.of(text).chain(std::iter::repeat(0)).take(longest));
            Ok((name.clone(), Tensor::from_array(([texts.len(), longest], padded.collect::<Vec<_>>()))?))
        };
        let inputs: Vec<_> = self.inputs.iter().map(tensor).collect::<ort::Result<_>>().map_err(failed)?;
        let mut session = self.session.lock().unwrap_or_else(PoisonError::into_inner);
        let outputs = session.run(inputs).map_err(failed)?;
        let (shape, values) = outputs[0].try_extract_tensor::<f32>().map_err(failed)?;
        let width = width(&shape.iter().map(|&size| size as usize).collect::<Vec<_>>())?;
        if values.len() != texts.len() * longest * width {
            return Err(failed("its output is not a vector for each token"));
        }
        let rows = values.chunks_exact(longest * width);
        Ok(rows.zip(texts).map(|(row, text)| pooled(&row[..text.len() * width], width)).collect())
    }
}

impl Network for Accelerated {
    fn run(&self, texts: &[&str], _threads: usize) -> Result<Vec<Vec<f32>>> {
        let texts: Result<Vec<_>, _> =
            texts.iter().map(|text| self.tokenizer.encode_fast(*text, true)).collect();
        let texts = texts.map_err(failed)?;
        Ok(texts.chunks(BATCH).map(|batch| self.run_batch(batch)).collect::<Result<Vec<_>>>()?.concat())
    }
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
