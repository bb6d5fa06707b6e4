//! `rtk read` against cat, head and sed.

use crate::sandbox::{Sandbox, fake_token};

#[test]
fn it_prints_what_the_native_tools_print() {
    let sandbox = Sandbox::new();
    let long = "line\n".repeat(30_000);
    let contents: [&[u8]; 4] =
        [b"", b"\xef\xbb\xbfa\r\n\n\x1b[31m\xff\n\tlast", b"one\ntwo\nthree\n", long.as_bytes()];
    let pairs = [
        ("f", "cat f"),
        ("- < f", "cat f"),
        ("-n f > copy; cat copy", "cat -n f"),
        ("--max-lines 2 f", "head -2 f"),
        ("--from 2 --to 3 -n f", "cat -n f | head -3 | tail -n +2"),
        ("--tail-lines 2 f", "tail -2 f"),
        ("--tail-lines 0 f", "tail -0 f"),
        ("--to 3 --tail-lines 2 -n f", "cat -n f | head -3 | tail -2"),
        ("--max-lines 2 f f", "head -2 f f"),
        ("f f > copy; cat copy", "cat f f"),
        ("--from 2 --max-lines 1 f", "head -2 f | tail -n +2"),
    ];
    for content in contents {
        sandbox.write("f", content);
        for (ours, theirs) in pairs {
            assert!(sandbox.bash(&format!("rtk read {ours}")) == sandbox.bash(theirs), "{ours}");
        }
    }
}

#[test]
fn an_agent_gets_markers_and_a_copy_gets_the_bytes() {
    let sandbox = Sandbox::new();
    let text = format!("key = \"{}\"\n", fake_token());
    sandbox.write("f", &text);
    assert_eq!(sandbox.rtk(&["read", "f"]).stdout, "key = \"[REDACTED_API_KEY]\"\n");
    sandbox.bash("rtk read f > copy");
    assert_eq!(sandbox.read("copy"), text);
}

#[test]
fn bad_input_is_named() {
    let sandbox = Sandbox::with(&[("f", "a\n")]);
    for (args, cause) in [
        ("gone", "gone: No such file"),
        ("f:40-50", "f has no line 40, but 1 line\n"),
        (".", ".: Is a directory"),
        ("f --from 5 --to 2", "--to 2 lies before"),
    ] {
        let ran = sandbox.bash(&format!("rtk read {args}"));
        assert!(ran.code == 1 && ran.stderr.contains(cause), "{ran:?}");
    }
}
