//! The store of vectors, with a stand-in for the model that knows two subjects.

use std::cell::RefCell;
use std::fs;

use rtk_index::search::{SearchRequest, Vectors, chunks_of, search};
use rtk_index::{Error, with_index};

use crate::project::Project;

const SESSIONS: &str = "def renew_session():\n    pass\n\n\ndef close():\n    pass\n";
const SHAPES: &str = "def draw_circle():\n    pass\n";

fn project() -> Project {
    Project::with(&[("a.py", SESSIONS), ("ui/b.py", SHAPES), ("data.json", "{\"renew\": 1}")])
}

fn vector(text: &str) -> Vec<f32> {
    ["renew", "circle"].iter().map(|word| f32::from(text.contains(word))).collect()
}

/// Brings the vectors up to date, and returns what had to be embedded for that.
fn embedded(project: &Project, edition: &str) -> Vec<String> {
    let texts = RefCell::new(Vec::new());
    project.query(|index| {
        let embed = |batch: &[&str]| {
            texts.borrow_mut().extend(batch.iter().map(|&text| text.to_owned()));
            Ok::<_, Error>(batch.iter().map(|text| vector(text)).collect())
        };
        Vectors::open(index, edition, usize::MAX)?.unwrap().fill(embed, &|_, _| {})
    });
    texts.into_inner()
}

fn found(project: &Project, request: SearchRequest, meaning: &str) -> Vec<String> {
    project.query(|index| {
        let nearest = Vectors::open(index, "one", 0)?.unwrap().nearest(&request, &vector(meaning))?;
        let hits = search(index, &SearchRequest { other_ranking: &nearest, ..request })?;
        Ok(hits.into_iter().map(|hit| hit.path).collect())
    })
}

#[test]
fn only_changed_chunks_are_embedded_again() {
    let project = project();
    assert_eq!(embedded(&project, "one").len(), 5);
    assert!(embedded(&project, "one").is_empty());

    project.write("a.py", format!("\n\n{}", SESSIONS.replace("close", "closeAll")));
    assert_eq!(embedded(&project, "one"), ["renew session close all", "close all pass"]);

    let options = rtk_index::Options { rebuild: true, ..project.options() };
    with_index(&project.root, &options, |_| Ok(())).unwrap();
    assert!(embedded(&project, "one").is_empty(), "they outlast the index");
    assert_eq!(embedded(&project, "another model").len(), 5);
}

#[test]
fn vectors_find_what_words_do_not_within_scope_and_rules() {
    let project = project();
    embedded(&project, "one");
    let request = SearchRequest::new("xylophone");
    assert_eq!(found(&project, request, "renew"), ["a.py"]);
    assert_eq!(found(&project, request, "circle"), ["ui/b.py"]);
    assert!(found(&project, SearchRequest { scope: "ui", ..request }, "renew").is_empty());
    assert!(
        found(&project, SearchRequest { may_read: &|path| path != "a.py", ..request }, "renew").is_empty()
    );

    fs::remove_file(project.root.join("a.py")).unwrap();
    assert!(found(&project, request, "renew").is_empty());
}

#[test]
fn cards_come_before_chunks_and_source_before_tests() {
    let project = Project::with(&[("tests/test_auth.py", SESSIONS), ("ui/shapes.py", SHAPES)]);
    let texts = embedded(&project, "one");
    let first =
        ["ui shapes draw circle", "tests test auth renew session close", "ui shapes draw circle pass"];
    assert_eq!((&texts[..3], texts.len()), (&first.map(String::from)[..], 5));
}

/// Three files that the words `open heavy door` rank alike, so by their paths, and one that shares no word.
fn doors() -> Project {
    let door = "def open_door():\n    pass\n";
    Project::with(&[("a.py", door), ("b.py", door), ("c.py", door), ("d.py", SHAPES)])
}

fn fused(project: &Project, query: &str, similarities: &[(&str, f32)]) -> String {
    project.query(|index| {
        let mut other_ranking = Vec::new();
        for &(path, similarity) in similarities {
            other_ranking.push((chunks_of(index, index.file_at(path)?.unwrap().id)?[0].id, similarity));
        }
        let hits =
            search(index, &SearchRequest { other_ranking: &other_ranking, ..SearchRequest::new(query) })?;
        assert!(hits.is_sorted_by(|a, b| a.score >= b.score));
        Ok(hits.iter().map(|hit| &hit.path[..1]).collect())
    })
}

#[test]
fn a_file_without_vectors_keeps_its_place() {
    let project = doors();
    assert_eq!(fused(&project, "open heavy door", &[]), "abc");
    assert_eq!(fused(&project, "open heavy door", &[("c.py", 0.9)]), "abc");
    assert_eq!(fused(&project, "open heavy door", &[("a.py", 0.1)]), "abc");
    assert_eq!(fused(&project, "open heavy door", &[("c.py", 0.9), ("a.py", 0.1)]), "cba");
}

#[test]
fn meaning_displaces_neither_a_name_nor_a_quote() {
    let project = doors();
    let similarities = [("d.py", 0.9), ("c.py", 0.3), ("b.py", 0.2), ("a.py", 0.1)];
    assert_eq!(fused(&project, "open heavy door", &similarities), "dcba");
    assert_eq!(fused(&project, "open door", &similarities), "acbd");
    assert_eq!(fused(&project, "heavy open_door", &[("d.py", 0.9), ("a.py", 0.4)]), "abcd");
    assert_eq!(fused(&project, "open_door", &similarities), "abcd");
    assert_eq!(fused(&project, "draw circle", &[("a.py", 0.9), ("d.py", 0.1)]), "da");
}

#[test]
fn cards_rank_every_file_while_the_chunks_are_still_being_embedded() {
    let many: String =
        (0..200).map(|number| format!("def renew_{}():\n    pass\n", "x".repeat(number % 70))).collect();
    let project = Project::with(&[("many.py", &many), ("ui/shapes.py", SHAPES)]);
    let hits = project.query(|index| {
        let mut vectors = Vectors::open(index, "one", usize::MAX)?.unwrap();
        let batches = RefCell::new(0);
        let first_batch_only = |batch: &[&str]| match batches.replace(1) {
            0 => Ok(batch.iter().map(|text| vector(text)).collect()),
            _ => Err(Box::<dyn std::error::Error>::from("interrupted")),
        };
        assert!(vectors.fill(first_batch_only, &|_, _| {}).is_err());
        let request = SearchRequest::new("round figure");
        search(
            index,
            &SearchRequest { other_ranking: &vectors.nearest(&request, &vector("circle"))?, ..request },
        )
    });
    assert_eq!(hits[0].path, "ui/shapes.py");
}

#[test]
fn a_bounded_survey_stops_reading_and_still_has_the_vectors_that_exist() {
    let project = project();
    let survey = |most| {
        project.query(|index| {
            Ok(Vectors::open(index, "one", most)?.map(|it| (it.missing(), it.percent_made())).unwrap())
        })
    };
    assert!(survey(0).0 < 5);
    assert_eq!(survey(5), (5, 0));
    embedded(&project, "one");
    project.write("0.py", "def first_of_all(): pass\n");
    assert_eq!(survey(0), (2, 71));
    assert_eq!(found(&project, SearchRequest::new("xylophone"), "circle")[0], "ui/b.py");
}

#[test]
fn vectors_of_a_model_that_was_replaced_meanwhile_are_not_stored() {
    let project = project();
    let open = |edition| project.query(|index| Vectors::open(index, edition, usize::MAX)).unwrap();
    let (mut earlier, later) = (open("one"), open("two"));
    let embed = |batch: &[&str]| Ok(batch.iter().map(|text| vector(text)).collect());
    assert!(matches!(earlier.fill(embed, &|_, _| {}), Err(Error::OtherModel)));
    assert_eq!(open("two").missing(), later.missing());
}

#[test]
fn a_damaged_store_starts_afresh() {
    let project = project();
    embedded(&project, "one");
    project.write(project.stored("vectors.db"), "not a database ".repeat(100));
    assert_eq!(embedded(&project, "one").len(), 5);
}

#[cfg(unix)]
#[test]
fn a_link_in_the_stores_place_is_not_followed() {
    let project = project();
    project.write(project.stored("theirs"), "");
    std::os::unix::fs::symlink("theirs", project.stored("vectors.db")).unwrap();
    assert_eq!(embedded(&project, "one").len(), 5);
    assert!(fs::read(project.stored("theirs")).unwrap().is_empty());
}

#[test]
fn vectors_come_along_from_the_projects_folder_and_from_a_read_only_one() {
    let project = project();
    embedded(&project, "one");
    project.write(".rtk/vectors.db", fs::read(project.stored("vectors.db")).unwrap());
    fs::remove_dir_all(&project.locations[0]).unwrap();
    assert!(embedded(&project, "one").is_empty() && !project.root.join(".rtk/vectors.db").exists());

    let lock = project.stored("index.lock");
    fs::remove_file(&lock).and_then(|()| fs::create_dir(&lock)).unwrap();
    assert!(embedded(&project, "one").is_empty());
    assert!(project.stored("vectors.db").starts_with(&project.locations[1]));
}
