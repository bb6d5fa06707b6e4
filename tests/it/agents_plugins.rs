//! `rtk hook` for the agents that load a plugin. The payloads carry what the real clients gave their plugins.

use serde_json::{Value, json};

use crate::sandbox::{RTK, Sandbox, fake_token, run};

fn hook(sandbox: &Sandbox, agent: &str, payload: Value, rules: Option<&Value>) -> Value {
    let mut command = sandbox.command(RTK);
    command.args(["hook", agent]).envs(rules.map(|rules| ("RTK_AGENT_RULES", rules.to_string())));
    serde_json::from_str(&run(&mut command, payload.to_string().as_bytes()).succeeded_quietly()).unwrap()
}

/// A call of the shell tool.
fn before(agent: &str, command: &str) -> Value {
    let args = json!({ "command": command });
    match agent {
        "pi" => json!({ "type": "tool_call", "toolName": "bash", "input": args }),
        "hermes" => json!({ "event": "pre_tool_call", "tool_name": "terminal", "args": args }),
        _ => json!({ "event": "tool.execute.before", "tool": "bash", "args": args }),
    }
}

fn noise() -> String {
    (1..=1500).map(|n| format!("processing unit {n} ... ok\n")).collect()
}

#[track_caller]
fn view(reply: &Value) -> &str {
    reply["output"].as_str().filter(|view| view.len() < 1500).unwrap_or_else(|| panic!("no view: {reply}"))
}

#[test]
fn guardrails_refuse_and_all_else_is_neutral() {
    let sandbox = Sandbox::new();
    for agent in ["opencode", "kilo", "pi", "hermes"] {
        let refused = hook(&sandbox, agent, before(agent, "git reset --hard"), None);
        assert!(refused["refusal"].as_str().unwrap().starts_with("rtk: "), "{agent}: {refused}");
        for payload in [before(agent, "git status"), before(agent, ""), json!({ "tool": "glob" }), json!(7)] {
            assert_eq!(hook(&sandbox, agent, payload, None), json!({}), "{agent}");
        }
        assert_eq!(sandbox.rtk_with_input(&["hook", agent], "{").stdout.trim(), "{}");
    }
}

#[test]
fn opencodes_last_matching_rule_holds_behind_a_typed_rtk() {
    let sandbox = Sandbox::new();
    let strict = json!({ "*": "deny", "rtk *": "allow", "git *": "allow", "./gradlew *": "allow", "git tag *": "ask" });
    let open = json!({ "git push *": "deny", "git push --dry-run": "allow", "ls [a]?": "deny" });
    let cases = [
        (json!([{ "bash": strict }]), "rtk git status", None),
        (json!([{ "bash": strict }]), "rtk ./gradlew test", None),
        (json!([{ "bash": strict }]), "rtk show-log last", None),
        (json!([{ "bash": strict }]), "rtk make", Some("denies")),
        (json!([{ "bash": strict }]), "rtk sudo git status", Some("denies")),
        (json!([{ "bash": strict }]), "rtk git tag", Some("asks")),
        (json!([{ "bash": open }]), "ls && A=1 rtk proxy /usr/bin/git push", Some("denies")),
        (json!([{ "bash": open }]), "rtk git push --dry-run", None),
        (json!([{ "bash": open }]), "rtk git pushy", None),
        (json!([{ "bash": open }]), "rtk ls [a]b", Some("denies")),
        (json!([{ "bash": open }]), "rtk ls ab", None),
        (json!([{ "bash": open }, { "b*": { "git *": "allow" } }]), "rtk git push", None),
        (json!([null, { "bash": open }]), "rtk git push", Some("denies")),
        (json!([{ "edit": "deny" }]), "rtk git push", None),
        // The client asks about the typed line by itself.
        (json!(["ask"]), "rtk git push", None),
    ];
    for (rules, line, expected) in cases {
        let reply = hook(&sandbox, "opencode", before("opencode", line), Some(&rules));
        let verb = reply["refusal"]
            .as_str()
            .and_then(|text| ["denies", "asks"].into_iter().find(|verb| text.contains(verb)));
        assert_eq!(verb, expected, "{line} under {rules}: {reply}");
    }
}

#[test]
fn settings_files_stand_in_for_rules_that_the_plugin_did_not_get() {
    let sandbox = Sandbox::new();
    let settings = "// mine\n{ \"permission\": { \"bash\": { \"git push*\": \"deny\", } } }";
    sandbox.write(sandbox.home.join(".config/kilo/kilo.jsonc"), settings);
    assert!(hook(&sandbox, "kilo", before("kilo", "rtk git push"), None)["refusal"].is_string());
    assert_eq!(hook(&sandbox, "opencode", before("opencode", "rtk git push"), None), json!({}));
}

#[test]
fn opencode_gets_the_status_and_keeps_its_remark() {
    let sandbox = Sandbox::new();
    let after = |output: &str, metadata: Value| {
        let payload = json!({
            "event": "tool.execute.after", "tool": "bash", "args": { "command": "frobnicate" },
            "output": output, "metadata": metadata,
        });
        hook(&sandbox, "opencode", payload, None)
    };
    sandbox.write("whole", format!("FATAL: no wheel\n{}", noise()));
    let cut = after(
        "...output truncated...\n\nok\n",
        json!({ "exit": 3, "outputPath": sandbox.project.join("whole") }),
    );
    assert!(view(&cut).matches("[exit 3").count() == 1 && view(&cut).contains("FATAL: no wheel"), "{cut}");

    let remark = "\n\n<shell_metadata>\nUser aborted the command\n</shell_metadata>";
    let aborted = after(&(noise() + remark), json!({ "exit": null }));
    assert!(view(&aborted).ends_with(remark) && !view(&aborted).contains("[exit"), "{aborted}");

    assert!(
        view(&after(&format!("key {}\n", fake_token()), json!({ "exit": 0 })))
            .eq("[exit 0]\nkey [REDACTED_API_KEY]\n")
    );
    for short in ["hi\n", "(no output)"] {
        assert_eq!(after(short, json!({ "exit": 0 })), json!({}));
    }
}

#[test]
fn pi_keeps_its_ending_and_only_its_own_files_are_read() {
    let sandbox = Sandbox::new();
    let after = |text: String, is_error: bool| {
        let payload = json!({
            "type": "tool_result", "toolName": "bash", "input": { "command": "frobnicate" },
            "content": [{ "type": "text", "text": text }], "isError": is_error,
        });
        hook(&sandbox, "pi", payload, None)
    };
    let ending = "\n\nCommand exited with code 3";
    for (name, is_read) in [("pi-bash-cde2a342a8e34952.log", true), ("private.log", false)] {
        sandbox.write(name, format!("FATAL: no wheel\n{}", noise()));
        let path = sandbox.project.join(name);
        let notice =
            format!("[Showing lines 2-1501 of 1501 (50.0KB limit). Full output: {}]", path.display());
        let reply = after(format!("{}\n\n{notice}{ending}", noise()), true);
        assert!(view(&reply).ends_with(ending), "{reply}");
        assert_eq!(view(&reply).contains("FATAL"), is_read, "{reply}");
    }
    for short in ["hi\n", "(no output)"] {
        assert_eq!(after(short.into(), false), json!({}));
        assert_eq!(after(format!("{short}{ending}"), true), json!({}));
    }
}

#[test]
fn hermes_keeps_the_rest_of_its_result_and_its_notice_of_a_cut() {
    let notice = "... [OUTPUT TRUNCATED - 60,985 chars omitted out of 110,909 total] ...";
    let result = json!({ "output": format!("{0}\n{notice}\n\n{0}", noise()), "exit_code": 3, "error": null });
    let payload = json!({
        "event": "transform_tool_result", "tool_name": "terminal", "args": { "command": "frobnicate" },
        "result": result.to_string(),
    });
    let mut replaced: Value =
        serde_json::from_str(view(&hook(&Sandbox::new(), "hermes", payload, None))).unwrap();
    assert_eq!(replaced["output"].take().as_str().unwrap().matches(notice).count(), 1);
    assert_eq!(replaced, json!({ "output": null, "exit_code": 3, "error": null }));
}

#[test]
fn hermes_learns_what_a_typed_rtk_hides() {
    let sandbox = Sandbox::new();
    let ask = |line| hook(&sandbox, "hermes", before("hermes", line), Some(&json!([3, " GIT push* "])));
    assert!(ask("rtk git push origin")["refusal"].is_string());
    assert_eq!(ask("sudo rtk proxy telinit 6"), json!({ "hidden": ["sudo telinit 6"] }));
    assert_eq!(ask("git push"), json!({}));
}

/// The view of what a tool other than the shell returned, if there is one.
fn view_of_result(sandbox: &Sandbox, agent: &str, mut call: Value, text: &str) -> Option<String> {
    if agent == "copilot" {
        let kind = if call["isError"] == true { "failure" } else { "success" };
        let payload = json!({
            "sessionId": "s", "cwd": sandbox.project, "toolName": call["tool"], "toolArgs": call["input"],
            "toolResult": { "resultType": kind, "textResultForLlm": text },
        });
        let reply = sandbox.rtk_with_input(&["hook", agent], payload.to_string()).stdout;
        let result = serde_json::from_str::<Value>(&reply).ok()?["modifiedResult"].take();
        assert_eq!(result["resultType"], kind);
        return result["textResultForLlm"].as_str().map(String::from);
    }
    for (key, value) in [
        ("event", json!("result")),
        ("sessionId", json!("s")),
        ("cwd", json!(sandbox.project)),
        ("text", json!(text)),
    ] {
        call[key] = value;
    }
    hook(sandbox, agent, call, None)["output"].as_str().map(String::from)
}

#[test]
fn any_tools_result_is_redacted_and_a_failure_gets_nothing_more() {
    let sandbox = Sandbox::new();
    let records: Vec<_> = (1..=60).map(|id| json!({ "id": id, "state": "late" })).collect();
    let text = format!("{:#}", json!({ "token": fake_token(), "records": records }));
    let redacted = text.replace(&fake_token(), "[REDACTED_API_KEY]");
    for agent in ["opencode", "kilo", "pi", "copilot"] {
        let view = |call| view_of_result(&sandbox, agent, call, &text).unwrap();
        assert_eq!(view(json!({ "tool": "terminal", "input": { "command": "make" } })), redacted, "{agent}");
        assert_eq!(
            view(json!({ "tool": "shop-orders", "isMcp": true, "isError": true })),
            redacted,
            "{agent}"
        );
        let short = view(json!({ "tool": "shop-orders", "isMcp": true }));
        assert!(short.len() < text.len() / 2 && short.contains("[REDACTED_API_KEY]"), "{agent}: {short}");
    }
}

#[test]
fn a_read_is_folded_only_in_the_context_that_the_plugin_names() {
    let text: String = (1..=150).map(|n| format!("let wheel_{n} = turn(axle, {n});\n")).collect();
    for agent in ["opencode", "kilo", "pi"] {
        let sandbox = Sandbox::with(&[("wheel.rs", &text)]);
        let is_folded = |context: Option<&str>| {
            let call = json!({ "tool": "read", "input": { "path": "wheel.rs" }, "contextId": context });
            view_of_result(&sandbox, agent, call, &text).is_some_and(|view| view.contains("shown earlier"))
        };
        let folded = [None, None, Some("first"), Some("second"), Some("first")].map(is_folded);
        assert_eq!(folded, [false, false, false, false, true], "{agent}");
    }
}

#[test]
fn a_files_own_numbers_are_not_taken_for_the_clients() {
    for mark in [": ", "\t", ". "] {
        let text: String = (1..=400).map(|n| format!("{n}{mark}wheel\n")).collect();
        let sandbox = Sandbox::with(&[("wheels.txt", &text)]);
        for (agent, tool) in [("pi", "read"), ("copilot", "view")] {
            let call = json!({ "tool": tool, "input": { "path": "wheels.txt" } });
            assert_eq!(view_of_result(&sandbox, agent, call, &text), None, "{agent}, {mark:?}");
        }
    }
}

#[test]
fn opencode_2_is_known_to_number_a_read_by_its_heading() {
    let lines: String = (1..=400).map(|n| format!("\n{n}: wheel")).collect();
    let (call, heading) =
        (json!({ "tool": "read", "input": { "path": "wheels.txt" } }), "Read file wheels.txt, lines 1-400");
    let view = view_of_result(&Sandbox::new(), "opencode", call, &format!("{heading}{lines}")).unwrap();
    assert!(view.starts_with(&format!("{heading}\n1: wheel\nwheel\n")), "{view}");
}
