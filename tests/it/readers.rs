//! Who reads a typed `rtk`: an agent gets the view, a program the command's own bytes.

use std::fs::File;
use std::io::Read;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};

use crate::run::with_noisy_tool;
use crate::sandbox::{Sandbox, eventually, run};

const SECRET: &str = "Summer2024x";
const RTK_SHELL: &str = env!("CARGO_BIN_EXE_rtk-shell");

/// How an agent may take its shell's output.
#[derive(Debug, Clone, Copy)]
enum Wiring {
    TwoPipes,
    OnePipe,
    Sockets,
    Terminal,
    OpenFile,
    /// The agent closes the file once the shell has started, and reads it afterwards.
    ClosedFile,
}

const WIRINGS: [Wiring; 6] = [
    Wiring::TwoPipes,
    Wiring::OnePipe,
    Wiring::Sockets,
    Wiring::Terminal,
    Wiring::OpenFile,
    Wiring::ClosedFile,
];

fn project() -> Sandbox {
    let sandbox = with_noisy_tool();
    sandbox.write(".env", format!("PORT=1\nDB_PASSWORD={SECRET}\n"));
    sandbox.tool("report", "cat .env; seq -f 'copied batch %g to the archive' 400");
    sandbox
}

/// All that the agent is shown of the line.
fn shown(sandbox: &Sandbox, wiring: Wiring, shell: &str, line: &str) -> String {
    let mut command = sandbox.command(shell);
    // This shell waits for its stdin to end, and by then the file is closed here.
    let waiting = matches!(wiring, Wiring::ClosedFile).then(|| format!("read go; {line}\necho > done"));
    command.args(["-c", waiting.as_deref().unwrap_or(line)]);
    let read_all = |mut command: Command, ends: Vec<Box<dyn Read>>| {
        let mut child = command.spawn().unwrap();
        drop(command);
        let text = ends.into_iter().map(|end| std::io::read_to_string(end).unwrap()).collect();
        child.wait().unwrap();
        text
    };
    match wiring {
        Wiring::TwoPipes => {
            let ran = run(&mut command, b"");
            ran.stdout + &ran.stderr
        }
        Wiring::OnePipe => {
            let (reader, writer) = std::io::pipe().unwrap();
            command.stderr(writer.try_clone().unwrap()).stdout(writer);
            read_all(command, vec![Box::new(reader)])
        }
        Wiring::Sockets => {
            let [(out, their_out), (err, their_err)] = [(); 2].map(|()| UnixStream::pair().unwrap());
            command.stdout(OwnedFd::from(their_out)).stderr(OwnedFd::from(their_err));
            read_all(command, vec![Box::new(out), Box::new(err)])
        }
        Wiring::Terminal => sandbox.on_terminal(&[shell, "-c", line]).replace("\r\n", "\n"),
        Wiring::OpenFile | Wiring::ClosedFile => {
            let path = sandbox.home.join("capture");
            let file = File::create(&path).unwrap();
            command.stdin(Stdio::piped()).stderr(file.try_clone().unwrap()).stdout(file);
            let mut child = command.spawn().unwrap();
            let _held = matches!(wiring, Wiring::OpenFile).then_some(command);
            child.wait().unwrap();
            sandbox.read(path)
        }
    }
}

/// Runs each line on each wiring, with the shells taking turns.
fn for_each(lines: &[&str], check: impl Fn(&Sandbox, &str, &str)) {
    let sandbox = project();
    let is_installed = |shell: &&str| sandbox.bash(&format!("command -v {shell}")).code == 0;
    let shells: Vec<_> = ["bash", "dash", "zsh"].into_iter().filter(is_installed).collect();
    for (line_index, line) in lines.iter().enumerate() {
        for (index, wiring) in WIRINGS.into_iter().enumerate() {
            let shell = shells[(line_index + index) % shells.len()];
            sandbox.write("out", "");
            let text = shown(&sandbox, wiring, shell, line);
            check(&sandbox, &text, &format!("{shell} on {wiring:?}: {line}\n{text:.300}"));
        }
    }
}

#[test]
fn an_agent_gets_the_view_however_it_is_wired() {
    let lines = [
        "rtk report",
        "cd . && rtk report; true",
        "rtk report 2>&1",
        "rtk report 2>/dev/null",
        "rtk report 2> errors",
        "(timeout 60 rtk report; true)",
        "echo x | rtk report",
        "eval 'rtk report' < /dev/null && pwd -P >| folder",
    ];
    for_each(&lines, |_, text, case| {
        assert!(text.len() < 1_000 && text.contains("rtk show-log") && !text.contains(SECRET), "{case}");
    });
}

#[test]
fn programs_and_files_get_the_true_bytes() {
    let lines = [
        "rtk report > out",
        "rtk report > out 2>&1",
        "{ rtk report; true; } > out 2>&1",
        "name=out; exec > $name 2>&1; rtk report; true",
        "rtk report | cat > out",
        "rtk report 2>/dev/null | sed s/none/none/ | cat > out",
        "rtk report 2>&1 | grep '' > out",
        "rtk report | tee out | wc -l",
        "rtk report 2>&1 | tee out > /dev/null",
        "text=$(rtk report); echo \"$text\" > out",
        "text=$(rtk report | head -999); echo \"$text\" > out",
        "rtk report | while read -r line; do echo \"$line\"; done > out",
        "rtk report | xargs -d '\\n' printf '%s\\n' > out",
        "rtk report | awk '{ print > \"out\" }'",
        "rtk proxy report | cat > out",
        "rtk report | grep -q Summer && report > out",
        "rtk read .env | sed s/none/none/ > out; report | tail -400 >> out",
        "awk 'BEGIN { while ((\"rtk report\" | getline line) > 0) print line > \"out\" }'",
    ];
    let raw = project().bash("report").stdout;
    for_each(&lines, |sandbox, _, case| assert!(sandbox.read("out") == raw, "{case}"));
}

#[test]
fn text_on_its_way_to_the_agent_is_whole_but_redacted() {
    let lines = [
        "rtk report | cat",
        "rtk report | grep -v none | head -999",
        "rtk report 2>&1 | tail -999",
        "text=$(rtk report 2>&1); echo \"$text\"",
        "text=$( (rtk report | cat) 2>&1); echo \"$text\"",
        "rtk read .env | head -2; report | tail -400",
    ];
    let redacted = project().bash("report").stdout.replace(SECRET, "[REDACTED_PASSWORD]");
    for_each(&lines, |_, text, case| assert!(text == redacted, "{case}"));
}

#[test]
fn errors_are_redacted_though_the_output_goes_to_a_file() {
    let sandbox = project();
    sandbox.tool("fetch", "cat .env; cat .env >&2");
    let ran = sandbox.bash("rtk fetch > out");
    assert_eq!(ran.stderr, "PORT=1\nDB_PASSWORD=[REDACTED_PASSWORD]\n");
    assert_eq!(sandbox.read("out"), sandbox.read(".env"));
    assert_eq!(sandbox.ledger()[0]["event"], "passthrough");
}

#[test]
fn a_pipeline_that_outlives_its_shell_gets_the_true_bytes() {
    let sandbox = project();
    sandbox.bash("exec &> log; (while kill -0 $$; do sleep 0.01; done; exec rtk report) | cat > out &");
    let raw = sandbox.bash("report").stdout;
    eventually("the file is whole", || sandbox.read("out") == raw);
}

#[test]
fn rtk_shell_redacts_wherever_its_streams_go() {
    let sandbox = project();
    for streams in
        ["2>/dev/null | cat > out", "2> errors | cat > out", "> out", "> out 2> errors", "2>&- > out"]
    {
        sandbox.bash(&format!("{RTK_SHELL} -c 'cat .env; cat .env >&2' {streams}"));
        assert_eq!(sandbox.read("out"), "PORT=1\nDB_PASSWORD=[REDACTED_PASSWORD]\n", "{streams}");
    }
    assert_eq!(sandbox.read("errors"), sandbox.read("out"));
    for line in ["echo 'cat .env' > script; @ script", "echo 'cat .env' | @"] {
        assert_eq!(sandbox.bash(&line.replace('@', RTK_SHELL)).stdout, sandbox.read("out"), "{line}");
    }
    assert!(sandbox.bash(&format!("{RTK_SHELL} -c report 2>/dev/null")).stdout.contains("rtk show-log"));
}

#[test]
fn inside_a_line_that_rtk_runs_a_piped_read_is_the_files_bytes() {
    let sandbox = project();
    shown(&sandbox, Wiring::OnePipe, RTK_SHELL, "text=$(rtk read .env 2>&1); echo \"$text\" > out");
    assert_eq!(sandbox.read("out"), sandbox.read(".env"));
}

#[test]
fn a_rewritten_cat_prints_the_files_own_bytes_in_any_encoding() {
    let sandbox = Sandbox::new();
    for bytes in ["café\n".as_bytes(), b"caf\xe9\n", b"\x93\xfa\x96\x7b\n", b"\xff\xfea\0\n\0", b"\x89PNG\0"]
    {
        sandbox.write("docs/a.txt", bytes);
        for line in ["cat docs/a.txt", "cd docs && head -5 a.txt"] {
            let rewritten = sandbox.rtk(&["rewrite", line]).stdout;
            assert!(rewritten.contains("rtk "), "{line}");
            let ran = sandbox.command("bash").args(["-c", &rewritten]).output().unwrap();
            assert_eq!(ran.stdout, bytes, "{rewritten}");
        }
    }
}
