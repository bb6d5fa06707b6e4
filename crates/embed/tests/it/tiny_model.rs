//! Writes a BERT with seeded random weights, small enough for any test.

use std::fs;
use std::path::Path;

use serde_json::{Map, json};

const WIDTH: usize = 32;
const INNER: usize = 48;
const POSITIONS: usize = 64;

/// The words of each group mean the same to the model. It spells any other word letter by letter.
pub fn write(folder: &Path, synonyms: &[&[&str]]) {
    let mut tokens: Vec<String> = ["[UNK]", "[CLS]", "[SEP]", "("].map(String::from).into();
    tokens.extend(('a'..='z').flat_map(|letter| [format!("{letter}"), format!("##{letter}")]));
    let mut vocabulary: Map<_, _> = tokens.iter().cloned().zip((0..).map(|id: usize| json!(id))).collect();
    for (id, group) in (tokens.len()..).zip(synonyms) {
        vocabulary.extend(group.iter().map(|&word| (word.to_owned(), json!(id))));
    }
    let size = tokens.len() + synonyms.len();

    let (mut header, mut numbers, mut random) = (Map::new(), Vec::new(), fastrand::Rng::with_seed(1));
    let mut tensor = |name: String, shape: &[usize], middle: f32, spread: f32| {
        let start = numbers.len();
        for _ in 0..shape.iter().product() {
            numbers.extend((middle + spread * (random.f32() - 0.5)).to_le_bytes());
        }
        header
            .insert(name, json!({ "dtype": "F32", "shape": shape, "data_offsets": [start, numbers.len()] }));
    };
    for (table, rows, spread) in [("word", size, 1.0), ("position", POSITIONS, 0.1), ("token_type", 2, 0.1)] {
        tensor(format!("embeddings.{table}_embeddings.weight"), &[rows, WIDTH], 0.0, spread);
    }
    let parts: [(_, &[usize]); 8] = [
        ("attention.self.query", &[WIDTH, WIDTH]),
        ("attention.self.key", &[WIDTH, WIDTH]),
        ("attention.self.value", &[WIDTH, WIDTH]),
        ("attention.output.dense", &[WIDTH, WIDTH]),
        ("attention.output.LayerNorm", &[WIDTH]),
        ("intermediate.dense", &[INNER, WIDTH]),
        ("output.dense", &[WIDTH, INNER]),
        ("output.LayerNorm", &[WIDTH]),
    ];
    let parts = parts.map(|(name, shape)| (format!("encoder.layer.0.{name}"), shape));
    for (name, shape) in parts.into_iter().chain([("embeddings.LayerNorm".into(), &[WIDTH][..])]) {
        tensor(format!("{name}.weight"), shape, if shape.len() == 1 { 1.0 } else { 0.0 }, 0.4);
        tensor(format!("{name}.bias"), &shape[..1], 0.0, 0.1);
    }
    let header = json!(header).to_string();

    let config = json!({
        "model_type": "bert", "hidden_act": "gelu", "vocab_size": size, "hidden_size": WIDTH,
        "max_position_embeddings": POSITIONS, "type_vocab_size": 2, "intermediate_size": INNER,
        "num_attention_heads": 4, "num_hidden_layers": 1, "layer_norm_eps": 1e-12,
    });
    let tokenizer = json!({
        "normalizer": { "lowercase": true },
        "model": { "vocab": vocabulary, "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100 },
    });
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("config.json"), config.to_string()).unwrap();
    fs::write(folder.join("tokenizer.json"), tokenizer.to_string()).unwrap();
    let weights = [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &numbers].concat();
    fs::write(folder.join("model.safetensors"), weights).unwrap();
}
