//! The instructions that rtk gives a model, and the pieces that make an agent load them.

use std::collections::BTreeMap;

use rtk_agents::{Agent, AgentId, Environment, Scope, Way};

use crate::{BlockSyntax, Error, Piece, RulesFile, Target, claude, code_commands, recipe};

/// The label of the file or block that holds the instructions.
pub const LABEL: &str = "instructions";
/// `RTK.md`, whole. Only some clients get its lines on [`code_commands`].
pub const ESSENTIALS: &str = include_str!("../guidance/RTK.md");
/// For a model whose output no hook shortens.
pub const PREFIX_RULE: &str = include_str!("../guidance/prefix.md");
pub const COMMANDS: &str = include_str!("../guidance/commands.md");

/// A profile has its own rules and those of all lower profiles.
const PROFILE_RULES: [&str; 4] = [
    "- Lead with the answer. Leave out greetings, praise, and a restatement of the request.\n\
     - Change only what the task needs, and look for existing code before writing new code.\n",
    "- Do not announce steps or retell a diff. Name a file and a line instead of quoting it.\n\
     - Prefer the standard library and present dependencies. Add no option or abstraction for a need that has not come.\n",
    "- Use short lists instead of paragraphs. Give one recommendation, and alternatives only on request.\n\
     - Make the smallest complete change: no new file, wrapper or comment that the code can do without.\n",
    "- Fragments will do. Report in at most five lines, unless asked for more.\n\
     - Before adding code, try deleting some, or a setting that already exists.\n",
];
const PROFILE_LIMITS: &str = "- Brevity never outranks correctness. Keep every warning, error message, needed check and test, \
                              and write in full about security and whatever cannot be undone.\n";

/// How strongly the instructions ask for terse replies and minimal code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    Low,
    Medium,
    High,
    Max,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Text {
    None,
    #[default]
    Essentials,
    /// The essentials and every command.
    Guide,
}

/// What the user asked `init` for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Choices {
    pub hooks: bool,
    pub enforce: bool,
    pub text: Text,
    pub profile: Option<Profile>,
}

/// The instructions for a model whose client runs no hook.
pub fn fallback_prompt() -> String {
    format!("{}\n{PREFIX_RULE}", code_commands::split(ESSENTIALS).0)
}

impl RulesFile {
    /// What makes the agent load these texts, each with its label.
    pub(crate) fn pieces(self, sections: &[(&'static str, String)]) -> Vec<Piece> {
        let whole = sections.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join("\n");
        let file = |path, text| Piece::File { label: LABEL, path, text };
        let block = |label, path, text| Piece::Block { label, path, text, syntax: BlockSyntax::Markdown };
        match self {
            RulesFile::Own { path, front_matter } => vec![file(path, format!("{front_matter}{whole}"))],
            RulesFile::Imports { path, own } => {
                let import = format!(
                    "@{}",
                    own.strip_prefix(path.parent().unwrap_or(&path)).unwrap_or(&own).display()
                );
                vec![file(own, whole), block("import", path, import)]
            }
            RulesFile::Shared(path) => {
                sections.iter().map(|(label, text)| block(label, path.clone(), text.clone())).collect()
            }
        }
    }
}

impl Profile {
    pub fn name(self) -> &'static str {
        ["low", "medium", "high", "max"][self as usize]
    }

    pub fn named(name: &str) -> Option<Profile> {
        [Self::Low, Self::Medium, Self::High, Self::Max].into_iter().find(|profile| profile.name() == name)
    }

    fn text(self) -> String {
        format!("# Style ({})\n{}{PROFILE_LIMITS}", self.name(), PROFILE_RULES[..=self as usize].concat())
    }
}

impl Text {
    fn name(self) -> &'static str {
        ["none", "essentials", "guide"][self as usize]
    }
}

impl Default for Choices {
    fn default() -> Self {
        Choices { hooks: true, enforce: false, text: Text::default(), profile: None }
    }
}

impl Choices {
    pub fn from_record(record: &BTreeMap<String, String>) -> Choices {
        let value = |name: &str| record.get(name).map_or("", String::as_str);
        Choices {
            hooks: value("hooks") != "false",
            enforce: value("enforce") == "true",
            text: [Text::None, Text::Guide]
                .into_iter()
                .find(|text| text.name() == value("text"))
                .unwrap_or_default(),
            profile: Profile::named(value("profile")),
        }
    }

    pub fn record(self) -> BTreeMap<String, String> {
        BTreeMap::from([
            ("hooks".into(), self.hooks.to_string()),
            ("enforce".into(), self.enforce.to_string()),
            ("text".into(), self.text.name().into()),
            ("profile".into(), self.profile.map_or("", Profile::name).into()),
        ])
    }

    /// The agent's hooks, and then its rules.
    pub fn pieces(self, agent: &Agent, target: &Target) -> Result<Vec<Piece>, Error> {
        let target = Target { hook_only: self.text == Text::None, enforce: self.enforce, ..*target };
        let mut pieces = if self.hooks { (recipe(agent).pieces)(&target)? } else { Vec::new() };
        let has_views = !pieces.is_empty() && agent.way != Way::RulesOnly;
        let rules_file = if self.text == Text::Guide && agent.id == AgentId::Claude {
            Some(RulesFile::Shared(claude::memory_file(&target)))
        } else {
            (recipe(agent).rules_file)(&target)
        };
        let is_shared = matches!(rules_file, Some(RulesFile::Shared(_)));
        let has_code = self.teaches_code(agent, &target.environment, target.scope);
        let sections = self.sections(has_views, has_code, is_shared);
        pieces.extend(
            rules_file.filter(|_| !sections.is_empty()).into_iter().flat_map(|file| file.pieces(&sections)),
        );
        Ok(pieces)
    }

    /// What the agent loads into each conversation.
    pub fn instructions(self, agent: &Agent, environment: &Environment, scope: Scope) -> String {
        let has_code = self.teaches_code(agent, environment, scope);
        let sections = self.sections(self.hooks && agent.way != Way::RulesOnly, has_code, false);
        sections.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join("\n")
    }

    /// Whoever asks for the guide gets every command.
    fn teaches_code(self, agent: &Agent, environment: &Environment, scope: Scope) -> bool {
        self.text == Text::Guide || code_commands::are_taught(agent, environment, scope, self.hooks)
    }

    /// Separate sections, so that clients which read the same file need a common section only once.
    fn sections(self, has_views: bool, has_code: bool, is_shared: bool) -> Vec<(&'static str, String)> {
        let (common, code) = code_commands::split(ESSENTIALS);
        let is_whole = has_code && !is_shared;
        let has_text = self.text != Text::None;
        let sections = [
            has_text.then(|| (LABEL, if is_whole { ESSENTIALS.into() } else { common })),
            (has_text && has_code && is_shared).then_some(("code commands", code)),
            (has_text && !has_views).then(|| ("prefix rule", PREFIX_RULE.into())),
            (self.text == Text::Guide).then(|| ("command guide", COMMANDS.into())),
            self.profile.map(|profile| ("profile", profile.text())),
        ];
        sections.into_iter().flatten().collect()
    }
}
