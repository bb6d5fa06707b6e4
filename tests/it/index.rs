//! `rtk index`, and which folder counts as the project.

use crate::sandbox::Sandbox;

#[test]
fn it_reports_and_leaves_git_status_alone() {
    let sandbox = Sandbox::with(&[("src/a.py", "def one(): pass\n")]);
    sandbox.bash("git init -q");
    assert!(sandbox.rtk(&["index", "status"]).stdout.starts_with("no index yet"));
    assert!(sandbox.bash("cd src && rtk index run").stdout.ends_with("1 added, 0 changed, 0 removed\n"));
    assert_eq!(sandbox.bash("git status --porcelain").stdout, "?? src/\n");
    assert!(
        sandbox
            .rtk(&["index", "status"])
            .stdout
            .contains("up to date\n1 text files, 1 lines\nparsed: 1 Python")
    );
    sandbox.write("b.rs", "");
    assert!(sandbox.rtk(&["index", "status", "--json"]).stdout.contains("\"pending\":1"));
}

#[test]
fn outside_git_a_subfolder_finds_the_index_above_it() {
    let sandbox = Sandbox::with(&[("src/a.py", "")]);
    sandbox.rtk(&["index", "run", "src"]);
    assert!(sandbox.bash("cd src && rtk index run").stdout.contains("0 added"));
}

#[test]
fn nothing_is_left_in_the_project_even_if_the_data_folder_cannot_be_written() {
    let sandbox = Sandbox::with(&[("a.py", "def shipping(): pass\n")]);
    let line = "rtk map >/dev/null && rtk index run && find . -type f";
    for start in ["", "mkdir ~/tmp; export TMPDIR=~/tmp XDG_DATA_HOME=/dev/null/data;"] {
        let shown = sandbox.bash(&format!("{start} {line}")).succeeded();
        assert!(shown.ends_with("0 added, 0 changed, 0 removed\n./a.py\n"), "{shown}");
    }
    assert_eq!(sandbox.rtk(&["map"]).succeeded(), sandbox.rtk(&["memory", "explore"]).succeeded());
}

#[test]
fn the_home_folder_is_not_indexed() {
    let sandbox = Sandbox::new();
    let ran = sandbox.bash("cd && rtk index run");
    assert!(ran.code == 1 && ran.stderr.contains("is no project"), "{ran:?}");
    assert!(!sandbox.data().join("indexes").exists());
}
