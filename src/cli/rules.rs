//! `apex rules`

use std::process::ExitCode;

use anyhow::{Context, Result};

use super::output;
use crate::settings::unknown;
use crate::{registry, render};

#[derive(clap::Args)]
pub struct Arguments {
    /// The rule to explain
    id: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let rules = registry::rules();
    let text = match &arguments.id {
        None => render::rules::list(&rules),
        Some(id) => {
            let (analyzer, rule) = rules
                .iter()
                .find(|(_, rule)| rule.id == id)
                .with_context(|| unknown("rule", id, registry::rule_ids()))?;
            render::rules::explain(analyzer, rule, output::width())
        }
    };
    output::print(&text)?;
    Ok(ExitCode::SUCCESS)
}
