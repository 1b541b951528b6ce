//! One rule's statement about one subject. The merger turns insights into findings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::edit::Edit;
use crate::evidence::Evidence;
use crate::score::{Confidence, Rating, Score};
use crate::taxonomy::Subcategory;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Insight {
    pub rule: String,
    pub subcategory: Subcategory,
    /// `kind:subject`. Insights with one key are one problem, whichever analyzers saw it.
    pub key: String,
    /// What one action fixes. Insights with one group become one finding.
    #[serde(default)]
    pub group: String,
    #[serde(default)]
    pub stance: Stance,
    pub title: String,
    pub description: String,
    pub evidence: Vec<Evidence>,
    pub impact: Rating,
    pub effort: Rating,
    pub confidence: Confidence,
    pub action: Action,
    /// The wording for a finding that gathers several of these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gathered: Option<Gathered>,
    /// For an insight about structure: the file whose activity decides whether it matters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weigh_by: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Edit>,
    /// The reason that the repository gives for living with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
}

/// When insights are joined, the one that names the cause gives the wording.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stance {
    #[default]
    Cause,
    Symptom,
}

/// In each text, `{count}` stands for the number of subjects and `{subjects}` for a short list of them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Gathered {
    pub title: String,
    pub description: String,
    pub action: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Action {
    pub title: String,
    pub description: String,
    #[serde(rename = "type")]
    pub kind: ActionType,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub example_fix: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ActionType {
    CreateContext,
    UpdateCode,
    AddSkill,
    AddRule,
    Refactor,
    AddTests,
    #[default]
    AddDocs,
    ConfigureTools,
    CreatePlugin,
    UpdatePlugin,
    RemovePlugin,
}

impl Insight {
    pub fn subject(&self) -> &str {
        self.key.split_once(':').map_or(&self.key, |(_, subject)| subject)
    }

    /// Puts what is particular to this case before the rule's reason.
    pub fn describe(mut self, facts: impl AsRef<str>) -> Self {
        self.description = format!("{} {}", facts.as_ref(), self.description);
        self
    }

    /// Makes one finding of all this rule's insights in `scope`. Call it before [`Self::describe`].
    pub fn gather(mut self, scope: &str, title: impl Into<String>, facts: &str, action: impl Into<String>) -> Self {
        self.group = format!("{}:{scope}", self.rule);
        let description = format!("{facts} {}", self.description);
        self.gathered = Some(Gathered { title: title.into(), description, action: action.into() });
        self
    }

    pub fn cite(mut self, evidence: Evidence) -> Self {
        self.evidence.push(evidence);
        self
    }

    pub fn cite_all(mut self, evidence: impl IntoIterator<Item = Evidence>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    pub fn impact(mut self, score: u8, reasoning: impl Into<String>) -> Self {
        self.impact = Rating { score: Score::new(score), reasoning: reasoning.into() };
        self
    }

    pub fn effort(mut self, score: u8, reasoning: impl Into<String>) -> Self {
        self.effort = Rating { score: Score::new(score), reasoning: reasoning.into() };
        self
    }

    pub fn confidence(self, confidence: Confidence) -> Self {
        Self { confidence, ..self }
    }

    pub fn action(mut self, kind: ActionType, title: impl Into<String>, description: impl Into<String>) -> Self {
        self.action = Action { title: title.into(), description: description.into(), kind, ..self.action };
        self
    }

    pub fn example_fix(mut self, example: impl Into<Option<String>>) -> Self {
        self.action.example_fix = example.into();
        self
    }

    pub fn edit(mut self, edits: impl IntoIterator<Item = Edit>) -> Self {
        self.edits.extend(edits);
        self
    }

    pub fn weigh_by(self, path: &str) -> Self {
        Self { weigh_by: Some(path.to_owned()), ..self }
    }

    pub fn symptom(self) -> Self {
        Self { stance: Stance::Symptom, ..self }
    }
}
