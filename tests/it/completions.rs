//! Completion scripts in the real shells, and man pages in `man`.

use crate::sandbox::{RGT, Sandbox, run, say_skipped};

/// A sandbox with rgt on PATH, if it has `program` too.
fn sandbox_with(program: &str) -> Option<Sandbox> {
    let sandbox = Sandbox::with_tool("rgt", &format!("exec '{RGT}' \"$@\""));
    if sandbox.bash(&format!("command -v {program}")).code != 0 {
        assert!(std::env::var_os("RTK_TEST_REQUIRE_SHELLS").is_none(), "{program} is not installed");
        say_skipped(&format!("{program} is not installed"));
        return None;
    }
    Some(sandbox)
}

/// What is typed, and the one word that completes it. `paint` stands for any program with completions of its own.
const CASES: [(&str, &str); 5] = [
    ("rtk show-l", "show-log"),
    ("rtk build sh --set-", "--set-version"),
    ("rtk completions --ma", "--man"),
    ("rgt deri", "derive"),
    ("rtk -v paint cri", "crimson"),
];

fn check(shell: &str, flags: &[&str], script: &str) {
    let Some(sandbox) = sandbox_with(shell) else { return };
    sandbox.tool("paint", "");
    for program in ["rtk", "rgt"] {
        assert_eq!(sandbox.bash(&format!("{program} completions {shell} > _{program}")).code, 0);
    }
    sandbox.write("script", script);
    let ran = run(sandbox.command(shell).args(flags).arg("script").args(CASES.map(|case| case.0)), b"");
    // zsh adds `=` to a flag that takes a value, and fish a tab and the help.
    let words: Vec<_> = ran.stdout.lines().filter_map(|line| line.split(['=', '\t']).next()).collect();
    assert_eq!((words, &*ran.stderr), (CASES.map(|case| case.1).to_vec(), ""));
}

#[test]
fn bash_completes() {
    let script = r#"
        source ./_rtk; source ./_rgt
        _command_offset() { [[ ${COMP_WORDS[$1]} == paint ]] && COMPREPLY=(crimson); }
        for line; do
            COMP_WORDS=($line); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            [[ $(complete -p "${COMP_WORDS[0]}") =~ -F\ ([^ ]+) ]]
            "${BASH_REMATCH[1]}" "${COMP_WORDS[0]}" "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
            printf '%s\n' "${COMPREPLY[@]}"
        done"#;
    check("bash", &[], script);
}

#[test]
fn zsh_completes() {
    // Completion works only in the line editor, so a second zsh is typed at. Its Enter notes the last word.
    let script = r#"
        cat > setup <<'END'
fpath=($PWD $fpath); autoload compinit; compinit -u -D; compdef 'compadd crimson' paint
note() { print -r -- ${${(z)BUFFER}[-1]} >> words; BUFFER= }
zle -N note; bindkey '^T' note; print RE''ADY
END
        zmodload zsh/zpty
        zpty inner 'TERM=vt100 zsh -f -i'
        zpty -w inner 'source ./setup'
        zpty -r inner seen '*READY*'
        for line; do zpty -w -n inner "$line"$'\t\x14'; done
        zpty -w inner exit
        zpty -r inner > /dev/null
        cat words"#;
    check("zsh", &["-f"], script);
}

#[test]
fn fish_completes() {
    let script = "source ./_rtk; source ./_rgt; complete -c paint -x -a crimson
        for line in $argv; complete -C $line; end";
    check("fish", &["--no-config"], script);
}

#[test]
fn powershell_gets_a_script_and_an_unknown_shell_gets_the_list() {
    let sandbox = Sandbox::new();
    let script = sandbox.rtk(&["completions", "powershell"]).stdout;
    assert!(script.contains("Register-ArgumentCompleter") && script.contains("'--set-version'"));
    let ran = sandbox.rtk(&["completions", "csh"]);
    assert!(ran.code == 2 && ran.stderr.contains("fish"), "{ran:?}");
}

#[test]
fn man_renders_the_pages() {
    let Some(sandbox) = sandbox_with("man") else { return };
    assert_eq!(sandbox.bash("rtk completions --man pages/man1 && rgt completions --man pages/man1").code, 0);
    for (page, fact) in [
        ("rtk", "ultra-compact"),
        ("rtk-build-sh", "lock files"),
        ("rtk-shell", "real shell"),
        ("rgt", "derive"),
    ] {
        let source = sandbox.read(format!("pages/man1/{page}.1"));
        assert!(source.replace('\\', "").contains(fact), "{source}");
        let ran = sandbox.bash(&format!("MANWIDTH=200 man -M pages {page}"));
        if ran.stdout.contains("has been minimized") {
            return say_skipped("this system's man is a stub");
        }
        assert!(ran.stdout.contains("SYNOPSIS") && ran.stdout.contains(fact), "{ran:?}");
    }
    let ran = sandbox.rtk(&["completions", "--man", "pages/man1/rtk.1"]);
    assert!(ran.code == 1 && ran.stderr.contains("cannot write the man pages"), "{ran:?}");
}
