//! The official Python client calls every tool, by the handshake of 2025 and by the stateless protocol of 2026.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::mcp_client::project;
use crate::sandbox::{RTK, run};

const CLIENT: &str = "mcp==2.4.1";
const DRIVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mcp/call_tools.py");

/// A Python that has the client. It is installed once under the target folder, with the user's pip settings.
fn python() -> Result<PathBuf, String> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(CLIENT.replace("==", "-"));
    let (python, installed) = (folder.join("bin/python"), folder.join("installed"));
    let lock = File::create(folder.with_file_name("mcp-client.lock")).unwrap();
    lock.lock().unwrap();
    if installed.exists() && python.exists() {
        return Ok(python);
    }
    let succeeds = |command: &mut Command| match command.output() {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr))),
        Err(error) => Err(format!("{command:?}: {error}")),
    };
    let base = std::env::var_os("PYTHON").unwrap_or("python3".into());
    let install = ["install", "--quiet", "--disable-pip-version-check", "--retries", "2", CLIENT];
    if succeeds(Command::new(&base).args(["-m", "venv", "--clear"]).arg(&folder)).is_ok() {
        succeeds(Command::new(&python).args(["-m", "pip"]).args(install))?;
    } else {
        // Debian ships Python without the means to put pip in an environment.
        succeeds(Command::new(&base).args(["-m", "venv", "--clear", "--without-pip"]).arg(&folder))?;
        succeeds(Command::new(&base).args(["-m", "pip", "--python"]).arg(&python).args(install))?;
    }
    File::create(installed).unwrap();
    Ok(python)
}

#[test]
fn the_official_client_calls_every_tool() {
    let python = match python() {
        Ok(python) => python,
        Err(why) if std::env::var_os("RTK_TEST_REQUIRE_MCP_CLIENT").is_some() => panic!("{why}"),
        // Written past the harness, which hides what a passing test prints.
        Err(why) => {
            return writeln!(std::io::stderr(), "SKIPPED: {CLIENT} needs Python 3.11 and pip. {why}")
                .unwrap();
        }
    };
    for (mode, protocol) in [("legacy", "2025-11-25"), ("auto", "2026-07-28")] {
        let sandbox = project();
        sandbox
            .rtk_with_input(&["pipe", "--command", "frobnicate", "--exit", "1"], "first\nit broke\nlast\n");
        let name = json!({ "name": "apply_discount" });
        let calls = [
            ("ping", json!({}), sandbox.project.to_str().unwrap()),
            ("search_code", json!({ "query": "apply a discount" }), "return price * 0.5"),
            ("search_code", json!({ "query": "sum(", "mode": "substring" }), "shop/basket.py:4"),
            ("find_symbols", name.clone(), "shop/prices.py:1 function"),
            ("find_refs", name.clone(), "\n total "),
            ("read_code", json!({ "items": ["apply_discount"] }), "return price * 0.5"),
            ("trace_calls", json!({ "name": "total" }), "apply_discount"),
            ("analyze_impact", name, "test_total"),
            ("context_pack", json!({ "path": "shop" }), "return price * 0.5"),
            ("artifact_get", json!({ "id": "last", "pattern": "broke" }), "2:it broke"),
            (
                "project_memory",
                json!({ "action": "set", "key": "db_port", "value": "5433" }),
                "saved db_port",
            ),
            ("project_memory", json!({ "action": "get", "key": "db_port" }), "5433"),
            ("project_memory", json!({ "action": "list" }), "db_port: 5433"),
            ("project_memory", json!({ "action": "search", "query": "ports" }), "db_port"),
            ("project_memory", json!({ "action": "delete", "key": "db_port" }), "deleted db_port"),
            ("session_state", json!({ "action": "add_task", "text": "fix the tax" }), "added task 1"),
            ("session_state", json!({ "action": "add_decision", "text": "keep cents" }), "added decision 2"),
            ("session_state", json!({ "action": "done", "id": "1" }), "task 1 is done"),
            ("session_state", json!({}), "#2 keep cents"),
            ("get_budget_status", json!({}), "This month"),
        ];
        let mut sent = vec![json!(["find_refs", { "name": 7 }])];
        sent.extend(calls.iter().map(|(tool, arguments, _)| json!([tool, arguments])));
        let plan = json!({ "command": [RTK, "mcp", "start"], "mode": mode, "roots": [sandbox.project], "calls": sent });
        // Started in the home folder, the server has only the client's roots to go by.
        let ran =
            run(sandbox.command(&python).arg(DRIVER).current_dir(&sandbox.home), plan.to_string().as_bytes());
        assert_eq!(ran.code, 0, "{}", ran.stderr);

        let report: Value = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!(
            (&report["protocol"], &report["version"]),
            (&json!(protocol), &json!(env!("CARGO_PKG_VERSION")))
        );
        let listed: BTreeSet<_> =
            report["tools"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        assert_eq!(listed, calls.iter().map(|call| call.0).collect(), "every tool needs a call here");
        assert_eq!(report["results"][0]["is_error"], true);
        for (number, (tool, _, fact)) in (1..).zip(&calls) {
            let result = &report["results"][number];
            assert!(
                result["is_error"] == false && result["text"].as_str().unwrap().contains(fact),
                "{tool}: {result}"
            );
        }
    }
}
