//! Joins the model to the index: makes the vectors of chunks, and ranks by them where that takes no long wait.

use std::env;
use std::path::PathBuf;

use anyhow::Context as _;
use rtk_cli::output;
use rtk_embed::{Embedder, Model};
use rtk_index::Index;
use rtk_index::search::{ChunkId, SearchRequest, Vectors, plain_words};

use crate::app::App;
use crate::codebase::{Codebase, ProgressBar};

/// A query embeds up to so many chunks itself, which covers an edit or a small project.
const MAX_ON_DEMAND: usize = 64;

/// For [`SearchRequest::other_ranking`]; empty where embeddings are not wanted. The error says why they cannot serve.
pub fn nearest(app: &App, index: &Index, request: &SearchRequest) -> anyhow::Result<Vec<(ChunkId, f32)>> {
    let Some(model) = app.model()? else { return Ok(Vec::new()) };
    let mut vectors = Vectors::open(index, &model.edition(), MAX_ON_DEMAND)?
        .context("vectors are missing; rtk index run makes them")?;
    let embedder = self::embedder(&model)?;
    vectors.fill(|texts| anyhow::Ok(embedder.embed(texts)?), &|_, _| {})?;
    let query = embedder.embed(&[plain_words([request.query])])?.concat();
    Ok(vectors.nearest(request, &query)?)
}

/// Makes every vector that is missing, and returns how many. `None` without a model.
pub fn fill(app: &App, codebase: &Codebase) -> anyhow::Result<Option<usize>> {
    let model = app.model().inspect_err(|why| output::warn(format_args!("no vectors were made: {why:#}")));
    let Ok(Some(model)) = model else { return Ok(None) };
    // The index is closed again before the long work, since an open database cannot checkpoint its write-ahead log.
    let vectors = codebase.query(|index| Ok(Vectors::open(index, &model.edition(), usize::MAX)))?;
    let mut vectors = vectors?.context("the vectors cannot be stored while the index is not")?;
    let missing = vectors.missing();
    if missing > 0 {
        let (embedder, bar) = (self::embedder(&model)?, ProgressBar::new("embedding"));
        vectors.fill(|texts| anyhow::Ok(embedder.embed(texts)?), &|done, total| bar.show(done, total))?;
    }
    Ok(Some(missing))
}

/// Says so on stderr if an accelerator was built in and cannot be used.
pub fn embedder(model: &Model) -> anyhow::Result<Embedder> {
    let library = env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty()).map(PathBuf::from);
    let embedder = Embedder::load(model, library.as_deref())?;
    embedder.fallback().into_iter().for_each(output::warn);
    Ok(embedder)
}
