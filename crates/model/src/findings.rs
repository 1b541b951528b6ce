//! `findings.json`: all that a renderer may know. The doc comments become its JSON Schema.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::availability::Reason;
use crate::baseline::{Baseline, Comparison, Entry};
use crate::claim::GuideClaims;
use crate::evidence::Evidence;
use crate::finding::{Accepted, Finding, Mark, ProblemId, State};
use crate::report::{Area, Covered, Hotspot};
use crate::scan::{REVIEW, ScanIdentity, SourceGap, is_external};
use crate::score::Confidence;
use crate::sessions::Overview;
use crate::summary::{Level, OverallScore, Summary};
use crate::taxonomy::Source;
use crate::trend::Point;
use crate::view::View;
use crate::words;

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
    /// What agents' sessions cost. Absent when no log was read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sessions: Option<Overview>,
    pub overall_score: OverallScore,
    /// Two or three sentences of Markdown.
    pub executive_summary: String,
    pub summary: Summary,
    /// In falling priority.
    pub findings: Vec<Finding>,
    /// What the repository has chosen to live with. These count toward nothing else.
    pub accepted: Vec<Accepted>,
    /// The problems past a limit on how many of a kind are shown. Baselines know them, and nothing else counts them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub left_out: Option<Vec<Entry>>,
    /// Each guide that makes a claim, with the verdict on each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guides: Vec<GuideClaims>,
    /// The source files in which the next bugs are most likely, best first.
    pub hotspots: Vec<Hotspot>,
    /// All of the source code, by size and heat.
    #[serde(default)]
    pub code_map: Vec<Area>,
    /// What quiet rules saw, sorted by rule.
    #[serde(default)]
    pub marks: Vec<Mark>,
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
    /// Whether the user's settings let a model's judgement fail a gate.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub review_gates: bool,
    /// The files that were left out, by reason. The reports name them all.
    pub files_skipped: Vec<SkippedFiles>,
    /// What this scan could and could not see. A comparison calls a problem fixed only within it.
    #[serde(default)]
    pub view: View,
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

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SkippedFiles {
    pub reason: Reason,
    pub count: usize,
    pub examples: Vec<String>,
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

    /// The order in which people are shown the findings. Priority would put small things first, so it only breaks ties.
    pub fn in_order(&self) -> Vec<&Finding> {
        let mut ordered: Vec<&Finding> = self.findings.iter().collect();
        ordered.sort_by_key(|finding| {
            let is_new = finding.baseline_state == Some(State::New);
            (finding.confidence == Confidence::Low, !is_new, Reverse(finding.impact.score))
        });
        ordered
    }

    /// That order in words.
    pub fn order(&self) -> &'static str {
        match self.baseline.as_ref().is_some_and(|comparison| !comparison.new.is_empty()) {
            true => "new first, then by impact",
            false => "highest impact first",
        }
    }

    /// The first findings, without those of low confidence.
    pub fn start_here(&self, most: usize) -> Vec<&Finding> {
        self.in_order().into_iter().filter(|finding| finding.confidence != Confidence::Low).take(most).collect()
    }

    /// The file and line to mark: those of a problem that is new, where the finding gathers several.
    pub fn place_of<'a>(&self, finding: &'a Finding) -> Option<(&'a str, Option<usize>)> {
        let new = self.baseline.as_ref().and_then(|comparison| comparison.new_in(finding));
        let is_new = |evidence: &&Evidence| new.is_some_and(|new| new.new_locations.contains(&evidence.location));
        finding.evidence.iter().filter(is_new).chain(&finding.evidence).find_map(Evidence::place)
    }

    pub fn left_out(&self) -> &[Entry] {
        self.left_out.as_deref().unwrap_or_default()
    }

    /// What the limits left out, as a sentence.
    pub fn left_out_note(&self) -> Option<String> {
        let mut by_rule: BTreeMap<&str, usize> = BTreeMap::new();
        self.left_out().iter().for_each(|entry| *by_rule.entry(&entry.rule).or_default() += 1);
        let rules = words::list(by_rule.iter().map(|(rule, number)| format!("{number} {rule}")), usize::MAX);
        (!by_rule.is_empty()).then(|| format!("Left out below worse ones of their kind: {rules}"))
    }

    /// These findings as the baseline of a later scan.
    pub fn to_baseline(&self) -> Baseline {
        self.to_baseline_after(self.baseline.as_ref())
    }

    /// `comparison` is that of these findings with the baseline before.
    pub fn to_baseline_after(&self, comparison: Option<&Comparison>) -> Baseline {
        let used = self.metadata.data_sources_used.iter();
        // Without these, one scan that met a rate limit would make the next one call old findings new.
        let carried = comparison.iter().flat_map(|comparison| comparison.unchecked.iter().cloned());
        Baseline {
            scan: self.metadata.scan.clone(),
            reports: used.map(|used| (used.analyzer.clone(), used.report_file.clone())).collect(),
            findings: self
                .findings
                .iter()
                .map(Entry::from)
                .chain(self.left_out().iter().cloned())
                .chain(carried)
                .collect(),
            has_left_out: self.left_out.is_some(),
            unread: self.metadata.view.unread.clone(),
        }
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
        self.metadata.data_sources_unavailable.iter().filter(|gap| match gap.analyzer.as_str() {
            REVIEW => self.metadata.review_gates,
            analyzer => gap.reason == Reason::Crashed || is_external(analyzer) && !self.was_read(analyzer),
        })
    }

    /// Whether `finding` may fail a gate. What a model judged does not, unless the settings say so.
    pub fn may_gate(&self, finding: &Finding) -> bool {
        let is_proven =
            |key: &String| finding.problems.iter().any(|problem| problem.key == *key && !problem.is_model_judgement());
        // An old finding is also new when a judgement has joined it.
        let new = self.baseline.as_ref().and_then(|comparison| comparison.new_in(finding));
        self.metadata.review_gates
            || !finding.problems.iter().any(ProblemId::is_model_judgement)
            || new.map_or(&finding.keys, |new| &new.new_keys).iter().any(is_proven)
    }

    /// The verdict as a headline gives it.
    pub fn verdict(&self) -> String {
        match self.level() {
            None => "not rated, as nothing could be read".to_owned(),
            Some(level) if self.is_verdict_partial() => format!("{}, as far as it could be read", words::slug(level)),
            Some(level) => words::slug(level),
        }
    }

    /// Whether the verdict rests on too little. A good one does as soon as any source is missing.
    pub fn is_verdict_partial(&self) -> bool {
        !self.metadata.view.unread_inputs().is_empty()
            || self.level() == Some(Level::Productive) && !self.metadata.data_sources_unavailable.is_empty()
    }

    /// The verdict, unless no source at all was read.
    pub fn level(&self) -> Option<Level> {
        (!self.metadata.data_sources_used.is_empty()).then_some(self.overall_score.level)
    }
}
