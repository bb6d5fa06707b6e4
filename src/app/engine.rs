//! Resolves the settings and the environment into what the engine takes.

use std::path::Path;

use rtk_engine::{Call, ContextSettings, ContextState, Engine, Limits, Policy, Recipient, Storage};
use rtk_filters::Plan;
use rtk_settings::MutatingPolicy;
use rtk_store::{Event, Record};

use super::App;
use crate::{expiry, near_paths, plugins};

impl App {
    pub fn engine(&self) -> Engine<'_> {
        let storage = match self.logs().and_then(|logs| Ok((logs, self.ledger()?))) {
            Ok((logs, ledger)) => Storage::On { logs, ledger, close_log: expiry::close_log },
            Err(reason) => Storage::Off(format!("{reason:#}")),
        };
        let find_paths =
            |line: &str, missed: &[String]| near_paths::for_line(self, line, missed).unwrap_or_default();
        Engine {
            redactor: self.redactor(),
            storage,
            project: self.project_name(),
            started: self.started,
            find_paths: Some(Box::new(find_paths)),
        }
    }

    /// The agent that started rtk, without knowing which of its contexts will read.
    pub fn recipient(&self) -> Recipient<'_> {
        Recipient {
            client: self.agent.as_deref(),
            conversation: self.session.as_deref(),
            limits: Box::new(|| Limits { view: self.view_options(), configured_bytes: self.changed_limit() }),
            context: None,
        }
    }

    /// `None` if folding is off, or there is nowhere to keep a history. The client cuts results at `limit_bytes`.
    pub fn context_state(
        &self,
        conversation: &str,
        member: &str,
        limit_bytes: usize,
    ) -> Option<ContextState> {
        let contexts =
            self.contexts().ok().filter(|_| self.settings.fold_repeats && !conversation.is_empty())?;
        let text = |folder: &Path| folder.to_string_lossy().into_owned();
        let settings = ContextSettings {
            memory_tokens: self.settings.memory_tokens,
            limit_bytes,
            working_folder: text(self.working_folder()?),
            home: self.places.home.as_deref().map(text).unwrap_or_default(),
        };
        Some(ContextState::open(&contexts, conversation, member, settings))
    }

    /// For a command that someone typed `rtk` before.
    pub fn policy(&self) -> Policy<'_> {
        Policy {
            is_disabled: self.filtering_is_disabled(),
            has_bad_settings: self.problems().next().is_some(),
            excluded_commands: &self.settings.excluded_commands,
            leaves_mutating: false,
            keeps_line_numbers: self.settings.all_line_numbers,
        }
    }

    /// For a call that reached rtk through a hook or the shell wrapper.
    pub fn hook_policy(&self) -> Policy<'_> {
        Policy { leaves_mutating: self.settings.mutating == MutatingPolicy::Leave, ..self.policy() }
    }

    /// A line's plan under `policy`, with the plugins that match it.
    pub fn plan(&self, policy: Policy, line: &str) -> Plan {
        let mut plan = policy.plan(&Call::Shell(line.into()));
        if plan.has_filters() {
            plan.plugins = plugins::matching(&plugins::automatic(self), &plan.producers);
        }
        plan
    }

    /// Appends to the ledger. A failure must not disturb the command's work, so only `-v` shows it.
    pub fn record(&self, event: Event, command: &str, figures: Record) {
        let outcome = self.engine().record(&self.recipient(), event, command, figures);
        outcome.problems.into_iter().for_each(|problem| self.explain(1, || problem));
    }
}
