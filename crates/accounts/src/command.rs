//! What a recorded line is filed under, and when two lines are the same command. Pure.

use rtk_sh::Invocation;
use xxhash_rust::xxh3::xxh3_64;

/// Programs whose first argument is a subcommand.
const WITH_SUBCOMMANDS: &[&str] = &[
    "apt",
    "apt-get",
    "aws",
    "brew",
    "bun",
    "bundle",
    "cargo",
    "composer",
    "deno",
    "docker",
    "dotnet",
    "gcloud",
    "gh",
    "git",
    "glab",
    "go",
    "helm",
    "jj",
    "kubectl",
    "mix",
    "npm",
    "pip",
    "pip3",
    "pnpm",
    "podman",
    "poetry",
    "prisma",
    "rtk",
    "ruff",
    "swift",
    "systemctl",
    "terraform",
    "tofu",
    "uv",
    "yarn",
];
/// Programs that only prepare for the main command of a line, which is then not named after them.
const INCIDENTAL: &[&str] = &[
    "cd", "pushd", "popd", "export", "set", "unset", "source", ".", "echo", "printf", "sleep", "true",
    "mkdir",
];
/// Commands that print the files that they name.
const READERS: &[&str] =
    &["cat", "bat", "nl", "head", "tail", "sed", "rtk read", "rtk smart", "rtk json", "rtk deps"];
const MAX_NAME_BYTES: usize = 60;

pub(crate) struct Command {
    pub name: String,
    /// Equal for two lines that differ only in whether filtering is turned off.
    pub identity: u64,
    /// Every program that prints is one of rtk's own commands.
    pub is_rtks_own: bool,
    pub recalls: bool,
    /// The words that may name a file that the line prints.
    pub files: Vec<String>,
}

/// The program of a line, with its subcommand if it has those: `git status` for `cd x && git status -s | head`.
pub fn command_name(line: &str) -> String {
    Command::of(line).name
}

impl Command {
    pub fn of(line: &str) -> Self {
        let pipelines = rtk_sh::printers(line).unwrap_or_default();
        let mut calls: Vec<_> = pipelines.into_iter().map(|pipeline| pipeline.stages).collect();
        calls.iter_mut().flatten().for_each(look_through_proxy);
        if calls.iter().flatten().any(|call| !is_incidental(call)) {
            calls.retain(|stages| !stages.iter().all(is_incidental));
        }
        let heads = || calls.iter().filter_map(|stages| stages.first());
        let mut name = heads().next().map_or_else(|| first_word(line), name_of);
        name.truncate(name.floor_char_boundary(MAX_NAME_BYTES));
        let words = calls.iter().flatten().flat_map(|call| [&call.program].into_iter().chain(&call.args));
        let words = words.map(String::as_str).collect::<Vec<_>>().join("\0");
        Self {
            name,
            identity: xxh3_64(if calls.is_empty() { line } else { &words }.as_bytes()),
            is_rtks_own: !calls.is_empty() && heads().all(|call| call.program == "rtk"),
            recalls: heads().any(|call| matches!(name_of(call).as_str(), "rtk show-log" | "rtk recall")),
            files: match line.strip_prefix("Read ") {
                Some(path) => vec![plain_path(path)],
                None => heads().flat_map(printed_files).collect(),
            },
        }
    }
}

fn printed_files(call: &Invocation) -> Vec<String> {
    if !READERS.contains(&name_of(call).as_str()) {
        return Vec::new();
    }
    let valued =
        ["-l", "--level", "--symbol", "--lines", "--from", "--to", "--max-lines", "--tail-lines", "--depth"];
    let operands = call.operands(&valued).into_iter().skip(usize::from(call.program == "rtk"));
    operands.filter(|word| *word != "-").map(plain_path).collect()
}

/// Without a leading `./` or `../`, and without the `:10-20` or `:name` that chooses a part. `C:` stays.
fn plain_path(word: &str) -> String {
    let end = word.match_indices(':').map(|(at, _)| at).find(|&at| at > 1).unwrap_or(word.len());
    word[..end].trim_start_matches("./").trim_start_matches("../").into()
}

fn is_incidental(call: &Invocation) -> bool {
    INCIDENTAL.contains(&call.program.as_str())
}

fn look_through_proxy(call: &mut Invocation) {
    if call.program == "rtk"
        && let Some((first, rest)) = call.args.split_first()
        && first == "proxy"
        && let Some(inner) = Invocation::from_argv(rest.strip_prefix(&["--".into()]).unwrap_or(rest))
    {
        *call = inner;
    }
}

fn name_of(call: &Invocation) -> String {
    let valued = if call.program == "git" { rtk_sh::GIT_OPTIONS_WITH_VALUE } else { "" };
    let valued: Vec<_> = valued.split_whitespace().collect();
    let is_word = |word: &&str| word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    match call.operands(&valued).into_iter().find(|word| !word.starts_with('+')).filter(is_word) {
        Some(word) if WITH_SUBCOMMANDS.contains(&call.program.as_str()) => format!("{} {word}", call.program),
        _ => call.program.clone(),
    }
}

fn first_word(line: &str) -> String {
    line.split_whitespace().find(|word| !word.contains('=')).unwrap_or("(empty)").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_filed_under_its_first_real_program() {
        for (line, name) in [
            ("cd x && git -C y status -s | head", "git status"),
            ("echo start; FOO=1 python3 -m pytest tests", "pytest"),
            ("rtk proxy cargo +nightly test", "cargo test"),
            ("rtk read a.rs", "rtk read"),
            ("echo hi", "echo"),
            ("make 'cut short", "make"),
        ] {
            assert_eq!(command_name(line), name, "{line}");
        }
    }

    #[test]
    fn turning_filtering_off_does_not_make_another_command() {
        let identity = |line| Command::of(line).identity;
        for line in ["rtk proxy cargo test", "RTK_DISABLED=1 cargo test 2>&1", "rtk cargo test"] {
            assert_eq!(identity(line), identity("cargo test"), "{line}");
        }
        assert_ne!(identity("cargo test parser"), identity("cargo test"));
    }
}
