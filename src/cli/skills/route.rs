//! `apex skills route`

use std::process::ExitCode;

use anyhow::{Result, ensure};
use apex_model::SCHEMA_VERSION;
use apex_skill_routing::router::{Routed, Router};
use serde::Serialize;

use super::shared::{Common, Network, skills};
use crate::cli::output;
use crate::{render, store};

#[derive(clap::Args)]
pub struct Arguments {
    /// A request, as somebody would word it
    query: String,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    network: Network,
}

#[derive(Serialize)]
struct Reply<'a> {
    schema_version: u32,
    #[serde(flatten)]
    routed: Routed<'a>,
}

pub fn run(Arguments { query, common, network }: &Arguments) -> Result<ExitCode> {
    ensure!(!query.trim().is_empty(), "the query is empty");
    let (settings, repo) = common.open(network.flags())?;
    let routed = Router::new(&skills(&repo)?, &settings.skills).route(query);
    routed.method.warning.iter().for_each(|warning| output::warn(warning));
    output::print_exactly(&match common.json {
        true => store::to_json(&Reply { schema_version: SCHEMA_VERSION, routed })?,
        false => render::skills::shortlist(&routed.candidates),
    })?;
    Ok(ExitCode::SUCCESS)
}
