use rtk_index::search::{self, Hit, SearchRequest};

use crate::project::Project;

const RENEW: &str = "def renew_session(user):\n    user.expiry = later()\n    return user\n";
const REFRESH: &str = "export function refreshAuthToken(client) {\n  return client.post('/again');\n}\n";

fn hits(project: &Project, request: SearchRequest) -> Vec<Hit> {
    project.query(|index| search::search(index, &request))
}

fn paths(project: &Project, query: &str) -> Vec<String> {
    hits(project, SearchRequest::new(query)).into_iter().map(|hit| hit.path).collect()
}

#[test]
fn finds_split_identifiers_and_then_other_words_for_them() {
    let project = Project::with(&[("a.py", RENEW), ("b.ts", REFRESH), ("c.py", "def draw():\n    pass\n")]);
    assert_eq!(paths(&project, "auth token refresh"), ["b.ts", "a.py"]);
    assert_eq!(paths(&project, "where are sessions renewed?")[0], "a.py");
    assert!(paths(&project, "zebra").is_empty());
}

#[test]
fn a_snippet_is_verbatim_and_names_its_definition() {
    let text = "class Store:\n    def open(self):\n        pass\n\n    def trim(self):\n\t\t# Evict  the oldest.\n\t\tpass\n";
    let project = Project::with(&[("store.py", &text.replace('\t', "    "))]);
    let snippet = hits(&project, SearchRequest::new("evicting oldest")).remove(0).snippets.remove(0);
    assert_eq!((snippet.symbol.as_deref(), snippet.start_line, snippet.end_line), (Some("Store.trim"), 5, 7));
    assert_eq!((snippet.lines[0].number, &*snippet.lines[0].text), (6, "        # Evict  the oldest."));
}

#[test]
fn a_definition_comes_before_its_uses() {
    let project = Project::with(&[
        ("a.py", "from z import load_plan\n\ndef go():\n    load_plan(1)\n    load_plan(2)\n"),
        ("z.py", "def load_plan(number):\n    return read(number)\n"),
    ]);
    assert_eq!(paths(&project, "load_plan"), ["z.py", "a.py"]);
}

#[test]
fn source_comes_before_what_only_accompanies_it() {
    let generated = format!("# @generated\n{RENEW}");
    let project = Project::with(&[
        ("a/gen.py", &generated),
        ("a/notes.md", RENEW),
        ("a/words.po", RENEW),
        ("tests/a.py", RENEW),
        ("z.py", RENEW),
    ]);
    assert_eq!(paths(&project, "renew session")[0], "z.py");
    assert_eq!(paths(&project, "renew session tests")[0], "tests/a.py");
}

#[test]
fn any_script_and_any_punctuation_may_be_asked_for() {
    let project =
        Project::with(&[("ru.txt", "Обновить Токен\n"), ("zh.txt", "这里刷新令牌。\n"), ("a.py", RENEW)]);
    assert_eq!(paths(&project, "токен"), ["ru.txt"]);
    assert_eq!(paths(&project, "令牌"), ["zh.txt"]);
    assert_eq!(paths(&project, "\"renew* NEAR( ^col: ' OR --\0"), ["a.py"]);
    assert_eq!(paths(&project, &"expiry ".repeat(10_000)), ["a.py"]);
    assert!(paths(&project, "").is_empty());
}

#[test]
fn edits_are_seen_and_other_files_keep_their_chunks() {
    let project = Project::with(&[("a.py", RENEW), ("b.ts", REFRESH), ("c.txt", "expiry\n")]);
    let chunks = || project.query(|index| search::chunks_of(index, index.file_at("b.ts")?.unwrap().id));
    let before = chunks();
    project.write("a.py", "def polish_lens():\n    pass\n");
    std::fs::remove_file(project.root.join("c.txt")).unwrap();
    assert!(paths(&project, "expiry").is_empty());
    assert_eq!(paths(&project, "polishing"), ["a.py"]);
    assert_eq!((before.len(), chunks()), (1, before));
}

#[test]
fn a_scope_is_a_whole_folder_and_refused_files_are_not_named() {
    let project = Project::with(&[("app/a.py", RENEW), ("app/b.py", RENEW), ("apple/c.py", RENEW)]);
    let request =
        SearchRequest { scope: "app", may_read: &|path| path != "app/a.py", ..SearchRequest::new("expiry") };
    assert_eq!(hits(&project, request).iter().map(|hit| &hit.path).collect::<Vec<_>>(), ["app/b.py"]);
    let found = project.query(|index| search::find_text(index, &request, 9));
    assert_eq!((found.total, &*found.lines[0].path), (1, "app/b.py"));
}

#[test]
fn another_ranking_brings_in_files_that_share_no_word() {
    let project = Project::with(&[("a.py", RENEW), ("b.py", "def polish_lens():\n    pass\n")]);
    let hits = project.query(|index| {
        let chunk = search::chunks_of(index, index.file_at("b.py")?.unwrap().id)?[0].id;
        search::search(
            index,
            &SearchRequest { other_ranking: &[(chunk, 0.7)], ..SearchRequest::new("expiry") },
        )
    });
    assert_eq!(hits.len(), 2);
    assert_eq!(hits[1].snippets[0].lines[0].text, "def polish_lens():");
}

#[test]
fn a_literal_is_found_counted_and_kept_in_view() {
    let long = format!("{}a.b(X){}\n", "é ".repeat(150), " é".repeat(150));
    let project = Project::with(&[("a.txt", &long), ("b.txt", "a.b(x)\naxb(x)\nA.B(X)\n")]);
    let find = |text: &str| project.query(|index| search::find_text(index, &SearchRequest::new(text), 2));
    let found = find("a.b(x)");
    assert_eq!((found.total, found.lines.len(), find("A.B").total), (3, 2, 1));
    let cut = &found.lines[0].line.text;
    assert!(cut.starts_with('…') && cut.contains("a.b(X)") && cut.ends_with('…'), "{cut}");
}

#[test]
fn of_two_like_files_the_one_that_a_good_answer_calls_comes_first() {
    let project = Project::with(&[
        ("a.py", "def fold_left(x):\n    return x.lantern\n"),
        ("b.py", "def fold_right(x):\n    return x.lantern\n"),
        ("c.py", "def go(x):\n    return fold_right(x.lantern, x.y, x.other, x.more)\n"),
    ]);
    assert_eq!(paths(&project, "lantern")[..2], ["b.py", "a.py"]);
}

#[test]
fn a_name_is_found_by_the_words_that_it_shortens_or_runs_together() {
    let project = Project::with(&[
        ("a.py", "def pick(x):\n    return x.errmsg\n"),
        ("b.py", "def pick(x):\n    return x.tmpdir\n"),
        ("c.py", "class Tokenizer:\n    parser = 1\n"),
        ("d.py", "def pick(x):\n    return x.calib\n"),
    ]);
    for (query, path) in [
        ("error message", "a.py"),
        ("temporary directory", "b.py"),
        ("parsing", "c.py"),
        ("calibration", "d.py"),
    ] {
        assert_eq!(paths(&project, query), [path], "{query}");
    }
}

#[test]
fn a_script_comes_after_source_unless_it_is_asked_for() {
    let project = Project::with(&[("a.bat", RENEW), ("scripts/a.py", RENEW), ("z.py", RENEW)]);
    assert_eq!(paths(&project, "renew session")[0], "z.py");
    assert_eq!(paths(&project, "renew session script")[0], "scripts/a.py");
}

#[test]
fn a_path_or_a_message_among_other_words_counts_as_such() {
    let project = Project::with(&[
        ("lamp/oil.py", "def go():\n    fail('wick is not in the holder')\n"),
        ("oil/lamp.py", "def go():\n    fail('the holder is not in wick')\n"),
    ]);
    for (query, path) in [
        ("it fails in /srv/app/oil/lamp.py:2 at night", "oil/lamp.py"),
        ("it fails in lamp/oil.py at night", "lamp/oil.py"),
        ("oil.lamp fails at night", "oil/lamp.py"),
        ("why do I get the holder is not in wick at night", "oil/lamp.py"),
        ("why do I get wick is not in the holder at night", "lamp/oil.py"),
    ] {
        assert_eq!(paths(&project, query)[0], path, "{query}");
    }
}

#[test]
fn an_answer_says_when_the_project_has_little_of_the_query() {
    let project = Project::with(&[("a.py", RENEW), ("b.ts", REFRESH)]);
    let answer = |query| search::render(&hits(&project, SearchRequest::new(query)));
    assert!(answer("bluetooth pairing dialog for a user").starts_with("[weak matches"));
    assert!(answer("renew the session of a user").starts_with("a.py"));
    assert!(answer("later").starts_with("a.py"));
}
