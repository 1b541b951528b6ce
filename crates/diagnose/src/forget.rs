//! Takes the words of prompts out of what earlier scans left, once quotes are turned off.

use apex_model::baseline::{Baseline, Entry};
use apex_model::redact::MARK;
use apex_model::rule::Quoted;
use apex_model::trend::Point;

/// The rules that quote prompts.
pub struct Forget(pub Vec<(&'static str, Quoted)>);

impl Forget {
    pub fn in_baseline(&self, baseline: &mut Baseline) {
        let is_kept = |entry: &mut Entry| {
            let mut problems = entry.problem_ids();
            if problems.extract_if(.., |problem| self.is_key_quoted(&problem.rule)).count() > 0 {
                *entry = entry.with_only(problems);
            }
            self.blank(&entry.rule, &mut entry.title);
            !entry.keys.is_empty()
        };
        baseline.findings.retain_mut(is_kept);
    }

    pub fn in_point(&self, point: &mut Point) {
        let headlines = point.since_previous.iter_mut().flat_map(|step| step.new.iter_mut().chain(&mut step.fixed));
        headlines.for_each(|headline| self.blank(&headline.rule, &mut headline.title));
    }

    fn is_key_quoted(&self, rule: &str) -> bool {
        self.0.iter().any(|(quoting, place)| *quoting == rule && *place == Quoted::InKey)
    }

    fn blank(&self, rule: &str, title: &mut String) {
        if self.0.iter().any(|(quoting, _)| *quoting == rule) {
            *title = format!("{rule}: {MARK}");
        }
    }
}
