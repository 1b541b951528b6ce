//! A finding as the page lists it, with each piece of evidence in its own form.

use std::collections::{BTreeSet, HashSet};

use apex_model::scan::ScanIdentity;
use apex_model::{Evidence, EvidenceType, Finding, Findings, regex};
use serde::Serialize;

use super::citations::cited_paths;
use super::inventory::Inventory;
use super::permalinks;
use crate::render::detail::short_location;
use crate::render::logs;

#[derive(Serialize)]
pub struct Card<'a> {
    finding: &'a Finding,
    location: &'a str,
    judgement: Option<&'static str>,
    /// The cited paths as a JSON list, for the filter.
    paths: String,
    /// What an address may call it: its fingerprint, and those that its problems have in findings of their own.
    names: BTreeSet<&'a str>,
    evidence: Vec<Exhibit<'a>>,
    how_to_open: Vec<String>,
}

#[derive(Serialize)]
struct Exhibit<'a> {
    kind: &'static str,
    form: Form,
    label: &'a str,
    link: Option<String>,
    detail: &'a str,
    /// The snippet's lines, with their numbers where it is from a file.
    lines: Vec<(Option<usize>, &'a str)>,
    /// The path, when the inventory has it.
    context_file: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Form {
    Code,
    Commit,
    Quote,
    Output,
}

pub fn all<'a>(findings: &'a Findings, inventory: &Inventory) -> Vec<Card<'a>> {
    let card = |finding: &'a Finding| Card {
        finding,
        location: finding
            .evidence
            .iter()
            .find(|evidence| evidence.place().is_some())
            .map_or("", |evidence| &evidence.location),
        judgement: finding.judgement_label(),
        paths: serde_json::Value::from(cited_paths(finding)).to_string(),
        names: finding.problems.iter().map(|problem| &*problem.group).chain([&*finding.fingerprint]).collect(),
        how_to_open: logs::how_to_open(finding),
        evidence: without_repeats(
            finding.evidence.iter().map(|evidence| exhibit(evidence, &findings.metadata.scan, inventory)).collect(),
        ),
    };
    findings.in_order().into_iter().map(card).collect()
}

/// Several lines often have one explanation and one file, and each is given once.
fn without_repeats(mut exhibits: Vec<Exhibit>) -> Vec<Exhibit> {
    let (mut details, mut files) = (HashSet::new(), HashSet::new());
    for exhibit in &mut exhibits {
        if matches!(exhibit.form, Form::Code) && !exhibit.lines.is_empty() && !details.insert(exhibit.detail) {
            exhibit.detail = "";
        }
        exhibit.context_file = exhibit.context_file.filter(|file| files.insert(*file));
    }
    exhibits
}

fn exhibit<'a>(evidence: &'a Evidence, scan: &ScanIdentity, inventory: &Inventory) -> Exhibit<'a> {
    let (kind, form) = match evidence.kind {
        EvidenceType::FileReference | EvidenceType::CodeSnippet => ("File", Form::Code),
        EvidenceType::ConfigFile => ("Setting", Form::Code),
        EvidenceType::GitLog => ("Commit", Form::Commit),
        EvidenceType::PrComment => ("Pull request", Form::Quote),
        EvidenceType::ReviewComment => ("Review", Form::Quote),
        EvidenceType::CiOutput => ("CI", Form::Output),
        EvidenceType::AgentConversation => ("Agent session", Form::Output),
        EvidenceType::Statistical => ("Count", Form::Output),
    };
    let (place, link) = (evidence.place(), permalinks::of(evidence, scan));
    let first_line = place.and_then(|(_, line)| line);
    let lines = evidence.snippet.iter().flat_map(|snippet| snippet.lines()).enumerate();
    // Only a link of our own making may be shortened; any other address is shown whole.
    let in_repository =
        regex!(r"^https://[^/]+/[^/]+/[^/]+/([^#]+)").captures(&evidence.location).filter(|_| link.is_some());
    Exhibit {
        kind,
        form,
        label: in_repository.map_or_else(|| short_location(evidence), |found| found.extract::<1>().1[0]),
        link,
        detail: &evidence.detail,
        lines: lines.map(|(index, line)| (first_line.map(|first| first.saturating_add(index)), line)).collect(),
        context_file: place.map(|(path, _)| path).filter(|path| inventory.has(path)),
    }
}
