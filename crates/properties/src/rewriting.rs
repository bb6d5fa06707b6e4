//! The shell parser, guardrails, permission rules and rewriting. Parts: line, rule. No line is ever run.

use rtk_agents::claude::{command_in, script_for};
use rtk_sh::{
    Decision, Line, Place, Refusal, Rules, commands, join, rewrite, rewrite_with_writes, split_words,
};

use crate::input::{joined, texts};
use crate::seeds;

const PLACE: Place = Place { folder: Some("/work/app"), home: Some("/var/lib/ana"), ..Place::UNKNOWN };
const REFUSED: &str = "git push --force";

pub fn check(input: &[u8]) {
    let [line, rule] = texts(input);
    let (line, rule) = (&*line, [format!("Bash({rule})")]);
    read_in_every_way(line, &rule);

    // A shell runs the first line before it reads the next, so no later line may cancel the refusal.
    let after_refused = format!("{REFUSED}\n{line}");
    assert!(guard(&after_refused).is_some(), "a later line hid a command from the guardrails");
    let decision = Rules::new(&["Bash(*)".into()], &[], &["Bash(git push *)".into()]).decide(&after_refused);
    assert!(matches!(decision, Decision::Deny(_)), "a later line hid a command from a rule: {decision:?}");

    let words: Vec<String> = line.split(',').map(String::from).collect();
    assert_eq!(split_words(&join(&words)), Some(words), "quoted words do not split back");
    assert!(command_in(&script_for(line)).is_none_or(|found| found == line), "a script gave another command");

    if let Some(rewritten) = rewrite_with_writes(line, &rtk_filters::wraps, &[]) {
        assert!(commands(&rewritten).is_some(), "{rewritten:?} does not parse");
    }
    let Some(rewritten) = rewrite(line, &rtk_filters::wraps, &[]) else { return };
    assert!(commands(&rewritten).is_some(), "{rewritten:?} does not parse");
    if !rewritten.contains("rtk read ") {
        assert_eq!(commands(&rewritten), commands(line), "{rewritten:?} runs other commands");
        assert!(guard(line).is_none() || guard(&rewritten).is_some(), "{rewritten:?} gets past a guardrail");
    }
    assert_eq!(rewrite(&rewritten, &rtk_filters::wraps, &[]), None, "it is rewritten twice");
}

/// Only checks that these functions terminate without a panic.
fn read_in_every_way(line: &str, rule: &[String]) {
    let _ = Rules::new(rule, rule, rule).decide(line);
    let _ = (rtk_filters::Plan::for_line(line), rtk_sh::typed_rtk(line), rtk_sh::runs_any(line, rule));
    let _ = (rtk_sh::command_texts(line), rtk_sh::spelled_commands(line), command_in(line));
    let _ = rtk_sh::respell_searches(line, &|_| true);
    let placed = Line::new(line, PLACE);
    let _ = (
        rtk_sh::files_read(line, "/project", "/home"),
        placed.hidden_files(),
        placed.new_contents(),
        rtk_sh::patched(line),
    );
}

fn guard(line: &str) -> Option<Refusal> {
    Line::new(line, PLACE).refusal()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let cases = |name: &str| seeds::text(format!("crates/shell/tests/fixtures/{name}"));
    let mut lines: Vec<String> = seeds::recordings().into_iter().map(|recording| recording.command).collect();
    lines.extend((cases("refused.txt") + &cases("harmless.txt")).lines().map(|line| line.replace('⏎', "\n")));
    lines.extend(cases("rewrite.jsonl").lines().filter_map(|case| {
        Some(serde_json::from_str::<serde_json::Value>(case).ok()?["command"].as_str()?.to_owned())
    }));
    lines.extend(["sed -i 's/a/b/g' a.txt", "perl -pi -e 's/a/b/' a.txt"].map(String::from));
    lines.push(script_for("ls 'a b'"));
    let rules = ["git *", "rm:*", "* --force", "ls"].iter().cycle();
    lines.iter().zip(rules).map(|(line, rule)| joined(&[line, rule])).collect()
}
