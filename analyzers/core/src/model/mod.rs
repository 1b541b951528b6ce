//! What analyzers report. The doc comments on these types become the JSON Schemas.

mod edit;
mod evidence;
mod insight;
mod observation;
mod report;
mod score;
mod taxonomy;

pub use edit::{Change, Edit};
pub use evidence::{Evidence, EvidenceType};
pub use insight::{Action, ActionType, Gathered, Insight, Stance};
pub use observation::{Observation, SessionRecord, Sighting, Standing};
pub use report::{
    Activity, Analysis, Area, Covered, Gap, Hotspot, Reason, Report, ReportMetadata, SCHEMA_VERSION, Scope, Skipped,
};
pub use score::{Confidence, EffortLevel, EffortSize, Rating, Score, Severity};
pub use taxonomy::{Category, Source, Subcategory};

/// The name that a unit variant has in JSON.
pub fn slug(value: impl serde::Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|value| value.as_str().map(str::to_owned)).unwrap_or_default()
}
