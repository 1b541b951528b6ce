//! What a rule concludes about one subject. Problems with one cause become one finding.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::cost::Costs;
use crate::edit::Edit;
use crate::evidence::Evidence;
use crate::redact;
use crate::score::{Confidence, Rating, Score};
use crate::subject::Subject;
use crate::taxonomy::Subcategory;
use crate::view::Input;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    pub rule: String,
    pub subcategory: Subcategory,
    /// `kind:name`, for acceptances and baselines. It never changes. Problems without a subject are joined by it.
    pub key: String,
    /// What agents need and do not get. Problems with one subject are joined, whatever their rules and keys.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<Subject>,
    /// Present when the cited line names a subject that does not exist.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dead_reference: Option<DeadReference>,
    /// What one action fixes. Problems with one group become one finding.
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
    /// For a problem about structure: the file whose activity decides whether it matters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weigh_by: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Edit>,
    /// The reason that the repository gives for living with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
    /// Present when only the worst few of its kind are shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<Limit>,
    /// Present when it is only a mark on the code map.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quiet: Option<Quiet>,
    /// For a problem that says "nothing mentions…": where its rule looked. It is held back if any of that is unread.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub searched: Vec<Input>,
    /// The time of the oldest commit in the window that it cites or rests on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub oldest_commit: Option<jiff::Timestamp>,
    /// Only a merge works these out, so no report stores them.
    #[serde(skip)]
    pub costs: Costs,
}

/// For a problem that is true, and that a maintainer would seldom act on. Settings that name its rule make it a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Quiet {
    Always,
    /// It is a finding if reviewers or agents keep coming back to the file that it is weighed by.
    UnlessRevisited,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct DeadReference {
    /// The commit that removed or renamed the subject. References that one commit broke have one cause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// What the subject is called now, where that is certain.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub successor: Option<String>,
}

/// How many problems of a rule are shown. For problems that gather, it is how many one finding shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Limit {
    /// From 0, for the worst.
    pub rank: usize,
    pub most: usize,
}

/// Ranks problems that come worst first. All are reported: the limit applies after acceptances and the baseline.
pub fn show_at_most(most: usize, problems: impl IntoIterator<Item = Problem>) -> Vec<Problem> {
    let ranked = |(rank, problem)| Problem { limit: Some(Limit { rank, most }), ..problem };
    problems.into_iter().enumerate().map(ranked).collect()
}

/// When problems are joined, the one that names the cause gives the wording.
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
    /// What stands for this problem in `{subjects}`, where its key would not do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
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

impl Problem {
    /// The key without its kind.
    pub fn name(&self) -> &str {
        self.key.split_once(':').map_or(&self.key, |(_, subject)| subject)
    }

    /// Whether its rule ranks it below the few that are shown.
    pub fn is_past_limit(&self) -> bool {
        self.limit.is_some_and(|limit| limit.rank >= limit.most)
    }

    pub fn about(self, subject: impl Into<Option<Subject>>) -> Self {
        Self { subject: subject.into().map(Subject::redacted), ..self }
    }

    pub fn dead_reference(self, subject: Subject, reference: DeadReference) -> Self {
        let successor = reference.successor.as_deref().map(redact::name);
        Self { dead_reference: Some(DeadReference { successor, ..reference }), ..self.about(subject) }
    }

    /// Puts what is particular to this case before the rule's reason.
    pub fn describe(mut self, facts: impl AsRef<str>) -> Self {
        self.description = format!("{} {}", facts.as_ref(), self.description);
        self
    }

    /// Makes one finding of all this rule's problems in `scope`. Call it before [`Self::describe`].
    pub fn gather(mut self, scope: &str, title: impl Into<String>, facts: &str, action: impl Into<String>) -> Self {
        self.group = format!("{}:{}", self.rule, redact::name(scope));
        let description = format!("{facts} {}", self.description);
        self.gathered = Some(Gathered { title: title.into(), description, action: action.into(), name: None });
        self
    }

    /// Names it in a gathered finding. Call it after [`Self::gather`].
    pub fn listed_as(mut self, name: &str) -> Self {
        self.gathered.iter_mut().for_each(|gathered| gathered.name = Some(redact::name(name)));
        self
    }

    /// Its name in a gathered finding.
    pub fn listed_name(&self) -> &str {
        self.gathered.as_ref().and_then(|gathered| gathered.name.as_deref()).unwrap_or(self.name())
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

    pub fn impact_from_settings(self, score: Score) -> Self {
        self.impact(score.get(), "The settings give this rule its impact.")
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
        self.action.example_fix = example.into().as_deref().map(redact::prose);
        self
    }

    pub fn edit(mut self, edits: impl IntoIterator<Item = Edit>) -> Self {
        self.edits.extend(edits);
        self
    }

    /// Says that it holds only if nothing in these inputs disproves it.
    pub fn having_searched(self, inputs: &[Input]) -> Self {
        Self { searched: inputs.to_vec(), ..self }
    }

    /// Says that it is reported only while the commit of this time is in the window. It is not fixed by growing old.
    pub fn resting_on_commit_at(self, time: Option<i64>) -> Self {
        Self { oldest_commit: time.map(crate::time::instant), ..self }
    }

    pub fn costing(self, costs: Costs) -> Self {
        Self { costs, ..self }
    }

    pub fn weigh_by(self, path: &str) -> Self {
        Self { weigh_by: Some(path.to_owned()), ..self }
    }

    /// Makes it a mark on the code map.
    pub fn quiet(self) -> Self {
        Self { quiet: Some(Quiet::Always), ..self }
    }

    pub fn quiet_unless(self, is_worth_acting_on: bool) -> Self {
        if is_worth_acting_on { self } else { self.quiet() }
    }

    pub fn quiet_unless_revisited(self) -> Self {
        Self { quiet: Some(Quiet::UnlessRevisited), ..self }
    }

    pub fn symptom(self) -> Self {
        Self { stance: Stance::Symptom, ..self }
    }
}
