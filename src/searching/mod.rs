//! Ranks code by intent, for `rtk rgai` and the MCP server.

mod delegate;
pub mod text;

use rtk_index::search::{self, Hit, SearchRequest};
use rtk_settings::SearchBackend;
use serde::Serialize;

use crate::app::App;
use crate::codebase::Codebase;
use crate::embeddings;

pub const FILES: usize = 8;

#[derive(Serialize)]
pub struct Answer {
    pub query: String,
    /// The one that answered.
    pub backend: SearchBackend,
    /// Their paths are as the user would type them.
    pub results: Vec<Hit>,
    /// Why the embedding model had no part in the ranking, where it should have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notice: Option<String>,
}

/// Searches the codebase's scope, leaving out what the agent may not read.
pub fn answer(
    app: &App,
    codebase: &Codebase,
    request: SearchRequest,
    backend: SearchBackend,
) -> anyhow::Result<Answer> {
    anyhow::ensure!(
        request.query.contains(char::is_alphanumeric),
        "the query has no word in it; to find punctuation, use grep"
    );
    let request =
        SearchRequest { scope: &codebase.scope, may_read: &|path| codebase.may_read(path), ..request };
    let (backend, leads) = delegate::leads(&codebase.root, &request, backend);
    let (mut results, notice) = codebase.query(|index| match &leads {
        Some(leads) => Ok((search::present(index, &request, leads)?, None)),
        None => match embeddings::nearest(app, index, &request) {
            Ok(nearest) => {
                Ok((search::search(index, &SearchRequest { other_ranking: &nearest, ..request })?, None))
            }
            Err(why) => {
                Ok((search::search(index, &request)?, Some(format!("ranked by words alone: {why:#}"))))
            }
        },
    })?;
    results.iter_mut().for_each(|hit| hit.path = app.short_path(&codebase.root.join(&hit.path)));
    Ok(Answer { query: app.redactor().redact_command(request.query), backend, results, notice })
}
