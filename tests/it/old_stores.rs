//! What an earlier version left in a home and a project. See `fixtures/README.md`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rtk_notes::Place;

use crate::gain::gain;
use crate::sandbox::{Sandbox, assert_has};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/fixtures");
/// The folder that held the home and the project.
const TOP: &str = "/home/fixture";

fn fixture(name: &str) -> PathBuf {
    Path::new(FIXTURES).join(name)
}

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap().replace("dot-", ".");
        if entry.path().is_dir() {
            found.extend(
                files(&entry.path()).into_iter().map(|(rest, bytes)| (format!("{name}/{rest}"), bytes)),
            );
        } else {
            found.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    found
}

fn moved(sandbox: &Sandbox, text: Vec<u8>) -> String {
    String::from_utf8(text).unwrap().replace(TOP, sandbox.home.parent().unwrap().to_str().unwrap())
}

fn unpack(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.project.join(".git")).unwrap();
    for (path, text) in files(&fixture(name)) {
        // The journal has this plugin's checksum, and would take another path in it for the user's edit.
        let text = if path.ends_with("__init__.py") { text } else { moved(&sandbox, text).into() };
        sandbox.write(sandbox.home.with_file_name(path), text);
    }
    sandbox
}

#[test]
fn the_ledger_and_a_raw_log() {
    let sandbox = unpack("used-v1");
    assert!(sandbox.rtk(&["show-log", "1"]).succeeded().contains("Compiling part-17 "));
    assert_eq!(gain(&sandbox, &[])["total"]["runs"], 1);
    // The counter is understood, so a new log takes no old one's place.
    sandbox.rtk(&["echo", "later"]).succeeded();
    assert_eq!(sandbox.rtk(&["show-log", "2"]).succeeded(), "later\n");
}

#[test]
fn the_audit_log_goes_on_in_the_same_form() {
    let sandbox = unpack("used-v1");
    let payload = (rtk_agents::claude::AGENT.hooks.sample)("git reset --hard");
    sandbox.rtk_with_input(&["hook", "claude"], payload.to_string());
    let log = sandbox.read(sandbox.data().join("hook-audit.log"));
    let lines: Vec<serde_json::Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for (field, old) in lines[0].as_object().unwrap() {
        let is_prose = matches!(field.as_str(), "time" | "result") && lines[1][field].is_string();
        assert!(is_prose || lines[1][field] == *old, "{field}");
    }
}

#[test]
fn settings_and_plugins() {
    let sandbox = unpack("used-v1");
    for (key, value) in
        [("view.max_bytes", "9000"), ("view.advice_tokens", "1234"), ("repeats.enabled", "false")]
    {
        assert_eq!(sandbox.rtk(&["config", "get", key]).succeeded().trim_end(), value);
    }
    assert_eq!(sandbox.rtk(&["rewrite", "terraform destroy"]).code, 2);
    assert!(!sandbox.rtk(&["echo", "ACME-123456"]).succeeded().contains("123456"));
    sandbox.tool("upload", "seq -f 'sent %g%%' 3; echo done");
    assert_eq!(sandbox.rtk(&["upload"]).succeeded(), "done\n");
    sandbox.rtk(&["plugin", "test"]).succeeded();
}

#[test]
fn trust() {
    let sandbox = unpack("used-v1");
    sandbox.tool("deploy", "echo DEBUG connecting; echo released");
    assert!(sandbox.rtk(&["deploy"]).succeeded().contains("DEBUG"));
    // The name is the 128-bit FNV-1a hash of the project's path.
    let step = |hash: u128, byte| (hash ^ u128::from(byte)).wrapping_mul((1 << 88) + 0x13b);
    let name = sandbox.project.to_str().unwrap().bytes().fold(0x6c62272e07bb014262b821756295c58d, step);
    let trust = moved(&sandbox, fs::read(fixture("trust-v1.json")).unwrap());
    sandbox.write(sandbox.data().join(format!("trust-v1/{name:032x}")), trust);
    assert_eq!(sandbox.rtk(&["deploy"]).succeeded(), "released\n");
}

#[test]
fn the_maps_baseline() {
    let sandbox = unpack("used-v1");
    sandbox.write("app.py", "def kept():\n    pass\n\ndef added():\n    pass\n");
    let delta = sandbox.rtk(&["memory", "delta"]).succeeded();
    assert_has(&delta, &["dropped"]);
    assert!(!delta.contains("kept") && !delta.contains("plugins.toml"), "{delta}");
}

#[test]
fn an_export_of_notes() {
    let sandbox = Sandbox::new();
    sandbox.rtk(&["memory", "import", fixture("notes-export-v1.txt").to_str().unwrap()]).succeeded();
    assert_eq!(sandbox.rtk(&["memory", "get", "db_port"]).succeeded(), "5433\n");
    assert!(sandbox.rtk(&["memory", "search", "cache"]).succeeded().contains("keyed by path"));
}

#[test]
fn the_copy_of_the_notes() {
    let copy = |root: &Path, data: &Path| Place::new(root, Some(data)).copy().unwrap();
    assert_eq!(
        copy("/home/user/project".as_ref(), "".as_ref()),
        Path::new("notes-v1/c0aa9ae4344ee6014976d35a443dc1ba.db")
    );
    let sandbox = unpack("used-v1");
    sandbox.write(copy(&sandbox.project, &sandbox.data()), fs::read(fixture("notes-copy-v1.db")).unwrap());
    assert_eq!(sandbox.rtk(&["memory", "get", "db_port"]).succeeded(), "5433\n");
    assert!(sandbox.rtk(&["memory", "history", "db_port"]).succeeded().contains("5432"));
    assert!(sandbox.rtk(&["context", "show"]).succeeded().contains("port the parser"));
}

#[test]
fn the_copy_of_the_derivations() {
    let copy = rtk_provenance::copy_file;
    assert_eq!(
        copy("".as_ref(), "/home/user/project".as_ref()),
        Path::new("provenance-v1/da4d070e79124cdf598fceaa24169c0c.db")
    );
    let sandbox = unpack("used-v1");
    sandbox
        .write(copy(&sandbox.data(), &sandbox.project), fs::read(fixture("provenance-copy-v1.db")).unwrap());
    sandbox.write("budget.csv", "item,amount\nrevenue,100000\ncosts,45000\n");
    let refreshed = sandbox.rgt(&["refresh"]);
    assert!(refreshed.stdout.contains("was 60000, is 55000"), "{refreshed:?}");
}

#[test]
fn an_installation_is_removed_exactly_even_after_an_upgrade() {
    let text = |folder: &Path| -> BTreeMap<_, _> {
        files(folder).into_iter().map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())).collect()
    };
    for is_upgraded in [false, true] {
        let sandbox = unpack("installed-v1");
        if is_upgraded {
            sandbox.rtk(&["init", "-g", "--auto-patch"]).succeeded();
            assert!(sandbox.read(sandbox.home.join(".claude/settings.json")).contains("allowWrite"));
        }
        sandbox.rtk(&["init", "-g", "--uninstall"]).succeeded();
        assert_eq!(text(&sandbox.home), text(&fixture("before-install")));
    }
}

#[test]
fn an_upgrade_changes_a_matcher_and_takes_out_a_retired_hook() {
    for is_upgraded in [false, true] {
        let sandbox = unpack("installed-gemini-v1");
        let settings = || sandbox.read(sandbox.home.join(".gemini/settings.json"));
        if is_upgraded {
            sandbox.rtk(&["init", "-g", "--auto-patch"]).succeeded();
            assert!(settings().contains("write_file|replace") && !settings().contains("SessionStart"));
            assert!(sandbox.rtk(&["init", "-g", "--auto-patch"]).succeeded().contains("already set up"));
        }
        sandbox.rtk(&["init", "-g", "--uninstall"]).succeeded();
        assert_eq!((settings().as_str(), files(&sandbox.home).len()), ("{\n  \"theme\": \"dark\"\n}\n", 1));
    }
}
