//! Generates the reference pages from the definitions, so that they cannot drift. `RTK_BLESS=1` rewrites them.

use std::fmt::Write;
use std::path::Path;

use rtk_agents::Way;
use rtk_settings::{KEYS, Scope, Settings};

fn check(page: &str, title: &str, body: &str) {
    let text =
        format!("# {title}\n\n<!-- Generated: RTK_BLESS=1 cargo test -p rtk --lib reference -->\n{body}");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/reference").join(page);
    if std::env::var_os("RTK_BLESS").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert!(
        std::fs::read_to_string(&path).unwrap() == text,
        "{page} is out of date; RTK_BLESS=1 rewrites it"
    );
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|")
}

fn help_of(mut definition: clap::Command) -> String {
    fn describe(command: &mut clap::Command, body: &mut String) {
        let name = command.get_bin_name().unwrap_or("rtk").to_owned();
        let help = command.render_help().to_string();
        let help: Vec<_> = help.lines().map(str::trim_end).collect();
        write!(body, "\n## {name}\n\n```text\n{}\n```\n", help.join("\n")).unwrap();
        let listed = command
            .get_subcommands_mut()
            .filter(|command| command.get_name() != "help" && !command.is_hide_set());
        listed.for_each(|command| describe(command, body));
    }
    let mut body = String::new();
    definition.build();
    describe(&mut definition, &mut body);
    body
}

#[test]
fn commands() {
    check("commands.md", "Commands", &help_of(crate::cli::definition()));
}

#[test]
fn rgt() {
    check("rgt.md", "rgt commands", &help_of(rtk_rgt::definition()));
}

#[test]
fn tools() {
    let mut body = String::from(
        "\nAny other command gets the view of a format found in its output, else the generic one.\n",
    );
    for family in rtk_filters::FAMILIES {
        write!(body, "\n## {}\n\n", family.name).unwrap();
        if !family.tools.is_empty() {
            body += "| Programs | View |\n|---|---|\n";
            for tool in family.tools {
                writeln!(body, "| `{}` | {} |", tool.programs.join("`, `"), cell(tool.summary)).unwrap();
            }
        }
        let formats: Vec<_> = family.formats.iter().map(|filter| filter.name).collect();
        if !formats.is_empty() {
            let gap = if family.tools.is_empty() { "" } else { "\n" };
            writeln!(body, "{gap}Also found by content: `{}`.", formats.join("`, `")).unwrap();
        }
    }
    check("tools.md", "Tools", &body);
}

#[test]
fn settings() {
    let mut body = String::from(
        "\n[Settings](../settings.md) says where they are read from.\n\n\
         | Key | Default | A project may | Meaning |\n|---|---|---|---|\n",
    );
    for key in KEYS {
        let scope = match key.scope {
            Scope::Anywhere => "replace",
            Scope::Additive => "add",
            Scope::GlobalOnly => "not set",
        };
        writeln!(
            body,
            "| `{}` | `{}` | {scope} | {} |",
            key.name,
            (key.get)(&Settings::default()),
            cell(key.about)
        )
        .unwrap();
    }
    check("settings.md", "Settings", &body);
}

#[test]
fn agents() {
    let mut body = String::from(
        "\n[Setting up clients](../clients.md) explains the ways in, and `rtk init`.\n\n\
         | Agent | `--agent` | Way in | Tried on | Exceptions and notes |\n|---|---|---|---|---|\n",
    );
    for agent in rtk_agents::AGENTS {
        let names = [&[agent.name], agent.aliases].concat().join("`, `");
        let way = match agent.way {
            Way::ShellPrefix => "Shell prefix",
            Way::ReplacesOutput => "Replaces output",
            Way::Rewrites => "Rewrites",
            Way::RulesOnly => "Rules file",
        };
        let tried =
            agent.tried_on.map_or("Its docs only".into(), |version| format!("The real client, {version}"));
        writeln!(
            body,
            "| {} | `{names}` | {way} | {tried} | {} |",
            agent.title,
            cell(&agent.notes.join(" "))
        )
        .unwrap();
    }
    body += "\n## What gets a view\n\n\
        A view is always redacted too. **✓** marks what a test has shown on the real client.\n\n\
        | Agent | Shell | Reads | Searches | MCP | Repeats |\n|---|---|---|---|---|---|\n";
    for agent in rtk_agents::AGENTS {
        writeln!(body, "| {} | {} |", agent.title, coverage(agent.id).join(" | ")).unwrap();
    }
    check("agents.md", "Supported agents", &body);
}

/// What becomes of shell output, reads, searches, MCP results and repeats. A tick needs a test in `tests/clients`.
fn coverage(agent: rtk_agents::AgentId) -> [&'static str; 5] {
    use rtk_agents::AgentId::*;
    match agent {
        Claude => ["View ✓", "View ✓", "View ✓", "View ✓", "Folded ✓"],

        OpenCode | Pi => ["View ✓", "View ✓", "View ✓", "View ✓", "Folded ✓"],
        Kilo => ["View", "View", "View", "View", "Folded"],
        Copilot => ["View ✓", "View ✓", "View ✓", "View ✓", "Shown again"],

        Codex => [
            "View ✓",
            "View, through the shell ✓",
            "View, through the shell",
            "View ✓",
            "Folded, but not in code mode ✓",
        ],
        Gemini => ["View ✓", "Redacted ✓", "Redacted ✓", "Redacted ✓", "Shown again"],
        Hermes => ["View ✓", "View ✓", "Redacted ✓; view of a list of files", "View ✓", "Folded ✓"],
        Vibe => ["View ✓", "View ✓", "View, through the shell", "Redacted ✓", "Folded ✓"],

        Cline => ["View ✓", "Untouched", "Untouched", "Untouched", "Shown again"],
        Cursor | Windsurf | Antigravity => {
            ["View of a typed `rtk`", "Untouched", "Untouched", "Untouched", "Shown again"]
        }
    }
}
