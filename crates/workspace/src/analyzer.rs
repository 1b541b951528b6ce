//! The contract between a scan and its analyzers.

use std::collections::BTreeSet;

use apex_model::rule::{Quoted, RuleAcrossSources, RuleInfo};
use apex_model::{Analysis, Availability, Gap, Problem, Reason, Source};

use crate::change::ChangeSet;
use crate::workspace::{Needs, Workspace};

/// Everything an analyzer may look at. It is resolved before any analyzer starts.
pub struct Scan<'a> {
    pub workspace: &'a Workspace,
    pub now: jiff::Timestamp,
    pub offline: bool,
}

/// It holds only its settings, so one value serves any number of scans.
pub trait Analyzer: Sync {
    /// The name on the command line, and of the report file.
    fn name(&self) -> &'static str;
    fn source(&self) -> Source;
    /// The parts of the workspace that must be built before it runs.
    fn needs(&self) -> Needs;
    fn rules(&self) -> Vec<&'static RuleInfo>;

    /// Reads what it needs from outside the repository, before any analyzer starts.
    fn prepare<'a>(&'a self, scan: &'a Scan) -> Prepared<'a>;

    /// Those of its rules that decide in the merge, from the facts of all reports.
    fn rules_across_sources(&self) -> Vec<RuleAcrossSources> {
        Vec::new()
    }

    /// Its rules that only `apex check` runs.
    fn rules_about_changes(&self) -> Vec<&'static RuleInfo> {
        Vec::new()
    }

    /// What a change broke, and nothing that was wrong before. `None` if its source says nothing of changes.
    fn check(&self, _: &ChangeSet) -> Option<Availability<Vec<Problem>>> {
        None
    }

    /// Those of its rules that put the words of a prompt into a title or a key.
    fn quoting_rules(&self) -> Vec<(&'static str, Quoted)> {
        Vec::new()
    }

    /// Present if other people's reports of its source can be adopted.
    fn team(&self) -> Option<&dyn TeamAnalyzer> {
        None
    }

    /// For `apex doctor`: what would be missing from its source, or `None` if its evidence is optional and absent.
    fn probe(&self, scan: &Scan) -> Availability<Option<Vec<Gap>>> {
        let parts = self.prepare(scan).run()?;
        Ok((!parts.is_empty()).then(|| parts.into_iter().flat_map(|part| part.analysis.scope.gaps).collect()))
    }

    /// What to do about a gap, where that is particular to its source.
    fn remedy(&self, _: Reason) -> Option<Remedy> {
        None
    }

    /// Takes the measures that depend on the commits, by id, that the whole scan's findings cite.
    fn measure_cited(&self, _: &mut Analysis, _commits: &BTreeSet<String>, _: &Scan) {}
}

pub trait TeamAnalyzer {
    /// Checks reports that were made elsewhere or earlier against the repository as it is now.
    fn review(&self, scan: &Scan, analyses: Vec<&mut Analysis>) -> Availability<()>;
}

type Run<'a> = Box<dyn FnOnce() -> Availability<Vec<Contribution>> + Send + 'a>;

/// An analyzer's part in one scan.
pub struct Prepared<'a> {
    /// A hash of what it read outside the repository, for the snapshot. Equal content gives an equal one.
    pub revision: Option<String>,
    /// The people whose reports it will write.
    pub contributors: Vec<String>,
    run: Run<'a>,
}

impl<'a> Prepared<'a> {
    /// `run` gives one contribution for each report. A source that is kept by person has several, and optional
    /// evidence may have none.
    pub fn new(run: impl FnOnce() -> Availability<Vec<Contribution>> + Send + 'a) -> Self {
        Self { revision: None, contributors: Vec::new(), run: Box::new(run) }
    }

    pub fn one_report(analyze: impl FnOnce() -> Availability<Analysis> + Send + 'a) -> Self {
        Self::new(|| Ok(vec![Contribution { contributor: None, tools: Vec::new(), analysis: analyze()? }]))
    }

    pub fn having_read(mut self, revision: impl Into<Option<String>>) -> Self {
        self.revision = revision.into();
        self
    }

    pub fn run(self) -> Availability<Vec<Contribution>> {
        (self.run)()
    }
}

/// What to do about a source that could not be read.
#[derive(Clone, Copy, serde::Serialize)]
pub struct Remedy {
    pub advice: &'static str,
    /// Words in capitals are for the user to fill in.
    pub command: Option<&'static str>,
}

/// The content of one report.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Contribution {
    pub contributor: Option<String>,
    /// The agent harnesses that wrote the contributor's logs.
    pub tools: Vec<String>,
    pub analysis: Analysis,
}
