//! Impact, effort and confidence, and the levels that their scores fall in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A whole number from 1 to 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u8")]
#[schemars(extend("minimum" = 1, "maximum" = 10))]
pub struct Score(u8);

impl Score {
    /// Brings `value` into range.
    pub fn new(value: u8) -> Self {
        Self(value.clamp(1, 10))
    }

    pub fn get(self) -> u8 {
        self.0
    }

    /// One more, unless that alone would make it critical.
    pub fn raised(self) -> Self {
        let raised = Self::new(self.0 + 1);
        if raised.severity() == Severity::Critical && self.severity() != Severity::Critical { self } else { raised }
    }

    pub fn severity(self) -> Severity {
        match self.0 {
            ..=3 => Severity::Low,
            4..=6 => Severity::Medium,
            7..=8 => Severity::High,
            _ => Severity::Critical,
        }
    }

    pub fn effort(self) -> (EffortLevel, EffortSize) {
        match self.0 {
            ..=2 => (EffortLevel::Trivial, EffortSize::Pebble),
            3..=4 => (EffortLevel::Low, EffortSize::Stone),
            5..=7 => (EffortLevel::Medium, EffortSize::Rock),
            _ => (EffortLevel::High, EffortSize::Boulder),
        }
    }
}

impl TryFrom<u8> for Score {
    type Error = String;

    fn try_from(value: u8) -> Result<Self, String> {
        (1..=10).contains(&value).then_some(Self(value)).ok_or_else(|| format!("a score is 1 to 10, not {value}"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Rating {
    pub score: Score,
    pub reasoning: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Low,
    Medium,
    High,
    Critical,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EffortLevel {
    Trivial,
    Low,
    Medium,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EffortSize {
    Pebble,
    Stone,
    Rock,
    Boulder,
}

/// High for a proof, medium for a statistical signal with real support, low otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    Low,
    Medium,
    High,
}
