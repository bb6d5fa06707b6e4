//! File tools on input too large to record, and calls that must not be restated.

use rtk_filters::{Access, Treatment};

use crate::fixture::{check_plans, lines, view_of};

#[test]
fn a_huge_tree_names_its_top_folders_and_counts_what_it_collapses() {
    let output = lines(3000, |n| format!("./part{}/unit{}/file{n}.rs", n % 10, n % 100));
    let view = view_of("find . -type f", &output, 0);
    assert!((0..100).all(|unit| view.contains(&format!("unit{unit}/"))), "{view}");
    let left_out = 3000 - view.matches(".rs").count();
    assert!(left_out > 2000 && view.contains(&format!("{left_out} lines left out")), "{view}");
}

#[test]
fn a_huge_folder_keeps_both_ends_and_counts_the_rest_by_kind() {
    let view = view_of("ls -t", lines(2000, |n| format!("frame{n}.png")), 0);
    assert!(view.starts_with("frame0.png ") && view.contains("frame1999.png"), "{view}");
    assert!(view.contains("1600 more: 1600 .png"), "{view}");
}

#[test]
fn a_huge_du_keeps_the_shallow_sizes() {
    let part = |part: usize| lines(100, |n| format!("4\t./p{part}/d{n}")) + &format!("404\t./p{part}");
    let view = view_of("du", lines(10, part) + "4044\t.\n", 0);
    assert!(view.contains("p5 (404)") && view.contains("1000 deeper paths"), "{view}");
}

#[test]
fn a_large_search_names_every_file_and_accounts_for_every_match() {
    for (files, each) in [(20, 60), (500, 3)] {
        let output = lines(files * each, |n| {
            format!("src/m{}.py:{}:    total = compute(item)", n / each, n % each + 1)
        });
        let view = view_of("grep -rn compute src", &output, 0);
        assert!((0..files).all(|file| view.contains(&format!("m{file}.py"))), "{view}");
        let left_out = files * each - view.matches(":    total = compute(item)\n").count();
        assert!(left_out > 0 && view.contains(&format!("{left_out} lines left out")), "{view}");
    }
}

#[test]
fn the_lines_of_one_file_are_never_taken_for_paths_or_cut() {
    let output = lines(400, |n| format!("app.server/name: value number {n} of the list"));
    for command in ["grep value a.yaml", "grep -r value a.yaml", "rg value a.yaml", "grep -rh value ."] {
        assert_eq!(view_of(command, &output, 0), output, "{command}");
    }
}

#[test]
fn a_very_deep_path_is_kept() {
    let deep = "d/".repeat(1_500);
    let view = view_of("find .", lines(8, |n| format!("./{deep}f{n}")), 0);
    assert!((0..8).all(|n| view.contains(&format!("d/f{n}"))), "{view}");
}

#[test]
fn calls_say_what_they_change_and_what_they_print() {
    use {Access::*, Treatment::*};
    check_plans(&[
        ("find . -name '*.o' -delete", Mutating, Filtered),
        ("find . -exec cat {} +", Mutating, Verbatim),
        ("find . -exec sh -c 'cat $0' {} \\;", Mutating, Verbatim),
        ("find . -exec", Mutating, Verbatim),
        ("git grep -z a", ReadOnly, Capped),
        ("git ls-files -s", ReadOnly, Capped),
        ("find . -print0", ReadOnly, Capped),
        ("find . -ls", ReadOnly, Capped),
        ("fd -e rs -x cat", Mutating, Verbatim),
        ("grep -rlZ a .", ReadOnly, Capped),
        ("grep -r -e -z .", ReadOnly, Filtered),
        ("rg -z a", ReadOnly, Filtered),
        ("rg --pre ./unpack a", Mutating, Filtered),
        ("tree -J", ReadOnly, Capped),
        ("tree -o out.txt", Mutating, Filtered),
    ]);
}

#[test]
fn a_name_that_ends_in_a_colon_starts_no_folder() {
    let names = lines(12, |n| format!("chapter_{n}.md"));
    let view = view_of("ls -R", format!(".:\nbook\n\n./book:\nDraft:\n{names}"), 0);
    assert!(view.starts_with("./book/: 'Draft:' chapter_0.md") && view.lines().count() == 1, "{view}");
}

#[test]
fn an_owner_is_the_same_however_a_folder_pads_it() {
    let section = |owner: &str| lines(5, |n| format!("-rw-r--r-- 1 {owner} {n} Dec  3 09:15 f{n}"));
    let output = format!("a:\ntotal 4\n{}\nb:\ntotal 4\n{}", section("ana staff"), section("ana    staff"));
    assert_eq!(view_of("ls -l a b", output, 0).matches("staff").count(), 1);
}
