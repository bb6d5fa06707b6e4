use fastrand::Rng;
use rtk_sh::{Rules, commands, join, printers, rewrite, split_words, typed_rtk};

use crate::guard::guard;

use crate::rewrite::wraps;

const TOKENS: &[&str] = &[
    "git", "ls", "grep", "sudo", "env", "eval", "sh -c", "xargs", "find", "-exec", "python", "-m", "-n", "a",
    "é🚀", "A=", "~", "*", ",", " ", " ", " ", " ", "\t", "\n", "\\\n", "\\", ";", "&&", "||", "|", "&", "(",
    ")", "{", "}", "'", "\"", "`", "$", "$(", "${", "$((", "))", "$'", "<(", "<<", "<<<", ">", "2>&1", "#",
    "if ", "then ", "fi", "for ", " in ", "do ", "done", "case ", ";;", "esac", "[[ ", " ]]", "time ",
    "echo ", "cd ", "/", "\0",
];

fn soup(rng: &mut Rng) -> String {
    (0..rng.usize(1..16)).map(|_| TOKENS[rng.usize(..TOKENS.len())]).collect()
}

/// A valid line, in which `@` stands for the command under test.
fn nested(rng: &mut Rng, depth: usize) -> String {
    if depth == 0 {
        return "@".into();
    }
    const FORMS: &[&str] = &[
        "% && ls é",
        "echo '🚀;' ; %",
        "( % )",
        "{ %\n}",
        "if ls; then %\nfi",
        "for a in b; do %\ndone",
        "{ %\n} | grep -c a",
        "echo \"$( %\n)\"",
        "f() { %\n}",
        "case a in a) %\n;; esac",
        "{ %\n} > a",
        "# it's\n%",
        "cat <<'E'\n'\nE\n%",
        "ls \\\n -l\n%",
        "diff <( %\n)",
    ];
    FORMS[rng.usize(..FORMS.len())].replace('%', &nested(rng, depth - 1))
}

fn exercise(line: &str) {
    let entries = ["Bash(git * a)".to_owned()];
    let _ = (guard(line), printers(line), typed_rtk(line), Rules::new(&entries, &[], &entries).decide(line));
    if let Some(rewritten) = rewrite(line, &wraps, &[]) {
        assert_eq!(rewritten.replace("rtk ", ""), line, "splicing only inserts");
        assert_eq!(commands(&rewritten), commands(line), "the same commands run: {rewritten:?}");
    }
}

#[test]
fn random_text_never_panics_and_splices_cleanly() {
    let mut rng = Rng::with_seed(1);
    (0..20_000).for_each(|_| exercise(&soup(&mut rng)));
}

#[test]
fn nesting_neither_hides_a_command_nor_makes_one_of_text() {
    let mut rng = Rng::with_seed(2);
    for round in 0..1_000 {
        let line = nested(&mut rng, round % 6);
        assert!(commands(&line).is_some(), "{line}");
        assert!(guard(&line.replace('@', "git push -f")).is_some(), "{line}");
        assert!(guard(&line.replace('@', "echo 'a; git push -f'")).is_none(), "{line}");
        exercise(&line.replace('@', "A=é git status"));
    }
}

#[test]
fn joined_words_split_back() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..2_000 {
        let argv: Vec<String> = (0..rng.usize(1..4)).map(|_| soup(&mut rng)).collect();
        assert_eq!(split_words(&join(&argv)), Some(argv));
    }
}

/// Exponential time would hang here, and unbounded recursion would overflow the stack.
#[test]
fn deep_and_repeated_input_ends() {
    for (open, close) in [
        ("(", ")"),
        ("((", "))"),
        ("$((", ") )"),
        ("{ ", "; }"),
        ("\"$(", ")\""),
        ("${a:-", "}"),
        ("\"${a:-'", "'}\""),
        ("eval \"$(", ")\""),
        ("eval ", ""),
        ("find -exec ", ""),
        ("a=(", ")"),
        ("cat <<E\n$(", ")\nE\n"),
        ("$(echo {a,b}{a,b}", ")"),
        ("a=$a$a.;", ""),
        ("(ls;ls)|", "ls"),
        ("f() ", ""),
        ("coproc ", ""),
        ("env ", "ls"),
    ] {
        for depth in [15, 23, 47, 300] {
            exercise(&open.repeat(depth));
            exercise(&format!("{}ls{}", open.repeat(depth), close.repeat(depth)));
        }
    }
}
