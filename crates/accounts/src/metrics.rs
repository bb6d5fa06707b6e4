//! The accounts as Prometheus text. The only label of a figure is the agent: no command, path or output is here.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Accounts, By, Error, Figures, Group, Prices, Selection, TOKENIZER};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Metric {
    pub name: &'static str,
    /// `counter` or `gauge`.
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub help: &'static str,
    pub samples: Vec<Sample>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Sample {
    pub labels: BTreeMap<&'static str, String>,
    pub value: f64,
}

type Declared = (&'static str, &'static str, fn(&Figures) -> i64);

/// Prometheus takes any fall in a counter for a restart, so only what never falls is one.
const COUNTERS: &[Declared] = &[
    ("rtk_commands_total", "Commands and reads whose output rtk saw.", |all| all.runs),
    ("rtk_recalls_total", "Times that raw output was recalled.", |all| all.recalls),
    ("rtk_reruns_total", "Commands run again without filtering.", |all| all.reruns),
    ("rtk_redactions_total", "Secrets replaced with markers.", |all| all.redactions),
    ("rtk_refusals_total", "Commands that a guardrail stopped.", |all| all.refusals),
    ("rtk_raw_tokens_total", "Tokens of raw output, cut at the agent's limit.", |all| all.raw_tokens),
    ("rtk_recalled_tokens_total", "Tokens of recalled output.", |all| all.recalled_tokens),
    ("rtk_rerun_tokens_total", "Tokens of commands run again without filtering.", |all| all.rerun_tokens),
    ("rtk_turn_tokens_total", "Tokens charged for the turns of recalls and re-runs.", |all| all.turn_tokens),
    ("rtk_added_tokens_total", "Tokens of rtk's instructions, maps and hand-overs.", |all| all.added_tokens),
    ("rtk_estimated_tokens_total", "Tokens in the other figures that were estimated.", |all| {
        all.estimated_tokens
    }),
];
const GAUGES: &[Declared] = &[
    ("rtk_view_tokens", "Tokens of views. It falls when a hook folds a recorded view.", |all| {
        all.view_tokens
    }),
    ("rtk_saved_tokens", "Net tokens saved. A loss is negative.", Figures::saved),
];

/// For all projects and all time.
pub fn metrics(accounts: &Accounts, prices: &Prices) -> Result<Vec<Metric>, Error> {
    let mut agents = accounts.by(By::Agent, &Selection::default())?;
    agents.sort_by(|one, other| one.name.cmp(&other.name));
    if agents.is_empty() {
        // A series that starts at zero lets `increase` see its first step.
        agents.push(Group { name: "unknown".into(), figures: Figures::default() });
    }
    let by_agent = |value: &dyn Fn(&Figures) -> f64| {
        let sample = |agent: &Group| Sample {
            labels: [("agent", agent.name.clone())].into(),
            value: value(&agent.figures),
        };
        agents.iter().map(sample).collect()
    };
    let labels =
        [("version", env!("CARGO_PKG_VERSION")), ("tokenizer", TOKENIZER), ("price_model", &prices.model.id)];
    let mut metrics = vec![Metric {
        name: "rtk_info",
        kind: "gauge",
        help: "What counted and priced the figures.",
        samples: vec![Sample {
            labels: labels.map(|(name, value)| (name, value.to_owned())).into(),
            value: 1.0,
        }],
    }];
    for (kind, declared) in [("counter", COUNTERS), ("gauge", GAUGES)] {
        for &(name, help, value) in declared {
            metrics.push(Metric { name, kind, help, samples: by_agent(&|figures| value(figures) as f64) });
        }
    }
    metrics.push(Metric {
        name: "rtk_saved_list_price_usd",
        kind: "gauge",
        help: "Net tokens saved at today's list price for input. Not a change in any bill.",
        samples: by_agent(&|figures| prices.dollars(figures.saved())),
    });
    Ok(metrics)
}

/// In version 0.0.4 of the text format.
pub fn prometheus_text(accounts: &Accounts, prices: &Prices) -> Result<String, Error> {
    let mut text = String::new();
    for Metric { name, kind, help, samples } in metrics(accounts, prices)? {
        text += &format!("# HELP {name} {help}\n# TYPE {name} {kind}\n");
        for Sample { labels, value } in samples {
            let labels: Vec<_> =
                labels.iter().map(|(name, value)| format!("{name}={}", quoted(value))).collect();
            text += &format!("{name}{{{}}} {value}\n", labels.join(","));
        }
    }
    Ok(text)
}

fn quoted(value: &str) -> String {
    let escaped = value.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
    // The format has no escape for the other control characters.
    format!("\"{}\"", escaped.replace(char::is_control, "\u{fffd}"))
}
