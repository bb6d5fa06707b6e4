//! Digests of the files that people write.

use std::path::Path;

use rtk_data::digest::Format;

fn format(name: &str) -> Format {
    Format::of(Path::new(name)).unwrap()
}

/// The digest, which must be the same as Windows saves the file.
#[track_caller]
pub fn digest(name: &str, text: &str) -> String {
    let digest = format(name).digest(text.as_bytes()).unwrap();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(format(name).digest(windows.as_bytes()).unwrap(), digest);
    digest
}

pub fn error(name: &str, text: &str) -> String {
    format(name).digest(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn the_name_tells_the_format_and_who_writes_it() {
    for name in ["a/package.json", "tsconfig.app.json", ".env.local", "Dockerfile.dev", "A.MD", "en.json"] {
        assert!(format(name).is_edited_by_hand(), "{name}");
    }
    for name in ["package-lock.json", "Cargo.lock", "DATA.CSV", "log.jsonl"] {
        assert!(!format(name).is_edited_by_hand(), "{name}");
    }
    for name in ["dockerfile.rs", ".env.d.ts", ".envrc", "main.rs", "csv", "md"] {
        assert!(Format::of(Path::new(name)).is_none(), "{name}");
    }
}

#[test]
fn no_part_of_a_value_passes_for_a_name() {
    let text = "# note\nexport A=1\nB=\"one\nLEAK1=\\\"\ntwo\"\nC='\nLEAK2=x'\nD=-----BEGIN X\nLEAK3=\n-----END X\n\
                E=a\\\nLEAK4=b\nF=abc\nLeak5=\nG = # none\nH=\"C:\\dir\\\"\nI=1\n";
    let names = "A\nB\nC\nD\nE\nF\nG (empty)\nH\nI\n";
    assert_eq!(
        digest(".env", text),
        format!("9 variables, names only\n{names}1 line of no known form: 14\n")
    );
    assert_eq!(error(".env", "A=1\nB=\"open\nC=2\n"), "line 2: a value is never closed");
}

#[test]
fn headings_span_their_sections_and_fences_hide_them() {
    let text = "---\n# no\n---\n# A #\n````md\n```\n# no\n```\n````\n## C#\n- ```\n  # no\n  ```\n<!--\n# no\n-->\n\
                \nB\n===\n\n    # no\n#no\n- item\n---\n";
    assert_eq!(
        digest("a.md", text),
        "24 lines, 3 headings\n1-3 front matter\n4-17 # A\n10-17 ## C#\n18-24 # B\n"
    );
}

#[test]
fn a_dockerfile_is_told_by_stage() {
    let text = "ARG V=1\nfrom a:$V AS b\nRUN x \\\n  # why\n  && y\nRUN <<'END'\nFROM no\nEND\nFROM c\nCMD [\"d\"]\n";
    let expected = "2 stages, 6 instructions\n1 ARG V=1\n2 FROM a:$V AS b\n  3-5 RUN x && y\n  6-8 RUN <<'END'\n\
                    9 FROM c\n  10 CMD [\"d\"]\n";
    assert_eq!(digest("Dockerfile", text), expected);
    assert!(
        digest("Dockerfile", "# escape=`\nFROM a\nWORKDIR C:\\\nRUN b `\n c\n").ends_with("4-5 RUN b c\n")
    );
}

#[test]
fn a_manifest_names_the_keys_that_it_does_not_show() {
    let text = r#"{"name": "a", "scripts": {"test": "jest"}, "dependencies": {"b": "^1"}, "jest": {}}"#;
    let expected = "package.json: a\n  dependencies: b ^1\n  scripts:\n    test: jest\n  other keys: jest\n";
    assert_eq!(digest("package.json", text), expected);
    let text = "[package]\nname = 'a'\nedition = '2024'\n[features]\nx = ['y']\n[profile.dev]\n";
    assert!(
        digest("Cargo.toml", text)
            .ends_with("  edition: 2024\n  features:\n    x: [\"y\"]\n  other keys: profile\n")
    );
    let text = "{\n// \"a\": 1,\n\"compilerOptions\": {\"strict\": true,},\n}";
    assert_eq!(digest("tsconfig.json", text), "compilerOptions:\n  strict: true\n");
    assert_eq!(digest("a.jsonl", "{\"a\": 1}\n{\"a\": 2}\n"), "2 documents, each {a: number}\n");
}

#[test]
fn no_text_makes_a_digest_panic() {
    let pieces = "\n|\n|\r|,|;|\t|\"|'|\\|é|日| |    |#|=|1|0|2024|-|/|.|:|e|May|```|---|@|(|RUN|<<A|sep=|a|Total|\
                  lockfileVersion: 5\npackages:\n|specs:|version 1";
    let pieces: Vec<_> = pieces.split('|').collect();
    let names =
        ["a.csv", "a.md", ".env", "Dockerfile", "yarn.lock", "pnpm-lock.yaml", "Gemfile.lock", "go.sum"];
    for seed in 0..4000 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let text: String = (0..rng.usize(..40)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        for name in names {
            assert!(
                format(name).digest(text.as_bytes()).map_or(true, |digest| digest.ends_with('\n')),
                "{name}: {text:?}"
            );
        }
    }
}
