//! How git's calls are classed, and the edges of its formats that no recording reaches.

use rtk_filters::{Access, Content, Plan, Treatment};

use crate::fixture::view_of;

fn each(lines: &str, check: impl Fn(&Plan) -> bool) {
    for line in lines.split('|').map(|args| format!("git {}", args.trim())) {
        assert!(check(&Plan::for_line(&line)), "{line}");
    }
}

#[test]
fn queries_are_read_only_and_the_rest_mutating() {
    each(
        "status | -C push -c a.b=commit --no-pager log | --version | branch -avv | branch --merged main | tag \
         | tag -l v1 | stash list | stash show -p | remote -v | config user.name | config --get a.b c | reflog \
         | worktree list | clean -nd | apply --check a.patch | rev-parse HEAD | grep x | submodule status",
        |plan| plan.access == Access::ReadOnly,
    );
    each(
        "-C status push | branch new | branch -D old | branch --unset-upstream | tag v1 | stash | remote add a b \
         | config user.name Ada | config --unset a.b | reflog expire | clean -fd | apply a.patch | fetch \
         | diff --output=a.patch | hash-object -w a | symbolic-ref HEAD refs/heads/a | my-alias",
        |plan| plan.access == Access::Mutating,
    );
}

#[test]
fn editors_and_prompts_get_the_terminal() {
    each(
        "commit | commit --amend | commit -e -m a | add -p | rebase -i main | rebase --continue | merge topic \
         | tag -a v1 | config -e | mergetool | stash -p",
        |plan| plan.interactive,
    );
    each(
        "commit -am a | commit --amend --no-edit | add . | rebase main | merge --ff-only a | tag -a v1 -m a \
         | stash show -p | log -p | push",
        |plan| !plan.interactive,
    );
}

#[test]
fn formats_for_programs_and_files_get_no_view() {
    each(
        "status --porcelain=v2 | status -sz | log --format=%H | log --pretty=format:%s | diff --numstat \
         | diff --name-only | diff --binary | blame -p a | branch --show-current | ls-files -s | push --porcelain",
        |plan| plan.treatment == Treatment::Capped,
    );
    each("show HEAD:a.rs | show :a.rs | cat-file -p HEAD | format-patch --stdout -1", |plan| {
        plan.treatment == Treatment::Verbatim
    });
    each("grep -n a | diff | show | log -p | blame a | show HEAD:a", |plan| plan.content == Content::Source);
}

fn log(commits: usize) -> String {
    let commit = |n| {
        format!(
            "commit {n:07}{}\nAuthor: Ada <a@example.org>\nDate:   Mon Nov 9 05:58:00 2026 +0100\n\n    Step {n}.\n\n",
            "a".repeat(33)
        )
    };
    (1..=commits).map(commit).collect()
}

#[test]
fn only_a_bare_log_leaves_out_older_commits() {
    let bare = view_of("git log", log(70), 0);
    assert!(bare.contains("Step 25.\n[… 45 older commits]\n"), "{bare}");
    assert!(view_of("git log -70", log(70), 0).contains("Step 70."));
    assert!(view_of("git log | tail -418", log(70).splitn(3, '\n').last().unwrap(), 0).contains("Step 70."));
}

/// The changes that turn `old` into `new`, which have the same length, as one hunk.
fn one_hunk(old: &[String], new: &[String]) -> String {
    let line = |(old, new): (&String, &String)| {
        if old == new { format!(" {old}\n") } else { format!("-{old}\n+{new}\n") }
    };
    let body: String = old.iter().zip(new).map(line).collect();
    format!(
        "diff --git a/f b/f\nindex 1234567..89abcde 100644\n--- a/f\n+++ b/f\n@@ -1,{0} +1,{0} @@\n{body}",
        old.len()
    )
}

#[test]
fn every_change_is_shown_at_its_line_number() {
    const AWKWARD: &[&str] =
        &["", "-- a/f", "++ b/f", "@@ -1 +1 @@", "diff --git a/f b/f", "a | 1 +", "\té\r", "x  "];
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let old: Vec<String> = (0..80).map(|_| rng.choice(AWKWARD).unwrap().to_string()).collect();
        let new: Vec<String> = old
            .iter()
            .map(|line| if rng.u8(..12) == 0 { format!("{line}!") } else { line.clone() })
            .collect();
        let raw = one_hunk(&old, &new);
        let view = view_of("git diff --stat -p", &raw, 0);
        let changes = |text: &str| -> Vec<String> {
            let body = text.split('\n').skip_while(|line| !line.starts_with("@@"));
            body.filter(|line| line.starts_with(['+', '-'])).map(String::from).collect()
        };
        assert_eq!(changes(&view), changes(&raw));
        let mut number = 1;
        for line in view.split('\n').skip(1) {
            if let Some(header) = line.strip_prefix("@@ +") {
                number = header.split(' ').next().unwrap().parse().unwrap();
            } else if let Some(code) = line.strip_prefix([' ', '+']) {
                assert_eq!(code, new[number - 1], "line {number} of\n{view}");
                number += 1;
            }
        }
    }
}

#[test]
fn a_cut_hunk_does_not_swallow_the_next_command() {
    let old: Vec<String> = (0..33).map(|n| format!("let value_{n} = {n};")).collect();
    let mut new = old.clone();
    new[29].push('!');
    let cut: String = one_hunk(&old, &new).split_inclusive('\n').take(36).collect();
    let view =
        view_of("git diff | head -36; git status -s", format!("{cut} M one.rs\n M two.rs\n M three.rs\n"), 0);
    assert!(view.contains("three.rs") && view.contains("two.rs") && !view.contains("value_3 "), "{view}");
}

#[test]
fn a_diff_in_any_log_is_not_collapsed() {
    let (old, new): (Vec<_>, Vec<_>) =
        (0..100).map(|n| (format!("row {n} ok"), format!("row {n} no"))).unzip();
    let raw = one_hunk(&old, &new);
    for command in ["./check.sh", "git commit -m a"] {
        assert!(view_of(command, &raw, 1).contains(raw.split_once("@@\n").unwrap().1), "{command}");
    }
}

#[test]
fn a_message_on_a_meters_line_is_kept() {
    let meters = "remote: Counting objects: 100% (900/900), done.\n".repeat(9);
    let view = view_of(
        "git fetch",
        meters + "Receiving objects:  45% (9/20)fetch-pack: unexpected disconnect\n",
        128,
    );
    assert!(view.contains("unexpected disconnect") && !view.contains("Counting"), "{view}");
}
