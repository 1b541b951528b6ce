//! The contract between a scan and its analyzers.

use apex_model::rule::RuleInfo;
use apex_model::{Analysis, Availability, Gap, Source};

use crate::workspace::{Needs, Repo};

/// Everything an analyzer may look at. It is resolved before any analyzer starts.
pub struct Scan<'a> {
    pub repo: &'a Repo,
    pub now: jiff::Timestamp,
    pub offline: bool,
}

pub trait Analyzer: Sync {
    /// The name on the command line, and of the report file.
    fn name(&self) -> &'static str;
    fn source(&self) -> Source;
    /// The parts of the view that must be built before it runs.
    fn needs(&self) -> Needs;
    fn rules(&self) -> Vec<&'static RuleInfo>;
    fn analyze(&self, scan: &Scan) -> Availability<Analysis>;

    /// Reads what it needs from outside the repository, once and before any analyzer starts, and says what that was.
    fn resolve(&self, _: &Scan) -> Vec<Input> {
        Vec::new()
    }

    /// For `apex doctor`: what would be missing from its source, or `None` if its evidence is optional and absent.
    fn probe(&self, scan: &Scan) -> Availability<Option<Vec<Gap>>> {
        let parts = self.contributions(scan)?;
        Ok((!parts.is_empty()).then(|| parts.into_iter().flat_map(|part| part.analysis.scope.gaps).collect()))
    }

    /// Takes the measures that depend on which insights the settings have left.
    fn measure_kept(&self, _: &mut Analysis, _: &Scan) {}

    /// One for each report to write. A source that is kept by person has several, and optional evidence may have none.
    fn contributions(&self, scan: &Scan) -> Availability<Vec<Contribution>> {
        Ok(vec![Contribution { contributor: None, tools: Vec::new(), analysis: self.analyze(scan)? }])
    }
}

/// Something outside the repository that a scan depends on, as its snapshot lists it.
#[derive(Clone, Debug)]
pub struct Input {
    pub id: &'static str,
    /// Equal for equal content, wherever that lies.
    pub revision: String,
}

/// The content of one report.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Contribution {
    pub contributor: Option<String>,
    /// The agent harnesses that wrote the contributor's logs.
    pub tools: Vec<String>,
    pub analysis: Analysis,
}
