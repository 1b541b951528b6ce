use apex_core::analyzer::{Analyzer, Availability, Contribution, Scan};
use apex_core::model::{Analysis, Source};

pub struct AgentRuns;
impl AgentRuns {
    pub fn new(_: Vec<std::path::PathBuf>) -> Self {
        Self
    }
}
impl Analyzer for AgentRuns {
    fn name(&self) -> &'static str {
        "agent-runs"
    }
    fn source(&self) -> Source {
        Source::AgentLogs
    }
    fn needs(&self) -> apex_core::repo::Needs {
        Default::default()
    }
    fn rules(&self) -> Vec<&'static apex_core::rule::RuleInfo> {
        Vec::new()
    }
    fn analyze(&self, _: &Scan) -> Availability<Analysis> {
        Ok(Analysis::default())
    }
    fn contributions(&self, _: &Scan) -> Availability<Vec<Contribution>> {
        Ok(Vec::new())
    }
}
