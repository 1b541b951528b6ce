//! `findings.json`: all that a renderer may know. The doc comments become its JSON Schema.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use apex_core::model::{
    Action, Area, Category, Confidence, Covered, Edit, EffortLevel, EffortSize, Evidence, Hotspot, Reason, Score,
    Severity, Source, Subcategory,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::baseline::{Comparison, State};
use crate::history::Point;
use crate::snapshot::Inputs;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Findings {
    pub schema_version: u32,
    pub metadata: Metadata,
    /// The block of `reports/context-inventory.json`, unchanged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context_inventory: Option<serde_json::Value>,
    /// What an analyzer has to show besides findings, by its name. Only those that found evidence have one.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sections: BTreeMap<String, serde_json::Value>,
    pub overall_score: OverallScore,
    /// Two or three sentences of Markdown.
    pub executive_summary: String,
    pub summary: Summary,
    /// In falling priority.
    pub findings: Vec<Finding>,
    /// What the repository has chosen to live with. These count toward nothing else.
    pub accepted: Vec<Accepted>,
    /// The source files in which the next bugs are most likely, best first.
    pub hotspots: Vec<Hotspot>,
    /// All of the source code, by size and heat.
    #[serde(default)]
    pub code_map: Vec<Area>,
    /// Present when the scan was given a baseline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Comparison>,
    /// The latest scans into this output folder, oldest first and ending with this one.
    #[serde(default)]
    pub trend: Vec<Point>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Metadata {
    #[serde(flatten)]
    pub scan: ScanIdentity,
    pub data_sources_used: Vec<SourceUsed>,
    /// Each source that is missing or partial.
    pub data_sources_unavailable: Vec<SourceGap>,
    /// The analyzers that ran, and found none of their kind of evidence.
    #[serde(default)]
    pub analyzers_silent: Vec<String>,
    /// The rules that the settings turn off.
    #[serde(default)]
    pub rules_disabled: Vec<String>,
    /// The files that were left out, by reason. The reports name them all.
    pub files_skipped: Vec<SkippedFiles>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ScanIdentity {
    pub scan_id: String,
    /// `owner/name`, or the folder's name where there is no remote.
    pub repository: String,
    #[schemars(with = "String")]
    pub generated_at: jiff::Timestamp,
    pub apex_version: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The remote's web address.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remote: Option<String>,
    /// The subfolder that was scanned.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub folder: String,
    /// The hashes of `snapshot.json`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<Inputs>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SourceUsed {
    pub source: Source,
    pub analyzer: String,
    pub report_file: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contributor: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<String>,
    pub findings_contributed: usize,
    /// The spans of time that were really read, where they can be shorter than the window.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub covered: Vec<Covered>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct SourceGap {
    pub source: Source,
    pub analyzer: String,
    pub reason: Reason,
    pub detail: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SkippedFiles {
    pub reason: Reason,
    pub count: usize,
    pub examples: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct OverallScore {
    pub level: Level,
    pub reasoning: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Blocked,
    Constrained,
    Productive,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    pub total_findings: usize,
    pub accepted_findings: usize,
    pub by_severity: BySeverity,
    pub by_effort_size: ByEffortSize,
    pub top_categories: Vec<Category>,
    /// Authors of the commits that the git history's findings cite, of all authors in the window.
    pub commit_authors_impacted: Ratio,
    pub sessions_with_frustration_signals: Ratio,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BySeverity {
    pub critical: usize,
    pub high: usize,
    pub medium: usize,
    pub low: usize,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ByEffortSize {
    pub pebble: usize,
    pub stone: usize,
    pub rock: usize,
    pub boulder: usize,
}

/// 0 of 0 means that its source was not read.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Ratio {
    pub value: u64,
    pub total: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// `F-001` and up. It changes from scan to scan; the fingerprint does not.
    pub id: String,
    pub rule: String,
    /// Stable for as long as the problem stays.
    pub fingerprint: String,
    /// One for each subject that it gathers.
    pub keys: Vec<String>,
    pub category: Category,
    pub subcategory: Subcategory,
    pub title: String,
    pub description: String,
    pub evidence: Vec<Evidence>,
    pub impact: Impact,
    pub effort: Effort,
    /// Impact divided by effort, to two decimals.
    pub priority_score: f64,
    pub confidence: Confidence,
    pub data_sources: Vec<Source>,
    /// The analyzers whose reports it draws on.
    pub analyzers: Vec<String>,
    pub action: SizedAction,
    /// What `apex fix` would do.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Edit>,
    /// Present when the scan was given a baseline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline_state: Option<State>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Impact {
    pub score: Score,
    pub level: Severity,
    pub reasoning: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Effort {
    pub score: Score,
    pub level: EffortLevel,
    pub reasoning: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SizedAction {
    #[serde(flatten)]
    pub action: Action,
    pub effort_size: EffortSize,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Accepted {
    pub rule: String,
    pub key: String,
    pub title: String,
    pub location: String,
    pub reason: String,
}

/// What an analyzer reads, as sentences name it.
pub fn label(analyzer: &str) -> String {
    match (Source::ALL.iter().find(|source| source.analyzer() == analyzer), analyzer.split_once('/')) {
        (Some(source), _) => source.label().to_owned(),
        (_, Some((_, name))) => format!("external analyzer {name}"),
        _ => analyzer.replace('-', " "),
    }
}

impl SourceGap {
    /// A gap in what the source's own analyzer reads.
    pub fn of(source: Source, reason: Reason, detail: String) -> Self {
        Self { source, analyzer: source.analyzer().to_owned(), reason, detail }
    }

    pub fn label(&self) -> String {
        label(&self.analyzer)
    }
}

impl ScanIdentity {
    /// The repository, and the subfolder if only that was scanned.
    pub fn subject(&self) -> String {
        if self.folder.is_empty() { self.repository.clone() } else { format!("{}/{}", self.repository, self.folder) }
    }
}

impl Finding {
    /// The place to open first.
    pub fn location(&self) -> &str {
        let in_file = self.evidence.iter().find(|evidence| evidence.place().is_some());
        in_file.or(self.evidence.first()).map_or("", |evidence| &evidence.location)
    }
}

impl Findings {
    /// Accepts `F-001`, `f-1`, `1` or a fingerprint.
    pub fn find(&self, wanted: &str) -> anyhow::Result<&Finding> {
        let number = wanted.trim_start_matches(['F', 'f']).trim_start_matches('-').parse::<usize>().ok();
        let id = number.map(|number| format!("F-{number:03}"));
        let found =
            self.findings.iter().find(|finding| Some(&finding.id) == id.as_ref() || finding.fingerprint == wanted);
        found.ok_or_else(|| match self.findings.last() {
            Some(last) => anyhow::anyhow!("there is no finding {wanted}: the last scan has F-001 to {}", last.id),
            None => anyhow::anyhow!("there is no finding {wanted}: the last scan found nothing"),
        })
    }

    /// Priority puts small things first, so the new and the most severe findings get the first places here.
    pub fn start_here(&self, most: usize) -> Vec<&Finding> {
        let by_priority: Vec<&Finding> =
            self.findings.iter().filter(|finding| finding.confidence != Confidence::Low).collect();
        let mut chosen = by_priority.clone();
        chosen.sort_by_key(|finding| (finding.baseline_state != Some(State::New), Reverse(finding.impact.score)));
        chosen.truncate(most.div_ceil(2));
        let quick: Vec<_> =
            by_priority.into_iter().filter(|finding| chosen.iter().all(|severe| severe.id != finding.id)).collect();
        chosen.extend(quick);
        chosen.truncate(most);
        chosen
    }

    /// The file and line to mark: those of a subject that is new, where the finding gathers several.
    pub fn place_of<'a>(&self, finding: &'a Finding) -> Option<(&'a str, Option<usize>)> {
        let new_keys = self.baseline.as_ref().map_or(&[][..], |comparison| comparison.new_keys(finding));
        let is_new = |evidence: &&Evidence| {
            let written =
                evidence.subject.as_deref().map(|subject| subject.trim_start_matches("./").trim_end_matches('/'));
            written.is_some_and(|written| new_keys.iter().any(|key| key.ends_with(written)))
        };
        finding.evidence.iter().filter(is_new).chain(&finding.evidence).find_map(Evidence::place)
    }

    /// How to introduce a gap.
    pub fn state_of(&self, gap: &SourceGap) -> &'static str {
        if self.was_read(&gap.analyzer) { "Partly read" } else { "Not read" }
    }

    pub fn was_read(&self, analyzer: &str) -> bool {
        self.metadata.data_sources_used.iter().any(|used| used.analyzer == analyzer)
    }

    /// The gaps of the analyzers that broke, as against those whose source was not there.
    pub fn failures(&self) -> impl Iterator<Item = &SourceGap> {
        self.metadata.data_sources_unavailable.iter().filter(|gap| {
            gap.reason == Reason::Crashed
                || crate::external::is_external(&gap.analyzer) && !self.was_read(&gap.analyzer)
        })
    }

    /// The verdict, unless no source at all was read.
    pub fn level(&self) -> Option<Level> {
        (!self.metadata.data_sources_used.is_empty()).then_some(self.overall_score.level)
    }
}
