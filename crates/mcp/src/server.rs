//! Answers requests. Each call runs on a thread of its own, so a slow one or a panic holds up no other.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, anyhow};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::Mutex;

use crate::arguments::excerpt;
use crate::bounded::Overrun;
use crate::roots::Roots;
use crate::{Arguments, Tool};

/// The stack size of a main thread, so that a tool can recurse as deeply as the matching CLI command.
const STACK_BYTES: usize = 8 << 20;

pub struct Server<S: 'static> {
    pub name: &'static str,
    pub version: &'static str,
    pub tools: &'static [Tool<S>],
    /// If set, this folder is used and the client is not asked for its roots.
    pub root: Option<PathBuf>,
    /// Builds a call's state from the roots. It runs for each call, on that call's thread.
    pub open: fn(&[PathBuf]) -> S,
}

impl<S> Server<S> {
    /// Returns when the client closes stdin. Until then, nothing else may write to stdout.
    pub fn serve(self) -> anyhow::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .thread_stack_size(STACK_BYTES)
            .build()?;
        let overrun = Overrun::default();
        let served = runtime.block_on(async {
            match Handler::new(self).serve((overrun.watch(tokio::io::stdin()), tokio::io::stdout())).await {
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(ServerInitializeError::ExpectedInitializeRequest(_)) => {
                    Err(anyhow!("the client's first message was not `initialize`"))
                }
                started => Ok(started?.waiting().await.map(drop)?),
            }
        });
        // Calls that are still running are not waited for, since the client has gone.
        runtime.shutdown_background();
        overrun.check()?;
        served
    }
}

struct Handler<S: 'static> {
    server: Server<S>,
    roots: Roots,
    queues: HashMap<&'static str, Arc<Mutex<()>>>,
}

impl<S> Handler<S> {
    fn new(server: Server<S>) -> Self {
        let queues = server.tools.iter().filter_map(|tool| Some((tool.queue?, Arc::default()))).collect();
        Self { server, roots: Roots::default(), queues }
    }

    async fn run(
        &self,
        tool: &'static Tool<S>,
        given: JsonObject,
        roots: Vec<PathBuf>,
        is_cancelled: impl Fn() -> bool,
    ) -> anyhow::Result<String> {
        let arguments = Arguments::checked(tool.parameters, given)?;
        let turn = match tool.queue {
            Some(queue) => Some(self.queues[queue].clone().lock_owned().await),
            None => None,
        };
        anyhow::ensure!(!is_cancelled(), "cancelled");
        let open = self.server.open;
        let call = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            (tool.run)(&open(&roots), &arguments)
        });
        call.await.with_context(|| format!("{} failed by a fault of its own", tool.name))?
    }
}

impl<S> ServerHandler for Handler<S> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(self.server.name, self.server.version))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.server.tools.iter().map(Tool::listed).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self.server.tools.iter().find(|tool| tool.name == request.name) else {
            return Err(ErrorData::invalid_params(
                format!("no tool is called {}", excerpt(&request.name)),
                None,
            ));
        };
        let roots = match &self.server.root {
            Some(root) => vec![root.clone()],
            None => match self.roots.of_client(&context, request.input_responses).await {
                Ok(roots) => roots,
                Err(question) => return Ok((*question).into()),
            },
        };
        let given = request.arguments.unwrap_or_default();
        Ok(match self.run(tool, given, roots, || context.ct.is_cancelled()).await {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))]),
        }
        .into())
    }

    async fn on_roots_list_changed(&self, _: NotificationContext<RoleServer>) {
        self.roots.forget().await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Effect;

    const fn tool(name: &'static str, run: fn(&(), &Arguments) -> anyhow::Result<String>) -> Tool<()> {
        Tool { name, description: "", effect: Effect::Reads, queue: Some("shared"), parameters: &[], run }
    }

    #[test]
    fn a_panic_is_an_error_and_frees_the_queue() {
        static TOOLS: [Tool<()>; 2] =
            [tool("broken", |_, _| panic!("oops")), tool("sound", |_, _| Ok("fine".into()))];
        let handler = Handler::new(Server { name: "", version: "", tools: &TOOLS, root: None, open: |_| () });
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let call = |tool| runtime.block_on(handler.run(tool, JsonObject::new(), Vec::new(), || false));
        let message = format!("{:#}", call(&TOOLS[0]).unwrap_err());
        assert!(message.starts_with("broken failed") && message.contains("oops"), "{message}");
        assert_eq!(call(&TOOLS[1]).unwrap(), "fine");
    }
}
