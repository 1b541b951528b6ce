//! What an external analyzer prints. It is held to the standard of apex's own rules: its evidence must open.

use apex_files::git::Git;
use apex_files::{Files, encoding};
use apex_model::words::{self, slug};
use apex_model::{
    Action, Analysis, Availability, Confidence, Evidence, EvidenceType, Gap, Gathered, Problem, Rating, Reason,
    SCHEMA_VERSION, Scope, Source, Stance, Subcategory, path, redact, regex, text,
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::settings::External;

const LONGEST_CAUSE: usize = 200;

/// An external analyzer's report. Any other field is passed over.
#[derive(Deserialize, JsonSchema)]
#[schemars(title = "external report")]
pub struct Reply {
    schema_version: u32,
    metadata: Metadata,
    #[serde(default)]
    scope: Scope,
    insights: Vec<Reported>,
}

/// A problem as an external analyzer states it. These fields are promised; those of apex's own reports are not.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Insight")]
pub struct Reported {
    rule: String,
    subcategory: Subcategory,
    /// `kind:subject`. It joins the problems of other analyzers that have the same key.
    key: String,
    /// What one action fixes. Problems with one group become one finding.
    #[serde(default)]
    group: String,
    #[serde(default)]
    stance: Stance,
    title: String,
    description: String,
    evidence: Vec<Evidence>,
    impact: Rating,
    effort: Rating,
    confidence: Confidence,
    action: Action,
    /// The wording for a finding that gathers several of these.
    #[serde(default)]
    gathered: Option<Gathered>,
    /// For a problem about structure: the file whose activity decides whether it matters.
    #[serde(default)]
    weigh_by: Option<String>,
}

impl From<Reported> for Problem {
    fn from(reported: Reported) -> Self {
        Self {
            rule: reported.rule,
            subcategory: reported.subcategory,
            key: reported.key,
            subject: None,
            dead_reference: None,
            costs: Default::default(),
            group: reported.group,
            stance: reported.stance,
            title: reported.title,
            description: reported.description,
            evidence: reported.evidence,
            impact: reported.impact,
            effort: reported.effort,
            confidence: reported.confidence,
            action: reported.action,
            gathered: reported.gathered,
            weigh_by: reported.weigh_by,
            edits: Vec::new(),
            accepted: None,
            limit: None,
            quiet: None,
            searched: Vec::new(),
            oldest_commit: None,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
struct Metadata {
    data_source: Source,
}

pub fn read(
    printed: Vec<u8>,
    analyzer: &External,
    files: &Files,
    git: Option<&Git>,
) -> Availability<(Source, Analysis)> {
    let refuse = |reason, cause: &str| Gap::new(reason, words::clip(&redact::prose(cause), LONGEST_CAUSE));
    let Reply { schema_version, metadata, scope, insights } = serde_json::from_str(&encoding::decode(&printed))
        .map_err(|error| refuse(Reason::ProtocolError, &format!("it printed no report: {error}")))?;
    if schema_version > SCHEMA_VERSION {
        let cause =
            format!("its report has format version {schema_version}, and this apex reads up to {SCHEMA_VERSION}");
        return Err(refuse(Reason::ProtocolError, &cause));
    }
    if let Some(expected) = analyzer.source.filter(|expected| *expected != metadata.data_source) {
        return Err(refuse(
            Reason::InvalidReport,
            &format!("its report is not for `{}`, as the settings say", slug(expected)),
        ));
    }
    let mut problems: Vec<Problem> = insights.into_iter().map(Problem::from).collect();
    for (index, problem) in problems.iter_mut().enumerate() {
        check(problem, files, git)
            .map_err(|fault| refuse(Reason::InvalidReport, &format!("its insight {} {fault}", index + 1)))?;
        let group = if problem.group.is_empty() { &problem.key } else { &problem.group };
        problem.rule = format!("{}/{}", analyzer.name, problem.rule);
        problem.group = format!("{}:{group}", problem.rule);
    }
    let analysis = redact::all(Analysis { scope, problems, ..Analysis::default() });
    Ok((metadata.data_source, analysis.map_err(|error| refuse(Reason::InvalidReport, &error.to_string()))?))
}

fn check(problem: &Problem, files: &Files, git: Option<&Git>) -> Result<(), String> {
    let Problem { title, description, impact, effort, action, .. } = problem;
    let texts = [title, description, &impact.reasoning, &effort.reasoning, &action.title, &action.description];
    let gathered =
        problem.gathered.iter().flat_map(|gathered| [&gathered.title, &gathered.description, &gathered.action]);
    let cited = problem.evidence.iter().flat_map(|evidence| [&evidence.location, &evidence.detail]);
    if !regex!(r"^[a-z0-9]+(-[a-z0-9]+)*$").is_match(&problem.rule) {
        Err("has a `rule` that is not lower-case words with dashes".to_owned())
    } else if !regex!(r"^[^:]+:.").is_match(&problem.key) {
        Err("has a `key` that is not `kind:subject`".to_owned())
    } else if texts.into_iter().chain(gathered).chain(cited).any(|text| text.trim().is_empty()) {
        Err("has an empty text".to_owned())
    } else if problem.evidence.is_empty() {
        Err("has no evidence".to_owned())
    } else {
        let open = |evidence: &Evidence| {
            opens(evidence, files, git).map_err(|fault| format!("cites {}, {fault}", words::code(&evidence.location)))
        };
        problem.evidence.iter().try_for_each(open)
    }
}

fn opens(evidence: &Evidence, files: &Files, git: Option<&Git>) -> Result<(), &'static str> {
    if evidence.kind == EvidenceType::GitLog {
        let is_id = regex!(r"^[0-9a-f]{7,64}$").is_match(&evidence.location);
        let commit = git.filter(|_| is_id).and_then(|git| git.clone().at(&evidence.location));
        return commit.map(drop).ok_or("which is no commit of this repository");
    }
    let Some((file, first)) = evidence.place() else { return Ok(()) };
    if path::join("", file).as_deref() != Some(file) || !files.exists(file) {
        return Err("which is no path from the repository's root");
    }
    let Some(content) = files.text(file) else { return Ok(()) };
    let lines: Vec<&str> = content.split('\n').collect();
    let last =
        first.map(|first| evidence.location.rsplit('-').next().and_then(|last| last.parse().ok()).unwrap_or(first));
    let range = first
        .unwrap_or(1)
        .checked_sub(1)
        .map(|start| start..last.unwrap_or(lines.len()))
        .filter(|range| !range.is_empty());
    let cited =
        text::squeeze(&range.and_then(|range| lines.get(range)).ok_or("whose lines are not in the file")?.join("\n"));
    let mut pieces = regex!(r"…|\[redacted\]").split(evidence.snippet.as_deref().unwrap_or(""));
    if pieces.all(|piece| cited.contains(&text::squeeze(piece))) { Ok(()) } else { Err("where its snippet is not") }
}
