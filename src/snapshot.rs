//! `snapshot.json`: everything that a scan depends on. Its shape is a closed one that other tools share.

use std::collections::BTreeMap;

use anyhow::Result;
use apex_files::{File, Files};
use apex_guides::FrontMatter;
use apex_model::scan::{Inputs, REPOSITORY};
use apex_model::{SCHEMA_VERSION, digest, path, redact};
use apex_workspace::Workspace;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::build;

/// The revision of a source that holds nothing.
pub const NONE: &str = "none";

pub struct Snapshot {
    pub document: Value,
    pub scan_id: String,
    pub inputs: Inputs,
}

/// What goes into a snapshot besides the repository.
pub struct OtherInputs<'a> {
    pub built_in: &'a [&'static str],
    /// Each external analyzer's name and hash.
    pub external: Vec<(String, String)>,
    pub settings: String,
    /// The names of the models that route skills.
    pub models: Vec<&'a str>,
    /// The revision of each source outside the repository.
    pub outside: BTreeMap<String, String>,
}

impl Snapshot {
    pub fn take(workspace: &Workspace, other_inputs: OtherInputs, now: Timestamp) -> Result<Self> {
        let OtherInputs { built_in, external, settings, models, outside } = other_inputs;
        let models = (!models.is_empty()).then(|| redact::name(&models.join(" + ")));
        let (profile, revision) =
            models.map_or((NONE.to_owned(), NONE.to_owned()), |names| (names.clone(), digest::revision(names)));
        let own = repository_sources(workspace);
        let listed = |sources: &BTreeMap<String, String>, kind: &str| -> Vec<Value> {
            sources.iter().map(|(id, revision)| json!({"sourceId": id, "kind": kind, "revision": revision})).collect()
        };
        let agents = (built_in.iter())
            .map(|name| json!({"agentId": name, "version": build::VERSION, "hash": build::analyzer_hash(name)}))
            .chain(external.iter().map(|(name, hash)| json!({"agentId": name, "version": "external", "hash": hash})));
        let mut document = json!({
            "snapshotId": null,
            "runId": null,
            "release": {"releaseId": format!("apex {}", build::VERSION), "hash": build::hash()},
            "workflow": {"workflowId": "apex-scan", "version": SCHEMA_VERSION.to_string()},
            "agents": agents.collect::<Vec<_>>(),
            "skills": skills(&workspace.files),
            "policyRevision": settings,
            "modelProfile": {"profileId": profile, "profileRevision": revision},
            "sources": ([listed(&own, "repository"), listed(&outside, "documents")].concat()),
            "runtime": {"adapter": "apex", "adapterVersion": build::VERSION},
            "limits": {"maxCostUsd": 0, "maxTokens": 0},
        });
        let hash = digest::revision(serde_json::to_vec(&document)?);
        let scan_id = uuid_of(&format!("{hash} {now}"));
        (document["snapshotId"], document["runId"], document["hash"]) =
            (json!(uuid_of(&hash)), json!(scan_id), json!(hash));
        let sources = own.into_iter().chain(outside).chain(external).collect();
        Ok(Self { document, scan_id, inputs: Inputs { hash, apex: build::hash(), settings, sources } })
    }
}

/// Whether a scan read no logs, nor anything else from outside the repository.
pub fn is_repository_only(inputs: &Inputs) -> bool {
    inputs.sources.iter().all(|(source, revision)| path::is_within(source, REPOSITORY) || revision == NONE)
}

fn uuid_of(text: &str) -> String {
    let hash = digest::sha256(text);
    uuid::Builder::from_custom_bytes(std::array::from_fn(|at| hash[at])).into_uuid().to_string()
}

fn repository_sources(workspace: &Workspace) -> BTreeMap<String, String> {
    let (git, folder) = (workspace.location.git.as_ref().ok(), &workspace.location.folder);
    let commit = git.and_then(|git| git.head()).map_or(NONE.to_owned(), |id| id.to_string());
    let boundary = git.map(|git| git.shallow_boundary()).filter(|boundary| !boundary.is_empty());
    let details = [
        ("uncommitted", workspace.files.uncommitted().map(str::to_owned)),
        ("folder", (!folder.is_empty()).then(|| folder.clone())),
        ("remote", git.and_then(|git| git.remote()).map(|remote| format!("{}/{}", remote.host, remote.path))),
        ("shallow", boundary.map(|boundary| digest::revision(format!("{boundary:?}")))),
        ("partial", git.filter(|git| git.is_partial_clone()).map(|_| "true".to_owned())),
    ];
    let details = details.into_iter().filter_map(|(name, revision)| Some((format!("{REPOSITORY}/{name}"), revision?)));
    details.chain([(REPOSITORY.to_owned(), commit)]).collect()
}

/// A skill is its whole folder: its scripts and references count too.
fn skills(files: &Files) -> Vec<Value> {
    let is_own = |file: &&String| file.starts_with('.') || files.role(file).is_some_and(|role| role.is_own());
    let describe = |file: &String| {
        let (folder, front) = (path::parent(file), FrontMatter::parse(&files.text(file)?));
        let content = |file: &File| format!("{} {:?}\n", path::below(&file.path, folder).unwrap_or(""), file.id);
        let hash = digest::revision(files.under(folder).iter().map(content).collect::<String>());
        let version = front.text("version").or(front.fields["metadata"]["version"].as_str()).unwrap_or(NONE);
        let name = front.text("name").unwrap_or(path::name(folder));
        Some(json!({"skillId": redact::prose(name), "version": redact::prose(version), "hash": hash, "path": file}))
    };
    files.named("SKILL.md").iter().filter(is_own).filter_map(describe).collect()
}
