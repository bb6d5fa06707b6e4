//! The terms of the rule, for one record or summed over many.

use std::iter::Sum;
use std::ops::AddAssign;

use rusqlite::Row;
use serde::Serialize;

macro_rules! figures {
    ($($(#[doc = $about:literal])* $field:ident,)*) => {
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
        pub struct Figures {
            $($(#[doc = $about])* pub $field: i64,)*
        }

        impl Figures {
            /// The fields' names, which are also the database's columns.
            pub const NAMES: &[&str] = &[$(stringify!($field)),*];

            /// In the order of [`Self::NAMES`].
            pub fn values(&self) -> [i64; Self::NAMES.len()] {
                [$(self.$field),*]
            }

            /// From the first columns of a row.
            pub(crate) fn from_row(row: &Row) -> rusqlite::Result<Self> {
                let mut columns = 0..;
                Ok(Self { $($field: row.get::<usize, _>(columns.next().unwrap_or_default())?,)* })
            }
        }

        impl AddAssign for Figures {
            fn add_assign(&mut self, other: Self) {
                $(self.$field = self.$field.saturating_add(other.$field);)*
            }
        }
    };
}

figures! {
    /// Commands and reads whose output rtk saw, re-runs among them.
    runs,
    /// What the agent would have received without rtk: the raw output, cut at that agent's limit.
    raw_tokens,
    /// What it received instead, hints included.
    view_tokens,
    recalled_tokens,
    /// The output of commands that were run again without filtering.
    rerun_tokens,
    /// Instructions, maps and hand-overs.
    added_tokens,
    /// How many of the tokens above were estimated, for want of the text to count.
    estimated_tokens,
    recalls,
    reruns,
    /// Texts that rtk added.
    additions,
    redactions,
    refusals,
    /// Commands whose output went to a program, a file or a terminal, unseen by rtk.
    passthroughs,
    /// Raw output beyond the agent's limit. It is never counted as saved.
    cut_bytes,
    /// The assumed cost of the requests that recalls and re-runs took.
    turn_tokens,
}

impl Figures {
    /// All that reached the agent through rtk.
    pub fn shown(&self) -> i64 {
        self.view_tokens + self.recalled_tokens + self.rerun_tokens + self.added_tokens
    }

    /// The net saving. A loss is negative.
    pub fn saved(&self) -> i64 {
        self.raw_tokens - self.shown() - self.turn_tokens
    }

    /// The net saving as a share of the raw tokens, if there are any.
    pub fn saved_percent(&self) -> Option<f64> {
        (self.raw_tokens > 0).then(|| 100.0 * self.saved() as f64 / self.raw_tokens as f64)
    }

    pub fn is_estimated(&self) -> bool {
        self.estimated_tokens > 0
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The columns, each put into SQL by `form`.
    pub(crate) fn columns(form: impl Fn(&str) -> String) -> String {
        Self::NAMES.iter().map(|name| form(name)).collect::<Vec<_>>().join(", ")
    }
}

impl Sum for Figures {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let mut total = Self::default();
        all.for_each(|figures| total += figures);
        total
    }
}
