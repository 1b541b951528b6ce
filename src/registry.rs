//! The analyzers that apex has.

use apex_model::rule::{RuleAcrossSources, RuleInfo};
use apex_workspace::Analyzer;

/// What the settings tell the analyzers.
#[derive(Default)]
pub struct Options {
    pub logs: apex_agent_logs::Options,
    pub skills: apex_skill_routing::Options,
    pub github: apex_github_data::GithubData,
}

/// For listing them: they are not set up to be run.
pub fn analyzers() -> Vec<Box<dyn Analyzer>> {
    configured(&Options::default())
}

pub fn configured(options: &Options) -> Vec<Box<dyn Analyzer>> {
    vec![
        Box::new(apex_source_code::SourceCode),
        Box::new(apex_git_history::GitHistory),
        Box::new(options.github.clone()),
        Box::new(apex_agent_logs::AgentLogs::new(options.logs.clone())),
        Box::new(apex_agent_context::AgentContext),
        Box::new(apex_context_inventory::ContextInventory),
        Box::new(apex_agent_runs::AgentRuns::new(options.logs.paths.clone())),
        Box::new(apex_skill_routing::SkillRouting::new(options.skills.clone())),
    ]
}

pub fn names() -> Vec<&'static str> {
    analyzers().iter().map(|analyzer| analyzer.name()).collect()
}

/// What `apex rules` lists the rules under that belong to no one analyzer.
const ACROSS_SOURCES: &str = "across sources";

/// Likewise for the rules that only `apex check` runs.
pub const ABOUT_CHANGES: &str = "apex check";

/// Each rule, with the name of its analyzer.
pub fn rules() -> Vec<(&'static str, &'static RuleInfo)> {
    let analyzers = analyzers();
    let own = analyzers.iter().flat_map(|analyzer| analyzer.rules().into_iter().map(|rule| (analyzer.name(), rule)));
    let about_changes = analyzers.iter().flat_map(|analyzer| analyzer.rules_about_changes());
    own.chain(apex_diagnose::RULES.iter().map(|rule| (ACROSS_SOURCES, rule.info)))
        .chain(about_changes.map(|rule| (ABOUT_CHANGES, rule)))
        .collect()
}

/// The rules that a merge runs.
pub fn rules_across_sources() -> Vec<RuleAcrossSources> {
    let analyzers = analyzers();
    analyzers
        .iter()
        .flat_map(|analyzer| analyzer.rules_across_sources())
        .chain(apex_diagnose::RULES.iter().copied())
        .collect()
}

pub fn rule_ids() -> Vec<&'static str> {
    rules().iter().map(|(_, rule)| rule.id).collect()
}
