use std::fs;
use std::path::Path;

use rtk_embed::{Embedder, Model, Result};
use tempfile::TempDir;

fn tiny() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    crate::tiny_model::write(folder.path(), &[&["rain", "drizzle"]]);
    folder
}

fn embed(folder: &Path, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
    Embedder::load(&Model::in_folder(folder)?, None)?.embed(texts)
}

fn edit(file: &Path, change: impl Fn(&mut Vec<u8>)) {
    let mut bytes = fs::read(file).unwrap();
    change(&mut bytes);
    fs::write(file, bytes).unwrap();
}

#[test]
fn texts_have_the_same_vector_only_if_they_have_the_same_tokens() {
    let (folder, long) = (tiny(), "a ".repeat(100));
    let cases = [
        ("rain", "drizzle", true),
        ("Café\tRAIN", "cafe rain", true),
        ("ra\u{200b}in(", "rain (", true),
        ("ab9", "語", true),
        (&long, &format!("{long} rain"), true),
        ("rains", "rain s", false),
        ("a b", "b a", false),
        ("", "語", false),
    ];
    for (one, other, is_same) in cases {
        let vectors = embed(folder.path(), &[one, other]).unwrap();
        assert_eq!(vectors[0] == vectors[1], is_same, "{one}, {other}");
        assert_eq!(embed(folder.path(), &[other]).unwrap()[0], vectors[1]);
    }
}

#[test]
fn a_header_of_any_length_and_a_byte_order_mark_change_nothing() {
    let folder = tiny();
    let expected = embed(folder.path(), &["rain"]).unwrap();
    for name in ["config.json", "tokenizer.json"] {
        edit(&folder.path().join(name), |bytes| drop(bytes.splice(..0, "\u{feff}".bytes())));
    }
    for _ in 0..4 {
        edit(&folder.path().join("model.safetensors"), |bytes| {
            let length = u64::from_le_bytes(bytes[..8].try_into().unwrap()) + 1;
            bytes.splice(..8, length.to_le_bytes().into_iter().chain([b' ']));
        });
        assert_eq!(embed(folder.path(), &["rain"]).unwrap(), expected);
    }
}

#[test]
fn a_damaged_file_is_named() {
    type Damage = fn(&mut Vec<u8>);
    let cases: [(&str, Damage); 6] = [
        ("model.safetensors", Vec::clear),
        ("model.safetensors", |bytes| bytes.truncate(bytes.len() - 1)),
        ("model.safetensors", |bytes| bytes.fill(0xff)),
        ("model.safetensors", |bytes| bytes.iter_mut().rev().take(8).for_each(|byte| *byte = 0xff)),
        ("config.json", |bytes| bytes.truncate(20)),
        ("tokenizer.json", |bytes| bytes.truncate(200)),
    ];
    for (name, damage) in cases {
        let folder = tiny();
        let file = folder.path().join(name);
        edit(&file, damage);
        let error = embed(folder.path(), &["rain"]).unwrap_err().to_string();
        assert!(error.starts_with(&format!("cannot use {}", file.display())), "{error}");
    }
}
