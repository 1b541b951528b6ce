//! The tools `resolve_skill` and `fetch_skill`, which keep the audit log.

use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use apex_model::words::{clip, code};
use apex_model::{path, redact};
use apex_skill_routing::Options;
use apex_skill_routing::audit::Writer;
use apex_skill_routing::index::Candidate;
use apex_skill_routing::router::Router;
use apex_skill_routing::skill::{self, Skill};
use apex_workspace::{Needs, Workspace};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::reply::{Repository, put, short};
use crate::render::visible;
use crate::scan;
use crate::store::history::cutoff;

const SHORTLIST: usize = 5;
/// In characters.
const LONGEST_QUERY: usize = 4000;
const LONGEST_SKILL: usize = 24_000;
const MOST_FILES: usize = 30;

#[derive(Deserialize, JsonSchema)]
pub struct Request {
    /// The task at hand, in plain words.
    query: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Fetch {
    /// As `resolve_skill` gave it.
    skill_id: String,
    /// That of the `resolve_skill` reply which offered the skill.
    request_id: Option<String>,
}

pub fn resolve(repository: &Repository, Request { query }: Request) -> Result<Value> {
    ensure!(!query.trim().is_empty(), "the query is empty");
    ensure!(query.chars().count() <= LONGEST_QUERY, "the query is longer than {LONGEST_QUERY} characters");
    let (start, (workspace, options)) = (Instant::now(), open(repository)?);
    let skills = skills(&workspace)?;
    // The HTTP client may not block the thread that runs the server.
    let routed = std::thread::scope(|scope| scope.spawn(|| Router::new(&skills, &options).route(&query)).join());
    let mut routed = routed.map_err(|_| anyhow!("routing crashed"))?;
    routed.candidates.truncate(SHORTLIST);
    let (request_id, took) = (uuid::Uuid::new_v4().to_string(), start.elapsed());
    let describe = |candidate: &Candidate| {
        let skill = skills.iter().find(|skill| skill.id == candidate.skill_id);
        let description = skill.map(|skill| short(&redact::snippet(&skill.description)));
        json!({"rank": candidate.rank, "skill_id": short(candidate.skill_id), "score": candidate.score, "description": description})
    };
    let mut reply = json!(routed.method);
    reply["request_id"] = request_id.as_str().into();
    reply["candidates"] = routed.candidates.iter().map(describe).collect();
    Ok(audited(reply, &options, |log, now| log.resolved(now, &request_id, &options.quote(&query), &routed, took)))
}

pub fn fetch(repository: &Repository, Fetch { skill_id, request_id }: Fetch) -> Result<Value> {
    let (workspace, options) = open(repository)?;
    let skills = skills(&workspace)?;
    let skill = skills.iter().find(|skill| skill.id == skill_id);
    let skill = skill
        .with_context(|| format!("there is no skill {}; `resolve_skill` gives their ids", code(&short(&skill_id))))?;
    let text = visible(&redact::secrets(&skill.file.text().replace("\r\n", "\n"))).into_owned();
    let mut reply = json!({
        "skill_id": short(skill.id),
        "path": short(&skill.file.path),
        "content": clip(&text, LONGEST_SKILL),
        "is_cut": text.chars().count() > LONGEST_SKILL,
    });
    let folder = Some(path::parent(&skill.file.path)).filter(|folder| !folder.is_empty());
    let beside =
        folder.into_iter().flat_map(|folder| workspace.files.under(folder)).filter(|file| file.path != skill.file.path);
    put(&mut reply, "files", beside.map(|file| short(&file.path)), MOST_FILES);
    Ok(audited(reply, &options, |log, now| log.fetched(now, skill.id, request_id.as_deref())))
}

fn open(repository: &Repository) -> Result<(Workspace, Options)> {
    let (location, settings) = repository.open()?;
    Ok((scan::open(location, &settings, Needs { context: true, ..Needs::default() })?, settings.skills))
}

fn skills(workspace: &Workspace) -> Result<Vec<Skill<'_>>> {
    Ok(skill::all(workspace.context().map_err(|gap| anyhow!(gap.detail))?))
}

/// The agent gets its answer even where the log cannot be written, with a warning.
fn audited(mut reply: Value, options: &Options, write: impl FnOnce(&Writer, Timestamp) -> Result<()>) -> Value {
    let now = Timestamp::now();
    let record = || {
        let log = Writer::open(options.own_audit.as_ref().context("there is no home folder for the audit log")?)?;
        cutoff(options.retention_days, now).map(|cutoff| log.prune(cutoff)).transpose()?;
        write(&log, now)
    };
    if let Err(error) = record() {
        reply["warning"] = short(&redact::prose(&format!("{error:#}"))).into();
    }
    reply
}
