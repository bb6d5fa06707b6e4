use rtk_text::paths::{is_surely_test, is_test, test_folder};

#[test]
fn tests_are_known_by_their_names_and_folders() {
    let sure =
        "a_test.go src/a.spec.ts conftest.py tests/a.rs test/a.py app/src/test/A.java Shop.Tests/Cart.cs";
    let likely = "e2e/.env web/fixtures/keys.json packages/ui/test/a.js Tests/Shop/Cart.swift";
    let source = "django/test/client.py src/contest.rs latest/a.rs src/fixtures";
    for (paths, expected) in [(sure, (true, true)), (likely, (true, false)), (source, (false, false))] {
        for path in paths.split(' ') {
            assert_eq!((is_test(path), is_surely_test(path)), expected, "{path}");
        }
    }
    assert_eq!(test_folder("web/tests/fixtures/a.js"), Some("web/tests/"));
}
