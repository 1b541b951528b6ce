//! `apex skills route`

use std::process::ExitCode;

use anyhow::{Result, ensure};
use apex_model::SCHEMA_VERSION;
use apex_skill_routing::index::Index;
use serde_json::json;

use super::shared::{Common, skills};
use crate::cli::output;
use crate::settings::Layer;
use crate::{render, store};

#[derive(clap::Args)]
pub struct Arguments {
    /// A request, as somebody would word it
    query: String,
    #[command(flatten)]
    common: Common,
}

pub fn run(Arguments { query, common }: &Arguments) -> Result<ExitCode> {
    ensure!(!query.trim().is_empty(), "the query is empty");
    let (_, repo) = common.open(Layer::default())?;
    let shortlist = Index::new(&skills(&repo)?).route(query);
    output::print_exactly(&match common.json {
        true => {
            store::to_json(&json!({"schema_version": SCHEMA_VERSION, "retrieval": "lexical", "candidates": shortlist}))?
        }
        false => render::skills::shortlist(&shortlist),
    })?;
    Ok(ExitCode::SUCCESS)
}
