//! Decides whether a conversation is handed the notes, and records it.

use std::time::Duration;

use rtk_agents::Environment;
use rtk_agents::subagent::Start;
use rtk_notes::hand_over::{MAX_ENTRIES, render};
use rtk_notes::{Origin, Store};
use rtk_store::{Event, Record};

use crate::app::App;

const MAX_WAIT: Duration = Duration::from_secs(2);

/// `None` if there is nothing to hand over, or any trouble.
pub fn for_conversation(
    agent: &str,
    Start { cwd, session }: Start,
    is_due: impl FnOnce(&Environment) -> bool,
) -> Option<String> {
    let cwd = cwd.or_else(|| std::env::current_dir().ok())?;
    let mut app = App::in_folder(Some(cwd.clone()));
    (app.agent, app.session) = (Some(agent.into()), session);
    app.with_environment(is_due).then_some(())?;
    let store = super::open(&app, &cwd).ok()?.with_lock_timeout(MAX_WAIT);
    let is_wanted = app.settings.hand_over && !app.filtering_is_disabled();
    if !(is_wanted && store.place().exists() && is_trusted(&app, &store)) {
        return None;
    }
    let text = render(&store.agenda(MAX_ENTRIES).ok()?, app.redactor(), rtk_tokens::count)?;
    let figures = Record { filter: "hand-over".into(), ..rtk_engine::unlogged("", &text) };
    app.record(Event::Context, "rtk context show", figures);
    Some(text)
}

fn is_trusted(app: &App, store: &Store) -> bool {
    let trusts = [app.trust(), app.trust_in(&store.place().root)];
    trusts.iter().flatten().any(|trust| trust.get().is_some()) || matches!(store.origin(), Ok(Origin::Own))
}
