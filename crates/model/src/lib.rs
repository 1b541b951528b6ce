//! The values that all parts of apex share. It knows neither git, nor a parser, nor the disk.
//!
//! The doc comments on stored types become the JSON Schemas.
//!
//! This crate is internal to apex. Its interface changes without notice.

mod agent;
mod availability;
pub mod baseline;
pub mod digest;
mod edit;
mod evidence;
mod finding;
mod findings;
mod insight;
pub mod limits;
mod observation;
pub mod path;
mod pattern;
pub mod quote;
mod record;
pub mod redact;
mod report;
pub mod rule;
pub mod scan;
mod score;
mod summary;
mod taxonomy;
pub mod text;
pub mod time;
pub mod trend;
pub mod words;

pub use ::regex::Regex;
pub use agent::Agent;
pub use availability::{Availability, Gap, Reason, Skipped, isolated};
pub use edit::{Change, Edit};
pub use evidence::{Evidence, EvidenceType, LONGEST_SNIPPET};
pub use finding::{Accepted, Effort, Finding, Impact, SizedAction, State};
pub use findings::{Findings, Metadata, SkippedFiles, SourceUsed};
pub use insight::{Action, ActionType, Gathered, Insight, Stance};
pub use observation::{Observation, SessionRecord, Sighting, Standing};
pub use record::{ScanRecord, StoredReport};
pub use report::{Activity, Analysis, Area, Covered, Hotspot, Report, ReportMetadata, SCHEMA_VERSION, Scope};
pub use score::{Confidence, EffortLevel, EffortSize, Rating, Score, Severity};
pub use summary::{ByEffortSize, BySeverity, Level, OverallScore, Ratio, Summary};
pub use taxonomy::{Category, Source, Subcategory};
