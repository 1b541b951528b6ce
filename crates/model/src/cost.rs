//! What agents spent: tool calls, tokens and time, and money where the user gives prices.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::words::{count, list, rounded};

/// Prices are for this many tokens.
const PRICED_TOKENS: f64 = 1e6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Tokens {
    /// Without those read from or written to the cache.
    pub input: u64,
    /// With reasoning.
    pub output: u64,
    pub cache_read: u64,
    pub cache_write: u64,
}

impl Tokens {
    pub fn add(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.output = self.output.saturating_add(other.output);
        self.cache_read = self.cache_read.saturating_add(other.cache_read);
        self.cache_write = self.cache_write.saturating_add(other.cache_write);
    }

    /// One of `parts` equal shares.
    pub fn share(self, parts: u64) -> Self {
        let parts = parts.max(1);
        Self {
            input: self.input / parts,
            output: self.output / parts,
            cache_read: self.cache_read / parts,
            cache_write: self.cache_write / parts,
        }
    }

    /// All but those read from the cache, which are far more and far cheaper.
    pub fn uncached(self) -> u64 {
        self.input.saturating_add(self.output).saturating_add(self.cache_write)
    }
}

/// What one session spent on one problem.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Cost {
    pub tool_calls: u64,
    pub seconds: u64,
    pub tokens: Tokens,
    /// The model that made the first of the calls.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}

impl Cost {
    pub fn add(&mut self, other: &Self) {
        self.tool_calls = self.tool_calls.saturating_add(other.tool_calls);
        self.seconds = self.seconds.saturating_add(other.seconds);
        self.tokens.add(other.tokens);
        if self.model.is_none() {
            self.model.clone_from(&other.model);
        }
    }
}

/// What a problem cost, by session.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Costs(pub BTreeMap<String, Cost>);

impl Costs {
    /// For a problem of its own, whose calls are other calls.
    pub fn add(&mut self, other: &Self) {
        other.0.iter().for_each(|(session, cost)| self.0.entry(session.clone()).or_default().add(cost));
    }

    /// For the same problem as another rule saw it, whose calls are mostly the same calls.
    pub fn overlay(&mut self, other: Self) {
        for (session, cost) in other.0 {
            let own = self.0.entry(session).or_default();
            *own = cost.max(std::mem::take(own));
        }
    }

    /// `None` when no session recorded a cost, as in older reports.
    pub fn total(&self, prices: &Prices) -> Option<TotalCost> {
        let mut sum = Cost::default();
        self.0.values().for_each(|cost| sum.add(cost));
        let by_model = self.0.values().filter_map(|cost| Some((cost.model.as_deref()?, cost.tokens)));
        (sum.tool_calls > 0).then(|| TotalCost {
            sessions: self.0.len(),
            tool_calls: sum.tool_calls,
            tokens: sum.tokens,
            minutes: sum.seconds / 60,
            dollars: prices.dollars(by_model),
        })
    }
}

/// What a finding cost in the sessions that were read. Each figure is a lower bound.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TotalCost {
    pub sessions: usize,
    pub tool_calls: u64,
    pub tokens: Tokens,
    pub minutes: u64,
    /// For the models that the user's settings give a price.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dollars: Option<f64>,
}

/// "12 tool calls, 40,000 tokens and 6 minutes in 4 sessions"
impl std::fmt::Display for TotalCost {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut parts = vec![count(self.tool_calls as usize, "tool call")];
        match (self.tokens.uncached(), self.tokens.cache_read) {
            (0, _) => {}
            (new, 0) => parts.push(format!("{} tokens", rounded(new))),
            (new, cached) => parts.push(format!("{} tokens (and {} from the cache)", rounded(new), rounded(cached))),
        }
        if self.minutes > 0 {
            parts.push(count(self.minutes as usize, "minute"));
        }
        parts.extend(self.dollars.map(|dollars| format!("${dollars:.2}")));
        write!(formatter, "{} in {}", list(parts, usize::MAX), count(self.sessions, "session"))
    }
}

/// In dollars for a million tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    pub cache_read: f64,
    pub cache_write: f64,
}

/// By the start of a model's name. The longest that fits counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Prices(pub BTreeMap<String, Price>);

impl Prices {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, model: &str) -> Option<&Price> {
        self.0.iter().rfind(|(start, _)| model.starts_with(*start)).map(|(_, price)| price)
    }

    /// To the cent. `None` when none of the models has a price.
    pub fn dollars<'a>(&self, used: impl Iterator<Item = (&'a str, Tokens)>) -> Option<f64> {
        let priced = used.filter_map(|(model, tokens)| {
            let price = self.of(model)?;
            let uncached = tokens.input as f64 * price.input + tokens.output as f64 * price.output;
            Some(uncached + tokens.cache_read as f64 * price.cache_read + tokens.cache_write as f64 * price.cache_write)
        });
        priced.reduce(|sum, part| sum + part).map(|sum| (sum / PRICED_TOKENS * 100.0).round() / 100.0)
    }
}
