//! `rtk mcp start`

use std::os::unix::fs::symlink;
use std::path::Path;

use serde_json::json;

use crate::mcp_client::{Client, project};
use crate::sandbox::{Sandbox, assert_has, eventually, fake_token};

/// Every conversation pays for the listing, so a new tool must find its room within this.
const MAX_LISTING_BYTES: usize = 4_475;

#[test]
fn the_listing_is_short_and_says_which_tools_only_read() {
    let sandbox = project();
    let mut client = Client::start(&sandbox);
    let version = client.greeting["serverInfo"]["version"].as_str().unwrap();
    assert_eq!(format!("rtk {version}\n"), sandbox.rtk(&["--version"]).stdout);

    let reply = client.request("tools/list", json!({}));
    let bytes = reply.to_string().len();
    assert!(bytes <= MAX_LISTING_BYTES, "{bytes} bytes");
    for tool in reply["result"]["tools"].as_array().unwrap() {
        let name = tool["name"].as_str().unwrap();
        let writes = matches!(name, "project_memory" | "session_state");
        assert_eq!(tool["annotations"]["readOnlyHint"], !writes, "{name}");
        assert!(
            include_str!("../../docs/mcp.md").contains(&format!("| `{name}` |")),
            "{name} is not in the docs"
        );
    }
}

#[test]
fn tools_answer_as_the_commands_do_and_see_edits() {
    let sandbox = project();
    let mut client = Client::start_in(&sandbox, &sandbox.home, &["--root", "../project"], &[]);
    let name = json!({ "name": "apply_discount" });
    for (tool, arguments, command) in [
        ("search_code", json!({ "query": "discount" }), "rgai discount"),
        ("search_code", json!({ "query": "a discount\ntotal" }), "rgai 'a discount' total ."),
        (
            "trace_calls",
            json!({ "name": "total", "to": "apply_discount" }),
            "trace total --to apply_discount",
        ),
        (
            "trace_calls",
            json!({ "name": "apply_discount", "callers": true }),
            "trace apply_discount --callers",
        ),
        ("find_refs", json!({ "name": "total,apply_discount" }), "refs total apply_discount"),
        ("context_pack", json!({ "form": "map" }), "map"),
        ("find_symbols", name.clone(), "symbols find apply_discount"),
        ("find_refs", name.clone(), "refs apply_discount"),
        ("analyze_impact", name, "impact analyze apply_discount"),
        ("context_pack", json!({ "path": "shop", "form": "strip" }), "pack shop --strip --limit 8000 --fit"),
    ] {
        let printed = sandbox.bash(&format!("rtk {command}")).stdout;
        assert!(printed.contains("prices.py"), "{command}: {printed}");
        let answer = client.answer(tool, arguments);
        assert!(answer.starts_with(printed.trim_end()), "{tool}: {answer}\nbut {command}: {printed}");
    }
    sandbox.write("shop/tax.py", "RATE = 7 * 0.5\n");
    assert_eq!(
        client.answer("search_code", json!({ "query": "* 0.", "mode": "substring", "max": 1 })),
        "shop/prices.py:3:    return price * 0.5\n[1 line not shown: max=2]\n"
    );
}

#[test]
fn names_and_ranges_are_read_in_the_served_project_only() {
    let sandbox = project();
    sandbox.write(sandbox.home.join("diary.py"), "def confession(): pass\n");
    symlink(sandbox.home.join("diary.py"), sandbox.project.join("linked.py")).unwrap();
    let mut client = Client::start_in(&sandbox, &sandbox.home, &[], &[&sandbox.project]);
    for items in [["apply_discount", "shop/basket.py:3-4"], ["src/shop/prices.py", "shop/basket.py:total"]] {
        let answer = client.answer("read_code", json!({ "items": items }));
        assert_has(&answer, &["==> shop/prices.py <==", "price * 0.5", "==> shop/basket.py <==", "sum("]);
    }
    for item in ["diary.py", "diary.py:1-2", "~/diary.py", "../home/diary.py:1", "linked.py", "absent", ""] {
        let message = client.refusal("read_code", json!({ "items": [item] }));
        assert!(message.contains("`items`") && !message.contains("confession"), "{item}: {message}");
    }
    sandbox.write(".claude/settings.json", r#"{"permissions": {"deny": ["Read(./shop/prices.py)"]}}"#);
    let items = json!({ "items": ["total", "apply_discount", "shop/prices.py:1-3"] });
    assert!(!client.answer("read_code", items).contains("price * 0.5"));
}

#[test]
fn notes_and_tasks_are_those_of_the_commands() {
    let sandbox = project();
    let mut client = Client::start_in(&sandbox, &sandbox.project.join("shop"), &[], &[]);
    let note = json!({ "action": "set", "key": "discount", "value": format!("half; {}", fake_token()), "about": ["prices.py"] });
    assert_eq!(
        client.answer("project_memory", note),
        "saved discount, about shop/prices.py; 1 secret redacted"
    );
    sandbox.write("shop/prices.py", "");
    let stale = client.answer("project_memory", json!({ "action": "get", "key": "discount" }));
    assert!(stale.contains("possibly stale") && !stale.contains(&fake_token()), "{stale}");
    assert_eq!(sandbox.rtk(&["memory", "get", "discount"]).stdout.lines().next(), stale.lines().next());
    assert!(
        client
            .refusal("project_memory", json!({ "action": "get", "key": "discont" }))
            .contains("nearest: discount")
    );

    sandbox.rtk(&["context", "add", "task", "fix the tax"]);
    client.answer("session_state", json!({ "action": "done", "id": 1 }));
    let shown = client.answer("session_state", json!({}));
    assert!(shown.contains("[done] fix the tax"), "{shown}");
    assert_eq!(sandbox.rtk(&["context", "show"]).stdout, shown + "\n");
}

#[test]
fn a_bad_argument_is_named_and_the_server_goes_on() {
    let sandbox = project();
    let mut client = Client::start(&sandbox);
    for (tool, arguments, named) in [
        ("search_code", json!({}), "query"),
        ("search_code", json!({ "query": "" }), "query"),
        ("search_code", json!({ "query": 7 }), "query"),
        ("search_code", json!({ "query": "?!" }), "query"),
        ("search_code", json!({ "query": "a", "mode": "fuzzy" }), "mode"),
        ("search_code", json!({ "query": "a", "max": 0 }), "max"),
        ("search_code", json!({ "query": "a", "path": "nowhere" }), "path"),
        ("search_code", json!({ "query": "a", "path": "a\u{0}b" }), "path"),
        ("find_symbols", json!({ "name": "a", "kind": "thing" }), "kind"),
        ("find_refs", json!({ "symbol": "total" }), "symbol"),
        ("find_refs", json!({ "name": "total", "offset": 99_999 }), "offset"),
        ("analyze_impact", json!({ "name": "total", "depth": -1 }), "depth"),
        ("trace_calls", json!({ "name": "total", "callers": "yes" }), "callers"),
        ("context_pack", json!({ "limit": 1 }), "limit"),
        ("artifact_get", json!({ "id": "../../etc/passwd" }), "id"),
        ("artifact_get", json!({ "id": "last", "from": 5, "to": 2 }), "to"),
        ("project_memory", json!({ "action": "forget" }), "action"),
        ("project_memory", json!({ "action": "get" }), "key"),
        ("project_memory", json!({ "action": "delete", "key": "absent" }), "key"),
        ("project_memory", json!({ "action": "set", "key": "k" }), "value"),
        ("project_memory", json!({ "action": "set", "key": "k", "value": "v", "about": [".."] }), "about"),
        ("project_memory", json!({ "action": "set", "key": "k", "value": "v", "offset": 9 }), "offset"),
        ("session_state", json!({ "text": "a task" }), "action"),
        ("session_state", json!({ "action": "add_task", "text": " " }), "text"),
        ("session_state", json!({ "action": "done", "id": 99 }), "id"),
        ("ping", json!({ "loud": true }), "loud"),
    ] {
        let message = client.refusal(tool, arguments);
        assert!(message.contains(&format!("`{named}`")), "{tool}, {named}: {message}");
    }
    assert_eq!(client.request("tools/call", json!({ "name": "nothing" }))["error"]["code"], -32602);
    client.write_line("not JSON");
    for (tool, arguments) in [
        ("search_code", json!({ "query": "total", "max": u64::MAX, "path": null })),
        ("analyze_impact", json!({ "name": "total", "max": u64::MAX, "depth": 1e30 })),
        ("context_pack", json!({ "limit": u64::MAX })),
    ] {
        assert!(client.answer(tool, arguments).contains("shop/basket.py"), "{tool}");
    }
}

#[test]
fn paths_stay_inside_the_project() {
    let sandbox = project();
    sandbox.write(sandbox.home.join("private/diary.py"), "def confession(): pass\n");
    symlink(sandbox.home.join("private"), sandbox.project.join("docs")).unwrap();
    symlink(sandbox.home.join("private/diary.py"), sandbox.project.join("linked.py")).unwrap();
    let absolute = sandbox.home.join("private").display().to_string();
    let mut client = Client::start(&sandbox);
    for path in [
        "..",
        "../home/private",
        "../absent",
        "shop/../..",
        "docs",
        "docs/",
        "linked.py",
        "~/private",
        &absolute,
    ] {
        let search = json!({ "query": "confession", "path": path });
        for (tool, arguments) in [("context_pack", json!({ "path": path })), ("search_code", search)] {
            assert!(client.refusal(tool, arguments).contains("leads out of the project"), "{tool} {path}");
        }
    }
    assert!(!client.answer("context_pack", json!({})).contains("confession"));
    assert!(
        client.answer("context_pack", json!({ "path": sandbox.project.join("shop") })).contains("Half off")
    );
    assert!(!sandbox.home.join("private/.rtk").exists());
}

#[test]
fn read_rules_and_redaction_hold() {
    let sandbox = project();
    sandbox.write("vault.py", "from shop.basket import total\ndef open_vault():\n    total([])\n");
    sandbox.write("keys.py", format!("total_token = \"{}\"\n", fake_token()));
    let mut client = Client::start_in(&sandbox, &sandbox.home, &[], &[&sandbox.project]);
    let mut everything = || {
        [
            ("search_code", json!({ "query": "total" })),
            ("search_code", json!({ "query": "total", "mode": "substring" })),
            ("find_refs", json!({ "name": "total" })),
            ("analyze_impact", json!({ "name": "total" })),
            ("trace_calls", json!({ "name": "total", "callers": true })),
            ("context_pack", json!({})),
        ]
        .map(|(tool, arguments)| client.answer(tool, arguments))
    };
    let shows_vault = |text: &String| text.contains("vault.py:") || text.contains("open_vault");
    let before = everything();
    assert!(before.iter().all(shows_vault), "{before:#?}");
    assert!(before.concat().contains("total_token") && !before.concat().contains(&fake_token()));
    sandbox.write(".claude/settings.json", r#"{"permissions": {"deny": ["Read(./vault.py)"]}}"#);
    let after = everything();
    assert!(!after.iter().any(shows_vault), "{after:#?}");
}

#[test]
fn the_root_is_the_flag_then_the_clients_then_the_working_folder() {
    let sandbox = project();
    let other = sandbox.home.join("other");
    sandbox.write(other.join("main.py"), "");
    let is_in = |client: &mut Client, root: &Path| {
        client.answer("ping", json!({})).ends_with(&format!("project root: {}", root.display()))
    };
    let (below, flag) = (sandbox.project.join("shop"), ["--root", other.to_str().unwrap()]);
    assert!(is_in(&mut Client::start_in(&sandbox, &below, &[], &[]), &sandbox.project));
    assert!(is_in(&mut Client::start_in(&sandbox, &below, &flag, &[&sandbox.project]), &other));

    let mut client = Client::start_in(&sandbox, &below, &[], &[&sandbox.home, &other]);
    assert!(is_in(&mut client, &other));
    client.roots = vec![other.clone(), sandbox.project.clone()];
    client.notify("notifications/roots/list_changed");
    client.request("ping", json!({}));
    assert!(is_in(&mut client, &sandbox.project));

    let missing = sandbox.rtk(&["mcp", "start", "--root", "absent"]);
    assert!(missing.code == 1 && missing.stdout.is_empty() && missing.stderr.contains("--root absent"));
}

#[test]
fn neither_the_home_folder_nor_the_top_is_indexed() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.home.join(".git/HEAD"), "");
    for folder in [&sandbox.home, Path::new("/")] {
        let mut client = Client::start_in(&sandbox, folder, &[], &[]);
        assert!(client.answer("ping", json!({})).contains("is no project"));
        for (tool, arguments) in [
            ("search_code", json!({ "query": "a", "path": sandbox.project })),
            ("find_refs", json!({ "name": "a" })),
            ("trace_calls", json!({ "name": "total", "callers": true })),
            ("context_pack", json!({})),
            ("project_memory", json!({ "action": "set", "key": "k", "value": "v" })),
        ] {
            assert!(client.refusal(tool, arguments).contains("--root FOLDER"), "{tool}");
        }
    }
    assert!(!sandbox.home.join(".rtk").exists() && !sandbox.data().join("indexes").exists());
}

#[test]
fn a_long_log_comes_in_pages_and_each_recall_is_recorded() {
    let sandbox = project();
    let lines: String = (1..=3000).map(|n| format!("step {n} of the build\n")).collect();
    let log = lines + &"€".repeat(20_000) + "\nthe end\n";
    sandbox.rtk_with_input(&["pipe", "--command", "frobnicate", "--exit", "1"], &log);
    let id = sandbox.ledger()[0]["log"].clone();
    let mut client = Client::start(&sandbox);

    let found =
        client.answer("artifact_get", json!({ "id": id, "pattern": r"step 1\d ", "from": 12, "to": 13 }));
    assert_eq!(found, "12:step 12 of the build\n13:step 13 of the build\n");
    sandbox.rtk(&["show-log", &id.to_string(), "--grep", r"step 1\d ", "--from", "12", "--to", "13"]);
    let ledger = sandbox.ledger();
    for field in ["event", "command", "log", "view_bytes", "project"] {
        assert!(!ledger[1][field].is_null() && ledger[1][field] == ledger[2][field], "{field}: {ledger:#?}");
    }

    let (mut whole, mut offset) = (String::new(), 0);
    loop {
        let page = client.answer("artifact_get", json!({ "id": "last", "offset": offset }));
        assert!(page.len() < 20_100);
        let Some((_, next)) = page.rsplit_once("offset=") else { break whole += &page };
        let next: usize = next.trim_end_matches(']').parse().unwrap();
        whole += &page[..next - offset];
        offset = next;
    }
    assert!(whole == log);
}

#[test]
fn ping_answers_while_a_search_runs_and_a_childs_output_stays_out() {
    let sandbox = project();
    sandbox.global_settings("[search]\nbackend = \"grepai\"\n");
    sandbox.tool(
        "grepai",
        "touch ~/started; for _ in $(seq 600); do [ -e ~/go ] || sleep 0.1; done; echo noise",
    );
    let mut client = Client::start(&sandbox);
    let search =
        client.send("tools/call", json!({ "name": "search_code", "arguments": { "query": "discount" } }));
    eventually("the search", || sandbox.home.join("started").exists());
    assert!(client.answer("ping", json!({})).starts_with("rtk "));
    sandbox.write(sandbox.home.join("go"), "");
    assert!(client.reply(search).to_string().contains("shop/prices.py"));
}
