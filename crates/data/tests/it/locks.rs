//! Digests of lock files, in each version of their formats.

use crate::digest::{digest, error};

#[test]
fn every_javascript_lock_file_gives_the_same_packages() {
    let npm_1 = r#"{"lockfileVersion": 1, "dependencies": {"b": {"version": "1.0.0"},
        "@s/a": {"version": "1.2.3", "dependencies": {"b": {"version": "2.0.0"}}}}}"#;
    let npm_3 = r#"{"lockfileVersion": 3, "packages": {"": {"name": "app"}, "node_modules/b": {"version": "1.0.0"},
        "node_modules/@s/a": {"version": "1.2.3", "resolved": "https://example.com/@s/a/-/a-1.2.3.tgz"},
        "node_modules/@s/a/node_modules/b": {"version": "2.0.0"}}}"#;
    let yarn_1 = "# v1\n\n\"@s/a@^1\", \"@s/a@^1.2\":\n  version \"1.2.3\"\n  dependencies:\n    version \"9\"\n\n\
                  b@1:\n  version \"1.0.0\"\n\nb@2:\n  version \"2.0.0\"\n";
    let yarn_4 = "__metadata:\n  version: 8\n\n\"@s/a@npm:^1\":\n  version: 1.2.3\n  resolution: \"@s/a@npm:1.2.3\"\n\n\
                  \"b@npm:1\":\n  version: 1.0.0\n\n\"b@npm:2\":\n  version: 2.0.0\n";
    let pnpm_5 =
        "lockfileVersion: 5.4\npackages:\n  /@s/a/1.2.3_b@2.0.0:\n    dev: false\n  /b/1.0.0:\n  /b/2.0.0:\n";
    let pnpm_6 = "lockfileVersion: '6.0'\npackages:\n  /@s/a@1.2.3(b@2.0.0):\n    dev: false\n  /b@1.0.0:\n  /b@2.0.0:\n";
    let pnpm_9 =
        "lockfileVersion: '9.0'\npackages:\n  '@s/a@1.2.3':\n  b@1.0.0:\n  b@2.0.0:\nsnapshots:\n  c@1: {}\n";
    for (name, texts) in [
        ("package-lock.json", &[npm_1, npm_3][..]),
        ("yarn.lock", &[yarn_1, yarn_4]),
        ("pnpm-lock.yaml", &[pnpm_5, pnpm_6, pnpm_9]),
    ] {
        for text in texts {
            assert_eq!(
                digest(name, text),
                "2 packages, 1 in several versions\n@s/a 1.2.3\nb 1.0.0, 2.0.0\n",
                "{text}"
            );
        }
    }
}

#[test]
fn a_source_that_is_no_registry_is_named_without_credentials() {
    let cargo = "[[package]]\nname = 'a'\nversion = '1'\n[[package]]\nname = 'b'\nversion = '2'\n\
                 source = 'git+https://me@example.com/b#f00'\n";
    let expected = "2 packages\na 1 (local)\nb 2 (git+https://[REDACTED_SECRET]@example.com/b#f00)\n";
    assert_eq!(digest("Cargo.lock", cargo), expected);
    let uv = "[[package]]\nname = 'a'\nversion = '1'\nsource = { editable = '.' }\n\
              [[package]]\nname = 'b'\nversion = '2'\nsource = { registry = 'https://example.com' }\n";
    assert_eq!(digest("uv.lock", uv), "2 packages\na 1 (editable .)\nb 2\n");
    assert_eq!(digest("poetry.lock", "[[package]]\nname = 'a'\nversion = '1'\n"), "1 package\na 1\n");
    let gems = "PATH\n  remote: .\n  specs:\n    a (1)\n      b (>= 1)\n\nGEM\n  remote: x\n  specs:\n    b (2)\n\n\
                DEPENDENCIES\n  a!\n";
    assert_eq!(digest("Gemfile.lock", gems), "2 packages\na 1 (.)\nb 2\n");
    let composer = r#"{"packages": [], "packages-dev": [{"name": "a/b", "version": "v1"}]}"#;
    assert_eq!(digest("composer.lock", composer), "1 package\na/b v1 (dev)\n");
    let forked = r#"{"packages": [{"name": "a/b", "version": "v1", "source": {"url": "https://example.com/b"}},
        {"name": "c/d", "version": "v2", "source": {"url": "https://example.com/d"}, "notification-url": "x"}]}"#;
    assert_eq!(digest("composer.lock", forked), "2 packages\na/b v1 (https://example.com/b)\nc/d v2\n");
    let go = "a v1/go.mod h1:x\na v2 h1:x\nb v1/go.mod h1:x\n";
    assert_eq!(digest("go.sum", go), "1 package\na v2\n… 1 more module with a hash of go.mod alone\n");
}

#[test]
fn a_broken_lock_file_does_not_pass_for_an_empty_one() {
    for name in ["Cargo.lock", "package-lock.json", "yarn.lock", "pnpm-lock.yaml", "Gemfile.lock", "go.sum"] {
        assert!(error(name, "<<<<<<< HEAD\n").contains("merge conflict"), "{name}");
        assert!(error(name, "nothing\n").starts_with("line 1"), "{name}");
    }
    assert!(error("Cargo.lock", "[[package]]\nname = 'a'\n[[package]]\nname = \n").starts_with("line 4"));
    assert!(!error("package-lock.json", r#"{"packages": "hunter2"}"#).contains("hunter2"));
}
