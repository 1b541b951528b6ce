use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use apex_files::Role;
use apex_history::Commit;
use apex_model::rule::prelude::*;
use apex_model::words::clip;

use crate::facts::{Facts, date, first_few, lead};
use crate::requests::topic::Remark;

pub const INFO: RuleInfo = RuleInfo {
    id: "review-hotspot",
    subcategory: Subcategory::UndocumentedPatterns,
    summary: "One folder draws far more requests for changes than its share of the commits, and has no guide.",
    why: "Its rules live in reviewers' heads, so an agent learns them one review at a time.",
    example: "`src/billing/` draws 45% of reviewers' requests, with 10% of the commits",
};

/// One long review says more about its pull request than about the folder, so each counts once.
const FEWEST_PULLS: usize = 5;
/// Fewer commits give no base rate.
const FEWEST_COMMITS: usize = 20;
/// The folder's share of requests against its share of commits: as a ratio, and in standard errors.
const LEAST_RATIO: f64 = 2.0;
/// In standard errors. It is high because every folder is tried.
const LEAST_LEAD: f64 = 3.0;
const MOST_SHOWN: usize = 2;
const QUOTE_LENGTH: usize = 200;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let (Some(history), Some(since)) = (facts.history, facts.data.review_comments.since) else { return Vec::new() };
    // Docs and settings draw few comments, and would make all code look contested.
    let is_source = |file: &str| facts.files.role(file) == Some(Role::Source) && facts.files.is_scanned(file);
    let commits: Vec<&Commit> = history
        .work()
        .filter(|commit| commit.time >= since.as_second() && commit.touched.iter().any(|file| is_source(file)))
        .collect();
    let mut by_folder: BTreeMap<&str, BTreeMap<Reverse<u64>, &Remark>> = BTreeMap::new();
    for remark in facts.remarks.iter().filter(|remark| remark.asks_for_change) {
        if let Some(file) = remark.path.filter(|file| is_source(file)) {
            by_folder.entry(path::parent(file)).or_default().entry(Reverse(remark.pull.number)).or_insert(remark);
        }
    }
    let reviewed = by_folder.values().flat_map(BTreeMap::keys).collect::<BTreeSet<_>>().len();
    let mut found = Vec::new();
    for (folder, remarks) in by_folder.iter().filter(|(folder, _)| !folder.is_empty() && !has_guide(facts, folder)) {
        let touches = |commit: &&&Commit| commit.touched.iter().any(|file| path::parent(file) == *folder);
        let (asked, changed) = ((remarks.len(), reviewed), (commits.iter().filter(touches).count(), commits.len()));
        // A pull request spans several commits, and one that was never merged left none.
        let is_hotspot = asked.0 >= FEWEST_PULLS
            && changed.0 > 0
            && changed.1 >= FEWEST_COMMITS
            && (asked.0 * changed.1) as f64 >= LEAST_RATIO * (changed.0 * asked.1) as f64
            && lead(asked, changed) >= LEAST_LEAD;
        if is_hotspot {
            found.push((
                Reverse(asked.0),
                problem(folder, remarks.values().copied().collect(), asked, changed, &date(since)),
            ));
        }
    }
    found.sort();
    show_at_most(MOST_SHOWN, found.into_iter().map(|(_, problem)| problem))
}

fn has_guide(facts: &Facts, folder: &str) -> bool {
    let inside = facts.files.under(folder).iter().filter(|file| path::parent(&file.path) == folder);
    let covers = |glob: &String| {
        glob.contains(path::name(folder))
            && path::glob(glob).is_some_and(|glob| inside.clone().any(|file| glob.is_match(&file.path)))
    };
    let mut loads = facts.context.instructions().flat_map(|file| &file.loads);
    loads
        .any(|load| (!load.folder.is_empty() && path::is_within(folder, &load.folder)) || load.globs.iter().any(covers))
}

fn problem(
    folder: &str,
    remarks: Vec<&Remark>,
    asked: (usize, usize),
    changed: (usize, usize),
    since: &str,
) -> Problem {
    let shown = code(&format!("{folder}/"));
    let cite = |remark: &&Remark| Evidence {
        snippet: remark.requests.first().map(|sentence| clip(sentence, QUOTE_LENGTH)),
        ..Evidence::new(
            remark.kind,
            &remark.url,
            format!("On {}, {}", code(remark.path.unwrap_or(folder)), date(remark.at)),
        )
    };
    let rates = format!(
        "Since {since}, reviewers asked for changes to code on {} pull requests, and on {} of them here; {} of {} commits to code touched it",
        asked.1, asked.0, changed.0, changed.1
    );
    let title = format!(
        "{shown} draws {} of reviewers' requests, with {} of the commits",
        percent(asked.0, asked.1),
        percent(changed.0, changed.1)
    );
    INFO.problem("review-area", folder, title)
        .having_searched(&[Input::Guides])
        .describe(format!("{rates}."))
        .cite(Evidence::file(folder, "No guide applies to this folder in particular").about(folder))
        .cite_all(first_few(remarks.iter().map(cite), "pull request"))
        .impact(4, format!("Reviewers asked for changes there on {}.", count(asked.0, "pull request")))
        .effort(3, "A short guide, from the cited comments.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::CreateContext,
            format!("Write a short guide for {shown}"),
            "State what reviewers look for there, in a guide inside the folder, so that it loads only for work on it.",
        )
}
