//! Registers hooks with an agent that runs them as shell lines, from a folder in the home or in the project.

use std::path::PathBuf;

use rtk_agents::Agent;
use rtk_agents::capture::is_capture_hook;
use serde_json::json;

use crate::{EACH, Entry, Error, Owner, Piece, Setup, Site, Target, rgt};

const HARMLESS_ENDING: &str = " 2>/dev/null || true # ";
const DEFERRAL_START: &str = "grep -qs 'true . ";
const ENFORCE_FLAG: &str = " --enforce";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    BeforeCommand,
    AfterCommand,
    /// Adds to the context of a conversation or a subagent that starts.
    Start,
    /// Steers the agent's own tools, with `--enforce`.
    Policy,
    /// Reports to rgt.
    Capture,
    /// An earlier release installed it, and it is taken out.
    Retired,
}

/// One hook in a list of `{"matcher": …, "hooks": […]}`.
pub struct NestedHook {
    pub label: &'static str,
    pub path: &'static [&'static str],
    pub matcher: &'static str,
    pub role: Role,
}

pub struct HookSite<'t> {
    pub target: &'t Target<'t>,
    pub agent: &'static Agent,
    /// The client's global folder in a shell's words, which hold for everyone who shares the project.
    pub global_folder_in_shell: &'static str,
}

impl HookSite<'_> {
    pub fn folder(&self) -> PathBuf {
        self.target.folder(self.agent)
    }

    /// The line that calls the hook from `file` in the folder. Whatever becomes of the binary, it has no opinion
    /// rather than an error. The closing comment says whose it is.
    pub fn line(&self, file: &str, role: Role) -> Result<String, Error> {
        let (binary, program) = (rtk_sh::quote(self.target.binary_text()?), self.target.program);
        let arguments = match role {
            Role::Policy => format!("{}{ENFORCE_FLAG}", self.agent.name),
            Role::Capture => rgt::arguments(self.agent.name),
            _ => self.agent.name.into(),
        };
        let call = format!("{binary} hook {arguments}{HARMLESS_ENDING}{program}");
        if !matches!(role, Role::AfterCommand | Role::Start)
            || self.folder() == (self.agent.global_folder)(&self.target.environment)
        {
            return Ok(call);
        }
        // The agent runs the hooks of both scopes, and two views of one output would be joined or chained.
        Ok(format!("{DEFERRAL_START}{program}\"' \"{}/{file}\" || {call}", self.global_folder_in_shell))
    }

    /// Entries in a JSON file that others write too. `timeout` is in the agent's own unit.
    pub fn nested(&self, file: &str, hooks: &[NestedHook], timeout: u32) -> Result<Piece, Error> {
        let entry = |&NestedHook { label, path, matcher, role }| {
            let text = self.line(file, role)?;
            let hooks = json!([{ "type": "command", "command": text, "timeout": timeout }]);
            let owner = match (self.target.program, role) {
                ("rtk", Role::Policy) => Owner::Marked(|line| call_in(line, "rtk").is_some_and(is_policy)),
                ("rtk", _) => Owner::Marked(|line| call_in(line, "rtk").is_some_and(|call| !is_policy(call))),
                ("rgt", _) => Owner::Marked(is_capture_hook),
                _ => Owner::Recorded,
            };
            Ok(Entry { label, path, text, value: json!({ "matcher": matcher, "hooks": hooks }), owner })
        };
        let (retired, current) = hooks.iter().partition::<Vec<_>, _>(|hook| hook.role == Role::Retired);
        let wanted = current.into_iter().filter(|hook| hook.role != Role::Policy || self.target.enforce);
        Ok(Piece::Json(Setup {
            site: Site {
                settings: self.folder().join(file),
                folder: self.folder().join(self.target.program),
            },
            entries: wanted.map(entry).collect::<Result<_, Error>>()?,
            retired: retired.into_iter().map(entry).collect::<Result<_, Error>>()?,
            scripts: Vec::new(),
            notes: Default::default(),
        }))
    }
}

/// `None` unless [`HookSite::line`] wrote it for this program.
fn call_in<'l>(line: &'l str, program: &str) -> Option<&'l str> {
    line.strip_suffix(program)?.strip_suffix(HARMLESS_ENDING)
}

/// A project's hook without the part that leaves the job to the global one.
pub fn without_deferral(line: &str) -> &str {
    let call = line.strip_prefix(DEFERRAL_START).and_then(|rest| rest.split_once("\" || "));
    call.map_or(line, |(_, call)| call)
}

fn is_policy(call: &str) -> bool {
    call.ends_with(ENFORCE_FLAG)
}

/// rgt's hooks: after these tools, and at each prompt, since the user may have edited a file between turns.
pub fn capture_hooks(tools: &'static str) -> [NestedHook; 2] {
    let hook = |label, path, matcher| NestedHook { label, path, matcher, role: Role::Capture };
    [
        hook("PostToolUse hook", &["hooks", "PostToolUse", EACH, "hooks", EACH, "command"], tools),
        hook("UserPromptSubmit hook", &["hooks", "UserPromptSubmit", EACH, "hooks", EACH, "command"], ""),
    ]
}
