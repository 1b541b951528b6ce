//! The tools `findings` and `check_change`.

use anyhow::Result;
use apex_model::words::clip;
use apex_model::{Evidence, Finding, path, redact};
use apex_workspace::{Analyzer, Needs};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::reply::{Repository, path_in, put, short};
use crate::check::to_run::ToRun;
use crate::check::{self, Span};
use crate::render::detail::short_location;
use crate::render::visible;
use crate::scan::{self, Progress};
use crate::store::team::TeamReports;

const USUAL_FINDINGS: usize = 10;
const MOST_FINDINGS: usize = 20;
const MOST_PLACES: usize = 3;
/// Of one finding that is asked for by itself.
const MOST_EVIDENCE: usize = 30;
const MOST_COMMANDS: usize = 15;
const MOST_NOTES: usize = 6;
const LONGEST_EXAMPLE: usize = 1500;

#[derive(Deserialize, JsonSchema)]
pub struct Wanted {
    /// Only the findings that cite this file or folder, from the git root.
    path: Option<String>,
    /// One finding's id or fingerprint, to get all of its evidence.
    id: Option<String>,
    /// How many to list: 10 if not given, and at most 20.
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    /// Check all since the work forked from this commit or branch, and not only what is uncommitted.
    base: Option<String>,
    /// Check only what is staged.
    #[serde(default)]
    staged: bool,
}

/// A scan without the network and external analyzers, which stores nothing.
pub fn findings(repository: &Repository, Wanted { path, id, limit }: Wanted) -> Result<Value> {
    let (location, mut settings) = repository.open()?;
    let folder = path.map(|named| path_in(&location, &named)).transpose()?.unwrap_or_default();
    settings.offline = true;
    settings.external.clear();
    let mut team = TeamReports::read(&settings.out_folder(&location), &location.name());
    let analyzers = settings.built_in_analyzers();
    let needs =
        scan::chosen(&analyzers, &settings).into_iter().map(Analyzer::needs).fold(Needs::default(), Needs::union);
    let workspace = scan::open(location, &settings, needs)?;
    let scanned = scan::run(&analyzers, &workspace, &settings, &mut team, Timestamp::now(), &Progress::new(false))?;
    workspace.files.cache().save();
    let found = apex_diagnose::merge(&scanned.record, &scanned.reports, &crate::registry::rules_across_sources());

    let mut reply = json!({"verdict": found.verdict()});
    let cites_it = |finding: &&Finding| {
        folder.is_empty()
            || finding.evidence.iter().filter_map(Evidence::place).any(|(file, _)| path::is_within(file, &folder))
    };
    let listed: Vec<Value> = match id {
        Some(id) => vec![in_full(found.find(&short(&id))?)],
        None => found.findings.iter().filter(cites_it).map(|finding| in_brief(finding, MOST_PLACES)).collect(),
    };
    put(&mut reply, "findings", listed, limit.unwrap_or(USUAL_FINDINGS).clamp(1, MOST_FINDINGS));
    let gaps = found.metadata.data_sources_unavailable.iter().map(|gap| format!("{}: {}", gap.label(), gap.detail));
    let unread = found.metadata.view.unread_inputs().into_iter().map(apex_model::words::code);
    put(&mut reply, "not_checked", gaps.chain(unread).map(|note| short(&note)), MOST_NOTES);
    Ok(reply)
}

pub fn check_change(repository: &Repository, Which { base, staged }: Which) -> Result<Value> {
    let (location, settings) = repository.open()?;
    let checked = check::run(location, &settings, &Span { base, is_staged: staged, index: None }, Timestamp::now())?;
    let mut reply = json!({"changed_files": checked.changed_files});
    let listed = checked.findings.findings.iter().map(|finding| in_brief(finding, 2 * MOST_PLACES));
    put(&mut reply, "findings", listed, USUAL_FINDINGS);
    put_commands(&mut reply, &checked.run);
    put(&mut reply, "not_checked", checked.not_checked.iter().map(|note| short(note)), MOST_NOTES);
    Ok(reply)
}

pub fn put_commands(reply: &mut Value, run: &[ToRun]) {
    let one =
        |run: &ToRun| json!({"command": short(&run.command), "folder": short(&run.folder), "why": short(&run.why)});
    put(reply, "run", run.iter().map(one), MOST_COMMANDS);
}

fn in_brief(finding: &Finding, places: usize) -> Value {
    let mut brief = json!({
        "id": finding.id,
        "fingerprint": finding.fingerprint,
        "rule": short(&finding.rule),
        "level": finding.impact.level,
        "confidence": finding.confidence,
        "title": short(&finding.title),
        "action": short(&finding.action.action.title),
    });
    if finding.is_model_judgement {
        brief["is_model_judgement"] = true.into();
    }
    let one = |evidence: &Evidence| {
        let quote = evidence.snippet.as_deref().map(short);
        json!({"location": short(short_location(evidence)), "detail": short(&evidence.detail), "quote": quote})
    };
    put(&mut brief, "evidence", finding.evidence.iter().map(one), places);
    brief
}

fn in_full(finding: &Finding) -> Value {
    let (mut full, action) = (in_brief(finding, MOST_EVIDENCE), &finding.action.action);
    let long = |text: &str| clip(&visible(&redact::secrets(text)), LONGEST_EXAMPLE);
    full["description"] = long(&finding.description).into();
    full["how"] = long(&action.description).into();
    full["example"] = action.example_fix.as_deref().map(long).into();
    full
}
