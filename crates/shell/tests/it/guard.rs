use rtk_sh::{Disk, Line, Place, Refusal, join};

pub fn guard(line: &str) -> Option<Refusal> {
    Line::new(line, Place::UNKNOWN).refusal()
}

/// The lines of a fixture, in which `⏎` stands for a newline.
fn lines(fixture: &str) -> impl Iterator<Item = String> {
    fixture.lines().filter(|line| !line.is_empty()).map(|line| line.replace('⏎', "\n"))
}

#[test]
fn destructive_lines_are_refused_in_any_spelling() {
    let missed: Vec<_> =
        lines(include_str!("../fixtures/refused.txt")).filter(|line| guard(line).is_none()).collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn lookalikes_are_not_refused() {
    let refused: Vec<_> =
        lines(include_str!("../fixtures/harmless.txt")).filter(|line| guard(line).is_some()).collect();
    assert!(refused.is_empty(), "{refused:#?}");
}

#[test]
fn depth_hides_nothing() {
    for (open, close) in
        [("{ ", "; }"), ("( ", " )"), ("echo $(", ")"), ("echo \"$(", ")\""), ("eval ", ""), ("sudo ", "")]
    {
        for depth in [1, 20, 47, 48, 49, 3000] {
            let line = format!("{}git reset --hard{}", open.repeat(depth), close.repeat(depth));
            assert!(guard(&line).is_some(), "{open} × {depth}");
        }
    }
    let mut line = "git push -f".to_owned();
    for _ in 0..9 {
        line = format!("sh -c {}", rtk_sh::quote(&line));
        assert!(guard(&line).is_some(), "{line}");
    }
}

#[test]
fn a_nul_hides_nothing() {
    assert!(guard("git re\0set --hard").is_some());
    assert!(guard("git push --for\0ce").is_some());
}

#[test]
fn an_argv_is_not_expanded_again() {
    let guard_argv = |argv: &[&str]| guard(&join(argv));
    assert!(guard_argv(&["sudo", "rm", "-rf", "/home/ana"]).is_some());
    assert!(guard_argv(&["sh", "-c", "git reset --hard"]).is_some());
    assert!(guard_argv(&["rm", "-rf", "~"]).is_none());
    assert!(guard_argv(&["echo", "$(git reset --hard)"]).is_none());
}

#[test]
fn a_refusal_names_a_safer_way() {
    assert!(guard("git push -f").unwrap().to_string().contains("--force-with-lease"));
    assert!(guard("git reset --hard").unwrap().safer.contains("git stash"));
}

/// The home is `/srv/ana`, a link to `/data/ana`. So is `/work/home`.
struct Links;

impl Disk for Links {
    fn real_path(&self, path: &str) -> Option<String> {
        Some(path.replace("/srv/ana", "/data/ana").replace("/work/home", "/data/ana"))
    }
}

#[test]
fn the_working_folder_and_the_real_home_count() {
    let is_refused = |folder, line| {
        Line::new(line, Place { folder: Some(folder), home: Some("/srv/ana"), disk: &Links })
            .refusal()
            .is_some()
    };
    for (folder, line) in [
        ("/work", "rm -rf /srv/ana"),
        ("/work", "rm -rf /data/ana/"),
        ("/work", "rm -rf /srv"),
        ("/work", "rm -rf /data/*"),
        ("/work", "rm -rf home/*"),
        ("/work", "cd /srv && rm -r ana"),
        ("/work", "cd .. && rm -rf *"),
        ("/work", "rm -rf ~/../ana"),
        ("/work", "find /srv/ana -type f -exec rm {} +"),
        ("/work", "find ~ -type f -print0 | xargs -0 rm -f"),
        ("/data/ana", "rm -rf *"),
        ("/data/ana", "rm -rf ./* .[!.]*"),
        ("/data/ana", "rm -rf \"$PWD\""),
        ("/data/ana", "rm -rf \"$(pwd)\"/*"),
        ("/data/ana", "find -delete"),
        ("/data/ana", "find . -name '*' -delete"),
        ("/data/ana", "(cd app && make); sudo sh -c 'rm -rf *'"),
        ("/data/ana", "cd app; cd -; rm -rf *"),
        ("/data/ana", "pushd app; cd src; popd; rm -rf *"),
        ("/data/ana/app", "rm -rf ../*"),
        ("/data/ana/app", "cd .. && rm -rf *"),
        ("/", "rm -rf *"),
    ] {
        assert!(is_refused(folder, line), "{line} in {folder}");
    }
    for (folder, line) in [
        ("/work", "rm -rf * /srv/ana/app /srv/anabel /srv/other"),
        ("/work", "rm -rf home"),
        ("/work", "pushd ~; cd app; popd; rm -rf *"),
        ("/data/ana", "rm -rf app/* build *.tmp '*'"),
        ("/data/ana", "cd app && rm -rf *"),
        ("/data/ana", "cd \"$(mktemp -d)\" && rm -rf *"),
        ("/data/ana", "rm -rf \"$dir\"/.."),
        ("/data/ana", "find . -name '*.pyc' -delete"),
        ("/data/ana", "find . -type f -mtime +9 | xargs rm"),
        ("/data/ana", "find . -type d -delete"),
        ("/data/ana/app", "rm -rf * ../app"),
    ] {
        assert!(!is_refused(folder, line), "{line} in {folder}");
    }
}
