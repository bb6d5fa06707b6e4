//! Packs, read back by a real XML parser.

use rtk_index::Scope;
use rtk_index::pack::{self, Form, Limit, OverLimit, Pack, PackRequest};

use crate::project::Project;

fn packed(project: &Project, form: Form, limit: Option<Limit>) -> Result<Pack, OverLimit> {
    let scope = Scope { path: "", may_read: &|path| !path.starts_with("private/") };
    project.query(|index| pack::pack(index, &PackRequest { scope, form, limit, shown: &str::to_owned }))
}

/// Each file's path, own form and text.
fn files(pack: &Pack) -> Vec<(String, String, String)> {
    let document = roxmltree::Document::parse(&pack.xml).unwrap();
    let files = document.root_element().children().filter(|node| node.has_tag_name("file"));
    let own = |text: Option<&str>| text.unwrap_or_default().to_owned();
    files.map(|file| (own(file.attribute("path")), own(file.attribute("form")), own(file.text()))).collect()
}

fn module(topic: &str) -> String {
    let body: String = (0..30).map(|step| format!("    total = total * {step} + len(text)\n")).collect();
    format!("def {topic}(text):\n    \"\"\"About {topic}.\"\"\"\n    total = 0\n{body}    return total\n")
}

fn library() -> Project {
    let project = Project::with(&[("tests/test_all.py", &module("test_all"))]);
    for topic in ["archive", "billing", "cache", "dates", "export", "zebra"] {
        project.write(format!("lib/{topic}.py"), module(topic));
    }
    project
}

#[test]
#[cfg(unix)]
fn any_name_and_content_comes_back_from_a_parser() {
    let (name, text) = ("a \"b\" <c> & 'd'\n\te]]>.txt", "x]]>y]]]]>>\n<![CDATA[ &amp; </file>\rz]]");
    let project = Project::with(&[
        (name, text),
        ("b\u{1}.txt", &format!("{}\u{1b}[0m\u{ffff}\n", "plain ".repeat(50))),
    ]);
    let pack = packed(&project, Form::Full, None).unwrap();
    let files = files(&pack);
    assert_eq!((files[0].0.as_str(), files[0].2.as_str()), (name, text));
    assert_eq!(files[1].0, "b␁.txt");
    assert!(files[1].2.ends_with("␛[0m\u{fffd}\n") && pack.xml.contains("replaced-characters=\"3\""));
}

#[test]
#[cfg(unix)]
fn what_is_left_out_is_counted_and_nothing_leaks() {
    let project =
        Project::with(&[("a.py", "x = 1\n"), ("private/key.txt", "hush"), (".env", "PASSWORD=hunter2\n")]);
    project.write("logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\0");
    std::fs::write(project.root.with_file_name("outside.txt"), "beyond").unwrap();
    std::os::unix::fs::symlink("../outside.txt", project.root.join("link.txt")).unwrap();
    let pack = packed(&project, Form::Full, None).unwrap();
    assert!(pack.xml.ends_with(
        "<skipped reason=\"binary\" files=\"1\"/>\n<skipped reason=\"denied\" files=\"1\"/>\n</pack>\n"
    ));
    assert!(["hush", "hunter2", "beyond"].iter().all(|secret| !pack.xml.contains(secret)), "{}", pack.xml);
    assert!(pack.xml.contains("PASSWORD"));
}

#[test]
fn strip_and_skeleton_cover_files_with_no_grammar() {
    let prose = "Words of a long paragraph.\n\n\n".repeat(20);
    let project = Project::with(&[
        ("a.py", "# note\n\ndef f():\n    \"\"\"Doc.\"\"\"\n\n\n    return '# kept'\n"),
        ("b.md", &format!("# Title\n{prose}")),
        ("c.kt", &format!("fun go(n: Int) {{\n{}}}\n", "    step(n)\n".repeat(30))),
        ("d.po", &prose),
    ]);
    let stripped = files(&packed(&project, Form::Stripped, None).unwrap());
    assert_eq!(stripped[0].2, "def f():\n    \"\"\"Doc.\"\"\"\n\n    return '# kept'\n");
    assert_eq!(stripped[3].2, prose);
    let skeleton = files(&packed(&project, Form::Skeleton, None).unwrap());
    assert_eq!(skeleton[0].2, "def f():\n    \"\"\"Doc.\"\"\"\n");
    assert!(skeleton[1].2.contains("# Title") && !skeleton[1].2.contains("Words"));
    assert_eq!((skeleton[2].2.as_str(), skeleton[3].1.as_str()), ("fun go(n: Int)\n", "name"));
}

#[test]
fn the_limit_is_the_exact_count_of_the_document() {
    let project = library();
    project.write("lib/large.py", module("large").repeat(3));
    let tokens = rtk_tokens::count(&packed(&project, Form::Full, None).unwrap().xml);
    assert_eq!(packed(&project, Form::Full, Some(Limit::Fail { tokens })).unwrap().tokens, Some(tokens));
    let over = packed(&project, Form::Full, Some(Limit::Fail { tokens: tokens - 1 })).unwrap_err();
    assert_eq!((over.tokens, over.largest[0].0.as_str()), (tokens, "lib/large.py"));
}

#[test]
fn a_fit_meets_every_limit_and_accounts_for_every_file() {
    let project = library();
    for focus in [None, Some("zebra")] {
        for tokens in [20, 45, 90, 130, 200, 330, 700, 1_500, 2_600, 9_000] {
            let pack = packed(&project, Form::Full, Some(Limit::Fit { tokens, focus })).unwrap();
            assert_eq!(pack.tokens, Some(rtk_tokens::count(&pack.xml)));
            assert!(pack.tokens.unwrap() <= tokens);
            assert_eq!(files(&pack).len() + pack.skipped.get(pack::OVER_LIMIT).map_or(0, Vec::len), 7);
        }
    }
    assert!(packed(&project, Form::Full, Some(Limit::Fit { tokens: 3, focus: None })).is_err());
}

#[test]
fn the_focus_and_then_the_source_stay_whole_longest() {
    let project = library();
    let whole = |tokens, focus| {
        let files = files(&packed(&project, Form::Full, Some(Limit::Fit { tokens, focus })).unwrap());
        files.into_iter().filter(|(_, form, _)| form.is_empty()).map(|(path, ..)| path).collect::<Vec<_>>()
    };
    assert_eq!(whole(700, Some("zebra")), ["lib/zebra.py"]);
    let all = rtk_tokens::count(&packed(&project, Form::Full, None).unwrap().xml);
    let kept = whole(all - 1, None);
    assert!(kept.len() == 6 && kept.iter().all(|path| path.starts_with("lib/")), "{kept:?}");
}

#[test]
fn the_file_that_others_import_stays_whole_longest() {
    let project = library();
    for topic in ["archive", "billing", "cache"] {
        project.write(format!("lib/{topic}.py"), format!("from lib import zebra\n{}", module(topic)));
    }
    let files = files(&packed(&project, Form::Full, Some(Limit::Fit { tokens: 800, focus: None })).unwrap());
    let whole: Vec<_> = files.iter().filter(|(_, form, _)| form.is_empty()).map(|(path, ..)| path).collect();
    assert_eq!(whole, ["lib/zebra.py"]);
}
