//! `rtk read` by names and ranges, its near misses, and the folds of its answers.

use crate::sandbox::{Sandbox, assert_has, fake_token, run};

const FORMS: &str = r#"LIMIT = 10


class Base:
    def close(self):
        return "closed"


class Form(Base):
    @cached
    def parse(self):
        """Reads the body.

        Twice.
        """
        # The text stays whole.
        text = """
# kept

"""

        return text
"#;
const LOADER: &str = "def load(path):\n    return path\n\n\ndef parse(text):\n    return 42\n";

fn project() -> Sandbox {
    let sandbox =
        Sandbox::with(&[("app/forms.py", FORMS), ("app/io/loader.py", LOADER), ("notes.txt", "a\nb\n")]);
    sandbox.commit();
    sandbox
}

fn read(sandbox: &Sandbox, args: &str) -> String {
    sandbox.rtk(&[&["read"], &args.split(' ').collect::<Vec<_>>()[..]].concat()).succeeded()
}

fn long_function(name: &str, lines: usize) -> String {
    let body = (0..lines).map(|n| format!("    total = combine(total, {name}_weights[{n}], offset={n})\n"));
    format!("def {name}(total):\n{}\n\n", body.collect::<String>())
}

#[test]
fn names_ranges_and_files_mix() {
    let sandbox = project();
    let expected = "==> app/io/loader.py <==\n1\tdef load(path):\n2\t    return path\n\
                    ==> app/forms.py <==\n1\tLIMIT = 10\n…\n5\t    def close(self):\n6\t        return \"closed\"\n";
    for args in [
        "--symbol load,LIMIT --symbol Base::close",
        "load LIMIT,Base.close",
        "--symbols load,LIMIT,close",
        "app/io/loader.py:1-2 app/forms.py:1-1,5-6",
        "app/io/loader.py:2 app/forms.py:LIMIT,close",
        "app/io/loader.py --symbol load,LIMIT,close",
    ] {
        assert_eq!(read(&sandbox, args), expected, "{args}");
    }
    assert_eq!(
        read(&sandbox, "notes.txt load LIMIT close"),
        format!("{expected}==> notes.txt <==\n1\ta\n2\tb\n")
    );
    assert_eq!(read(&sandbox, "notes.txt --lines 2-9"), "==> notes.txt <==\n2\tb\n");
    assert_has(&sandbox.bash("cd app/io && rtk read LIMIT").stdout, &["==> ../forms.py <=="]);
    sandbox.write("a.lua", "function greet(name)\n  print(name)\nend\n");
    assert_has(&read(&sandbox, "greet"), &["==> a.lua <==\n1\tfunction greet"]);
}

#[test]
fn code_leaves_out_prose_but_no_line_of_a_string() {
    let sandbox = project();
    assert_has(&read(&sandbox, "Form.parse"), &["10\t    @cached", "Twice.", "# The text stays whole."]);
    let code = read(&sandbox, "--code Form.parse");
    let expected =
        "11\t    def parse(self):\n17\t        text = \"\"\"\n# kept\n\n\"\"\"\n22\t        return text\n";
    assert!(code.ends_with(expected), "{code}");
}

#[test]
fn an_ambiguous_name_gives_all_if_short_and_else_the_likeliest() {
    let sandbox = project();
    assert_has(&read(&sandbox, "parse"), &["parse has 2 definitions", "return 42", "return text"]);
    sandbox.write("app/big.py", long_function("parse", 200));
    let answer = read(&sandbox, "load parse");
    assert_has(&answer, &["return 42", "others: rtk read app/big.py:parse app/forms.py:Form.parse]"]);
    assert!(!answer.contains("combine"), "{answer}");
}

#[test]
fn a_near_miss_is_answered_and_a_bad_name_loses_no_other() {
    let sandbox = project();
    for (args, note, text) in [
        ("--symbol laod", "no definition of laod; showing load", "return path"),
        ("--symbol Form.close", "inherited from Base.close", "closed"),
        ("app/forms.py --symbol load", "showing load (app/io/loader.py:1)", "return path"),
        ("src/io/loader.py:5-6", "no src/io/loader.py; using app/io/loader.py", "return 42"),
        ("--symbol zebra,load", "no definition of zebra", "return path"),
        ("app/forms.py:900-910 gone.py load", "has no line 900", "return path"),
    ] {
        assert_has(&read(&sandbox, args), &[note, text]);
    }
    let whole = sandbox.rtk(&["read", "src/loader.py", "--max-line", "1"]);
    assert_eq!(whole.stdout, "def load(path):\n");
    assert_has(&whole.stderr, &["using --max-lines", "using app/io/loader.py"]);
    let copy = sandbox.bash("rtk read src/loader.py > copy");
    assert!(copy.code == 1 && copy.stderr.contains("nearest: app/io/loader.py"), "{copy:?}");
    assert_eq!(sandbox.read("copy"), "");
}

#[test]
fn what_does_not_fit_is_named_as_a_command_that_fetches_it() {
    let sandbox = project();
    sandbox
        .write("big.py", long_function("one", 400) + &long_function("two", 400) + &long_function("all", 900));
    let answer = read(&sandbox, "one two load");
    assert!(answer.len() < 29_000 && answer.contains("return path"), "{answer}");
    assert!(answer.ends_with("[did not fit: rtk read big.py:two]\n"), "{answer}");
    let start = read(&sandbox, "all");
    let rest = read(&sandbox, start.rsplit("rtk read ").next().unwrap().trim_end_matches("]\n"));
    assert_eq!((start + &rest).matches("all_weights").count(), 900);
}

#[test]
fn no_answer_holds_a_secret_or_a_denied_file() {
    let sandbox = project();
    sandbox.write("app/keys.py", format!("def key():\n    return \"{}\"\n", fake_token()));
    assert_has(&read(&sandbox, "key"), &["[REDACTED_API_KEY]"]);
    sandbox.write(".claude/settings.json", r#"{"permissions":{"deny":["Read(./app/io/**)"]}}"#);
    for line in ["rtk read load", "rtk read laod", "rtk read loader.py", "rtk cat src/loader.py"] {
        let ran = sandbox.bash(&format!("{line} 2>&1"));
        assert!(ran.code == 1 && !ran.stdout.contains("app/io"), "{line}: {ran:?}");
    }
    assert_has(&sandbox.rtk(&["read", "app/io/loader.py:1-2"]).stderr, &["a Read rule denies it"]);
}

#[test]
fn a_path_that_another_program_missed_is_named_if_one_is_clear() {
    let sandbox = project();
    let view = |line: &str| sandbox.bash(&format!("({line}) 2>&1 | rtk pipe --command '{line}'")).stdout;
    assert!(view("sed -n 1p src/forms.py").ends_with("directory\n[the project has app/forms.py]\n"));
    assert_has(&view("cd src/io && ls"), &["[the project has app/io]"]);
    assert_has(&view("cd app && cat loader.py"), &["[the project has io/loader.py]"]);
    sandbox.write("lib/forms.py", "");
    assert!(!view("cat src/forms.py").contains("the project has"));
}

#[test]
fn lines_fold_between_answers_and_other_reads() {
    let sandbox = project();
    sandbox.write("big.py", long_function("one", 40) + &long_function("two", 40));
    let view = |id: &str, line: &str| {
        sandbox.bash(&format!("{line} | rtk pipe --session {id} --command '{line}'")).stdout
    };
    let thin = read(&sandbox, "one");
    let first = sandbox.rtk_with_input(&["pipe", "--session", "a", "--command", "rtk read one"], &thin);
    assert_eq!(first.stdout, thin);
    let whole = view("a", "cat big.py");
    assert!(!whole.contains("one_weights[20]") && whole.contains("two_weights[20]"), "{whole}");

    view("b", "cat -n big.py | head -25");
    let both = read(&sandbox, "one two");
    let line = "rtk read one two; echo";
    let folded = sandbox.rtk_with_input(&["pipe", "--session", "b", "--command", line], both).stdout;
    assert_has(&folded, &["[lines 2-24 of big.py, same as shown earlier]\n25\t    total", "two_weights[20]"]);
}

fn piped(sandbox: &Sandbox, line: &str, flags: &[&str]) -> String {
    let raw = sandbox.bash(line).stdout;
    sandbox.rtk_with_input(&[&["pipe", "--command", line], flags].concat(), raw).succeeded()
}

#[test]
fn the_answers_of_one_line_fit_together_and_what_was_cut_can_be_fetched() {
    let sandbox = project();
    for file in ["a", "b"] {
        let functions: String = (0..30).map(|n| long_function(&format!("{file}{n}"), 10)).collect();
        sandbox.write(format!("{file}.py"), functions);
    }
    let line = "rtk read --code a.py; rtk read --code b.py; rtk refs load";
    assert!(sandbox.bash(line).stdout.len() > 31_000);
    for flags in [&[][..], &["--session", "one"]] {
        let view = piped(&sandbox, line, flags);
        assert!((26_000..=29_000).contains(&view.len()), "{}", view.len());
        assert_has(&view, &["function load: def load(path)", "offset=9)\n…\n"]);
        let fetch =
            view.lines().last().unwrap().strip_prefix("[did not fit: ").unwrap().trim_end_matches(']');
        let both = view.clone() + &piped(&sandbox, fetch, flags);
        for name in (0..30).flat_map(|n| [format!("a{n}"), format!("b{n}")]) {
            assert_eq!(both.matches(&format!(" {name}_weights[9]")).count(), 1, "{name}: {both}");
        }
    }
    let wrapped = |line: &str| {
        let mut shell = sandbox.command(env!("CARGO_BIN_EXE_rtk-shell"));
        run(shell.env("SHELL", "/bin/bash").args(["-c", line]), b"").stdout
    };
    let view = wrapped(line);
    assert!(view.len() <= 29_000 && view.contains("[did not fit: rtk read --code a.py:"), "{view}");
    wrapped(&format!("{{ {line}; }} > all.txt"));
    assert_has(&sandbox.read("all.txt"), &["a29_weights[9]", "b29_weights[9]"]);
    // Folds come first, so what the context holds takes no room.
    piped(&sandbox, "rtk read --code a.py", &["--session", "two"]);
    let view = piped(&sandbox, line, &["--session", "two"]);
    assert!(view.contains("b29_weights[9]") && !view.contains("did not fit"), "{view}");
}

#[test]
fn a_line_of_source_appears_once_in_the_answers_of_one_line() {
    let sandbox = project();
    sandbox.write("a.py", long_function("first", 12) + &long_function("second", 12));
    let view = piped(&sandbox, "rtk trace first; rtk read --code a.py", &[]);
    assert_eq!(view.matches("first_weights[5]").count(), 1, "{view}");
    assert_has(&view, &["… lines 1-13 are above\n16\tdef second", "second_weights[11]"]);
}

#[test]
fn code_ends_with_the_places_of_what_it_calls_and_leaves_out_stubs() {
    let sandbox = project();
    sandbox.write("app/io/loader.pyi", "def load(path: str) -> str: ...\n");
    sandbox.write("util.py", "\ndef tidy(x):\n    return x\n");
    sandbox.write("run.py", "from util import tidy\ndef main(x):\n    x.close()\n    return tidy(x)\n");
    let answer = read(&sandbox, "--code main");
    assert!(answer.ends_with("\n[called, not shown: util.py: tidy 2]\n"), "{answer}");
    assert!(!read(&sandbox, "--code main tidy").contains("[called"));
    let answer = read(&sandbox, "load");
    assert!(answer.contains("return path") && !answer.contains(".pyi"), "{answer}");
}
