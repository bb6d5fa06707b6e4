//! `rtk refs`, as its user reads it.

use crate::sandbox::Sandbox;

const SHAPES: &str = "\
def area(): pass
class Shape:
    def area(self): pass
class Disc(Shape):
    def area(self, rounded=False):
        total = super().area()
        return total
";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("src/shapes.py", SHAPES);
    sandbox.write(
        "src/app.py",
        "from shapes import Disc, area\ndef main(x):\n    Disc().area(rounded=True)\n    x.area()\n    area()\n",
    );
    sandbox.write("a_test.py", "from shapes import Shape\ndef test_it(): Shape().area()\n");
    sandbox.write("README.txt", "Pass rounded, or unrounded.\n");
    sandbox.bash("git init -q");
    sandbox
}

#[test]
fn a_name_gives_each_family_its_uses_with_tests_and_guesses_apart() {
    assert_eq!(
        project().bash("cd src && rtk refs area").stdout,
        "\
shapes.py:1 function area: def area()
2 references
app.py
 1: from shapes import Disc, area
 main 2-5
  5: area()
shapes.py:3 method Shape.area: def area(self)
shapes.py:5 method Disc.area: def area(self, rounded=False)
3 references
shapes.py
 Disc.area 5-7
  6: total = super().area()
app.py
 main 2-5
  3 via Disc.area: Disc().area(rounded=True)
in tests:
../a_test.py
 test_it 2-2
  2: def test_it(): Shape().area()
1 line with area on an unknown type, so guessed
app.py
 main 2-5
  4: x.area()
"
    );
}

#[test]
fn a_word_that_is_no_definition_gets_its_text_matches() {
    let view = project().rtk(&["refs", "rounded", "nowhere"]).stdout;
    assert!(view.starts_with("text matches of rounded: 3 lines\nsrc/app.py\n main 2-5\n  3: "), "{view}");
    assert!(view.contains(" Disc.area 5-7\n  5: def area") && view.contains("README.txt\n 1: "), "{view}");
    assert!(view.ends_with("no text matches nowhere\n"), "{view}");
}

#[test]
fn a_module_gives_the_uses_of_its_items() {
    let sandbox = project();
    for name in ["shapes", "src/shapes.py"] {
        let view = sandbox.rtk(&["refs", name]).stdout;
        assert!(view.contains("  3: Disc().area(rounded=True)\n  5: area()\n"), "{view}");
    }
}

#[test]
fn a_pattern_comes_with_the_functions_around_it_and_keeps_to_the_paths_given() {
    let view = project().rtk(&["refs", "--grep", "ROUND(ED)?=", "-i", "--source", "src/shapes.py"]).stdout;
    assert!(view.contains("==> src/shapes.py <==\n") && view.contains("        return total\n"), "{view}");
    assert!(!view.contains("app.py"), "{view}");
    let ran = project().rtk(&["refs", "--grep", "("]);
    assert!(ran.code != 0 && ran.stderr.contains("unclosed group"), "{}", ran.stderr);
}

#[test]
fn the_commands_at_the_end_of_long_answers_give_every_line_once() {
    let sandbox = project();
    let calls: String = (0..700).map(|it| format!("def f{it}(): go('{}')\n", "x ".repeat(70))).collect();
    sandbox.write("many.py", &calls);
    let (mut command, mut listed) = (Some("rtk refs --grep 'go\\('".to_owned()), Vec::new());
    while let Some(line) = command {
        let view = sandbox.bash(&line).stdout;
        assert!(view.len() < 29_000);
        listed.extend(view.lines().filter_map(|it| it.trim().split_once(": def")?.0.parse::<u32>().ok()));
        command = view.split_once(" outside tests: ").map(|(_, rest)| rest.replace("]\n", ""));
    }
    assert_eq!(listed, Vec::from_iter(1..=700));
}

#[test]
fn a_denied_file_is_in_no_listing() {
    let sandbox = project();
    sandbox.write(".claude/settings.json", r#"{"permissions": {"deny": ["Read(app.py)"]}}"#);
    let view = sandbox.rtk(&["refs", "area", "shapes", "app", "--grep", "rounded", "--source"]).stdout;
    assert!(view.contains("super().area()") && !view.contains("main") && !view.contains("src/app"), "{view}");
}

#[test]
fn json_has_a_status() {
    let sandbox = project();
    let json = |line: &str| serde_json::from_str::<serde_json::Value>(&sandbox.bash(line).stdout).unwrap();
    assert_eq!(json("rtk refs Shape.area --json")["total"], 2);
    assert_eq!(json("rtk refs area --json")["status"], "ambiguous");
    assert_eq!(json("rtk refs --grep rounded --json")["sections"][0]["lines"][0]["within"]["name"], "main");
    assert!(sandbox.bash("rtk refs volume --json || echo failed").stdout.ends_with("}\nfailed\n"));
}

#[test]
fn many_uses_in_tests_are_counted_unless_a_path_asks_and_a_long_signature_has_the_name_once() {
    let sandbox = project();
    let signature = "def scale(width_in_pixels, height_in_pixels, keeps_its_ratio=True)";
    sandbox.write("size.py", format!("{signature}: pass\nscale(1, 2)\n"));
    sandbox.write("size_test.py", format!("from size import scale\n{}", "scale(3, 4)\n".repeat(5)));
    let view = sandbox.rtk(&["refs", "scale"]).stdout;
    assert!(view.starts_with(&format!("size.py:1 {signature}\n")), "{view}");
    assert!(view.contains("in tests:\nsize_test.py, 6 lines: 1 2 3 4 5 6\n[not shown, 6 in tests"), "{view}");
    for args in [&["size.py", "size_test.py"], &["--offset", "1"]] {
        assert!(sandbox.rtk(&[&["refs", "scale"], &args[..]].concat()).stdout.contains(" 6: scale(3, 4)"));
    }
}
