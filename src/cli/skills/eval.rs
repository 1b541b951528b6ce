//! `apex skills eval`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use apex_skill_routing::router::Router;
use apex_skill_routing::{cases, eval};

use super::shared::{Common, Network, skills};
use crate::cli::output;
use crate::{render, store};

/// A mean of fractions may fall short of its true value by a rounding error.
const ROUNDING: f64 = 1e-9;

#[derive(clap::Args)]
pub struct Arguments {
    /// A JSON array of {query, split, relevant_skill_ids}
    file: PathBuf,
    /// Score only the cases of this split
    #[arg(long, value_name = "NAME")]
    split: Option<String>,
    /// Exit with 1 when the mean reciprocal rank is below this, from 0 to 1
    #[arg(long, value_name = "SCORE", value_parser = share)]
    min_mrr: Option<f64>,
    /// Exit with 1 when the share of cases that rank first is below this, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_top1: Option<f64>,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    network: Network,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("write a number from 0 to 1, such as 0.8")
}

pub fn run(Arguments { file, split, min_mrr, min_top1, common, network }: &Arguments) -> Result<ExitCode> {
    let mut cases = cases::read(file)?;
    if let Some(name) = split {
        cases.retain(|case| case.split == *split);
        ensure!(!cases.is_empty(), "no case in {} has the split `{name}`", file.display());
    }
    let (settings, repo) = common.open(network.flags())?;
    let result = eval::evaluate(&Router::new(&skills(&repo)?, &settings.skills), cases, &settings.skills);
    result.method.warning.iter().for_each(|warning| output::warn(warning));
    output::print_exactly(&if common.json { store::to_json(&result)? } else { render::skills::evaluation(&result) })?;
    let mut has_failed = false;
    for (name, measured, least) in [("MRR", result.mrr, min_mrr), ("top-1", result.top1, min_top1)] {
        if let Some(least) = least.filter(|least| measured.is_none_or(|measured| measured + ROUNDING < *least)) {
            output::note(&format!("{name} is {}, and must be at least {least}", render::skills::score(measured)));
            has_failed = true;
        }
    }
    Ok(ExitCode::from(u8::from(has_failed)))
}
