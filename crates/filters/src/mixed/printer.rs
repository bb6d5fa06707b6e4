//! What is known, before looking at the output, of what each of a line's commands prints.

use rtk_sh::{Destination, Invocation, Pipeline, Runs, Step, printed_files};

use super::selection::{Selection, max_lines};
use crate::filter::Content;
use crate::plan::{Plan, Treatment, producer_index};
use crate::registry;
use crate::tool::{Access, Prints};

/// rtk's own commands that answer in one line, unless they fail.
const ONE_LINE_REPLIES: &[&[&str]] = &[
    &["write", "replace"],
    &["write", "patch"],
    &["write", "set"],
    &["memory", "set"],
    &["memory", "delete"],
    &["context", "add"],
    &["context", "done"],
    &["config", "set"],
];
/// A file with another extension may be source, even if a tool's output was redirected to it.
const LOG_EXTENSIONS: &[&str] = &["", "log", "out", "output", "txt", "err", "tmp"];

#[derive(Debug, Clone)]
pub(super) struct Printer {
    pub role: Role,
    pub runs: Runs,
    /// The pipelines whose filters apply to the output.
    pub pipelines: Vec<Pipeline>,
    /// The programs that may print an error, under their own name.
    pub programs: Vec<String>,
    pub shape: Shape,
    pub max_lines: usize,
    pub file: Option<PrintedFile>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// It prints nothing but errors.
    Silent,
    Filtered(Content),
    Verbatim,
}

/// The lines that a command can print, errors aside.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Shape {
    Any,
    /// These very lines, as from `echo`.
    Literal(Vec<String>),
    /// From `nl` or `cat -n`.
    Numbered,
    /// From `grep -n`.
    Matches,
    /// The text of files that are code, and so hold no search results.
    Code,
    /// The reply of one of rtk's own commands, which starts with this.
    Reply(&'static str),
}

/// Files whose lines are printed unchanged, so that their text on disk shows where the output ends.
#[derive(Debug, Clone)]
pub(super) struct PrintedFile {
    pub paths: Vec<String>,
    /// `None` for a search, which may print any of the lines.
    pub selections: Option<Vec<Selection>>,
    pub text: Option<Vec<u8>>,
}

/// `typed_are_views` says that a typed `rtk CMD` has filtered its own output.
pub(super) fn printers(steps: &[Step], typed_are_views: bool) -> Vec<Printer> {
    let mut printers: Vec<Printer> = Vec::new();
    for index in 0..steps.len() {
        let printer = Printer::of(&steps[..index], &steps[index], &steps[index + 1..], typed_are_views);
        match printers.last_mut() {
            // The commands of a loop take turns, so they count as one.
            Some(last) if last.runs == Runs::Repeatedly && printer.runs == Runs::Repeatedly => {
                last.role = last.role.max(printer.role);
                last.pipelines.extend(printer.pipelines);
                last.programs.extend(printer.programs);
                (last.shape, last.max_lines) = (Shape::Any, last.max_lines.max(printer.max_lines));
            }
            _ => printers.push(printer),
        }
    }
    printers
}

impl Printer {
    fn of(earlier: &[Step], step: &Step, later: &[Step], typed_are_views: bool) -> Self {
        let stages = &step.pipeline.stages;
        let producer = &stages[producer_index(&step.pipeline).unwrap_or(0)];
        let is_view = typed_are_views && step.has_typed_rtk;
        let pipeline =
            logged_pipeline(earlier, step, typed_are_views).unwrap_or_else(|| step.pipeline.clone());
        let plan = Plan::for_pipelines(std::slice::from_ref(&pipeline), false);
        let mut printer = Self {
            role: Role::Verbatim,
            runs: step.runs,
            pipelines: vec![pipeline],
            programs: stages.iter().map(|stage| stage.program.clone()).collect(),
            shape: Shape::Any,
            max_lines: usize::MAX,
            file: None,
        };
        let prints = registry::classify(producer).prints;
        let may_log =
            step.shows_stderr && matches!(prints, Prints::Formats(_) | Prints::Anything | Prints::Machine);
        if step.stdout != Destination::Shown && !may_log || matches!(prints, Prints::Nothing) {
            return Self { role: Role::Silent, pipelines: Vec::new(), max_lines: 0, ..printer };
        }
        if plan.treatment == Treatment::Filtered && !is_view {
            printer.role = Role::Filtered(plan.content);
        }
        if step.runs == Runs::Repeatedly && matches!(prints, Prints::Arguments) {
            printer.role = Role::Filtered(Content::Log);
        }
        if step.runs == Runs::Repeatedly || is_view {
            return printer;
        }
        printer.shape = shape(step);
        // Any other program may write to stderr, which no later stage limits.
        let only_reads = |stage: &Invocation| {
            matches!(registry::classify(stage).prints, Prints::Files) && stage.program != "rtk"
                || is_search(stage)
        };
        printer.max_lines = match &printer.shape {
            Shape::Reply(_) => 1,
            _ if stages.len() == 1 && matches!(&*producer.program, "pwd" | "date" | "whoami") => 1,
            _ if stages.len() == 1 && producer.program == "which" && !producer.has_short('a') => {
                producer.args.len()
            }
            _ if stages.len() == 1 && producer.program == "echo" && prints_one_line(producer) => 1,
            _ if stages.iter().all(only_reads) => max_lines(stages, step.is_literal),
            _ => usize::MAX,
        };
        printer.file = printed_file(step, later).filter(|_| printer.role > Role::Filtered(Content::Log));
        printer
    }
}

/// A variable or a substitution may hold many lines, but `$?` does not.
fn prints_one_line(echo: &Invocation) -> bool {
    echo.args.iter().all(|word| !word.replace("$?", "").contains(['$', '`', '\n', '\\']))
}

fn is_search(stage: &Invocation) -> bool {
    matches!(&*stage.program, "grep" | "egrep" | "fgrep" | "rg")
}

/// Whether it prints nothing but lines of its input. With most flags, `grep` changes lines or adds its own.
fn selects_lines(stage: &Invocation) -> bool {
    let is_plain =
        |word: &String| !word.starts_with('-') || word[1..].chars().all(|flag| "viEFw".contains(flag));
    Selection::of(stage).is_some()
        || is_search(stage) && !stage.under_xargs && stage.args.iter().all(is_plain)
}

fn shape(step: &Step) -> Shape {
    let [first, later @ ..] = &step.pipeline.stages[..] else { return Shape::Any };
    let numbers = |stage: &Invocation| match &*stage.program {
        "nl" => stage.args.iter().all(|word| word == "-ba" || !word.starts_with('-')),
        program => program == "cat" && stage.has_short('n'),
    };
    let keeps_lines = |stage: &Invocation| printed_files(stage).is_empty() && selects_lines(stage);
    let shaper = later.iter().rfind(|stage| !keeps_lines(stage)).unwrap_or(first);
    let files = printed_files(shaper);
    let is_code = |path: &&str| !LOG_EXTENSIONS.contains(&extension(path)) && extension(path).len() <= 4;
    let has_other_lines = "ABClLcp0123456789".chars().any(|flag| shaper.has_short(flag))
        || shaper.args.iter().any(|word| word.contains("context") || word.contains("heading"));
    match &*shaper.program {
        "echo" | "printf" if later.is_empty() && step.is_literal => {
            literal(first).map_or(Shape::Any, Shape::Literal)
        }
        "rtk" if later.is_empty() => reply(first).map_or(Shape::Any, Shape::Reply),
        _ if numbers(shaper) => Shape::Numbered,
        _ if is_search(shaper) && shaper.has_short('n') && !has_other_lines => Shape::Matches,
        _ if Selection::of(shaper).is_some() && !files.is_empty() && files.iter().all(is_code) => Shape::Code,
        _ => Shape::Any,
    }
}

/// The lines that `echo` or `printf` prints, where all shells agree on them.
fn literal(command: &Invocation) -> Option<Vec<String>> {
    let text = match (&*command.program, command.args.split_first()) {
        ("printf", Some((format, values))) if format.matches('%').count() == values.len() => {
            let format = format.replace("\\n", "\n");
            let mut pieces = format.strip_suffix('\n')?.split("%s");
            let start = pieces.next()?.to_owned();
            let text = values.iter().try_fold(start, |text, value| Some(text + value + pieces.next()?));
            text.filter(|_| !format.starts_with('-'))?
        }
        ("echo", Some((flag, words))) if flag == "-e" => words.join(" ").replace("\\n", "\n"),
        ("echo", Some((flag, _))) if matches!(&**flag, "-n" | "-E" | "-ne" | "-en") => return None,
        ("echo", _) => command.args.join(" "),
        _ => return None,
    };
    (!text.contains('\\')).then(|| text.split('\n').map(String::from).collect())
}

fn reply(command: &Invocation) -> Option<&'static str> {
    let words = command.operands(&[]);
    let is_known =
        words.first() == Some(&"think") || ONE_LINE_REPLIES.iter().any(|own| words.starts_with(own));
    let says_more = command.has_flag(&["--dry-run", "--json", "--output", "--help", "-h", "-v", "--verbose"]);
    (is_known && !says_more).then(|| if words[0] == "write" { "ok " } else { "" })
}

fn extension(path: &str) -> &str {
    path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).map_or("", |(_, extension)| extension)
}

/// Whether the step may change the file.
fn may_write(step: &Step, path: &str) -> bool {
    let names = |stage: &Invocation| stage.args.iter().any(|word| step.path(word).as_deref() == Some(path));
    matches!(&step.stdout, Destination::File { path: written, .. } if written == path)
        || step
            .pipeline
            .stages
            .iter()
            .any(|stage| names(stage) && registry::access(stage) == Access::Mutating)
}

fn printed_file(step: &Step, later: &[Step]) -> Option<PrintedFile> {
    let (first, rest) = step.pipeline.stages.split_first().filter(|_| step.is_literal)?;
    let paths: Vec<String> =
        printed_files(first).iter().map(|path| step.path(path)).collect::<Option<_>>()?;
    let is_plain = (paths.len() == 1 || paths.len() > 1 && first.program == "cat")
        && rest.iter().all(|stage| printed_files(stage).is_empty())
        && !later.iter().any(|step| paths.iter().any(|path| may_write(step, path)));
    let selections = step.pipeline.stages.iter().map(Selection::of).collect::<Option<_>>();
    (is_plain && (selections.is_some() || step.pipeline.stages.iter().all(selects_lines)))
        .then_some(PrintedFile { paths, selections, text: None })
}

/// For `tool > log; tail log`, the pipeline `tool | tail`.
fn logged_pipeline(earlier: &[Step], step: &Step, typed_are_views: bool) -> Option<Pipeline> {
    let (reader, rest) = step.pipeline.stages.split_first()?;
    let [log] = printed_files(reader)[..] else { return None };
    let path = step.path(log).filter(|_| LOG_EXTENSIONS.contains(&extension(log)))?;
    let writer = earlier.iter().rfind(|step| may_write(step, &path))?;
    let is_whole = writer.stdout == Destination::File { path, appends: false };
    // If the writer was skipped, the file holds something else.
    let has_run = writer.runs <= Runs::OnSuccess && !(typed_are_views && step.has_typed_rtk);
    Selection::of(reader).filter(|_| is_whole && has_run)?;
    let truncation = Invocation { program: "tail".into(), ..Invocation::default() };
    let stages = writer.pipeline.stages.iter().chain([&truncation]).chain(rest);
    Some(Pipeline { stages: stages.cloned().collect() })
}
