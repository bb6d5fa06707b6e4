//! The docs hold: their sessions run as printed, their examples name real flags, and their links resolve.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::sandbox::{Sandbox, say_skipped};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Launchers and shorthands, which the registry of tools does not name.
const OTHER_PROGRAMS: &[&str] = &["python3", "sudo", "go_test", "lint"];

struct Page {
    path: PathBuf,
    /// All that is outside code blocks.
    prose: String,
    /// Each block's language and text.
    blocks: Vec<(String, String)>,
}

impl Page {
    fn at(path: impl AsRef<Path>) -> Self {
        let path = Path::new(ROOT).join(path);
        let text = format!("\n{}", fs::read_to_string(&path).unwrap());
        let fences = Regex::new(r"(?s)\n *```(\w*)\n(.*?)\n *```").unwrap();
        let blocks = fences.captures_iter(&text).map(|block| (block[1].into(), block[2].into())).collect();
        Self { path, prose: fences.replace_all(&text, "").into(), blocks }
    }

    fn all() -> Vec<Self> {
        let files = ["", "docs", "docs/reference"].map(files_in).concat();
        files
            .into_iter()
            .filter(|path| path.extension().is_some_and(|end| end == "md"))
            .map(Self::at)
            .collect()
    }

    fn blocks(&self, language: &str) -> impl Iterator<Item = &str> {
        self.blocks.iter().filter(move |block| block.0 == language).map(|block| block.1.as_str())
    }

    /// Each `$ ` line of the sessions, with what it prints.
    fn steps(&self) -> Vec<(String, String)> {
        let step = |text: &str| {
            let text = text.replace("\\\n", "");
            let (line, printed) = text.split_once('\n').unwrap_or((&text, ""));
            (line.to_owned(), printed.to_owned())
        };
        self.blocks("console")
            .flat_map(|block| block.trim_start_matches("$ ").split("\n$ ").map(step))
            .collect()
    }

    fn examples(&self) -> Vec<String> {
        let spans = self.prose.split("\n\n").flat_map(|paragraph| paragraph.split('`').skip(1).step_by(2));
        let indented = self.prose.lines().filter(|line| line.starts_with("    "));
        let scripts: Vec<_> = self.blocks("sh").map(|block| block.replace("\\\n", "")).collect();
        let lines = spans.chain(indented).chain(scripts.iter().flat_map(|script| script.lines()));
        lines.map(String::from).chain(self.steps().into_iter().map(|step| step.0)).collect()
    }

    /// The targets within the repository.
    fn links(&self) -> Vec<&str> {
        let targets = self.prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once([')', ' '])?.0));
        targets.filter(|target| !target.contains("://")).collect()
    }

    /// As GitHub spells them.
    fn anchors(&self) -> Vec<String> {
        let headings = self.prose.lines().filter(|line| line.starts_with('#'));
        let anchor = |heading: &str| {
            let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            words.replace(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '-' | '_'), "")
        };
        headings.map(anchor).collect()
    }
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(ROOT).join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect()
}

/// `…` stands for any text.
fn reads_as(printed: &str, shown: &str) -> bool {
    let parts: Vec<_> = shown.trim().split('…').map(|part| regex::escape(part.trim_matches('\n'))).collect();
    Regex::new(&format!("(?s)^{}$", parts.join(".*"))).unwrap().is_match(printed.trim())
}

fn with_rgt() -> Sandbox {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_rgt"), sandbox.bin.join("rgt")).unwrap();
    sandbox
}

#[test]
fn the_start_and_the_guide_run_as_printed() {
    let sandbox = with_rgt();
    if sandbox.bash("python3 --version").code != 0 {
        return say_skipped("the example needs python3");
    }
    sandbox.write(sandbox.home.join(".gitconfig"), "[user]\nname = Dev\nemail = dev@example.com\n");
    for file in files_in("docs/example") {
        sandbox.write(file.file_name().unwrap(), fs::read(&file).unwrap());
    }
    for page in ["docs/start.md", "docs/guide.md"] {
        let steps = Page::at(page).steps();
        assert!(steps.len() > 5, "{page} has no session");
        for (line, shown) in steps {
            let ran = sandbox.bash(&format!("exec 2>&1; {line}"));
            let shows_failure = shown.starts_with("rtk: ") || shown.contains("[exit ");
            let is_right = reads_as(&ran.stdout, &shown) && (ran.code != 0) == shows_failure;
            assert!(is_right, "{page}: `{line}` exited with {} and printed\n{}", ran.code, ran.stdout);
        }
    }
}

/// Judges examples by what `--help` lists.
struct Usage {
    sandbox: Sandbox,
    helps: HashMap<String, String>,
    skipped_text: Regex,
    separator: Regex,
}

impl Usage {
    fn new() -> Self {
        Self {
            sandbox: with_rgt(),
            helps: HashMap::new(),
            skipped_text: Regex::new(r#"'[^']*'|"[^"]*"|\s#.*"#).unwrap(),
            separator: Regex::new(r"\s\\?\|\s|&&|;|\$\(|[<>)]").unwrap(),
        }
    }

    fn mistakes(&mut self, line: &str) -> Vec<String> {
        let line = self.skipped_text.replace_all(line, " TEXT").replace(['[', ']', '…'], "");
        let commands: Vec<_> = self.separator.split(&line).collect();
        commands.into_iter().filter_map(|command| self.mistake(command)).collect()
    }

    fn mistake(&mut self, command: &str) -> Option<String> {
        let mut words = command.split_whitespace().skip_while(|word| word.contains('='));
        let mut path = words.next().filter(|program| matches!(*program, "rtk" | "rgt"))?.to_owned();
        for word in words.take_while(|word| *word != "--") {
            let help = self.helps.entry(path.clone());
            let help = help.or_insert_with(|| self.sandbox.bash(&format!("{path} --help")).stdout);
            let choices: Vec<_> = word.split(['\\', '|']).filter(|choice| !choice.is_empty()).collect();
            let lists = |name: &&str| {
                let name = if name.starts_with("-vv") { "-v" } else { name.split('=').next().unwrap() };
                let rows = help.lines().filter(|line| line.starts_with("  "));
                let mut names =
                    rows.flat_map(|row| row.trim().split("  ").next().unwrap().split([' ', ',', '.', '[']));
                names.any(|listed| listed == name)
            };
            let is_flag = word.starts_with('-') && word != "-";
            let has_verbs = path == "rtk" || help.contains("\nCommands:\n");
            let is_verb = has_verbs && word.starts_with(char::is_lowercase);
            if (is_flag || is_verb) && !choices.iter().all(lists) {
                return (path != "rtk" || !is_program(word)).then(|| format!("`{path}` has no `{word}`"));
            } else if is_verb {
                path = format!("{path} {}", choices[0]);
            } else if !is_flag && (help.contains("CMD") || has_verbs) {
                // What follows belongs to a placeholder, or to the command that is run.
                return None;
            }
        }
        None
    }
}

fn is_program(word: &str) -> bool {
    let mut tools = rtk_filters::FAMILIES.iter().flat_map(|family| family.tools);
    OTHER_PROGRAMS.contains(&word) || tools.any(|tool| tool.programs.contains(&word))
}

#[test]
fn examples_name_real_commands_and_flags() {
    let mut usage = Usage::new();
    for wrong in
        ["rtk gian", "rtk memory sett a", "a | rtk read f --symbl x", "rgt gc [--force]", "rtk -x ls"]
    {
        assert_eq!(usage.mistakes(wrong).len(), 1, "{wrong}");
    }
    let mut mistakes = Vec::new();
    for page in Page::all() {
        let found = page.examples().into_iter().flat_map(|example| usage.mistakes(&example));
        mistakes.extend(found.map(|mistake| format!("{}: {mistake}", page.path.display())));
    }
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn links_and_anchors_resolve() {
    let mut broken = Vec::new();
    for page in Page::all() {
        for link in page.links() {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            if !target.exists() || !anchor.is_empty() && !Page::at(target).anchors().contains(&anchor.into())
            {
                broken.push(format!("{}: {link}", page.path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn the_readme_lists_every_page() {
    let readme = Page::at("README.md");
    let listed: Vec<_> = readme.links().iter().map(|link| Path::new(ROOT).join(link)).collect();
    let pages = Page::all().into_iter().map(|page| page.path);
    let unlisted: Vec<_> = pages
        .filter(|path| path.starts_with(Path::new(ROOT).join("docs")) && !listed.contains(path))
        .collect();
    assert!(unlisted.is_empty(), "{unlisted:?}");
}

#[test]
fn the_readme_shows_the_recorded_view_and_the_measured_figures() {
    let readme = Page::at("README.md");
    let view =
        fs::read_to_string(format!("{ROOT}/crates/filters/tests/fixtures/cargo/test-fail/view")).unwrap();
    assert!(reads_as(&view, readme.blocks("text").next().unwrap()), "{view}");

    let measured = Page::at("docs/measurements.md").prose;
    let figures = Regex::new(r"(\| [\d.,%]+ ){2}\|").unwrap();
    let rows: Vec<_> = figures.find_iter(&readme.prose).map(|row| row.as_str()).collect();
    assert!(!rows.is_empty() && rows.iter().all(|row| measured.contains(row)), "{rows:?}");
}
