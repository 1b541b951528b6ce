//! The skill-routing analyzer: can this repository's skills be found?
//!
//! The skills alone (`skill`, `terms`, `index`) show what a router could match, and `router` ranks them. An audit log (`audit`) shows
//! what it did offer, and what agents took. Evaluation files (`cases`, `eval`, `promote`) keep that from getting worse.
//!
//! This crate is internal to apex. Its interface changes without notice.

pub mod audit;
pub mod cases;
pub mod eval;
mod facts;
pub mod index;
mod options;
pub mod promote;
pub mod router;
mod rules;
pub mod section;
pub mod skill;
pub mod stage;
mod terms;

use apex_model::rule::{Quoted, RuleInfo};
use apex_model::{Analysis, Availability, Gap, Reason, Source};
use apex_workspace::{Analyzer, Contribution, Needs, Prepared, Remedy, Scan};

use audit::Log;
use facts::Facts;

pub use options::{Limits, Options};

pub const NAME: &str = "skill-routing";

pub struct SkillRouting {
    options: Options,
}

impl SkillRouting {
    pub fn new(options: Options) -> Self {
        Self { options }
    }

    fn contributions(&self, scan: &Scan, read: Option<&Availability<Log>>) -> Availability<Vec<Contribution>> {
        let facts = Facts::new(scan.workspace, &self.options, read.and_then(|read| read.as_ref().ok()))?;
        if facts.skills.is_empty() && read.is_none() {
            return Ok(Vec::new());
        }
        let mut analysis = Analysis { problems: rules::check_all(&facts), ..Analysis::default() };
        analysis.scope.measure("skills", facts.ids.len());
        let gap = |reason, fault: &str| Gap::new(reason, format!("{} {fault}", self.options.log_name()));
        match read {
            Some(Ok(log)) => {
                analysis.scope.measure("routing_requests", log.resolves.len());
                analysis.scope.gaps.extend(log.damage().map(|damage| gap(Reason::SyntaxError, &damage)));
            }
            Some(Err(fault)) => analysis.scope.gaps.push(gap(fault.reason, &fault.detail)),
            None => {}
        }
        analysis.section = section::build(&facts).and_then(|section| serde_json::to_value(section).ok());
        Ok(vec![Contribution { contributor: None, tools: vec!["skillmux".to_owned()], analysis }])
    }

    /// A log that was only discovered is the machine's, and counts only if it has offered one of these skills.
    fn log(&self, scan: &Scan) -> Option<Availability<Log>> {
        let (file, is_named) = (self.options.audit.as_ref()?, !self.options.is_discovered);
        let skills = skill::all(scan.workspace.context().ok()?);
        let ids = skill::ids(&skills);
        let log =
            (is_named || !ids.is_empty()).then(|| Log::read(file, self.options.window.start(scan.now), scan.now))?;
        let is_relevant = |log: &Log| log.resolves.iter().any(|resolve| resolve.offers_any(&ids));
        (is_named || log.as_ref().map_or(true, is_relevant)).then_some(log)
    }
}

impl Analyzer for SkillRouting {
    fn name(&self) -> &'static str {
        NAME
    }

    fn source(&self) -> Source {
        Source::AgentLogs
    }

    fn needs(&self) -> Needs {
        Needs { context: true, ..Needs::default() }
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        rules::infos()
    }

    fn quoting_rules(&self) -> Vec<(&'static str, Quoted)> {
        vec![(rules::skill_gap::INFO.id, Quoted::InTitle)]
    }

    fn prepare<'a>(&'a self, scan: &'a Scan) -> Prepared<'a> {
        let log = self.log(scan);
        let revision = log.iter().flatten().next().map(Log::revision);
        Prepared::new(move || self.contributions(scan, log.as_ref())).having_read(revision)
    }

    fn remedy(&self, _: Reason) -> Option<Remedy> {
        Some(Remedy { advice: "Name an audit log that Skillmux wrote.", command: Some("apex scan --audit FILE") })
    }
}
