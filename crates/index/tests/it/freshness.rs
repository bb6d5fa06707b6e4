//! Which files are indexed, and that the index is never stale, whatever stands in its way.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use rtk_index::{Place, Update, status};

use crate::project::Project;

impl Project {
    fn paths(&self) -> Vec<String> {
        self.query(|index| Ok(index.files()?.into_iter().map(|file| file.path).collect()))
    }

    /// The first symbol of `a.py`, and where the answer came from.
    fn symbol(&self) -> (String, Place) {
        self.query(|index| {
            Ok((
                index.outline(index.file_at("a.py")?.unwrap().id)?.symbols.remove(0).name,
                index.place.clone(),
            ))
        })
    }
}

fn small() -> Project {
    Project::with(&[("a.py", "def one(): pass\n"), ("docs/b.md", "# B\n")])
}

#[test]
fn ignored_binary_huge_and_minified_files_and_links_are_left_out() {
    let project = Project::with(&[
        (".gitignore", "*.log\n"),
        ("sub/.rtkignore", "private\n"),
        ("sub/private/x.py", ""),
        ("a.log", ""),
        ("node_modules/x/i.js", ""),
        ("target/debug/x.d", ""),
        ("src/target/mod.rs", ""),
        (".venv/pyvenv.cfg", ""),
        ("blob.bin", "\x7fELF\0\0\0\0\x01\0"),
        ("bundle.js", &"var a=1;".repeat(2_000)),
        ("huge.txt", &"line\n".repeat(500_000)),
    ]);
    symlink("/etc/passwd", project.root.join("link.txt")).unwrap();
    symlink("/etc", project.root.join("linked")).unwrap();
    assert_eq!(project.paths(), [".gitignore", "src/target/mod.rs", "sub/.rtkignore"]);
    let skipped = status(&project.root, &project.options()).unwrap().unwrap().skipped;
    assert_eq!(skipped.into_keys().collect::<Vec<_>>(), ["binary", "huge", "minified"]);
}

#[test]
fn only_what_changed_is_read_again() {
    let project = small();
    let update = || project.query(|index| Ok(index.update));
    assert_eq!(update(), Update { added: 2, ..Update::default() });
    assert_eq!(update(), Update::default());
    project.write("docs/new/c.md", "c");
    project.write("a.py", "def two(): pass\n");
    fs::remove_file(project.root.join("docs/b.md")).unwrap();
    assert_eq!(status(&project.root, &project.options()).unwrap().unwrap().pending, 3);
    assert_eq!(update(), Update { added: 1, changed: 1, removed: 1 });
}

#[test]
fn an_edit_of_the_same_size_and_time_is_seen() {
    let project = small();
    let written = project.root.join("a.py").metadata().unwrap().modified().unwrap();
    for round in 100..130 {
        project.write("a.py", format!("def f{round}(): pass\n"));
        File::options().write(true).open(project.root.join("a.py")).unwrap().set_modified(written).unwrap();
        assert_eq!(project.symbol().0, format!("f{round}"));
    }
}

#[test]
fn an_edited_ignore_file_counts_even_if_it_ignores_itself() {
    let project = small();
    project.write("docs/.gitignore", "*\n");
    std::thread::sleep(std::time::Duration::from_millis(50));
    assert_eq!(project.paths(), ["a.py"]);
    assert_eq!(project.paths(), ["a.py"]);
    project.write("docs/.gitignore", ".gitignore\n");
    assert_eq!(project.paths(), ["a.py", "docs/b.md"]);
}

#[test]
fn a_damaged_index_is_rebuilt() {
    let project = small();
    let file = project.stored("index.db");
    for intact in [0, 8192] {
        project.symbol();
        let mut bytes = fs::read(&file).unwrap();
        bytes[intact..].fill(0x55);
        fs::write(&file, bytes).unwrap();
        assert_eq!(project.symbol(), ("one".into(), Place::File(file.clone())));
    }
}

#[test]
fn an_old_index_leaves_the_project_and_all_else_stays() {
    let project = small();
    let index = fs::read(project.stored("index.db")).unwrap();
    let old = project.root.join(".rtk");
    assert!(!old.exists());
    let leave_old_index = || {
        project.write(".rtk/index.db", &index);
        project.write(".rtk/.gitignore", "*\n");
        for name in ["index.lock", "index.db-wal", "map-baseline-v1.json"] {
            project.write(old.join(name), "");
        }
    };
    leave_old_index();
    assert!(project.stored("map-baseline-v1.json").exists() && !old.exists());

    leave_old_index();
    project.write(".rtk/rtk.db", "notes");
    project.symbol();
    assert!(old.join("rtk.db").exists() && old.join(".gitignore").exists());
    assert_eq!(fs::read_dir(&old).unwrap().count(), 2);

    rusqlite::Connection::open(old.join("index.db"))
        .unwrap()
        .execute_batch("CREATE TABLE theirs (id)")
        .unwrap();
    project.symbol();
    assert!(old.join("index.db").exists());
}

#[test]
fn only_the_index_of_a_project_that_is_gone_expires() {
    let project = small();
    let (file, locations) = (project.stored("index.db"), project.options().locations);
    locations.expire();
    assert!(file.exists());
    fs::remove_dir_all(&project.root).unwrap();
    locations.expire();
    assert!(!file.exists());
}

const GIT: &str =
    "git() { command git -c user.name=a -c user.email=a@example.org -c protocol.file.allow=always \"$@\"; }";

impl Project {
    fn shell(&self, line: &str) {
        let mut shell = std::process::Command::new("sh");
        shell.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(&self.root);
        let ran = shell.args(["-ec", &format!("{GIT}; {line}")]).output().unwrap();
        assert!(ran.status.success(), "{ran:?}");
    }
}

#[test]
fn tracked_files_count_unless_rtkignore_names_them() {
    let project = Project::with(&[(".gitignore", "lib/\n*.log\n"), (".rtkignore", "private.py\n")]);
    project
        .shell("git init -q; mkdir lib target; touch lib/a.py lib/built.py lib/private.py target/b.c c.log");
    std::thread::sleep(std::time::Duration::from_millis(50));
    assert_eq!(project.paths(), [".gitignore", ".rtkignore"]);
    project.shell("git add -f lib/a.py lib/private.py target c.log");
    assert_eq!(project.paths()[2..], ["c.log", "lib/a.py", "target/b.c"]);
    project.shell("mv lib ../lib; ln -s ../lib lib; git rm -q --cached c.log");
    assert_eq!(project.paths()[2..], ["target/b.c"]);
}

#[test]
fn submodules_count_and_other_checkouts_do_not() {
    let project = Project::with(&[("a.py", ""), ("../library/b.py", ""), ("../library/.gitignore", "*")]);
    project.shell("cd ../library; git init -q; git add -f b.py; git commit -qm one");
    project.shell("git init -q; git add .; git commit -qm one; git worktree add -q added; git add .");
    project.shell("git submodule -q add ../library sub; git worktree add -q trees/w; git clone -q . clone");
    project.write("sub/.gitignore", "*");
    assert_eq!(project.paths(), [".gitmodules", "a.py", "sub/b.py"]);
}

#[test]
fn a_plain_folder_of_clones_has_each_once() {
    let project = Project::with(&[("one/a.py", "")]);
    project.shell("cd one; git init -q; git add .; git commit -qm one; git worktree add -q ../copy");
    assert_eq!(project.paths(), ["one/a.py"]);
}

#[test]
fn a_query_is_answered_while_another_process_holds_the_lock() {
    let project = small();
    project.symbol();
    let lock = File::open(project.stored("index.lock")).unwrap();
    lock.lock().unwrap();
    project.write("a.py", "def two(): pass\n");
    assert_eq!(project.symbol(), ("two".into(), Place::Temporary));
}

#[test]
fn a_location_that_cannot_be_written_gives_way_to_the_next() {
    let project = small();
    project.write(&project.locations[0], "a file, so that root cannot write there either");
    assert!(project.stored("index.db").starts_with(&project.locations[1]));
    fs::remove_dir_all(&project.locations[1]).unwrap();
    symlink(&project.root, &project.locations[1]).unwrap();
    assert_eq!(project.symbol(), ("one".into(), Place::Temporary));
}

#[test]
fn an_index_that_came_with_the_project_is_not_believed_or_followed() {
    let (theirs, ours) = (small(), small());
    theirs.symbol();
    ours.write(".rtk/index.db", fs::read(theirs.stored("index.db")).unwrap());
    assert_eq!(ours.query(|index| Ok(index.update.added)), 2);

    let linked = small();
    linked.write(".rtk/.gitignore", "*");
    symlink(theirs.root.join("a.py"), linked.root.join(".rtk/index.db")).unwrap();
    linked.symbol();
    assert_eq!(fs::read_to_string(theirs.root.join("a.py")).unwrap(), "def one(): pass\n");
}

#[test]
fn no_secret_is_stored() {
    let token = format!("gh{}_{}", "p", "Zr8Kq2Vx7Lm4Nb9Tc3Wd6Yf1Hs5Gj0PaEu2R");
    let project = Project::with(&[("a.py", &format!("def login(key='{token}'): pass\n"))]);
    assert!(project.query(|index| Ok(index.text("a.py"))).unwrap().contains("[REDACTED_API_KEY]"));
    let stored = String::from_utf8_lossy(&fs::read(project.stored("index.db")).unwrap()).to_lowercase();
    assert!(stored.contains("login") && !stored.contains(&token[4..].to_lowercase()));
}
