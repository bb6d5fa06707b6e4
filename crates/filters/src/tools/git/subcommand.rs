//! What each git subcommand does and prints.

use rtk_sh::{GIT_OPTIONS_WITH_VALUE, Invocation};

use super::{blame, history, operation, status};
use crate::tool::{Call, Prints};
use crate::tools::files::{grep, paths};

/// Output for programs, and diffs whose lines are not those of a unified diff.
#[rustfmt::skip]
const EXACT_DIFF_FLAGS: &[&str] = &[
    "-z", "--format", "--raw", "--numstat", "--name-only", "--name-status", "--binary", "--full-index",
    "--word-diff", "--word-diff-regex", "--color-words", "--check", "--ext-diff", "--line-prefix", "--dirstat",
    "--output-indicator-new", "--output-indicator-old", "--output-indicator-context", "--patch-with-raw",
];

#[rustfmt::skip]
const PATCH_FLAGS: &[&str] = &[
    "--patch", "--cc", "--dd", "--unified", "--patch-with-stat", "--remerge-diff", "--diff-merges",
];

/// With no other flag, `ls-files` prints bare paths.
#[rustfmt::skip]
const PATH_SELECTORS: &[&str] = &[
    "--", "-c", "--cached", "-m", "--modified", "-o", "--others", "-d", "--deleted", "--exclude-standard",
];

#[rustfmt::skip]
const QUERIES: &[&str] = &[
    "", "version", "rev-parse", "rev-list", "ls-files", "ls-tree", "ls-remote", "describe", "name-rev", "shortlog",
    "merge-base", "for-each-ref", "show-ref", "show-branch", "show-index", "check-ignore", "check-attr",
    "check-mailmap", "check-ref-format", "count-objects", "cherry", "diff-tree", "diff-index",
    "diff-files", "whatchanged", "var", "verify-commit", "verify-tag", "verify-pack", "patch-id", "request-pull",
    "get-tar-commit-id", "stripspace", "column", "fmt-merge-msg",
];

pub(super) static SOURCE: Prints = Prints::Formats(&[&history::SOURCE]);
pub(super) static DIFF: Prints = Prints::Formats(&[&history::DIFF]);
static LOG: Prints = Prints::Formats(&[&history::LOG]);
static STATUS: Prints = Prints::Formats(&[&status::STATUS]);
static VERBOSE_STATUS: Prints = Prints::Formats(&[&history::DIFF, &status::STATUS]);
static SHORT_STATUS: Prints = Prints::Formats(&[&status::SHORT_STATUS]);
static BLAME: Prints = Prints::Formats(&[&blame::BLAME]);
static OPERATION: Prints = Prints::Formats(&[&status::STATUS, &operation::OPERATION]);

/// The call from its subcommand on: `git -C app log -3` is the program `log` with `["-3"]`.
pub(super) fn subcommand(command: &Invocation) -> Invocation {
    if command.program != "git" && command.program != "git.exe" {
        return command.clone();
    }
    let mut args = command.args.iter();
    while let Some(arg) = args.next() {
        if GIT_OPTIONS_WITH_VALUE.split(' ').any(|option| option == arg) {
            args.next();
        } else if !arg.starts_with('-') {
            return Invocation {
                program: arg.clone(),
                args: args.cloned().collect(),
                ..Invocation::default()
            };
        }
    }
    Invocation::default()
}

pub(super) fn classify(command: &Invocation) -> Call {
    let sub = &subcommand(command);
    let operands = sub.operands(&[]);
    let action = operands.first().copied().unwrap_or_default();
    let listing = |actions: &[&str]| query_if(actions.contains(&action));
    let call = match sub.program.as_str() {
        "status" => Call::read_only(status_format(sub)),
        "show" if operands.iter().any(|operand| names_blob(operand)) => Call::read_only(Prints::Files),
        "diff" | "show" | "log" => history(sub),
        "blame" if sub.has_short('p') || sub.has_flag(&["--line-porcelain", "--incremental", "-c"]) => {
            Call::read_only(Prints::Machine)
        }
        "blame" => Call::read_only(BLAME),
        "grep" => grep::classify(command),
        "ls-files"
            if sub.args.iter().all(|arg| !arg.starts_with('-') || PATH_SELECTORS.contains(&arg.as_str())) =>
        {
            Call::read_only(paths::LISTING)
        }
        "annotate" | "range-diff" => Call::read_only(SOURCE),
        "cat-file" => Call::read_only(Prints::Files),
        "branch" => branches(sub),
        "stash" if action == "show" => history(sub),
        "stash" if action == "list" => Call::read_only(Prints::Machine),
        "stash" if action == "create" => Call::mutating(Prints::Machine),
        "add" | "stage" | "commit" | "merge" | "rebase" | "fetch" | "pull" | "push" | "clone"
        | "checkout" | "switch" | "restore" | "reset" | "cherry-pick" | "revert" | "am" | "stash"
        | "init" => {
            // A dry run is asked for its full output, so nothing is summarised.
            let is_dry_run = sub.has_flag(&["--dry-run"]) || (sub.program == "add" && sub.has_short('n'));
            Call::mutating(if is_dry_run { Prints::Machine } else { OPERATION })
        }
        "tag" => query_if(lists_refs(sub) && !sub.has_flag(&["-d", "--delete"])),
        "config" => query_if(reads_config(sub)),
        "remote" => listing(&["", "show", "get-url"]),
        "worktree" | "sparse-checkout" => listing(&["list", "check-rules"]),
        "notes" => listing(&["", "list", "show", "get-ref"]),
        "rerere" => listing(&["status", "diff", "remaining"]),
        "bundle" => listing(&["verify", "list-heads"]),
        "reflog" => query_if(!["expire", "delete", "drop", "write"].contains(&action)),
        "symbolic-ref" => query_if(operands.len() == 1 && !sub.has_flag(&["-d", "--delete"])),
        "hash-object" => query_if(!sub.has_short('w')),
        "fsck" => query_if(!sub.has_flag(&["--lost-found"])),
        "archive" if sub.has_short('o') || sub.has_flag(&["--output"]) => Call::mutating(Prints::Machine),
        "archive" => Call::read_only(Prints::Files),
        "format-patch" if sub.has_flag(&["--stdout"]) => Call::read_only(Prints::Files),
        "fast-export" | "merge-file" | "pack-objects" => Call::mutating(Prints::Files),
        "apply" => query_if(
            sub.has_flag(&["--check", "--stat", "--numstat", "--summary"]) && !sub.has_flag(&["--apply"]),
        ),
        "clean" => query_if(sub.has_flag(&["--dry-run"]) || (sub.has_short('n') && !sub.has_short('e'))),
        "submodule" if ["", "status", "summary"].contains(&action) => Call::read_only(Prints::Machine),
        "submodule" if action != "foreach" => Call::mutating(OPERATION),
        "gc" | "repack" | "maintenance" | "subtree" => Call::mutating(OPERATION),
        "bisect" if action == "run" => Call::mutating(Prints::Anything),
        "bisect" => listing(&["log", "terms"]),
        "lfs" => listing(&["ls-files", "status", "env", "version", "locks"]),
        "help" => Call::read_only(Prints::Machine).interactive(),
        name if QUERIES.contains(&name) => Call::read_only(Prints::Machine),
        "rm" | "mv" | "prune" => Call::mutating(Prints::Machine),
        // Plumbing, add-ons and the user's aliases, which may print anything, or open an editor or a pager.
        _ => Call::mutating(Prints::Machine).interactive(),
    };
    let mut options = command.args.iter().take_while(|&arg| *arg != sub.program);
    let asks_for_pager = options.any(|option| option == "-p" || option == "--paginate");
    if asks_for_pager || wants_terminal(sub) { call.interactive() } else { call }
}

fn query_if(reads_only: bool) -> Call {
    if reads_only { Call::read_only(Prints::Machine) } else { Call::mutating(Prints::Machine) }
}

fn status_format(sub: &Invocation) -> Prints {
    if sub.has_short('z') || sub.has_flag(&["--null", "--column"]) {
        Prints::Machine
    } else if sub.has_flag(&["--short"]) || sub.has_short('s') {
        SHORT_STATUS
    } else if sub.has_flag(&["--verbose"]) || sub.has_short('v') {
        VERBOSE_STATUS
    } else {
        STATUS
    }
}

/// `REV:PATH`, but not the search `:/text` or a pathspec's magic.
fn names_blob(operand: &str) -> bool {
    operand.contains(':') && ![":/", ":(", ":!", ":^"].iter().any(|prefix| operand.starts_with(prefix))
}

fn history(sub: &Invocation) -> Call {
    let mut styles = sub.args.iter().filter_map(|arg| arg.strip_prefix("--pretty="));
    let shows_patch = "puULc".chars().any(|letter| sub.has_short(letter)) || sub.has_flag(PATCH_FLAGS);
    let prints =
        if sub.has_flag(EXACT_DIFF_FLAGS) || styles.any(|style| style != "medium" && style != "oneline") {
            Prints::Machine
        } else if sub.program == "log" && !shows_patch {
            LOG
        } else {
            DIFF
        };
    if sub.has_flag(&["--output"]) { Call::mutating(prints) } else { Call::read_only(prints) }
}

/// Whether the call only lists refs: it names none to create, or a flag makes the names patterns.
fn lists_refs(sub: &Invocation) -> bool {
    let selects = ["--list", "-l", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at"];
    sub.has_flag(&selects) || sub.operands(&["--sort", "--format"]).is_empty()
}

fn branches(sub: &Invocation) -> Call {
    let edits =
        ["--delete", "--move", "--copy", "--set-upstream-to", "--unset-upstream", "--edit-description"];
    query_if(
        !sub.has_flag(&edits) && !"dDmMcCu".chars().any(|letter| sub.has_short(letter)) && lists_refs(sub),
    )
}

fn reads_config(sub: &Invocation) -> bool {
    let reads = ["--get", "--get-all", "--get-regexp", "--get-urlmatch", "--list", "-l"];
    let writes = ["--unset", "--unset-all", "--remove-section", "--rename-section", "--edit", "-e"];
    let operands = sub.operands(&["-f", "--file", "--blob", "--type", "--default"]);
    let names_one_key = matches!(operands[..], [key] if key.contains('.'));
    !sub.has_flag(&writes)
        && (sub.has_flag(&reads) || names_one_key || matches!(operands[..], ["get" | "list", ..]))
}

/// Whether it may open an editor or ask questions. Passwords are asked for on the terminal in any case.
fn wants_terminal(sub: &Invocation) -> bool {
    let has = |letters: &str, flags: &[&str]| {
        letters.chars().any(|letter| sub.has_short(letter)) || sub.has_flag(flags)
    };
    let has_message = has("mF", &["--message", "--file", "--no-edit"]);
    let edits = has("e", &["--edit"]);
    let picks_hunks = has("p", &["--patch", "--interactive"]);
    let action = sub.args.first().map(String::as_str).unwrap_or_default();
    match sub.program.as_str() {
        "commit" => edits || picks_hunks || !(has_message || has("C", &["--reuse-message"])),
        "add" | "stage" => edits || picks_hunks || has("i", &[]),
        "checkout" | "restore" | "reset" => picks_hunks,
        "stash" => picks_hunks && action != "show" && action != "list",
        "merge" | "pull" | "revert" => {
            edits || !(has_message || has("", &["--ff-only", "--abort", "--quit", "--no-commit", "--squash"]))
        }
        "rebase" | "am" | "clean" => has("i", &["--interactive", "--continue", "--skip", "--edit-todo"]),
        "cherry-pick" => edits || has("", &["--continue"]),
        "tag" => edits || (has("asu", &["--annotate", "--sign"]) && !has_message),
        "config" | "replace" => edits || action == "edit",
        "notes" => action == "edit" || (["add", "append"].contains(&action) && !has_message),
        "branch" => has("", &["--edit-description"]),
        "mergetool" | "difftool" | "gui" | "citool" | "send-email" | "bugreport" | "credential" => true,
        _ => false,
    }
}
