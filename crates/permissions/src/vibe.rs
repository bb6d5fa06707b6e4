//! Mistral Vibe's lists of allowed, denied and sensitive commands and files.

use std::path::PathBuf;

use rtk_agents::vibe::AGENT;
use rtk_agents::{Environment, Scope};
use rtk_files::glob;
use rtk_sh::{Decision, Rules};
use serde::Deserialize;

use crate::file_arguments::{self, FileArgument};
use crate::prefix_rules::PrefixRules;
use crate::rule_files::strictest;

/// A table under `tools` in `config.toml`. A list that is given takes the place of Vibe's own.
#[derive(Default, Deserialize)]
struct ToolSettings {
    allowlist: Option<Vec<String>>,
    denylist: Option<Vec<String>>,
    denylist_standalone: Option<Vec<String>>,
    sensitive_patterns: Option<Vec<String>>,
}

const ALLOWED: &str = "cd,echo,git diff,git log,git status,tree,whoami,basename,cat,comm,cut,date,diff,dirname,du,\
    file,find,fmt,fold,grep,head,join,less,ls,md5sum,more,nl,od,paste,pwd,readlink,sha1sum,sha256sum,shasum,sort,\
    stat,sum,tac,tail,tr,uname,uniq,wc,which";
const DENIED: &str = "gdb,pdb,passwd,nano,vim,vi,emacs,bash -i,sh -i,zsh -i,fish -i,dash -i,screen,tmux";
const DENIED_ALONE: &str = "python,python3,ipython,bash,sh,nohup,vi,vim,emacs,nano,su";
const SENSITIVE: &str = "sudo";

/// What the file tools ask about even inside the project.
const SENSITIVE_FILES: [&str; 6] = ["*/.env", "*/.env.*", "*/.env~", "*/.envrc", "*/.envrc.*", "*/.envrc~"];

impl ToolSettings {
    /// The user's and the project's.
    fn both(environment: &Environment, tool: &str) -> [ToolSettings; 2] {
        [Scope::Global, Scope::Project]
            .map(|scope| Self::read(AGENT.folder(environment, scope), tool).unwrap_or_default())
    }

    fn read(folder: PathBuf, tool: &str) -> Option<ToolSettings> {
        let mut config: toml::Table =
            toml::from_str(&rtk_files::read_utf8(folder.join("config.toml")).ok()?).ok()?;
        config.get_mut("tools")?.as_table_mut()?.remove(tool)?.try_into().ok()
    }
}

/// Whether Vibe trusts the project's file is not known here, so the lists of both files count.
pub fn decide(environment: &Environment, line: &str) -> Decision {
    let [user, project] = ToolSettings::both(environment, "bash");
    let list = |of: fn(&ToolSettings) -> &Option<Vec<String>>, built_in: &str| -> Vec<String> {
        let global = of(&user).clone().unwrap_or_else(|| built_in.split(',').map(String::from).collect());
        [global, of(&project).clone().unwrap_or_default()].concat()
    };
    let alone = list(|bash| &bash.denylist_standalone, DENIED_ALONE);
    let exact: Vec<String> = alone.iter().map(|name| format!("Bash({name})")).collect();
    if let Decision::Deny(entry) = Rules::new(&[], &[], &exact).decide(line) {
        let name = entry.trim_start_matches("Bash(").trim_end_matches(')');
        return Decision::Deny(format!("`{name}` (without arguments)"));
    }
    PrefixRules {
        allow: list(|bash| &bash.allowlist, ALLOWED),
        ask: list(|bash| &bash.sensitive_patterns, SENSITIVE),
        deny: list(|bash| &bash.denylist, DENIED),
    }
    .decide(line)
}

pub fn decide_files(environment: &Environment, line: &str) -> Decision {
    let verdict = |file: &FileArgument| {
        let Some(path) = file.real.as_ref().map(|path| path.to_string_lossy()) else {
            return Decision::Default;
        };
        let tools = [(file.reads, "read_file"), (file.writes, "edit"), (file.writes, "write_file")];
        let tools = tools.into_iter().filter(|(applies, _)| *applies && file.is_own());
        let settings: Vec<_> = tools.flat_map(|(_, tool)| ToolSettings::both(environment, tool)).collect();
        let listed = |list: fn(&ToolSettings) -> &Option<Vec<String>>| {
            settings
                .iter()
                .filter_map(|tool| list(tool).as_ref())
                .flatten()
                .find(|pattern| glob::matches_name(pattern, &path))
        };
        if let Some(pattern) = listed(|tool| &tool.denylist) {
            return Decision::Deny(format!("`{pattern}`"));
        }
        let is_sensitive = file.is_own()
            && SENSITIVE_FILES.iter().any(|pattern| glob::matches_name(pattern, &path.to_lowercase()));
        let asks = (is_sensitive || file.is_outside(environment)) && listed(|tool| &tool.allowlist).is_none();
        // Vibe asks by itself about a line that its allow list does not name.
        match asks && decide(environment, line) == Decision::Allow {
            true => Decision::Ask(format!("for sensitive files and those outside the project ({path})")),
            false => Decision::Default,
        }
    };
    strictest(file_arguments::of_line(environment, line).iter().map(verdict))
}
