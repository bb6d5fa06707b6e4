//! `rtk symbols`, `rtk impact` and `rtk deps FILE`, as their user reads them.

use crate::sandbox::Sandbox;

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("src/shapes.py", "def area(): pass\nclass Shape:\n    def area(self): pass\n");
    sandbox.write("src/app.py", "from shapes import Shape\ndef main(x):\n    Shape().area()\n    x.area()\n");
    sandbox.write("tests/test_app.py", "from app import main\ndef test_main(): main(1)\n");
    sandbox.bash("git init -q");
    sandbox
}

#[test]
fn impact_does_not_call_a_function_untested_when_it_cannot_know() {
    let sandbox = project();
    sandbox.write("src/odd.py", "class Odd:\n    def __eq__(self, other): return same()\ndef same(): pass\n");
    sandbox.write("tests/test_odd.py", "from odd import Odd\ndef test_equal(): assert Odd() == Odd()\n");
    let view = sandbox.bash("rtk impact same").stdout;
    assert!(
        view.contains("by a guess:\n  tests/test_odd.py:2 test_equal") && !view.contains("0 tests"),
        "{view}"
    );
}

#[test]
fn the_only_verb_may_be_left_out() {
    let sandbox = project();
    for (short, full) in [
        ("symbols --kind function area", "symbols find --kind function area"),
        ("impact Shape.area", "impact analyze Shape.area"),
    ] {
        let ran = sandbox.bash(&format!("rtk {short}"));
        assert_eq!((ran.code, ran.stdout), (0, sandbox.bash(&format!("rtk {full}")).stdout));
    }
}

#[test]
fn symbols_impact_and_deps_answer_in_text_and_json() {
    let sandbox = project();
    let text = |line| sandbox.bash(line).stdout;
    assert_eq!(text("rtk symbols find area --kind function"), "src/shapes.py:1 function area: def area()\n");
    assert!(
        text("rtk impact analyze Shape.area").contains("tests:\n  tests/test_app.py:2 test_main -> main\n")
    );
    assert_eq!(
        text("rtk deps src/app.py"),
        "src/app.py imports 1 file\n  src/shapes.py\nimported by 1 file\n  tests/test_app.py\n"
    );
    assert!(text("rtk deps src/app.py --json").contains(r#""imports":["src/shapes.py"]"#));
}
