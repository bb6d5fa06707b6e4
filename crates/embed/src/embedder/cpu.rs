//! Runs the network with tract, which needs no native library. Each core takes one text at a time, without padding.

use std::num::NonZero;
use std::path::Path;
use std::thread;

use tokenizers::Encoding;
use tract_onnx::prelude::*;

use super::{Input, Network, failed, pooled, unusable, width};
use crate::Result;

pub struct Cpu {
    plan: Arc<TypedRunnableModel>,
    inputs: Vec<Input>,
}

impl Cpu {
    pub fn load(path: &Path) -> Result<Self> {
        let reader = tract_onnx::onnx().with_ignore_output_shapes(true).with_ignore_value_info(true);
        let mut model = reader.model_for_path(path).map_err(unusable(path))?;
        let outlets = model.input_outlets().map_err(unusable(path))?;
        let inputs: Result<Vec<_>, _> =
            outlets.iter().map(|outlet| Input::named(&model.node(outlet.node).name)).collect();
        let inputs = inputs.map_err(unusable(path))?;
        let one_text = i64::fact([TDim::from(1), model.symbols.sym("tokens").into()]);
        for input in 0..inputs.len() {
            model.set_input_fact(input, one_text.clone().into()).map_err(unusable(path))?;
        }
        let plan = model.into_optimized().and_then(|model| model.into_runnable()).map_err(unusable(path))?;
        Ok(Self { plan, inputs })
    }

    fn run_one(&self, text: &Encoding) -> Result<Vec<f32>> {
        let tensor = |input: &Input| {
            Tensor::from_shape(&[1, text.len()], &input.of(text).collect::<Vec<_>>()).map(TValue::from)
        };
        let inputs = self.inputs.iter().map(tensor).collect::<TractResult<_>>().map_err(failed)?;
        let outputs = self.plan.run(inputs).map_err(failed)?;
        let output = outputs.first().ok_or_else(|| failed("it has no output"))?;
        let tokens = output.to_plain_array_view::<f32>().map_err(failed)?;
        let values = tokens.as_slice().ok_or_else(|| failed("its output is not contiguous"))?;
        Ok(pooled(values, width(tokens.shape())?))
    }
}

impl Network for Cpu {
    fn run(&self, texts: &[Encoding]) -> Result<Vec<Vec<f32>>> {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        thread::scope(|scope| {
            let workers: Vec<_> = texts
                .chunks(texts.len().div_ceil(cores).max(1))
                .map(|share| {
                    scope.spawn(|| share.iter().map(|text| self.run_one(text)).collect::<Result<Vec<_>>>())
                })
                .collect();
            // Every worker is joined before any error is returned, because the scope re-raises an unjoined panic.
            let shares: Vec<_> = workers.into_iter().map(|worker| worker.join()).collect();
            let mut vectors = Vec::with_capacity(texts.len());
            for share in shares {
                vectors.extend(share.map_err(|_| failed("it panicked"))??);
            }
            Ok(vectors)
        })
    }
}
