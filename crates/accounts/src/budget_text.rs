//! The budget as text, for `rtk budget` and the MCP server.

use crate::{Budget, Spending, Standing, grouped, money};

impl Budget {
    pub fn text(&self, is_tracking: bool) -> String {
        let Budget { day, month, projection, prices, tokenizer } = self;
        let mut lines = vec![
            format!("Tool output shown through rtk, in all projects ({tokenizer} tokens)"),
            format!("  Today       {}", spent(day)),
            format!("  This month  {}", spent(month)),
        ];
        if month.shown_tokens > 0 {
            lines.push(format!("  Projected   ~{} by the end of the month", money(projection.usd)));
            lines.push(projection.assumptions());
        }
        lines.push(prices.basis());
        if month.is_estimated {
            lines.push("~ marks what is partly estimated.".into());
        }
        if !is_tracking {
            lines.push("tracking.enabled is false, so nothing new is counted.".into());
        }
        if day.limit_usd.or(month.limit_usd).is_none() {
            lines.push("No limit is set: `rtk budget set DOLLARS` sets one for the month.".into());
        }
        lines.join("\n")
    }
}

fn spent(spending: &Spending) -> String {
    let mark = if spending.is_estimated { "~" } else { "" };
    let text = format!("{mark}{} tokens, {mark}{}", grouped(spending.shown_tokens), money(spending.usd));
    let Some((limit, percent)) = spending.limit_usd.zip(spending.used_percent) else { return text };
    let rest = money((limit - spending.usd).abs());
    let standing = match spending.status {
        Standing::Over => format!("OVER by {rest}"),
        Standing::Near => format!("near the limit, {rest} left"),
        Standing::Within | Standing::NoLimit => format!("{rest} left"),
    };
    format!("{text} of {} ({percent:.1}%): {standing}", limit_text(limit))
}

/// A limit in whole cents reads as it was typed.
pub fn limit_text(limit: f64) -> String {
    let cents = format!("{limit:.2}");
    if cents.parse() == Ok(limit) { format!("${cents}") } else { format!("${limit}") }
}
