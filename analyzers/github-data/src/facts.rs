//! What the rules about pull requests and CI look at.

use apex_files::Files;
use apex_guides::{Catalogue, Told};
use apex_history::History;
use apex_model::{Availability, Evidence, EvidenceType, time};
use apex_workspace::Workspace;
use jiff::Timestamp;

use crate::ci::{Changes, Failure, Failures, Workflows};
use crate::collect::data::Data;
use crate::records::Run;
use crate::requests::topic::{self, Remark};

/// Enough to show a pattern; the statistic beside them gives the total.
const CITED: usize = 4;

pub struct Facts<'a> {
    pub data: &'a Data,
    pub files: &'a Files,
    pub context: &'a Catalogue,
    pub told: &'a Told,
    /// Absent without the whole history of the window.
    pub history: Option<&'a History>,
    pub workflows: &'a Workflows<'a>,
    pub changes: Changes<'a>,
    pub failures: Failures<'a>,
    /// The newest runs with a verdict, as far back as the jobs of the failed ones were read.
    pub examined: Vec<&'a Run>,
    pub remarks: Vec<Remark<'a>>,
}

impl<'a> Facts<'a> {
    pub fn new(workspace: &'a Workspace, data: &'a Data, workflows: &'a Workflows<'a>) -> Availability<Self> {
        let changes = Changes::new(&data.pulls.records, &data.default_branch);
        let runs = &data.runs.records;
        let last_read = runs.iter().rposition(|run| data.jobs.contains_key(&run.id)).map_or(0, |at| at + 1);
        let end = if runs[last_read..].iter().any(|run| changes.needs_jobs(run)) { last_read } else { runs.len() };
        Ok(Self {
            data,
            files: &workspace.files,
            context: workspace.context()?,
            told: workspace.told()?,
            history: workspace.history().ok().filter(|history| history.gaps.is_empty()),
            workflows,
            failures: Failures::sort(data, &changes, workflows),
            changes,
            examined: runs[..end].iter().filter(|run| run.has_verdict()).collect(),
            remarks: topic::remarks(data),
        })
    }

    pub fn run_url(&self, run: &Run) -> String {
        format!("{}/actions/runs/{}", self.data.web, run.id)
    }

    /// A link to the job, with what its log said if that was read.
    pub fn cite_failure(&self, failure: &Failure, detail: String) -> Evidence {
        let url = format!("{}/job/{}", self.run_url(failure.run), failure.job.id);
        let detail = format!("{detail} on {}", date(failure.run.created_at));
        Evidence {
            snippet: self.data.logs.get(&failure.job.id).cloned(),
            ..Evidence::new(EvidenceType::CiOutput, url, detail)
        }
    }
}

/// The first few of `all`, and how many were left out.
pub fn first_few(all: impl ExactSizeIterator<Item = Evidence>, noun: &str) -> Vec<Evidence> {
    Evidence::first_few(all, CITED, &format!("more {noun}"))
}

pub fn date(at: Timestamp) -> String {
    time::date(at.as_second())
}

/// "since 2025-01-31", for runs that are newest first.
pub fn since(runs: &[&Run]) -> String {
    runs.last().map_or(String::new(), |oldest| format!("since {}", date(oldest.created_at)))
}

/// How many standard errors the first rate, as `(hits, trials)`, lies above the second.
pub fn lead((a, of_a): (usize, usize), (b, of_b): (usize, usize)) -> f64 {
    let (a, of_a, b, of_b) = (a as f64, of_a as f64, b as f64, of_b as f64);
    let pooled = (a + b) / (of_a + of_b);
    let lead = (a / of_a - b / of_b) / (pooled * (1.0 - pooled) * (1.0 / of_a + 1.0 / of_b)).sqrt();
    if lead.is_finite() { lead } else { 0.0 }
}
