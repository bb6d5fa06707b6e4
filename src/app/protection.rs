//! Guardrails, with the user's own patterns. Those are compiled on first need.

use regex::Regex;
use rtk_config::value::deny_pattern;
use rtk_sh::{Line, Place, Refusal};

use super::App;
use crate::marker_guard::{self, MarkedFiles};

impl App {
    /// What is wrong with the settings files.
    pub fn problems(&self) -> impl Iterator<Item = &String> {
        self.settings_problems().chain(&self.denied().1)
    }

    /// Why the line must not run, if a guardrail says so or it would destroy a secret.
    pub fn refusal(&self, line: &str) -> Option<Refusal> {
        let [folder, home] = [self.working_folder(), self.places.home.as_deref()]
            .map(|path| path.map(|path| rtk_permissions::shell_text(path.into())));
        let disk = &MarkedFiles(self);
        let parsed = Line::new(line, Place { folder: folder.as_deref(), home: home.as_deref(), disk });
        let built_in = self.settings.guardrails.then(|| parsed.refusal()).flatten();
        built_in.or_else(|| self.denial(line)).or_else(|| marker_guard::refusal(self, &parsed.new_contents()))
    }

    fn denial(&self, line: &str) -> Option<Refusal> {
        let patterns = Some(&self.denied().0).filter(|patterns| !patterns.is_empty())?;
        let commands = rtk_sh::command_texts(line);
        let pattern = patterns.iter().find(|pattern| {
            commands.iter().any(|command| command.matches(|text| Some(pattern.find(text)?.start())))
        })?;
        Some(Refusal {
            reason: format!("The pattern `{pattern}` in guardrails.deny forbids this command"),
            safer: "Do without it, or ask the user to run it".into(),
        })
    }

    /// Each is compiled by itself, so that a bad one cannot take the others with it.
    fn denied(&self) -> &(Vec<Regex>, Vec<String>) {
        self.denied.get_or_init(|| {
            let (mut patterns, mut problems) = (Vec::new(), Vec::new());
            for text in &self.settings.denied_commands {
                match deny_pattern(text) {
                    Ok(pattern) => patterns.push(pattern),
                    Err(cause) => problems.push(format!("guardrails.deny: {cause}")),
                }
            }
            (patterns, problems)
        })
    }
}
