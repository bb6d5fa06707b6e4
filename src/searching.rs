//! Ranks code by intent, for `rtk rgai` and the MCP server.

use std::io::ErrorKind;
use std::path::Path;

use rtk_cli::output;
use rtk_index::search::{self, Composer, Hit, Lead, SearchRequest};
use rtk_settings::SearchBackend;
use serde::Serialize;

use crate::app::App;
use crate::codebase::Codebase;
use crate::embeddings;

pub const FILES: usize = 8;
/// For a compact answer, and for each of several queries.
pub const FEW_FILES: usize = 5;

#[derive(Serialize)]
pub struct Answer {
    pub query: String,
    /// The one that answered.
    pub backend: SearchBackend,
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
    let (backend, leads) = leads(&codebase.root, &request, backend);
    let (results, notice) = codebase.query(|index| match &leads {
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
    Ok(Answer { query: app.redactor().redact_command(request.query), backend, results, notice })
}

/// The answers with their best definitions' source. Where there are several, each stands under its query.
pub fn with_bodies(app: &App, codebase: &Codebase, answers: &[Answer]) -> anyhow::Result<String> {
    let is_inside = app
        .working_folder()
        .and_then(|here| here.canonicalize().ok())
        .is_some_and(|here| here.starts_with(&codebase.root));
    let locate =
        |path: &str| if is_inside { path.into() } else { rtk_files::with_slashes(&codebase.root.join(path)) };
    codebase.with_excerpt_options(|options| {
        codebase.query(|index| {
            let mut composer = Composer::new(index, options, &locate, answers.len());
            let section = |answer: &Answer| Ok(heading(answer, answers) + &composer.answer(&answer.results)?);
            answers.iter().map(section).collect()
        })
    })
}

pub fn heading(answer: &Answer, all: &[Answer]) -> String {
    if all.len() > 1 { format!("[query: {}]\n", answer.query) } else { String::new() }
}

/// The first backend from `wanted` on that works, and what it found. The built-in one leaves no leads.
fn leads(root: &Path, request: &SearchRequest, wanted: SearchBackend) -> (SearchBackend, Option<Vec<Lead>>) {
    let (found, name, next) = match wanted {
        SearchBackend::Grepai => (search::grepai(root, request), "grepai", SearchBackend::Rg),
        SearchBackend::Rg => (search::ripgrep(root, request), "rg", SearchBackend::Builtin),
        SearchBackend::Builtin => return (wanted, None),
    };
    let Err(error) = found else { return (wanted, found.ok()) };
    let reason = if error.kind() == ErrorKind::NotFound {
        "is not installed".into()
    } else {
        format!("failed ({error})")
    };
    let instead = if next == SearchBackend::Rg { "rg" } else { "the built-in search" };
    output::warn(format_args!("{name} {reason}; using {instead}"));
    leads(root, request, next)
}
