//! The price table, and what tool output costs at list price.

use std::iter::successors;

use rtk_settings::{Amount, LongContext, Price, Settings};
use serde::{Deserialize, Serialize};

const LIST: &str = include_str!("../data/prices.toml");

/// Prices are in US dollars per million tokens.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub id: String,
    pub name: String,
    pub input: f64,
    /// Unknown for a user's model that gave none. Tool output is never priced by it.
    pub output: Option<f64>,
    /// Without a price of their own, cache reads and writes cost the same as input.
    pub cache_read: Option<f64>,
    pub cache_write: Option<f64>,
    /// Without one, as `cache_write`.
    pub cache_write_1h: Option<f64>,
    pub long_context: Option<LongContext>,
    /// The price is the user's, so the list's date says nothing about it.
    #[serde(default)]
    pub from_settings: bool,
}

impl Model {
    /// Tool output is the model's input. A loss gives a negative amount.
    pub fn dollars(&self, tokens: i64) -> f64 {
        // Adding zero turns the -0 of a loss at no price into 0.
        tokens as f64 * self.input / 1e6 + 0.0
    }

    fn is_called(&self, name: &str) -> bool {
        plain(&self.id) == plain(name)
    }

    /// Cache prices that the user left out keep their ratio to the input price.
    fn set(&mut self, price: &Price) {
        let (old, new) = (self.input, price.input.get());
        let cache = |given: Option<Amount>, listed: Option<f64>| {
            given.map(Amount::get).or(listed.filter(|_| old > 0.0).map(|listed| listed * new / old))
        };
        self.cache_read = cache(price.cache_read, self.cache_read);
        self.cache_write = cache(price.cache_write, self.cache_write);
        self.cache_write_1h = cache(price.cache_write_1h, self.cache_write_1h);
        self.output = price.output.map(Amount::get).or(self.output);
        self.long_context = price.long_context.or(self.long_context);
        (self.input, self.from_settings) = (new, true);
    }
}

fn plain(id: &str) -> String {
    id.trim().to_lowercase().replace([' ', '.', '_', '@', ':'], "-")
}

/// The id without one prefix that names a provider or a region.
fn without_prefix(id: &str) -> Option<&str> {
    const PREFIXES: &[&str] =
        &["global", "us", "gov", "eu", "apac", "au", "jp", "anthropic", "openai", "google"];
    let provider = || id.split_once('-').filter(|(first, _)| PREFIXES.contains(first));
    id.split_once('/').or_else(provider).map(|(_, rest)| rest)
}

/// The id without one date, revision or suffix that leaves the price as it is. `-mini` or `-5` names another model.
fn without_suffix(id: &str) -> Option<&str> {
    const SUFFIXES: &[&str] = &["[1m]", "-latest", "-customtools", "-v1-0", "-v2-0", "-v1", "-v2"];
    let dated = |shape: &str| {
        let (rest, end) = id.split_at_checked(id.len().checked_sub(shape.len())?)?;
        let fits = |(byte, wanted): (u8, u8)| byte == wanted || (wanted == b'#' && byte.is_ascii_digit());
        end.bytes().zip(shape.bytes()).all(fits).then_some(rest)
    };
    let named = SUFFIXES.iter().find_map(|suffix| id.strip_suffix(suffix));
    named.or_else(|| dated("-20######")).or_else(|| dated("-20##-##-##"))
}

#[derive(Debug, thiserror::Error)]
#[error("prices.model: there is no price for `{name}`. Choose one of {known}, or add it to prices.models")]
pub struct UnknownModel {
    name: String,
    known: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Prices {
    /// The date of the built-in list.
    pub as_of: String,
    /// The one that prices the reports.
    pub model: Model,
    /// Those that `rtk estimate` compares.
    #[serde(skip)]
    pub models: Vec<Model>,
    #[serde(skip)]
    other_models: Vec<Model>,
    /// How many times a token is taken to be paid for, as its context is sent again. Only projections use it.
    pub resend_factor: f64,
}

/// A month at the pace of some days, with all that it assumes.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Projection {
    pub observed_tokens: i64,
    pub observed_days: u32,
    pub projected_days: u32,
    pub resend_factor: f64,
    /// Without the factor.
    pub tokens: i64,
    /// With the factor.
    pub usd: f64,
}

impl Prices {
    pub fn new(settings: &Settings) -> Result<Self, UnknownModel> {
        #[derive(Deserialize)]
        struct List {
            as_of: String,
            models: Vec<Model>,
            other_models: Vec<Model>,
        }
        let List { as_of, mut models, mut other_models } =
            toml::from_str(LIST).expect("a test reads the built-in list");
        // A model that the settings name is among those compared.
        let is_named = |model: &mut Model| {
            settings.model_prices.keys().chain([&settings.price_model]).any(|id| model.is_called(id))
        };
        models.extend(other_models.extract_if(.., is_named));
        for (id, price) in &settings.model_prices {
            let place = models.iter().position(|model| model.is_called(id)).unwrap_or_else(|| {
                models.push(Model { id: id.clone(), name: id.clone(), ..Model::default() });
                models.len() - 1
            });
            models[place].set(price);
        }
        let name = &settings.price_model;
        let model =
            models.iter().find(|model| model.is_called(name)).cloned().ok_or_else(|| UnknownModel {
                name: name.clone(),
                known: models.iter().map(|model| model.id.as_str()).collect::<Vec<_>>().join(", "),
            })?;
        Ok(Self { as_of, model, models, other_models, resend_factor: settings.resend_factor.get() })
    }

    /// The model that a client's record names. The entry that spells out most of the id wins.
    pub fn find(&self, id: &str) -> Option<&Model> {
        let id = plain(id);
        let known: Vec<_> =
            self.models.iter().chain(&self.other_models).map(|model| (plain(&model.id), model)).collect();
        successors(Some(id.as_str()), |id| without_prefix(id))
            .flat_map(|id| successors(Some(id), |id| without_suffix(id)))
            .filter_map(|id| known.iter().find(|(known, _)| known == id))
            .max_by_key(|(known, _)| known.len())
            .map(|&(_, model)| model)
    }

    /// At the chosen model's input price.
    pub fn dollars(&self, tokens: i64) -> f64 {
        self.model.dollars(tokens)
    }

    /// The sentence that must stand beside any amount.
    pub fn basis(&self) -> String {
        let source =
            if self.model.from_settings { "your settings".into() } else { format!("list of {}", self.as_of) };
        format!(
            "Money is tool output at the input price of {} (${} per million tokens, {source}), not a change in \
             your bill.",
            self.model.name, self.model.input
        )
    }

    /// Extends the pace of the observed days over the projected ones.
    pub fn project(&self, observed_tokens: i64, observed_days: u32, projected_days: u32) -> Projection {
        let (observed_days, resend_factor) = (observed_days.max(1), self.resend_factor);
        let tokens =
            (observed_tokens as f64 * f64::from(projected_days) / f64::from(observed_days)).round() as i64;
        let usd = self.dollars(tokens) * resend_factor;
        Projection { observed_tokens, observed_days, projected_days, resend_factor, tokens, usd }
    }
}

impl Projection {
    /// The sentence that must stand beside it.
    pub fn assumptions(&self) -> String {
        let days =
            if self.observed_days == 1 { "1 day".into() } else { format!("{} days", self.observed_days) };
        format!(
            "Assumes {} days at the pace of {days}, and a factor of {} for context sent again \
             (prices.resend_factor).",
            self.projected_days, self.resend_factor
        )
    }
}

/// `$12.30`, `-$0.0042`: cents, or four places below a dollar, where most amounts are.
pub fn money(dollars: f64) -> String {
    let (sign, size) = (if dollars < 0.0 { "-" } else { "" }, dollars.abs());
    match size {
        0.0 => "$0.00".into(),
        ..0.0001 => format!("{sign}${size:.6}"),
        ..0.99995 => format!("{sign}${size:.4}"),
        _ => format!("{sign}${size:.2}"),
    }
}

/// `1 run`, `1,200 runs`.
pub fn counted(count: i64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), rtk_text::plural(count as usize))
}

/// `-1,234,567`
pub fn grouped(number: i64) -> String {
    let mut text = number.unsigned_abs().to_string();
    for place in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(place, ',');
    }
    if number < 0 { format!("-{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn prices(values: &[(&str, Value)]) -> Result<Prices, UnknownModel> {
        let mut settings = Settings::default();
        for (name, value) in values {
            (rtk_settings::Key::named(name).unwrap().set)(&mut settings, value).unwrap();
        }
        Prices::new(&settings)
    }

    #[test]
    fn tool_output_is_priced_as_input_and_a_loss_stays_one() {
        let prices = prices(&[]).unwrap();
        assert_eq!((prices.dollars(2_000_000), prices.dollars(-500_000)), (6.0, -1.5));
        assert!(prices.basis().contains(&prices.as_of));
    }

    #[test]
    fn settings_change_a_price_and_add_a_model() {
        let models = json!({"GPT-5.5": {"input": 1}, "ours": {"input": 0.25, "output": 2}});
        let prices = prices(&[("prices.models", models), ("prices.model", json!("gpt-5-5"))]).unwrap();
        assert_eq!((prices.model.input, prices.model.output), (1.0, Some(30.0)));
        assert!(!prices.basis().contains(&prices.as_of));
        assert_eq!(prices.model.cache_read, Some(0.1));
        assert_eq!(prices.find("ours").unwrap().dollars(4_000_000), 1.0);
    }

    #[test]
    fn an_id_is_found_through_prefixes_dates_and_suffixes_but_never_as_another_model() {
        let prices =
            prices(&[("prices.models", json!({"eu.anthropic.claude-opus-5-6": {"input": 9}}))]).unwrap();
        for (id, found) in [
            ("global.anthropic.claude-opus-5-6-20261101-v1:0", Some("claude-opus-5.6")),
            ("eu.anthropic.claude-opus-5-6-v1:0", Some("eu.anthropic.claude-opus-5-6")),
            ("claude-haiku-4-5@20251001", Some("claude-haiku-4.5")),
            ("openrouter/anthropic/Claude-Sonnet-5.6[1m]", Some("claude-sonnet-5.6")),
            ("gpt-5.5-2026-04-23", Some("gpt-5.5")),
            ("gpt-5.4-mini", Some("gpt-5.4-mini")),
            ("models/gemini-3.1-pro-preview-customtools", Some("gemini-3.1-pro-preview")),
            ("claude-opus-5-9", None),
            ("claude-opus-5-6-fast", None),
            ("gpt-5.5-mini", None),
            ("not-gpt-5.5", None),
            ("ééééé", None),
            ("", None),
        ] {
            assert_eq!(prices.find(id).map(|model| model.id.as_str()), found, "{id}");
        }
    }

    #[test]
    fn an_unknown_model_is_refused_with_the_known_ones() {
        let error = prices(&[("prices.model", json!("sonet"))]).unwrap_err().to_string();
        assert!(error.contains("`sonet`") && error.contains("claude-sonnet-4.6"), "{error}");
    }

    #[test]
    fn only_a_projections_money_has_the_factor() {
        let prices = prices(&[("prices.resend_factor", json!(2.5))]).unwrap();
        let month = prices.project(1_000_000, 10, 30);
        assert_eq!((prices.dollars(1_000_000), month.tokens, month.usd), (3.0, 3_000_000, 22.5));
        assert!(month.assumptions().contains("factor of 2.5"));
    }

    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!(
            [0, -999, 1_000, -123_456, 1_234_567].map(grouped),
            ["0", "-999", "1,000", "-123,456", "1,234,567"]
        );
    }

    #[test]
    fn small_amounts_do_not_read_as_nothing() {
        let amounts = [0.0, -0.000003, 0.0042, 0.99999, -12.3].map(money);
        assert_eq!(amounts, ["$0.00", "-$0.000003", "$0.0042", "$1.00", "-$12.30"]);
    }
}
