//! Asks the client which folders it works in.

#![expect(deprecated, reason = "roots are on their way out of the protocol, but clients still rely on them")]

use std::path::PathBuf;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{InputRequest, InputRequiredResult, InputResponses, ListRootsResult};
use rmcp::service::RequestContext;
use tokio::sync::Mutex;

/// Limits the wait, so that a client that offers roots but never answers does not block every tool.
const TIMEOUT: Duration = Duration::from_secs(5);
const QUESTION: &str = "roots";

#[derive(Default)]
pub struct Roots {
    known: Mutex<Option<Vec<PathBuf>>>,
}

impl Roots {
    /// The client's roots that are local folders. From protocol version 2026-07-28 a server cannot send requests. It
    /// returns the question as its result (the `Err` here), and the client repeats the call with the answer.
    pub async fn of_client(
        &self,
        context: &RequestContext<RoleServer>,
        answers: Option<InputResponses>,
    ) -> Result<Vec<PathBuf>, Box<InputRequiredResult>> {
        if context.client_capabilities().is_none_or(|client| client.roots.is_none()) {
            return Ok(Vec::new());
        }
        if context.protocol_version().is_some_and(|version| !version.has_initialize()) {
            let question = [(QUESTION.into(), InputRequest::ListRoots(Default::default()))];
            let mut answers =
                answers.ok_or_else(|| InputRequiredResult::from_input_requests(question.into()))?;
            return Ok(folders(answers.remove(QUESTION).and_then(|it| serde_json::from_value(it).ok())));
        }
        let mut known = self.known.lock().await;
        if known.is_none() {
            let answer = tokio::time::timeout(TIMEOUT, context.peer.list_roots()).await;
            *known = Some(folders(answer.ok().and_then(Result::ok)));
        }
        Ok(known.clone().unwrap_or_default())
    }

    pub async fn forget(&self) {
        *self.known.lock().await = None;
    }
}

fn folders(answer: Option<ListRootsResult>) -> Vec<PathBuf> {
    answer
        .iter()
        .flat_map(|answer| &answer.roots)
        .filter_map(|root| rtk_files::path_of_uri(&root.uri))
        .collect()
}
