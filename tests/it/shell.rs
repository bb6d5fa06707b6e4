//! `rtk-shell` beside bash.

use std::os::unix::fs::symlink;

use crate::run::with_noisy_tool;
use crate::sandbox::{Ran, Sandbox, eventually, fake_token, run};

const RTK_SHELL: &str = env!("CARGO_BIN_EXE_rtk-shell");

fn shell(sandbox: &Sandbox, args: &[&str]) -> Ran {
    run(sandbox.command(RTK_SHELL).env("RTK_SHELL", "bash").args(args), b"")
}

fn is_view(ran: &Ran) -> bool {
    ran.stdout.len() < 1_000 && ran.stdout.contains("disk is full") && ran.stdout.contains("rtk show-log")
}

#[test]
fn a_line_gets_its_view_under_the_usual_flags() {
    let sandbox = with_noisy_tool();
    let line = format!("PATH={}:$PATH; noisy", sandbox.bin.display());
    for flags in
        [&["-c"][..], &["-lc"], &["-c", "-l"], &["--login", "-c"], &["-eo", "pipefail", "-c"], &["-c", "--"]]
    {
        let ran = shell(&sandbox, &[flags, &[&line]].concat());
        assert!(ran.code == 3 && is_view(&ran), "{flags:?}: {ran:?}");
    }
    assert_eq!(shell(&sandbox, &["-c", "echo $0 $2 $#", "name", "a", "b c"]).stdout, "name b c 2\n");
}

#[test]
fn paths_functions_and_scripts_are_not_filtered() {
    let sandbox = with_noisy_tool();
    sandbox.write("script.sh", "noisy");
    let exported = format!("f() {{ noisy; }}; export -f f; RTK_SHELL=bash {RTK_SHELL} -c f");
    let runs = [
        shell(&sandbox, &["-c", "../bin/noisy"]),
        shell(&sandbox, &["-c", "cargo() { noisy; }; cargo build"]),
        shell(&sandbox, &["script.sh"]),
        run(&mut sandbox.command(RTK_SHELL), b"noisy"),
        sandbox.bash(&exported),
    ];
    for (index, ran) in runs.iter().enumerate() {
        assert_eq!((ran.code, ran.stdout.lines().count()), (3, 4000), "run {index}");
    }
}

#[test]
fn secrets_guardrails_and_background_children_are_as_elsewhere() {
    let sandbox = Sandbox::with_tool("git", "touch ran");
    assert_eq!(
        shell(&sandbox, &["-c", &format!("/bin/echo {}", fake_token())]).stdout,
        "[REDACTED_API_KEY]\n"
    );
    for line in [format!("{RTK_SHELL} -c 'git push -f'"), format!("{RTK_SHELL} -c 'git push -f' > out")] {
        assert_eq!(sandbox.bash(&line).code, 2);
    }
    assert!(!sandbox.project.join("ran").exists());
    sandbox.bash(&format!(
        "{RTK_SHELL} -c '(until [ -e go ]; do sleep 0.05; done; echo late) &' > seen 2>&1; touch go"
    ));
    eventually("the child logs", || sandbox.read("seen") == "late\n");
}

#[test]
fn it_never_calls_itself_in_a_loop() {
    let sandbox = with_noisy_tool();
    symlink(RTK_SHELL, sandbox.bin.join("rtk-bash")).unwrap();
    symlink(RTK_SHELL, sandbox.bin.join("zsh")).unwrap();
    sandbox.tool("wrapper", &format!("{RTK_SHELL} \"$@\""));
    for variables in [
        "SHELL=$(command -v rtk-bash)",
        "SHELL=$(command -v zsh)",
        "RTK_SHELL=zsh",
        "RTK_SHELL=wrapper",
        "SHELL=/gone",
    ] {
        for program in [RTK_SHELL, "rtk-bash", "zsh"] {
            let ran = sandbox.bash(&format!("{variables} {program} -c noisy"));
            assert!(ran.code == 3 && is_view(&ran), "{variables} {program}: {}", ran.stderr);
        }
    }
    assert_eq!(sandbox.bash("SHELL=/bin/sh rtk-bash -c 'echo ${BASH_VERSION:+bash}'").stdout, "bash\n");
}

const PRODUCERS: [&str; 15] = [
    "noisy",
    "git status",
    "git log --stat",
    "git diff",
    "ls -R src",
    "grep -rn line src",
    "find src -type f",
    "cat src/binary",
    "cat secret.env",
    "wc -l src/*.txt",
    "missing-tool",
    "sh -c 'echo up; kill -TERM $$'",
    "{ printf 'a\\r\\n\\033[31mb'; false; }",
    "for n in 1 2; do echo \"é $n\"; done",
    "rtk git diff",
];

/// Each leaves in files what the producer, `@`, gave it.
const CONSUMERS: [&str; 14] = [
    "@ > out",
    "@ >> out 2> err",
    "@ &> out",
    "@ | cksum > out",
    "@ 2>&1 | tail -3 > out",
    "@ | tee out",
    "x=$(@); printf %s \"$x\" > out",
    "cksum <(@) | cut -d' ' -f1,2 > out",
    "f() { @; }; f > out",
    "set -e; @ > out; echo after >> out",
    "if @ > out; then exit 7; else exit 9; fi",
    "(@) > out & wait $!",
    "exec > out; @",
    "set -o pipefail; @ | cat > out; echo ${PIPESTATUS[*]} >> out",
];

#[test]
fn varied_lines_give_the_same_status_files_and_piped_bytes_as_under_bash() {
    let sandbox = with_noisy_tool();
    (0..30).for_each(|n| sandbox.write(format!("src/{n}.txt"), format!("line {n}\n").repeat(n)));
    sandbox.write("src/binary", b"\0\xff\x1b[0m");
    sandbox.write("secret.env", format!("TOKEN={}\n", fake_token()));
    sandbox.write(".gitignore", "out\nerr\n");
    sandbox.bash("git init -q; git add .; git -c user.name=a -c user.email=a@example.com commit -qm a; echo more >> src/9.txt");
    let left_by = |ran: Ran| {
        let taken = ["out", "err"].map(|name| sandbox.project.join(name)).map(|path| {
            let bytes = std::fs::read(&path).ok();
            _ = std::fs::remove_file(path);
            // bash names itself in its messages as it was called.
            bytes.map(|bytes| {
                bytes
                    .escape_ascii()
                    .to_string()
                    .replace("/usr/bin/bash:", "bash:")
                    .replace("/bin/bash:", "bash:")
            })
        });
        (ran.code, taken)
    };
    for producer in PRODUCERS {
        for consumer in CONSUMERS {
            // bash reports a killed child with its process id.
            let producer = if consumer.contains("2>") || consumer.contains("&>") {
                producer.replace("kill -TERM $$", "exit 5")
            } else {
                producer.into()
            };
            let line = consumer.replace('@', &producer);
            let native = left_by(sandbox.bash(&line.replace("rtk git", "git")));
            assert!(native.1[0].is_some(), "{line}");
            assert!(left_by(shell(&sandbox, &["-c", &line])) == native, "{line}");
        }
    }
}
