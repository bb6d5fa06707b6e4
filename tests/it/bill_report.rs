//! `rtk bill`: prices, and what it prints.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, fake_token};

const TRANSCRIPT: &str = ".claude/projects/shop/one.jsonl";

/// Two requests on two days, with a command between them.
fn conversation(model: &str, command: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let reply = |day: u8, content: Value, read: u64, written: u64| {
        let usage = json!({ "input_tokens": 1_000, "output_tokens": 2_000,
            "cache_read_input_tokens": read, "cache_creation_input_tokens": written });
        json!({ "type": "assistant", "cwd": "/shop\u{1b}[2J", "timestamp": format!("2026-03-0{day}T12:00:00Z"),
            "message": { "id": day.to_string(), "model": model, "content": content, "usage": usage } })
    };
    let call = json!([{ "type": "tool_use", "id": "t", "name": "Bash", "input": { "command": command } }]);
    let result = json!({ "type": "user", "message": { "content":
        [{ "type": "tool_result", "tool_use_id": "t", "content": "a private line\n".repeat(200) }] } });
    let (first, second) = (reply(1, call, 0, 20_000), reply(2, json!([]), 10_000, 14_000));
    sandbox
        .write(sandbox.home.join(TRANSCRIPT), format!("{first}\n{result}\n{second}\n{{\"type\":\"assis\n"));
    sandbox
}

fn report(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.rtk(&[&["bill", "--format", "json"], args].concat()).reply()
}

#[test]
fn the_bill_gives_totals_causes_and_three_changes_and_stores_nothing() {
    let sandbox = conversation("global.anthropic.claude-sonnet-5-6-20261101-v1:0", "cargo test --all");
    let text = sandbox.rtk(&["bill"]).succeeded_quietly();
    assert_has(&text, &["$0.1300 at list prices, for 2 requests and 50,000 tokens", "Skipped 1 torn record"]);
    assert_has(&text, &["an estimate", "cargo test", "A pause, 1 time", "rtk tune --apply", "\n  3. "]);
    assert_has(&text, &[report(&sandbox, &[])["prices_as_of"].as_str().unwrap()]);
    assert_eq!(report(&sandbox, &["--since", "2026-03-02"])["total"]["tokens"], 27_000);
    assert!(!sandbox.data().exists());
    assert_has(&sandbox.on_terminal(&["rtk", "bill"]), &["Reading transcripts [####"]);
}

#[test]
fn an_unknown_model_has_no_price_until_the_user_gives_one() {
    let sandbox = conversation("claude-sonnet-5-9", "ls");
    let total = &report(&sandbox, &[])["total"];
    assert_eq!((&total["usd"], &total["unpriced_tokens"]), (&Value::Null, &json!(50_000)));
    let text = sandbox.rtk(&["bill"]).succeeded_quietly();
    assert!(
        text.contains("No price for 50,000 tokens of claude-sonnet-5-9") && !text.contains('$'),
        "{text}"
    );

    sandbox.global_settings(
        "[prices.models.\"claude-sonnet-5.9\"]\ninput = 1\noutput = 10\ncache_read = 0.5\n\
         long_context = { above = 24000, input_factor = 2, output_factor = 1 }",
    );
    assert_eq!(report(&sandbox, &[])["total"]["usd"], 0.101);
}

#[test]
fn no_secret_text_or_control_character_of_a_transcript_is_printed() {
    let token = fake_token();
    let sandbox = conversation("m\u{1b}]0;x\u{7}\u{202e}", &format!("{}-{token} --all", "x".repeat(40)));
    for args in [&["bill"][..], &["bill", "--json"]] {
        let text = sandbox.rtk(args).succeeded_quietly();
        assert!(!text.contains(&token[..12]) && !text.contains("private"), "{text}");
        assert!(
            !text.chars().any(|c| c != '\n' && rtk_text::is_hidden(c)) && !text.contains("u001b"),
            "{text}"
        );
    }
}

#[test]
fn without_transcripts_it_says_so() {
    assert_has(&Sandbox::new().rtk(&["bill"]).succeeded_quietly(), &["No usage records"]);
}
