//! What an external analyzer prints. It is held to the standard of apex's own rules: its evidence must open.

use apex_files::Files;
use apex_files::encoding;
use apex_files::git::Git;
use apex_model::words::{self, slug};
use apex_model::{
    Analysis, Availability, Evidence, EvidenceType, Gap, Insight, Reason, SCHEMA_VERSION, Scope, Source, path, redact,
    regex, text,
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
    insights: Vec<Insight>,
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
    let Reply { schema_version, metadata, scope, mut insights } =
        serde_json::from_str(&encoding::decode(printed).unwrap_or_default())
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
    for (index, insight) in insights.iter_mut().enumerate() {
        check(insight, files, git)
            .map_err(|fault| refuse(Reason::InvalidReport, &format!("its insight {} {fault}", index + 1)))?;
        let group = if insight.group.is_empty() { &insight.key } else { &insight.group };
        insight.rule = format!("{}/{}", analyzer.name, insight.rule);
        insight.group = format!("{}:{group}", insight.rule);
        insight.edits.clear();
    }
    Ok((metadata.data_source, Analysis { scope, insights, ..Analysis::default() }))
}

fn check(insight: &Insight, files: &Files, git: Option<&Git>) -> Result<(), String> {
    let Insight { title, description, impact, effort, action, .. } = insight;
    let texts = [title, description, &impact.reasoning, &effort.reasoning, &action.title, &action.description];
    let gathered =
        insight.gathered.iter().flat_map(|gathered| [&gathered.title, &gathered.description, &gathered.action]);
    let cited = insight.evidence.iter().flat_map(|evidence| [&evidence.location, &evidence.detail]);
    if !regex!(r"^[a-z0-9]+(-[a-z0-9]+)*$").is_match(&insight.rule) {
        Err("has a `rule` that is not lower-case words with dashes".to_owned())
    } else if !regex!(r"^[^:]+:.").is_match(&insight.key) {
        Err("has a `key` that is not `kind:subject`".to_owned())
    } else if texts.into_iter().chain(gathered).chain(cited).any(|text| text.trim().is_empty()) {
        Err("has an empty text".to_owned())
    } else if insight.evidence.is_empty() {
        Err("has no evidence".to_owned())
    } else {
        let open = |evidence: &Evidence| {
            opens(evidence, files, git).map_err(|fault| format!("cites {}, {fault}", words::code(&evidence.location)))
        };
        insight.evidence.iter().try_for_each(open)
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
