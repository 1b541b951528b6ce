use apex_core::analyzer::{Analyzer, Availability, Contribution, Scan};
use apex_core::model::{Analysis, Source};
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub audit: Option<std::path::PathBuf>,
    pub quotes: bool,
    pub window: apex_core::time::Window,
}

pub struct SkillRouting;
impl SkillRouting {
    pub fn new(_: Options) -> Self {
        Self
    }
}
impl Analyzer for SkillRouting {
    fn name(&self) -> &'static str {
        "skill-routing"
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
