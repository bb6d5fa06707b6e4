//! Joins the model to the index: ranks by the vectors that exist, and has the others made.

mod maker;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context as _;
use rtk_cli::output;
use rtk_embed::{Embedder, Model};
use rtk_index::search::{ChunkId, SearchRequest, Vectors, plain_words};
use rtk_index::{Index, Place};

use self::maker::Maker;
use crate::app::App;
use crate::codebase::{Codebase, ProgressBar};

/// A query reads changed files, for their unchanged chunks' vectors, until it has met so many new chunks.
const MAX_NEW_CHUNKS: usize = 64;
/// An edit leaves a few chunks without a vector for a moment, which is not worth a line in the answer.
const QUIET_PERCENT: usize = 90;
const NO_STORE: &str = "the vectors cannot be stored";

type Ranking = Vec<(ChunkId, f32)>;

/// For [`SearchRequest::other_ranking`], with a notice if many vectors are missing. Empty where embeddings are not
/// wanted. The error says why they cannot serve.
pub fn nearest(
    app: &App,
    index: &Index,
    request: &SearchRequest,
) -> anyhow::Result<(Ranking, Option<String>)> {
    let Some(model) = app.model()? else { return Ok(Default::default()) };
    let query = embedder(&model)?.embed(&[plain_words([request.query])])?.concat();
    let vectors = Vectors::open(index, &model.edition(), MAX_NEW_CHUNKS)?.context(NO_STORE)?;
    let nearest = vectors.nearest(request, &query)?;
    if vectors.missing() > 0 && matches!(&index.place, Place::File(file) if !Maker::is_at_work(file)) {
        start_indexer(index.root).context("cannot start making the vectors; rtk index run makes them")?;
    }
    let percent = vectors.percent_made();
    let notice = (percent < QUIET_PERCENT).then(|| {
        format!(
            "{percent}% of the code was searched by meaning, and all by words: its vectors are being made"
        )
    });
    Ok((nearest, notice))
}

/// Starts a process that updates the index of the project around `folder`, and then its vectors.
pub fn start_indexer(folder: &Path) -> std::io::Result<()> {
    let mut indexer = Command::new(env::current_exe()?);
    rtk_run::spawn_detached(indexer.args(["index", "run", "--background"]).current_dir(folder))
}

/// Makes every vector that is missing, and returns how many. `None` without a usable model, or if the work is left to
/// another process.
pub fn fill(app: &App, codebase: &Codebase, is_background: bool) -> anyhow::Result<Option<usize>> {
    let load = |model: Model| Ok((embedder(&model)?, model.edition()));
    let loaded = app.model().and_then(|model| model.map(load).transpose());
    let loaded = loaded.inspect_err(|why| output::warn(format_args!("no vectors were made: {why:#}")));
    let Ok(Some((mut embedder, edition))) = loaded else { return Ok(None) };
    let Place::File(file) = codebase.query(|index| Ok(index.place.clone()))? else { anyhow::bail!(NO_STORE) };
    let Some(maker) = Maker::claim(&file, is_background).context(NO_STORE)? else { return Ok(None) };
    // Not earlier, because queries wait for whoever updates the index.
    if is_background {
        rtk_run::lower_own_priority();
        embedder.threads = 1;
    }
    // The index is closed again before the long work, since an open database cannot checkpoint its write-ahead log.
    let vectors = codebase.query(|index| Ok(Vectors::open(index, &edition, usize::MAX)))?;
    let mut vectors = vectors?.context(NO_STORE)?;
    let embed = |texts: &[&str]| {
        anyhow::ensure!(!maker.must_give_way(), "another rtk index run has taken over");
        Ok(embedder.embed(texts)?)
    };
    let (missing, bar) = (vectors.missing(), ProgressBar::new("embedding"));
    vectors.fill(embed, &|done, total| bar.show(done, total))?;
    Ok(Some(missing))
}

/// Says so on stderr if an accelerator was built in and cannot be used.
pub fn embedder(model: &Model) -> anyhow::Result<Embedder> {
    let library = env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty()).map(PathBuf::from);
    let embedder = Embedder::load(model, library.as_deref())?;
    embedder.fallback().into_iter().for_each(output::warn);
    Ok(embedder)
}
