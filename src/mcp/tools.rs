//! The server's tools. Their names, arguments and fields stay in every later release.

use anyhow::Result;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::reply::Repository;
use super::{findings, guidance, review, skills};

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    /// It writes nothing but apex's own cache and log.
    pub is_read_only: bool,
    pub arguments: fn() -> Schema,
    /// The outer error is that of arguments which do not fit the schema.
    pub(super) call: fn(&Repository, Value) -> serde_json::Result<Result<Value>>,
}

fn schema_of<A: JsonSchema>(_: fn(&Repository, A) -> Result<Value>) -> Schema {
    let mut schema = schemars::schema_for!(A);
    schema.remove("title");
    schema
}

fn call<A: DeserializeOwned>(
    run: fn(&Repository, A) -> Result<Value>,
    repository: &Repository,
    arguments: Value,
) -> serde_json::Result<Result<Value>> {
    Ok(run(repository, serde_json::from_value(arguments)?))
}

macro_rules! tool {
    ($name:literal, $run:path, $description:literal) => {
        Tool {
            name: $name,
            description: $description,
            is_read_only: true,
            arguments: || schema_of($run),
            call: |repository, arguments| call($run, repository, arguments),
        }
    };
}

pub const TOOLS: &[Tool] = &[
    tool!(
        "findings",
        findings::findings,
        "Lists what holds coding agents back in this repository as it is now, with evidence and the fix for each."
    ),
    tool!(
        "check_change",
        findings::check_change,
        "Call this before you hand work in. It says what the change broke (guide lines made false, generated files edited by hand, companion files left out), and which of CI's checks to run. It runs none of them."
    ),
    tool!(
        "guidance_for_path",
        guidance::for_path,
        "Call this before you edit an unfamiliar file. It says whether the file is generated and by what, which guides apply, which files change with it, and which of CI's checks it meets."
    ),
    tool!(
        "resolve_skill",
        skills::resolve,
        "Ranks this repository's skills for a task. Pass the reply's request_id to fetch_skill."
    ),
    tool!("fetch_skill", skills::fetch, "Gives the text of one of this repository's skills."),
    Tool {
        is_read_only: false,
        ..tool!("submit_review", review::submit, "Takes the answer to `apex review brief`. It stores the items whose quotes are real, and says why it refused each other.")
    },
];
