//! An input is a few parts with a separator between them, so that seeds and findings stay readable.

use std::borrow::Cow;

use fastrand::Rng;

/// ASCII's record separator.
const SEPARATOR: u8 = 0x1e;

/// Splits the input into `N` parts. Missing parts are empty, and the last takes all the rest.
pub fn parts<const N: usize>(input: &[u8]) -> [&[u8]; N] {
    let mut parts = input.splitn(N, |&byte| byte == SEPARATOR);
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

pub fn texts<const N: usize>(input: &[u8]) -> [Cow<'_, str>; N] {
    parts(input).map(String::from_utf8_lossy)
}

pub fn joined(parts: &[&dyn AsRef<[u8]>]) -> Vec<u8> {
    parts.iter().map(|part| part.as_ref()).collect::<Vec<_>>().join(&SEPARATOR)
}

/// A random generator seeded by one part, so that the options drawn stay the same while the other parts change.
pub fn dice(part: &[u8]) -> Rng {
    Rng::with_seed(part.iter().fold(0, |seed: u64, &byte| seed.wrapping_mul(257).wrapping_add(byte.into())))
}

pub fn pick<T: Copy>(dice: &mut Rng, choices: &[T]) -> T {
    choices[dice.usize(..choices.len())]
}
