//! The symbol graph, on Python. A line that must be found ends in `# ref`, `# guess` or `# via`.

use rtk_code::Kind;
use rtk_index::graph::{self, Answer, ImportGraph, Query};

use crate::project::Project;

fn query(name: &str) -> Query<'_> {
    Query { name, kind: None, folder: "", max: 100, may_read: &|_| true }
}

fn found<T: std::fmt::Debug>(answer: Answer<T>) -> T {
    match answer {
        Answer::Found(found) => found,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn check(name: &str, files: &[(&str, &str)]) {
    let all = found(Project::with(files).query(|index| graph::references(index, &query(name))));
    let mark = |it: &graph::Reference| {
        if it.via.is_some() {
            "via"
        } else if it.guess {
            "guess"
        } else {
            "ref"
        }
    };
    let mut got: Vec<_> =
        all.references.iter().map(|it| format!("{}:{} {}", it.path, it.line, mark(it))).collect();
    let mut marked = Vec::new();
    for (path, text) in files {
        let marks =
            (1..).zip(text.lines()).filter_map(|(line, text)| Some((line, text.rsplit_once("# ")?.1)));
        marked.extend(marks.map(|(line, mark)| format!("{path}:{line} {mark}")));
    }
    got.sort();
    marked.sort();
    assert_eq!(got, marked);
}

#[test]
fn a_function_is_followed_through_imports_aliases_and_re_exports() {
    let user = "\
from pkg import renamed # ref
import pkg.core
import pkg.core as c
from pkg import core
from pkg.core import *
from other import work as theirs
renamed() # ref
pkg.core.work() # ref
c.work() # ref
core.work() # ref
@work # ref
def decorated(): theirs()
text = f'{work()} work' # ref
";
    check(
        "core.work",
        &[
            ("src/pkg/__init__.py", "from .core import work as renamed # ref\n__all__ = ['renamed'] # ref\n"),
            ("src/pkg/core.py", "def work(): pass\n"),
            ("other.py", "def work(): pass\nwork()\n"),
            ("app.py", user),
        ],
    );
}

#[test]
fn a_local_of_the_same_name_is_no_reference() {
    let text = "\
def work(): pass
def parameter(work): return work()
def assigned_later():
    print(work)
    work = 1
def loops():
    for _, work in []: work()
def comprehension():
    [work for work in []]
    return work # ref
def keyword(x=work): # ref
    call(work=1)
    return lambda work: work
class Holder:
    work = work # ref
    def method(self): return work() # ref
";
    check("a.py:work", &[("a.py", text)]);
}

#[test]
fn a_method_is_told_from_others_by_its_receiver() {
    let text = "\
class Base:
    def run(self): pass
    def start(self): self.run() # via
class Job(Base):
    def run(self): super().run() # via
class Heir(Job):
    def go(self): self.run() # ref
    def run_up(self): super().run() # ref
class Sibling(Base):
    def go(self): self.run() # via
class Owner:
    def __init__(self): self.job = Job()
    @property
    def current(self): return self.job
def make(): return Heir()
def uses(typed: 'Job', jobs: dict[str, Job | None], pairs: list[tuple[Sibling, Job]], unknown):
    typed.run() # ref
    make().run() # ref
    Owner().current.run() # ref
    for _, job in jobs.items(): job.run() # ref
    for sibling, second in pairs:
        sibling.run() # via
        second.run() # ref
    unknown.run() # guess
    if isinstance(unknown, Job): unknown.run() # ref
import subprocess
subprocess.run()
";
    check("Job.run", &[("a.py", text)]);
}

#[test]
fn assigning_to_an_inherited_member_does_not_hide_it() {
    let text = "\
class Base:
    @property
    def code(self): pass
class Heir(Base):
    def reset(self): self.code = 0 # ref
class Own(Base):
    code = 1
Heir().code # ref
Own().code # via
";
    check("Base.code", &[("a.py", text)]);
}

#[test]
fn a_constructor_is_used_where_its_class_or_an_heir_is_called() {
    let text = "\
class A:
    def __init__(self): pass
class B(A): pass
class C(A):
    def __init__(self): super().__init__() # ref
A() # ref
B() # ref
C()
x: A
";
    check("A.__init__", &[("a.py", text)]);
}

#[test]
fn cycles_and_deep_nesting_end() {
    let deep = format!("from a import work # ref\nx = {}work(){} # ref\n", "[".repeat(900), "]".repeat(900));
    let chain = format!("class K(K): pass\nK(){}.work() # guess\n", ".next".repeat(390));
    check(
        "a.py:work",
        &[
            ("a.py", "from b import *\ndef work(): pass\n"),
            ("b.py", "from a import *\nfrom c import loop\nloop.work()\nwork() # ref\n"),
            ("c.py", "from b import loop\n"),
            ("deep.py", &deep),
        ],
    );
    check("A.work", &[("a.py", "class A:\n    def work(self): pass\n"), ("k.py", &chain)]);
}

#[test]
fn names_are_ambiguous_until_qualified() {
    let project = Project::with(&[("a.py", "def area(): pass\nclass Shape:\n    def area(self): pass\n")]);
    let refs = |name| project.query(|index| graph::references(index, &query(name)));
    assert!(matches!(refs("area"), Answer::Ambiguous(all) if all.total == 2));
    assert!(matches!(refs("volume"), Answer::NotFound));
    for (name, line) in
        [("Shape.area", 3), ("Shape::area", 3), ("a.py:area", 1), ("a.py:3:area", 3), ("shape", 2)]
    {
        assert_eq!(found(refs(name)).definition.line, line, "{name}");
    }
    let methods = Query { kind: Some(Kind::Method), ..query("area") };
    let all = project.query(|index| graph::find_symbols(index, &methods));
    assert_eq!(all.definitions.iter().map(|it| &it.signature).collect::<Vec<_>>(), ["def area(self)"]);
}

const CALLS: &[(&str, &str)] = &[
    ("lib.py", "import os\nclass A:\n    def low(self): pass\ndef mid(): A().low()\ndef vague(x): x.low()\n"),
    ("app.py", "from lib import mid, vague\ndef top(): mid()\ndef main(): top()\ndef far(): vague(1)\n"),
    ("tests/test_app.py", "import app\ndef test_top(): app.top()\ndef test_far(): app.far()\n"),
];

#[test]
fn impact_follows_sure_calls_and_counts_guesses() {
    let project = Project::with(CALLS);
    let impact = |depth| found(project.query(|index| graph::impact(index, &query("low"), depth)));
    let names = |list: &[graph::Caller]| -> Vec<_> {
        list.iter().map(|it| format!("{} {}", it.distance, it.name.as_deref().unwrap())).collect()
    };
    let all = impact(9);
    assert_eq!(names(&all.callers), ["1 mid", "2 top", "3 main"]);
    assert_eq!((names(&all.tests), all.guesses, all.has_more), (vec!["3 test_top".to_owned()], 1, false));
    assert_eq!((names(&impact(1).callers), impact(1).has_more), (vec!["1 mid".to_owned()], true));
    assert_eq!(names(&impact(1).tests), ["3 test_top"]);
}

#[test]
fn answers_follow_edits_and_leave_out_denied_files() {
    let project = Project::with(CALLS);
    let total = |query: &Query| found(project.query(|index| graph::references(index, query))).total;
    assert_eq!(total(&query("mid")), 2);
    assert_eq!(total(&Query { may_read: &|path| path != "app.py", ..query("mid") }), 0);
    project.write("app.py", "def mid(): pass\nmid()\n");
    assert_eq!(total(&query("lib.mid")), 0);
}

#[test]
fn imports_run_both_ways_and_give_importance() {
    let project = Project::with(CALLS);
    let of = |path| project.query(|index| graph::dependencies(index, path)).unwrap();
    assert_eq!(of("app.py").imports, ["lib.py"]);
    assert_eq!(of("app.py").imported_by, ["tests/test_app.py"]);
    assert_eq!(of("lib.py").external, ["os"]);
    let imports = project.query(ImportGraph::of);
    let importance = imports.importance();
    assert!(
        importance["lib.py"] > importance["app.py"] && importance["app.py"] > importance["tests/test_app.py"]
    );
}
