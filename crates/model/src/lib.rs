//! The values that all parts of apex share. It knows neither git, nor a parser, nor the disk.
//!
//! The doc comments on stored types become the JSON Schemas.
//!
//! This crate is internal to apex. Its interface changes without notice.

mod acceptance;
mod agent;
pub mod answers;
mod availability;
pub mod baseline;
mod case;
pub mod claim;
pub mod cost;
pub mod digest;
mod edit;
mod evidence;
mod excerpt;
mod fact;
mod facts;
mod finding;
mod findings;
pub mod json;
mod lazy_regex;
pub mod limits;
mod observation;
pub mod path;
pub mod pattern;
mod problem;
pub mod quote;
mod record;
pub mod redact;
mod report;
pub mod rule;
pub mod scan;
mod score;
mod secrets;
pub mod sessions;
mod subject;
mod summary;
mod task;
mod taxonomy;
pub mod text;
pub mod time;
pub mod trend;
pub mod view;
pub mod words;

pub use ::regex::{Captures, RegexSet};
pub use acceptance::{AcceptComment, Acceptance, Acceptances};
pub use agent::Agent;
pub use availability::{Availability, Gap, Reason, Skipped, isolated};
pub use case::{Case, FEWEST_SESSIONS};
pub use edit::{Change, Edit};
pub use evidence::{Evidence, EvidenceType, split_location};
pub use excerpt::LONGEST_SNIPPET;
pub use fact::{CiSetUp, Fact, FactKind};
pub use facts::Facts;
pub use finding::{Accepted, Effort, Finding, Impact, Mark, ProblemId, SizedAction, State};
pub use findings::{Findings, Metadata, SkippedFiles, SourceUsed};
pub use lazy_regex::Regex;
pub use observation::{Observation, Review, SessionRecord, Sighting};
pub use problem::{Action, ActionType, DeadReference, Gathered, Limit, Problem, Quiet, Stance};
pub use record::{ScanRecord, StoredReport};
pub use report::{
    Activity, Analysis, Area, Covered, Hotspot, REPORT_VERSION, Report, ReportMetadata, SCHEMA_VERSION, Scope,
};
pub use score::{Confidence, EffortLevel, EffortSize, Rating, Score, Severity};
pub use subject::Subject;
pub use summary::{ByEffortSize, BySeverity, Level, OverallScore, Ratio, Summary};
pub use task::{Runner, TaskId};
pub use taxonomy::{Category, Source, Subcategory};
