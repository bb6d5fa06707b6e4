//! The redactor, with the user's own patterns.

use rtk_redact::Redactor;
use rtk_store::MarkerNumbers;

use super::{Host, SESSION_VARIABLES};

impl Host {
    pub fn redactor(&self) -> &Redactor {
        &self.redaction().0
    }

    /// What is wrong with the settings files and their redaction patterns.
    pub fn settings_problems(&self) -> impl Iterator<Item = &String> {
        self.file_problems.iter().chain(&self.redaction().1)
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
}
