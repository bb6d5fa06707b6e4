//! Joins the model to the index: makes the vectors of chunks, and ranks by them where that takes no long wait.

use anyhow::Context as _;
use rtk_index::Index;
use rtk_index::search::{ChunkId, SearchRequest, Vectors, plain_words};

use crate::app::App;
use crate::codebase::{Codebase, ProgressBar};
use crate::output;

/// A query embeds up to so many chunks itself, which covers an edit or a small project.
const MAX_ON_DEMAND: usize = 64;

/// For [`SearchRequest::other_ranking`]; empty where embeddings are not wanted. The error says why they cannot serve.
pub fn nearest(app: &App, index: &Index, request: &SearchRequest) -> anyhow::Result<Vec<(ChunkId, f32)>> {
    let Some(model) = app.model()? else { return Ok(Vec::new()) };
    let mut vectors = Vectors::open(index, &model.edition(), MAX_ON_DEMAND)?
        .context("vectors are missing; rtk index run makes them")?;
    let embedder = app.embedder(&model)?;
    vectors.fill(|texts| anyhow::Ok(embedder.embed(texts)?), &|_, _| {})?;
    let query = embedder.embed(&[plain_words([request.query])])?.concat();
    Ok(vectors.nearest(request, &query)?)
}

/// Makes every vector that is missing, and returns how many. `None` without a model.
pub fn fill(app: &App, codebase: &Codebase) -> anyhow::Result<Option<usize>> {
    let model = app.model().inspect_err(|why| output::warn(format_args!("no vectors were made: {why:#}")));
    let Ok(Some(model)) = model else { return Ok(None) };
    // The index is closed again before the long work, which would keep its log from being folded in.
    let vectors = codebase.query(|index| Ok(Vectors::open(index, &model.edition(), usize::MAX)))?;
    let mut vectors = vectors?.context("the vectors cannot be stored while the index is not")?;
    let missing = vectors.missing();
    if missing > 0 {
        let (embedder, bar) = (app.embedder(&model)?, ProgressBar::new("embedding"));
        vectors.fill(|texts| anyhow::Ok(embedder.embed(texts)?), &|done, total| bar.show(done, total))?;
    }
    Ok(Some(missing))
}
