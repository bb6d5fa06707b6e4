//! Runs a BERT on the CPU, with no native library. Each thread takes one text at a time, without padding.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::bert::Bert;
use super::word_piece::WordPiece;
use super::{MAX_TOKENS, Network, pooled};
use crate::error::{failed, unusable};
use crate::{Model, Result};

pub struct Cpu {
    tokenizer: WordPiece,
    bert: Bert,
}

impl Cpu {
    pub fn load(model: &Model) -> Result<Self> {
        let (bert, tokenizer) = (Bert::load(model)?, WordPiece::load(&model.tokenizer)?);
        if tokenizer.largest_id() >= bert.config.vocab_size {
            return Err(unusable(&model.tokenizer)("it has tokens that the model lacks"));
        }
        Ok(Self { tokenizer, bert })
    }

    fn run_one(&self, text: &str) -> Vec<f32> {
        let tokens = self.tokenizer.encode(text, MAX_TOKENS.min(self.bert.config.max_position_embeddings));
        pooled(&self.bert.run(&tokens), self.bert.config.hidden_size)
    }
}

impl Network for Cpu {
    fn run(&self, texts: &[&str], threads: usize) -> Result<Vec<Vec<f32>>> {
        let next = AtomicUsize::new(0);
        let work = || {
            let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            places.map_while(|place| Some((place, self.run_one(texts.get(place)?)))).collect::<Vec<_>>()
        };
        // Every worker is joined before any error is returned, because the scope re-raises an unjoined panic.
        let shares: Vec<_> = thread::scope(|scope| {
            let workers: Vec<_> = (0..threads.min(texts.len())).map(|_| scope.spawn(work)).collect();
            workers.into_iter().map(|worker| worker.join()).collect()
        });
        let mut vectors = vec![Vec::new(); texts.len()];
        for share in shares {
            for (place, vector) in share.map_err(|_| failed("it panicked"))? {
                vectors[place] = vector;
            }
        }
        Ok(vectors)
    }
}
