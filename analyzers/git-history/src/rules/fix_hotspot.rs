use apex_core::git::Commit;
use apex_core::repo::Role;
use apex_core::rule::prelude::*;

use crate::facts::{Facts, cite_commits, surprise};

pub const INFO: RuleInfo = RuleInfo {
    id: "fix-hotspot",
    subcategory: Subcategory::Rework,
    summary: "Bug fixes cluster in one file, far beyond its share of changes or of the code.",
    why: "Code that people keep getting wrong has rules that nobody wrote down, and an agent will break them too.",
    example: "Bug fixes cluster in `src/billing.py`: 21 of its 34 changes",
};

/// Fewer fixes than this are bad luck.
const FEWEST_FIXES: usize = 5;
/// In a busy repository every file gathers fixes, so a cluster also needs this share of them.
const SMALLEST_SHARE: f64 = 0.05;
/// In standard deviations above the fix rate of the other source files.
const LEAST_SURPRISE: f64 = 2.0;
/// A file that draws this many fixes, and this share of them, is a cluster whatever its rate of fixes.
const MAGNET_FIXES: usize = 25;
const MAGNET_SHARE: f64 = 0.1;
const MOST_REPORTED: usize = 2;

pub fn check(facts: &Facts) -> Vec<Insight> {
    let on_code: Vec<&Commit> =
        facts.work.iter().copied().filter(|commit| commit.touched.iter().any(|file| facts.is_source(file))).collect();
    let all_fixes = on_code.iter().filter(|commit| commit.is_fix()).count();
    let all_bytes: u64 = facts.files.with_role(Role::Source).map(|file| file.size).sum();
    let mut found = Vec::new();
    for file in facts.history.worked_files().filter(|file| facts.is_source(file)) {
        let commits = facts.history.work_on(file);
        let fixes: Vec<&Commit> = commits.iter().copied().filter(|commit| commit.is_fix()).collect();
        let elsewhere = (all_fixes - fixes.len(), on_code.len() - commits.len());
        if fixes.len() < FEWEST_FIXES || elsewhere.1 < FEWEST_FIXES {
            continue;
        }
        let share = fixes.len() as f64 / all_fixes as f64;
        let surprise = surprise(fixes.len(), commits.len(), elsewhere.0 as f64 / elsewhere.1 as f64);
        let share_of_code = facts.files.get(file).map_or(0, |file| file.size) as f64 / all_bytes as f64;
        let is_error_prone = share >= SMALLEST_SHARE && surprise >= LEAST_SURPRISE;
        let is_magnet = fixes.len() >= MAGNET_FIXES && share >= MAGNET_SHARE.max(2.0 * share_of_code);
        if is_error_prone || is_magnet {
            found.push((fixes.len(), insight(facts, file, &fixes, commits.len(), elsewhere, share_of_code)));
        }
    }
    found.sort_by_key(|(fixes, _)| std::cmp::Reverse(*fixes));
    found.into_iter().take(MOST_REPORTED).map(|(_, insight)| insight).collect()
}

fn insight(
    facts: &Facts,
    file: &str,
    fixes: &[&Commit],
    commits: usize,
    elsewhere: (usize, usize),
    share_of_code: f64,
) -> Insight {
    let (fixed, since) = (fixes.len(), facts.history.since());
    let rates = format!(
        "{fixed} of its {commits} changes {since} were fixes ({}), against {} in the other source files",
        percent(fixed, commits),
        percent(elsewhere.0, elsewhere.1)
    );
    INFO.insight("fixes", file, format!("Bug fixes cluster in {}: {fixed} of its {commits} changes", code(file)))
        .describe(format!(
            "{} holds {:.1}% of the code, and was in {} of all bug fixes.",
            code(file),
            share_of_code * 100.0,
            percent(fixed, fixed + elsewhere.0)
        ))
        .cite(Evidence::file(file, rates).about(file))
        .cite_all(cite_commits(fixes, "Fixed"))
        .impact(5, format!("{} {since}.", count(fixed, "fix")))
        .effort(4, "Reading the fixes, and writing tests or notes for what they share.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::AddTests,
            format!("Pin down what keeps breaking in {}", code(path::name(file))),
            "Read the cited fixes for what they share. Cover that with tests, and state it at the top of the file.",
        )
}
