use apex_history::Commit;
use apex_model::rule::prelude::*;
use apex_model::time::DAY;

use crate::facts::{Facts, cite_commits, is_refactoring, surprise};

pub const INFO: RuleInfo = RuleInfo {
    id: "fix-hotspot",
    subcategory: Subcategory::Rework,
    summary: "Most changes to a file are bug fixes, far more than elsewhere; or it draws more fixes than any other. A mark by default.",
    why: "Code that people keep getting wrong has rules that nobody wrote down, and an agent will break them too.",
    example: "Bug fixes cluster in `src/billing.py`: 21 of its 34 changes",
};

/// Fewer fixes than this are bad luck.
const FEWEST_FIXES: usize = 5;
const FEWEST_WHEN_BUSY: usize = 8;
/// Fixes within a few days are the rounds of one review.
const FEWEST_WEEKS: usize = 5;
/// So are the fixes to a file this new.
const NEW_FILE_DAYS: i64 = 7;
/// In a busy repository every file gathers fixes, so a cluster also needs this share of them.
const SMALLEST_SHARE: f64 = 0.05;
/// Against the fix rate of the other source files: in standard deviations, and as a ratio.
const LEAST_SURPRISE: f64 = 2.0;
const LEAST_RATIO: f64 = 1.5;
/// The one file with the most fixes counts by their number too, unless its rate is well under the usual one.
const MAGNET_FIXES: usize = 40;
const MAGNET_SHARE: f64 = 0.1;
const MAGNET_RATIO: f64 = 0.75;
const MOST_SHOWN: usize = 2;

/// One file's fixes and changes, beside those of the other source files.
struct Record<'a> {
    file: &'a str,
    fixes: Vec<&'a Commit>,
    commits: usize,
    other_fixes: usize,
    other_commits: usize,
}

impl Record<'_> {
    fn base_rate(&self) -> f64 {
        self.other_fixes as f64 / self.other_commits as f64
    }

    fn has(&self, share: f64, ratio: f64) -> bool {
        let fixes = self.fixes.len() as f64;
        fixes >= share * (fixes + self.other_fixes as f64) && fixes >= ratio * self.base_rate() * self.commits as f64
    }
}

pub fn check(facts: &Facts) -> Vec<Problem> {
    let on_code: Vec<&Commit> =
        facts.work.iter().copied().filter(|commit| commit.touched.iter().any(|file| facts.is_source(file))).collect();
    let all_fixes = on_code.iter().filter(|commit| commit.is_fix()).count();
    let mut records = Vec::new();
    for file in facts.history.worked_files().filter(|file| facts.is_source(file)) {
        let commits = facts.history.work_on(file);
        let fixes: Vec<&Commit> = commits.iter().copied().filter(|commit| commit.is_fix()).collect();
        records.push(Record {
            file,
            other_fixes: all_fixes - fixes.len(),
            other_commits: on_code.len() - commits.len(),
            commits: commits.len(),
            fixes,
        });
    }
    records.sort_by_key(|record| std::cmp::Reverse(record.fixes.len()));
    let second = records.get(1).map_or(0, |record| record.fixes.len());
    let title = |record: &Record| {
        let (name, fixed) = (code(record.file), record.fixes.len());
        if fixed < FEWEST_FIXES
            || record.other_commits < FEWEST_FIXES
            || !facts.recur(&record.fixes, FEWEST_WEEKS)
            || is_over(facts, record)
        {
            None
        } else if fixed * 2 > record.commits
            && (fixed >= FEWEST_WHEN_BUSY || !facts.history.is_busy())
            && record.has(SMALLEST_SHARE, LEAST_RATIO)
            && surprise(fixed, record.commits, record.base_rate()) >= LEAST_SURPRISE
        {
            Some(format!("Bug fixes cluster in {name}: {fixed} of its {} changes", record.commits))
        } else {
            let is_magnet = fixed > second && fixed >= MAGNET_FIXES && record.has(MAGNET_SHARE, MAGNET_RATIO);
            is_magnet.then(|| format!("More bug fixes land in {name} than in any other file: {fixed} of {all_fixes}"))
        }
    };
    let titled = records.iter().filter_map(|record| Some((record, title(record)?)));
    let broken = titled.filter(|(record, _)| !holds_a_version(facts, record));
    show_at_most(MOST_SHOWN, broken.map(|(record, title)| problem(facts, record, title)))
}

/// Whether the fixes were the review of a new file, or they have stopped since a refactoring.
fn is_over(facts: &Facts, record: &Record) -> bool {
    let work = facts.history.work_on(record.file);
    let is_birth = |commit: &&&Commit| commit.change(record.file).is_some_and(|change| change.old.is_none());
    let is_in_review = |fix: &Commit| {
        work.last().filter(is_birth).is_some_and(|birth| fix.time.saturating_sub(birth.time) <= NEW_FILE_DAYS * DAY)
    };
    record.fixes.iter().filter(|fix| !is_in_review(fix)).count() < FEWEST_FIXES
        || facts.is_long_past(record.fixes[0])
            && work.iter().take_while(|commit| !commit.is_fix()).any(|commit| is_refactoring(commit))
}

/// Fixes made elsewhere also come here, if they must raise a version number.
fn holds_a_version(facts: &Facts, record: &Record) -> bool {
    let sets_version = regex!(r#"(?i-u:version)[A-Za-z_: ]*= *["']?[0-9]"#);
    let raises = |fix: &&&Commit| {
        fix.change(record.file).is_some_and(|change| facts.history.adds_line_like(change, sets_version))
    };
    let latest = &record.fixes[..record.fixes.len().min(MAGNET_FIXES)];
    latest.iter().filter(raises).count() * 2 > latest.len()
}

fn problem(facts: &Facts, record: &Record, title: String) -> Problem {
    let Record { file, fixes, commits, other_fixes, other_commits } = record;
    let (fixed, since) = (fixes.len(), facts.history.since());
    let rates = format!(
        "{fixed} of its {commits} changes {since} were fixes ({}), against {} in the other source files",
        percent(fixed, *commits),
        percent(*other_fixes, *other_commits)
    );
    let cause = if record.has(0.0, LEAST_RATIO) {
        ""
    } else {
        " They cluster there because it changes so often, not because a change there goes wrong more often."
    };
    INFO.problem("fixes", file, title)
        .describe(format!(
            "{} was in {} of all bug fixes to the code.{cause}",
            code(file),
            percent(fixed, fixed + other_fixes)
        ))
        .cite(Evidence::file(file, rates).about(file))
        .cite_all(cite_commits(fixes, "Fixed"))
        .impact(5, format!("{} {since}.", count(fixed, "fix")))
        .effort(4, "Reading the fixes, and writing tests or notes for what they share.")
        .confidence(Confidence::Medium)
        .quiet()
        .action(
            ActionType::AddTests,
            format!("Pin down what keeps breaking in {}", code(path::name(file))),
            "Read the cited fixes for what they share. Cover that with tests, and state it at the top of the file.",
        )
}
