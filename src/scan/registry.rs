//! The analyzers that apex has.

use apex_core::analyzer::Analyzer;
use apex_core::rule::RuleInfo;

use crate::settings::Settings;

/// For listing them: they are not set up to be run.
pub fn analyzers() -> Vec<Box<dyn Analyzer>> {
    configured(&Settings::default())
}

pub fn configured(settings: &Settings) -> Vec<Box<dyn Analyzer>> {
    vec![
        Box::new(apex_source_code::SourceCode),
        Box::new(apex_git_history::GitHistory),
        Box::new(apex_github_data::GithubData {
            window: settings.since.clone(),
            cache: settings.cache.clone(),
            access: settings.github.clone(),
        }),
        Box::new(apex_agent_logs::AgentLogs::new(settings.logs.clone())),
        Box::new(apex_agent_context::AgentContext),
        Box::new(apex_context_inventory::ContextInventory),
        Box::new(apex_agent_runs::AgentRuns::new(settings.logs.paths.clone())),
        Box::new(apex_skill_routing::SkillRouting::new(settings.skills.clone())),
    ]
}

pub fn names() -> Vec<&'static str> {
    analyzers().iter().map(|analyzer| analyzer.name()).collect()
}

/// Each rule, with the name of its analyzer.
pub fn rules() -> Vec<(&'static str, &'static RuleInfo)> {
    analyzers().iter().flat_map(|analyzer| analyzer.rules().into_iter().map(|rule| (analyzer.name(), rule))).collect()
}

pub fn rule_ids() -> Vec<&'static str> {
    rules().iter().map(|(_, rule)| rule.id).collect()
}
