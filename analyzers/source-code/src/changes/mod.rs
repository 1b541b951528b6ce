//! The rules about a change, one file for each.

mod generated_edited;
mod generator_not_run;

use apex_commands::Generators;
use apex_model::rule::RuleInfo;
use apex_model::{Availability, Problem};
use apex_workspace::change::ChangeSet;

pub fn infos() -> Vec<&'static RuleInfo> {
    vec![&generated_edited::INFO, &generator_not_run::INFO]
}

pub fn check(change: &ChangeSet) -> Availability<Vec<Problem>> {
    let generators = Generators::read(&change.after.files, change.after.commands()?);
    Ok([generated_edited::check(change, &generators), generator_not_run::check(change, &generators)].concat())
}
