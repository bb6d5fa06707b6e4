//! How near each file is to a query, from the vectors that have been made so far.

use std::collections::HashMap;

use super::role::Role;
use super::store::ChunkId;

/// Chunks count once this share of the source files has its vectors. Until then, all files go by their cards: the
/// best of many chunks is nearer than a card, so a mixture would favour the files that were embedded first.
const READY_SHARE: f32 = 0.9;
/// Cards alone say less, so the differences between them are shrunk to this share, and move a file less.
const CARD_TRUST: f32 = 0.25;

/// A file, with the hashes of its texts.
pub struct FileVectors {
    pub key: i64,
    pub role: Role,
    pub card: i64,
    pub chunks: Vec<(ChunkId, i64)>,
}

/// Quantised vectors, by the hash of their text.
pub type Stored = HashMap<i64, Vec<u8>>;

/// For each file that has the vectors for it, its nearest chunk and the file's similarity to the query. Best first.
pub fn nearest(files: &[FileVectors], stored: &Stored, words: &str, query: &[f32]) -> Vec<(ChunkId, f32)> {
    // An edit leaves a few chunks without vectors, and the others still describe the file.
    let is_ready = |file: &FileVectors| {
        2 * file.chunks.iter().filter(|(_, hash)| stored.contains_key(hash)).count() > file.chunks.len()
    };
    let sources: Vec<_> = files.iter().filter(|file| file.role == Role::Source).collect();
    let ready = sources.iter().filter(|file| is_ready(file)).count();
    let by_chunks = ready as f32 >= READY_SHARE * sources.len() as f32;

    let weights = Role::ALL.map(|role| role.weight(words));
    let measure = |file: &FileVectors| {
        let card = stored.get(&file.card).map(|card| dot(query, &unpacked(card)));
        let (chunk, similarity) = if !by_chunks {
            (file.chunks.first()?.0, card?)
        } else if is_ready(file) {
            let test_weight = if file.role == Role::Source { weights[Role::Test as usize] } else { 1.0 };
            let (chunk, best, whole) = measure_chunks(file, stored, query, test_weight)?;
            // A large file has a near chunk by chance, so what the file is about as a whole counts for half.
            (chunk, (2.0 * best + whole + card.unwrap_or(whole)) / 4.0)
        } else {
            return None;
        };
        Some((chunk, similarity.max(0.0) * weights[file.role as usize]))
    };
    let mut nearest: Vec<_> = files.iter().filter_map(measure).collect();
    nearest.sort_by(|a, b| b.1.total_cmp(&a.1));
    if let Some(&(_, best)) = nearest.first().filter(|_| !by_chunks) {
        nearest.iter_mut().for_each(|(_, similarity)| *similarity = best - CARD_TRUST * (best - *similarity));
    }
    nearest
}

/// The nearest chunk, its cosine, and the cosine of the mean of all the chunks.
fn measure_chunks(
    file: &FileVectors,
    stored: &Stored,
    query: &[f32],
    test_weight: f32,
) -> Option<(ChunkId, f32, f32)> {
    let mut sum = vec![0.0; query.len()];
    let cosines = file.chunks.iter().filter_map(|(id, hash)| {
        let vector = unpacked(stored.get(hash)?);
        sum.iter_mut().zip(&vector).for_each(|(sum, value)| *sum += value);
        Some((*id, dot(query, &vector) * if id.is_test() { test_weight } else { 1.0 }))
    });
    let (chunk, best) = cosines.max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some((chunk, best, dot(query, &unit(sum))))
}

/// Quantises a vector to one byte per dimension. Only the direction matters, so the scale is not kept.
pub fn packed(vector: &[f32]) -> Vec<u8> {
    let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    vector.iter().map(|value| ((value / largest * 127.0).round() as i8).cast_unsigned()).collect()
}

fn unpacked(packed: &[u8]) -> Vec<f32> {
    unit(packed.iter().map(|&byte| f32::from(byte.cast_signed())).collect())
}

fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = dot(&vector, &vector).sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|value| *value /= length);
    vector
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
