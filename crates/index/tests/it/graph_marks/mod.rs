//! The symbol graph on sources whose lines are marked, as in `// @Shape.area`, with the symbols that they use.

mod c;
mod csharp;
mod families;
mod go;
mod java;
mod javascript;
mod php;
mod ruby;
mod rust;

use std::collections::BTreeMap;

use rtk_index::graph::{self, Answer, Query};

use crate::project::Project;

/// Each symbol that is marked somewhere must be used on its marked lines and no others, without guesses.
#[track_caller]
fn check_marks(files: &[(&str, &str)]) {
    let mut marked = BTreeMap::<_, Vec<_>>::new();
    for (path, text) in files {
        for (line, text) in (1..).zip(text.lines()) {
            let comment = text.split_once("// @").or_else(|| text.split_once("# @"));
            let names = comment.into_iter().flat_map(|(_, names)| names.split(" @"));
            names.for_each(|name| marked.entry(name).or_default().push((path.to_string(), line, false)));
        }
    }
    assert!(!marked.is_empty());
    let project = Project::with(files);
    for (name, mut expected) in marked {
        let query = Query { name, kind: None, folder: "", max: 100, may_read: &|_| true };
        let answer = project.query(|index| graph::references(index, &query));
        let Answer::Found(found) = answer else { panic!("{name}: {answer:?}") };
        let mut got: Vec<_> = found.references.into_iter().map(|it| (it.path, it.line, it.guess)).collect();
        got.sort();
        expected.sort();
        assert_eq!(got, expected, "{name}");
    }
}

#[track_caller]
fn check_imports(files: &[(&str, &str)], path: &str, expected: &[&str]) {
    let found = Project::with(files).query(|index| graph::dependencies(index, path));
    assert_eq!(found.unwrap().imports, expected);
}
