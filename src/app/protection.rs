//! Redaction and guardrails, with the user's own patterns. Those are compiled on first need.

use regex::Regex;
use rtk_redact::Redactor;
use rtk_sh::{Line, Place, Refusal};
use rtk_store::MarkerNumbers;

use super::{App, SESSION_VARIABLES};
use crate::marker_guard::{self, MarkedFiles};

impl App {
    pub fn redactor(&self) -> &Redactor {
        &self.redaction().0
    }

    /// What is wrong with the settings files.
    pub fn problems(&self) -> impl Iterator<Item = &String> {
        self.settings_problems.iter().chain(&self.redaction().1).chain(&self.denied().1)
    }

    fn redaction(&self) -> &(Redactor, Vec<String>) {
        self.redactor.get_or_init(|| {
            if !self.settings.redaction {
                return (Redactor::off(), Vec::new());
            }
            let (mut redactor, errors) = Redactor::new(&self.settings.secret_patterns);
            let allow_errors = redactor.allow(&self.settings.allowed_patterns);
            for (name, value) in std::env::vars_os() {
                redactor.learn_variable(name.as_encoded_bytes(), value.as_encoded_bytes());
            }
            if let Ok(folder) = self.tracking_folder() {
                let numbers = MarkerNumbers::new(folder, self.numbering_scope());
                redactor =
                    redactor.numbered_by(Box::new(move |kind, value| numbers.number(kind, value).ok()));
            }
            let problems = errors.iter().map(|error| format!("redaction.patterns: {error}"));
            (
                redactor,
                problems
                    .chain(allow_errors.iter().map(|error| format!("redaction.allow: {error}")))
                    .collect(),
            )
        })
    }

    /// The conversation or the project within which a secret keeps its marker. Some agents name their conversation
    /// to hooks but not to commands. Their hooks use the project too, or the two could give out the same number.
    fn numbering_scope(&self) -> String {
        let tells_commands = |agent: &str| SESSION_VARIABLES.iter().any(|&(_, known)| known == agent);
        let is_known_throughout = self.agent.as_deref().is_none_or(tells_commands);
        let session = self.session.clone().filter(|id| is_known_throughout && !id.is_empty());
        session.unwrap_or_else(|| self.project_name())
    }

    /// Why the line must not run, if a guardrail says so or it would destroy a secret.
    pub fn refusal(&self, line: &str) -> Option<Refusal> {
        let [folder, home] =
            [&self.working_folder, &self.places.home].map(|path| path.clone().map(rtk_agents::shell_text));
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

pub fn deny_pattern(text: &str) -> Result<Regex, String> {
    let pattern = Regex::new(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
        format!("`{text}` is not a regular expression: {cause}")
    })?;
    if pattern.is_match("") {
        return Err(format!("`{text}` matches the empty text, so it would refuse every command"));
    }
    Ok(pattern)
}
