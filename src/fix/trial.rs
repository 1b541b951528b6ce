//! Tries edits in memory. One is made only if its problem is still there, and it ends that and adds none.

use std::collections::BTreeMap;

use anyhow::{Error, Result, anyhow};
use apex_files::Location;
use apex_model::{Change, Edit, Findings, Problem, StoredReport};
use apex_workspace::{Analyzer, Needs, Workspace};
use jiff::Timestamp;

use super::plan::{Plan, plans};
use crate::registry;
use crate::scan::{self, Progress};
use crate::settings::Settings;
use crate::store::team::TeamReports;

/// The tree as it is now, scanned by the analyzers that need nothing else.
pub struct Trial {
    analyzers: Vec<Box<dyn Analyzer>>,
    settings: Settings,
    workspace: Workspace,
    now: Timestamp,
}

struct Outcome {
    findings: Findings,
    reports: Vec<StoredReport>,
}

/// A problem's rule and key, and the first place that it cites. An edit moves lines only where it adds one to a section.
type Identity<'a> = (&'a str, &'a str, &'a str);

/// The problems of one identity, whose edits stand or fall together.
type Repair<'a> = Vec<&'a Problem>;

impl Trial {
    pub fn open(location: Location, mut settings: Settings, now: Timestamp) -> Result<Self> {
        let mut analyzers = settings.built_in_analyzers();
        analyzers.retain(|analyzer| scan::reads_only_the_repository(analyzer.as_ref()));
        settings.analyzers = analyzers.iter().map(|analyzer| analyzer.name()).collect();
        settings.external.clear();
        Ok(Self { workspace: scan::open(location, &settings, Needs::ALL)?, analyzers, settings, now })
    }

    /// The plans for those of the `wanted` edits that pass, and why each other does not. The edits that are made are
    /// worked out anew, since findings may be old or forged.
    pub fn run(&self, wanted: &[&Edit]) -> Result<(Vec<Plan>, Vec<Error>)> {
        let before = self.scan(&self.workspace)?;
        let is_wanted = |own: &Edit| wanted.iter().any(|edit| is_same(edit, own));
        let mut repairs: BTreeMap<Identity, Repair> = BTreeMap::new();
        for problem in before.problems().filter(|problem| problem.edits.iter().any(is_wanted)) {
            repairs.entry(identity(problem)).or_default().push(problem);
        }
        let repairs: Vec<Repair> = repairs.into_values().collect();
        let is_outdated = |edit: &&&Edit| !edits_of(&repairs).any(|own| is_same(edit, own));
        let mut outdated: Vec<&str> = wanted.iter().filter(is_outdated).map(|edit| edit.path.as_str()).collect();
        outdated.dedup();
        let refuse = |path| {
            anyhow!("an edit of {path} does not fit the tree as it is now, and was not made; run `apex scan` again")
        };
        let (mut passed, mut refused) = (Vec::new(), outdated.into_iter().map(refuse).collect());
        self.admit(&before, &repairs, &mut passed, &mut refused)?;
        Ok((plans(&self.workspace.location.root, edits_of(&passed))?, refused))
    }

    /// Each try is a scan, so all are tried together, and halved only on a fault.
    fn admit<'a>(
        &self,
        before: &Outcome,
        repairs: &[Repair<'a>],
        passed: &mut Vec<Repair<'a>>,
        refused: &mut Vec<Error>,
    ) -> Result<()> {
        match (self.fault(before, &[passed, repairs].concat())?, repairs) {
            (None, _) => passed.extend_from_slice(repairs),
            (Some(fault), [repair]) => {
                refused.push(anyhow!("the edit for \"{}\" was not made: {fault}", repair[0].title));
            }
            (Some(_), _) => {
                let (first, second) = repairs.split_at(repairs.len() / 2);
                self.admit(before, first, passed, refused)?;
                self.admit(before, second, passed, refused)?;
            }
        }
        Ok(())
    }

    /// What would be wrong with making these edits.
    fn fault(&self, before: &Outcome, repairs: &[Repair]) -> Result<Option<String>> {
        let mut edited: Option<Workspace> = None;
        for plan in plans(&self.workspace.location.root, edits_of(repairs))? {
            match edited.as_ref().unwrap_or(&self.workspace).with_edit(&plan.path, &plan.after) {
                Ok(workspace) => edited = Some(workspace),
                Err(gap) => return Ok(Some(gap.detail)),
            }
        }
        let Some(edited) = edited else { return Ok(None) };
        let after = self.scan(&edited)?;
        let comparison = apex_diagnose::compare(&before.findings.to_baseline(), &after.findings);
        let stays = |problem: &&Problem| {
            !is_generated(problem) && after.problems().any(|left| identity(left) == identity(problem))
        };
        Ok(if repairs.iter().flatten().any(stays) {
            Some("the problem would still be there".to_owned())
        } else if let Some(new) = comparison.new.first() {
            Some(format!("it would add the finding \"{}\"", new.entry.title))
        } else {
            let is_hidden = after.findings.metadata.view.unread != before.findings.metadata.view.unread;
            (is_hidden || after.findings.failures().count() > 0).then(|| "the result could not be checked".to_owned())
        })
    }

    fn scan(&self, workspace: &Workspace) -> Result<Outcome> {
        let (team, progress) = (&mut TeamReports::default(), &Progress::new(false));
        let scanned = scan::run(&self.analyzers, workspace, &self.settings, team, self.now, progress)?;
        let findings = apex_diagnose::merge(&scanned.record, &scanned.reports, &registry::rules_across_sources());
        Ok(Outcome { findings, reports: scanned.reports })
    }
}

impl Outcome {
    fn problems(&self) -> impl Iterator<Item = &Problem> {
        let all = self.reports.iter().flat_map(|stored| &stored.report.analysis.problems);
        all.filter(|problem| problem.accepted.is_none() && !self.findings.metadata.view.lacks_any(&problem.searched))
    }
}

fn identity(problem: &Problem) -> Identity<'_> {
    (&problem.rule, &problem.key, problem.evidence.first().map_or("", |evidence| &evidence.location))
}

fn edits_of<'a>(repairs: &'a [Repair]) -> impl Iterator<Item = &'a Edit> {
    repairs.iter().flatten().flat_map(|problem| &problem.edits)
}

/// A line of a generated guide is corrected in the generator's source, and stays wrong until that is run.
fn is_generated(problem: &Problem) -> bool {
    let cited = problem.evidence.iter().find_map(|evidence| evidence.place()).map(|(file, _)| file);
    problem.edits.iter().all(|edit| matches!(edit.change, Change::Replace { .. }) && Some(edit.path.as_str()) != cited)
}

/// The first release did not store where on its line a text is.
fn is_same(stored: &Edit, fresh: &Edit) -> bool {
    let mut stored = stored.clone();
    if let (Change::Replace { at: at @ None, .. }, Change::Replace { at: known, .. }) =
        (&mut stored.change, &fresh.change)
    {
        *at = *known;
    }
    stored == *fresh
}
