//! Brings the stored reviews, and those that are included, into a scan.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use apex_files::Location;
use apex_model::scan::REVIEW;
use apex_model::{Analysis, Gap, Reason, digest, path};
use apex_workspace::Workspace;

use crate::review::{item, problems};
use crate::settings::Settings;
use crate::store::reviews::{FOLDER, Review};
use crate::store::team::{self, TeamReports};
use crate::store::{self, TooNew};

/// In all reviews together. Each is looked for in the files, and compared with the others.
const MOST_ITEMS: usize = 2000;

#[derive(Default)]
pub struct Reviews {
    by_file: BTreeMap<String, Review>,
    /// One for each file that cannot be used.
    gaps: Vec<Gap>,
}

impl Reviews {
    /// An included review replaces its reviewer's stored one unless that is newer. `team_reports` gets it for writing.
    pub fn read(location: &Location, settings: &Settings, team_reports: &mut TeamReports) -> Result<Self> {
        let (out, repository) = (settings.out_folder(location), location.name());
        let is_linked_by_repository = settings.out.is_none() && out.is_symlink();
        let stored = if is_linked_by_repository { Vec::new() } else { store::files_in(&out, FOLDER) };
        let (mut reviews, mut too_new) = (Self::default(), Vec::new());
        for file in stored {
            match store::read(&out.join(&file)) {
                Ok(review) => _ = reviews.admit(file, review, &repository, &mut team_reports.warnings),
                Err(error) => {
                    // The error names a path of this machine, which is for the terminal only.
                    team_reports.warnings.push(format!("{error:#}"));
                    let detail = format!("{file} is not a review that this apex can read");
                    reviews.gaps.push(Gap::new(Reason::InvalidReport, detail));
                    too_new.extend(error.is::<TooNew>().then_some(file));
                }
            }
        }
        for review in std::mem::take(&mut team_reports.reviews) {
            let (file, content) = (item::file_of(&review.reviewer), store::to_json(&review)?);
            let is_newer = |kept: &Review| kept.submitted_at > review.submitted_at;
            if too_new.contains(&file) || reviews.by_file.get(&file).is_some_and(is_newer) {
                team_reports.warnings.push(format!("an included review was left out: {file} is newer"));
            } else if reviews.admit(file.clone(), review, &repository, &mut team_reports.warnings) {
                team_reports.included.insert(file, content);
            }
        }
        Ok(reviews)
    }

    /// A stored file may come from anywhere, so it is held to the same limits as an answer.
    fn admit(&mut self, file: String, review: Review, repository: &str, warnings: &mut Vec<String>) -> bool {
        let others = self.by_file.iter().filter(|(own, _)| **own != file).map(|(_, other)| other.items.len());
        let total = review.items.len() + others.sum::<usize>();
        let vetted = team::is_about(&review.repository, repository).and_then(|()| {
            ensure!(total <= MOST_ITEMS, "would take the reviews past {MOST_ITEMS} items in all, the limit");
            item::vet_all(review)
        });
        match vetted {
            Ok(review) => {
                self.by_file.insert(file, review);
                true
            }
            Err(fault) => {
                warnings.push(format!("{file} {fault}"));
                self.gaps.push(Gap::new(Reason::InvalidReport, format!("{file} {fault}")));
                false
            }
        }
    }

    /// For the snapshot. Each file has its own, so that the items of a missing one do not count as fixed.
    pub fn revisions(&self) -> Result<Vec<(String, String)>> {
        let revision = |(file, review): (&String, &Review)| {
            let name = path::without_extension(path::below(file, FOLDER).unwrap_or(file));
            Ok((format!("{REVIEW}/{name}"), digest::revision(serde_json::to_vec(&review.items)?)))
        };
        self.by_file.iter().map(revision).collect()
    }

    /// `None` if there is no review, so that such a scan says nothing of reviews.
    pub fn analysis(self, workspace: &Workspace) -> Option<Analysis> {
        if self.by_file.is_empty() && self.gaps.is_empty() || !workspace.has_files() {
            return None;
        }
        let items = Vec::from_iter(self.by_file.values().map(|review| &review.items[..]));
        let mut analysis = problems::that_still_hold(&items, &workspace.files);
        analysis.scope.gaps = self.gaps;
        Some(analysis)
    }
}
