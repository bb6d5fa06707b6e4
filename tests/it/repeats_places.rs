//! Lines fold only against their own file or command, and what is shown stands under its true header.

use crate::repeats::{MARK, source};
use crate::sandbox::{Sandbox, assert_has};

impl Sandbox {
    /// Runs the line, and gives what the conversation is shown of it.
    fn run_and_show(&self, line: &str) -> String {
        let ran = self.bash(&format!("RTK_DISABLED=1; exec 2>&1; {line}"));
        self.shown_in("main", line, ran.code, &ran.stdout)
    }
}

/// The last of the headers that stands above the line with this text.
fn header_above<'h>(view: &str, text: &str, headers: &[&'h str]) -> &'h str {
    let (above, _) = view.split_once(text).unwrap_or_else(|| panic!("{text} is not in:\n{view}"));
    headers.iter().max_by_key(|header| above.rfind(**header)).unwrap()
}

#[test]
fn a_file_is_the_same_however_it_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("src/a.py", source("f", 30));
    sandbox.bash("ln -s src link");
    sandbox.run_and_show("cat -n src/a.py");
    let absolute = format!("cat {}/src/a.py", sandbox.project.display());
    for line in [
        "cat ./src/../src/a.py",
        &absolute,
        "cd src && sed -n 1,80p a.py",
        "nl -ba -w 6 link/a.py | sed -n 4,90p",
        "head -n 70 src/a.py",
        "cat src/a.py | tail -70",
        "rtk read src/a.py --from 10 --to 90",
        "awk 'NR > 3' src/a.py",
        "touch b; echo top; head -40 src/a.py; tail -40 src/a.py",
    ] {
        sandbox.edit();
        let view = sandbox.run_and_show(line);
        assert!(view.contains(" of a.py, same as shown earlier]"), "{line}:\n{view}");
    }
}

#[test]
fn the_first_read_of_a_file_is_whole_however_like_another_it_is() {
    let text = source("f", 30);
    for (first, second) in [
        ("cat a.py", "cat b.py"),
        ("cat a.py", "cd sub && cat a.py"),
        ("cat a.py", "cat a.py b.py"),
        ("cat a.py", "cat a.py; echo; cat b.py"),
        ("cat a.py b.py", "cat b.py"),
        ("f=a.py; cat $f", "f=b.py; cat $f"),
        ("cat < a.py", "cat < b.py"),
        ("cat a*.py", "cp a.py a2.py; cat a*.py"),
        ("ls a*.py | xargs cat", "cp a.py a2.py; ls a*.py | xargs cat"),
        ("cd - >/dev/null 2>&1; cat a.py", "cd sub; cd ../sub; true; cd .; cat a.py"),
        ("grep -h -A99 f_0 a.py", "cat a.py"),
        ("grep -rh -A99 f_0 sub", "cp a.py sub/c.py; grep -rh -A99 f_0 sub"),
        ("diff -u /dev/null a.py | cut -c2-", "cat a.py"),
        ("sh show a.py", "sh show b.py"),
        ("sh - <<E\nsh show a.py\nE", "sh - <<E\nsh show b.py\nE"),
    ] {
        let sandbox = Sandbox::new();
        ["a.py", "b.py", "sub/a.py"].into_iter().for_each(|file| sandbox.write(file, &text));
        sandbox.write("show", "cat $1");
        sandbox.run_and_show(first);
        let view = sandbox.run_and_show(second);
        assert!(!view.contains(MARK), "{first}, then {second}:\n{view}");
    }
}

#[test]
fn several_files_fold_each_under_its_own_header() {
    let sandbox = Sandbox::new();
    ["a.py", "b.py"].into_iter().for_each(|file| sandbox.write(file, source("f", 30)));
    sandbox.run_and_show("cat a.py");
    let view = sandbox.run_and_show("tail -n+1 a.py b.py");
    assert_has(&view, &["of a.py, ", &format!("==> b.py <==\n{}", source("f", 30))]);

    sandbox.run_and_show("sed -i s/f_20/changed/ b.py");
    let view = sandbox.run_and_show("tail -n+1 a.py b.py");
    assert!(view.contains("of b.py, "), "{view}");
    assert_eq!(header_above(&view, "changed", &["==> a.py", "==> b.py"]), "==> b.py");
}

#[test]
fn a_diff_keeps_the_headers_of_its_files_and_hunks() {
    for line in ["git diff", "git diff | cat", "git diff; cat a.txt", "diff -ru old new", "sh script"] {
        let sandbox = Sandbox::with(&[("script", "git diff")]);
        sandbox.bash(
            "git init -q; mkdir old new; for f in a b; do seq 40 > old/$f; done; cp old/* new; touch a.txt; git add .
             for f in a b; do
               for at in 30 5; do seq -f \"setting_${at}_%g = compute(value, verbose=True)\" 30 | sed -i \"${at}r /dev/stdin\" new/$f; done
             done",
        );
        let first = sandbox.run_and_show(line);
        assert!(!first.contains(MARK), "{line}:\n{first}");
        sandbox.run_and_show("sed -i 's/setting_30_20 /changed /' new/b");
        let view = sandbox.run_and_show(line);
        assert!(view.contains("of this diff, same as"), "{line}:\n{view}");
        assert_eq!(header_above(&view, "changed", &["new/a", "new/b"]), "new/b", "{line}:\n{view}");
        assert_eq!(view.matches("\n@@ ").count(), first.matches("\n@@ ").count(), "{line}:\n{view}");
    }
}

#[test]
fn a_search_of_several_files_folds_only_if_nothing_has_changed() {
    let sandbox = Sandbox::new();
    ["a.py", "b.py"].into_iter().for_each(|file| sandbox.write(file, source("f", 30)));
    let line = "grep -n -C20 f_15 a.py b.py";
    sandbox.run_and_show(line);
    assert!(sandbox.run_and_show(line).contains("for this command]"));
    sandbox.run_and_show("sed -i s/f_16/changed/ b.py");
    assert!(!sandbox.run_and_show(line).contains(MARK));
}

#[test]
fn a_new_line_of_a_log_stays_under_its_heading() {
    let findings = |names: &str| -> String {
        names
            .split(' ')
            .map(|name| format!("  the {name} of this module has no owner in the list\n"))
            .collect()
    };
    let usual = findings("title parser cache queue store index router schema logger client worker");
    for [first, second] in [["src/a.js", "src/b.js"], ["=== api ===", "=== web ==="], ["In api", "In web"]] {
        let sandbox = Sandbox::new();
        let log =
            |more: &str| format!("{first}\n{usual}{second}\n{}{more}done\n", usual.replace("module", "part"));
        sandbox.shown("./audit", &log(""));
        sandbox.edit();
        let view = sandbox.shown("sed -i s/a/b/ a.js && ./audit | tail -99", &log(&findings("novelty")));
        assert!(view.contains("for this command]"), "{view}");
        assert_eq!(header_above(&view, "novelty", &[first, second]), second, "{view}");
        assert!(view.contains(second), "{view}");
    }
}

#[test]
fn a_changed_secret_shows_and_an_unchanged_one_folds() {
    let sandbox = Sandbox::new();
    let write = |password: &str| {
        sandbox.write("app.conf", format!("{}DB_PASSWORD={password}\n{}", source("f", 15), source("g", 15)));
    };
    write("Summer2024x");
    sandbox.run_and_show("cat app.conf");
    assert!(!sandbox.run_and_show("cat app.conf").contains("DB_PASSWORD"));
    write("Winter2024x");
    sandbox.edit();
    let view = sandbox.run_and_show("cat app.conf");
    assert!(view.contains(MARK) && view.contains("DB_PASSWORD=[REDACTED_PASSWORD_2]\n"), "{view}");
}

#[test]
fn a_short_reread_is_not_worth_a_fold() {
    let (sandbox, text) = (Sandbox::new(), source("f", 7));
    sandbox.shown("cat a.py", &text);
    assert_eq!(sandbox.shown("cat a.py", &text), text);
}
