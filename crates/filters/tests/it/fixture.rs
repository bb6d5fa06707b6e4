//! Loads the recordings under `tests/fixtures`; the README there gives the format.

use std::fs;
use std::path::{Path, PathBuf};

use rtk_filters::{Access, Options, Plan, Status, Treatment, View, ViewInput, view};
use serde::Deserialize;

pub const FINISHED: &str = "Finished `dev` profile target(s) in 1s\n";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub command: String,
    pub exit: i32,
    pub tool: String,
    pub about: String,
    #[serde(default)]
    pub not_recorded: Option<String>,
    #[serde(default)]
    pub keep: Vec<Fact>,
    #[serde(default)]
    pub absent: Vec<String>,
    /// A filter that must also be chosen by content alone.
    #[serde(default)]
    pub detected: Option<String>,
}

#[derive(Deserialize, Debug)]
#[serde(untagged)]
pub enum Fact {
    One(String),
    AnyOf(Vec<String>),
}

impl Fact {
    pub fn is_in(&self, view: &str) -> bool {
        let view = squeeze(view);
        match self {
            Fact::One(spelling) => view.contains(&squeeze(spelling)),
            Fact::AnyOf(spellings) => spellings.iter().any(|spelling| view.contains(&squeeze(spelling))),
        }
    }
}

fn squeeze(text: &str) -> String {
    rtk_text::squeezed(&rtk_text::without_colour(text))
}

pub struct Fixture {
    /// `family/name`
    pub name: String,
    pub folder: PathBuf,
    pub case: Case,
    pub output: Vec<u8>,
}

/// Every fixture, or those whose name starts with `RTK_FIXTURES`.
pub fn all() -> Vec<Fixture> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let only = std::env::var("RTK_FIXTURES").unwrap_or_default();
    let mut fixtures = Vec::new();
    for folder in subfolders(&root).iter().flat_map(|family| subfolders(family)) {
        let name = folder.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        if name.starts_with(&only) {
            let case = fs::read_to_string(folder.join("case.toml")).unwrap_or_else(|e| panic!("{name}: {e}"));
            let case = toml::from_str(&case).unwrap_or_else(|e| panic!("{name}: {e}"));
            fixtures.push(Fixture { name, case, output: fs::read(folder.join("output")).unwrap(), folder });
        }
    }
    assert!(!fixtures.is_empty(), "no fixture starts with {only:?}");
    fixtures
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut folders: Vec<_> = entries.filter(|path| path.is_dir()).collect();
    folders.sort();
    folders
}

/// The plan of an explicitly requested view, whose filters apply to an output of any size.
pub fn requested(command: &str) -> Plan {
    let mut plan = Plan::for_line(command);
    plan.is_requested = true;
    plan
}

pub fn view_with(plan: &Plan, output: &[u8], exit: i32, recall: Option<&str>, options: Options) -> View {
    let made =
        view(&ViewInput { plan, output, status: Status::Exited(exit), recall, omitted_before: 0, options });
    assert!(!made.panicked, "a filter panicked on:\n{}", String::from_utf8_lossy(output));
    made
}

/// What the filters make of an output, however little that saves. Its raw log is stored as `1`.
pub fn view_of(command: &str, output: impl AsRef<[u8]>, exit: i32) -> String {
    text(&view_with(&requested(command), output.as_ref(), exit, Some("1"), Options::default()))
}

/// What an agent gets under default settings.
pub fn default_view_of(command: &str, output: impl AsRef<[u8]>, exit: i32) -> String {
    text(&view_with(&Plan::for_line(command), output.as_ref(), exit, Some("1"), Options::default()))
}

pub fn text(view: &View) -> String {
    String::from_utf8_lossy(&view.text).into_owned()
}

pub fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

pub fn check_plans(cases: &[(&str, Access, Treatment)]) {
    for &(line, access, treatment) in cases {
        let plan = Plan::for_line(line);
        assert_eq!((plan.access, plan.treatment), (access, treatment), "{line}");
    }
}
