use jiff::Timestamp;
use jiff::tz::TimeZone;
use rtk_accounts::Prices;
use rtk_redact::Redactor;
use rtk_settings::Settings;
use rtk_transcripts::usage::{self, Context, Entry, Listener, READERS, Request, RequestKind};

use crate::tally::Tally;
use crate::{MissCause, Options, Report, Share, Usd};

const SONNET: &str = "claude-sonnet-5-6";
const DAY: i64 = 86_400;

/// Each context is its id, its parent's and its entries. Times count from 1970.
fn bill(since: Option<&str>, contexts: Vec<(u8, Option<u8>, Vec<Entry>)>) -> Report {
    let options = Options {
        prices: &Prices::new(&Settings::default()).unwrap(),
        since: since.map(|day| day.parse().unwrap()),
        zone: TimeZone::UTC,
        redactor: &Redactor::new(&[]).0,
        set_up: &[],
    };
    let mut progress = |_, _| {};
    let mut tally = Tally::new(&options, &mut progress);
    for (id, parent, entries) in contexts {
        let (id, parent) = (id.to_string(), parent.map(|parent| parent.to_string()));
        tally.start(Context { client: READERS[0].agent(), id, parent, project: None });
        entries.into_iter().for_each(|entry| tally.entry(entry));
    }
    tally.report(usage::Skipped::default())
}

fn bill_of(entries: Vec<Entry>) -> Report {
    bill(None, vec![(0, None, entries)])
}

fn request(
    second: i64,
    model: &str,
    [input, cache_read, cache_write_5m, cache_write_1h, output]: [u64; 5],
) -> Entry {
    let (at, model, kind) = (Timestamp::from_second(second).unwrap(), model.into(), RequestKind::Turn);
    Entry::Request(Request { at, model, kind, input, cache_read, cache_write_5m, cache_write_1h, output })
}

fn result(command: &str, tokens: u64) -> Entry {
    Entry::Result { tool: "Bash".into(), command: Some(command.into()), tokens }
}

fn share(shares: &[Share], name: &str) -> (u64, Usd) {
    shares.iter().find(|share| share.name == name).map_or((0, Usd(0)), |share| (share.tokens, share.usd))
}

fn sum(shares: &[Share]) -> (u64, Usd) {
    (shares.iter().map(|share| share.tokens).sum(), shares.iter().map(|share| share.usd).sum())
}

fn random_entry(rng: &mut fastrand::Rng) -> Entry {
    let mut size = || if rng.u8(..4) == 0 { 0 } else { rng.u64(..1 << 20) >> rng.u8(..20) };
    let sizes = [(); 5].map(|()| size());
    match rng.u8(..12) {
        0 => Entry::Compaction,
        1 => Entry::ToolsChanged,
        2 => Entry::Prompt { tokens: sizes[0] },
        3..5 => result(&format!("program{}", rng.u16(..)), sizes[0]),
        5 => Entry::Result { tool: format!("tool{}", rng.u16(..)), command: None, tokens: sizes[0] },
        _ => {
            let model =
                rng.choice([SONNET, "claude-haiku-5-5", "gpt-5.5", "gpt-6.1-terra", "unheard-of"]).unwrap();
            let mut entry = request(rng.i64(0..3 * DAY), model, sizes);
            if let Entry::Request(request) = &mut entry
                && rng.u8(..8) == 0
            {
                request.kind = rng.choice([RequestKind::Aside, RequestKind::Remainder]).unwrap();
            }
            entry
        }
    }
}

#[test]
fn every_table_adds_up_exactly_whatever_the_records() {
    for seed in 0..100 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let length = if seed % 25 == 0 { 1_500 } else { 40 };
        let context = |_| {
            let entries = (0..rng.usize(length / 2..length)).map(|_| random_entry(&mut rng)).collect();
            (rng.u8(..4), rng.bool().then(|| rng.u8(..5)), entries)
        };
        let contexts: Vec<(_, _, Vec<_>)> = (0..4).map(context).collect();
        let first_second = if seed % 2 == 0 { 0 } else { DAY };
        let recorded = contexts.iter().flat_map(|(.., entries)| entries).map(|entry| match entry {
            Entry::Request(request) if request.at.as_second() >= first_second => {
                crate::cost::sent_tokens(request) + request.output
            }
            _ => 0,
        });
        let recorded: u64 = recorded.sum();
        let report = bill((first_second > 0).then_some("1970-01-02"), contexts);
        let total = (recorded, report.total.usd.unwrap_or_default());
        assert_eq!(report.total.tokens, recorded, "seed {seed}");
        assert_eq!([sum(&report.by_cause), sum(&report.by_token_kind)], [total; 2], "seed {seed}");
        assert_eq!(sum(&report.by_tool), share(&report.by_cause, "results"), "seed {seed}");
        let missed: Usd = report.cache_misses.iter().map(|misses| misses.usd).sum();
        assert_eq!(missed, share(&report.by_cause, "cache_misses").1, "seed {seed}");
        assert_eq!(report.by_day_and_cause.iter().map(|cell| cell.usd).sum::<Usd>(), total.1, "seed {seed}");
        for rows in [&report.by_day, &report.by_project, &report.by_model, &report.by_client] {
            let mut usage = crate::Usage::default();
            rows.iter().for_each(|row| usage += row.usage);
            assert_eq!(usage, report.total, "seed {seed}");
        }
        assert!(report.advice.iter().all(|advice| advice.saving_usd <= total.1), "seed {seed}");
    }
}

#[test]
fn a_result_is_charged_for_each_request_that_carried_it_until_a_compaction() {
    let report = bill_of(vec![
        Entry::Prompt { tokens: 100 },
        request(0, SONNET, [0, 0, 10_100, 0, 50]),
        result("cd app && cargo test --all", 1_000),
        request(1, SONNET, [0, 10_100, 1_050, 0, 0]),
        request(2, SONNET, [0, 11_150, 0, 0, 0]),
        Entry::Compaction,
        request(3, SONNET, [0, 10_000, 300, 0, 0]),
    ]);
    // A token costs 2,500 to write, 100 to read and 10,000 as output.
    assert_eq!(share(&report.by_command, "cargo test"), (2_000, Usd(1_000 * (2_500 + 100))));
    assert_eq!(share(&report.by_cause, "opening"), (40_000, Usd(10_000 * (2_500 + 3 * 100))));
    assert_eq!(share(&report.by_cause, "output"), (50, Usd(50 * 10_000)));
    assert_eq!(share(&report.by_cause, "earlier_output"), (100, Usd(50 * (2_500 + 100))));
    assert_eq!(share(&report.by_cause, "summaries"), (300, Usd(300 * 2_500)));
    assert!(report.cache_misses.is_empty());
    assert_eq!(
        (&*report.advice[0].command, report.advice[0].saving_usd),
        ("rtk tune --apply", Usd(5_600_000))
    );
}

#[test]
fn a_miss_has_its_likely_cause_and_only_its_extra_cost() {
    let (short, long) = ([0, 0, 10_000, 0, 0], [0, 0, 0, 10_000, 0]);
    for (usage, between, second, model, cause, extra) in [
        (short, None, 301, SONNET, MissCause::Pause, 2_400),
        (long, None, 301, SONNET, MissCause::Unknown, 3_900),
        (long, None, 3_601, SONNET, MissCause::Pause, 3_900),
        (short, None, 1, "claude-opus-5-6", MissCause::ModelChange, 4_800),
        (short, Some(Entry::ToolsChanged), 1, SONNET, MissCause::ToolsChange, 2_400),
    ] {
        let entries = [Some(request(0, SONNET, usage)), between, Some(request(second, model, usage))];
        let report = bill_of(entries.into_iter().flatten().collect());
        let misses: Vec<_> = report.cache_misses.iter().map(|miss| (miss.likely_cause, miss.usd)).collect();
        assert_eq!(misses, [(cause, Usd(10_000 * extra))]);
    }
    let never_cached = [0, 999].map(|second| request(second, SONNET, [10_000, 0, 0, 0, 0]));
    assert!(bill_of(never_cached.into()).cache_misses.is_empty());
}

#[test]
fn a_long_context_costs_more_for_the_whole_request() {
    let usd = |model, usage| bill_of(vec![request(0, model, usage)]).total.usd.unwrap().dollars();
    assert_eq!(usd("gpt-5.5", [72_000, 200_000, 0, 0, 1_000]), 0.49);
    assert_eq!(usd("gpt-5.5", [100_000, 200_000, 0, 0, 1_000]), 1.245);
    assert_eq!(usd("claude-haiku-5-5", [0, 0, 0, 200_000, 0]), 0.2);
}

#[test]
fn nested_subagents_stand_under_their_conversation() {
    let one = || vec![request(0, "claude-opus-5-6", [1_000, 0, 0, 0, 0])];
    let report = bill(None, vec![(2, Some(1), one()), (0, None, one()), (1, Some(0), one())]);
    let [conversation] = &report.by_conversation[..] else { panic!("{report:?}") };
    assert_eq!((&*conversation.id, conversation.usage.tokens, conversation.subagents.len()), ("0", 3_000, 2));
    assert!(report.advice[0].command.contains("SUBAGENT_MODEL"));
    assert_eq!(report.advice[0].saving_usd, Usd(2_000 * 2_000));
}
