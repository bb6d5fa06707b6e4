use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rtk_embed::{Embedder, Model};

fn model() -> Model {
    let folder = env::var_os("RTK_TEST_MODEL").expect("run this with scripts/test-embeddings");
    Model::in_folder(&PathBuf::from(folder)).unwrap()
}

static EMBEDDER: LazyLock<Embedder> =
    LazyLock::new(|| Embedder::load(&model(), Some(Path::new("/no/such/libonnxruntime.so"))).unwrap());

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[test]
fn texts_are_near_by_meaning_without_a_word_in_common() {
    let texts = ["auth token refresh", "def renew_session(credentials):", "def draw_circle(radius):"];
    let vectors = EMBEDDER.embed(&texts).unwrap();
    assert!(vectors.iter().all(|vector| vector.len() == 384 && (cosine(vector, vector) - 1.0).abs() < 1e-4));
    assert!(cosine(&vectors[0], &vectors[1]) > cosine(&vectors[0], &vectors[2]) + 0.2);
}

/// The figures are those in the documentation of sentence-transformers, for this model.
#[test]
fn similarities_are_the_published_ones() {
    let texts = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."];
    let vectors = EMBEDDER.embed(&texts).unwrap();
    for (a, b, published) in [(0, 1, 0.6660), (0, 2, 0.1046), (1, 2, 0.1411)] {
        let found = cosine(&vectors[a], &vectors[b]);
        assert!((found - published).abs() < 1e-3, "{found} for {published}");
    }
}

#[test]
fn any_text_has_a_vector() {
    let vectors = EMBEDDER.embed(&["", "\0\u{fffd}", &"語 ".repeat(100_000)]).unwrap();
    assert_eq!(vectors.len(), 3);
    assert!(vectors.concat().iter().all(|value| value.is_finite()));
    assert!(EMBEDDER.embed(&[""; 0]).unwrap().is_empty());
}

#[test]
fn only_a_build_with_a_provider_says_that_it_fell_back() {
    let said = EMBEDDER.fallback();
    assert_eq!(said.is_some(), cfg!(feature = "onnx-runtime"));
    assert!(said.is_none_or(|said| said.contains("on the CPU") && said.contains("/no/such/")), "{said:?}");
}

/// `reference.json` has the first numbers of the vectors that ONNX Runtime and the `tokenizers` library give.
#[test]
fn vectors_are_those_of_onnx_runtime() {
    let cases: Vec<(String, Vec<f32>)> = serde_json::from_str(include_str!("reference.json")).unwrap();
    for (text, expected) in cases {
        let found = EMBEDDER.embed(&[&text]).unwrap().concat();
        assert!(
            found.iter().zip(&expected).all(|(found, expected)| (found - expected).abs() < 1e-5),
            "{text}"
        );
    }
}
