use std::collections::BTreeSet;

use apex_history::Commit;
use apex_model::Regex;
use apex_model::rule::prelude::*;

use crate::facts::{Facts, cite_commits};

pub const INFO: RuleInfo = RuleInfo {
    id: "unwritten-convention",
    subcategory: Subcategory::UndocumentedPatterns,
    summary: "Nearly all changes follow a convention that no guide states. The form of commit subjects is a mark, unless agents' commits break it.",
    why: "An agent leaves it out, and a reviewer or a check sends the change back.",
    example: "94% of changes to the code add a changelog entry, and no guide says so",
};

/// That follow the convention.
const FEWEST_COMMITS: usize = 20;
/// Their share of the commits that change code.
const NEARLY_ALL: f64 = 0.85;
/// Agents copy the form of subjects from the log, so it needs saying only once this many of their commits have not.
const FEWEST_SLIPS: usize = 5;
/// With fewer people, signing off may be a habit and no rule.
const FEWEST_SIGNERS: usize = 3;

struct Convention {
    id: &'static str,
    habit: &'static str,
    follows: fn(&Commit) -> bool,
    /// What a guide would say if it stated it.
    stated: &'static Regex,
    sentence: &'static str,
}

fn conventions() -> [Convention; 4] {
    fn touches(commit: &Commit, pattern: &Regex) -> bool {
        commit.changes.iter().any(|change| change.new.is_some() && pattern.is_match(&change.path))
    }
    [
        Convention {
            id: "changelog",
            habit: "add a changelog entry",
            follows: |commit| touches(commit, regex!(r"(?i)(^|/)(changelog|changes|history|news)(\.(md|rst|txt))?$")),
            stated: regex!(r"(?i)change ?log|(changes|history|news)\.(md|rst|txt)|release notes|unreleased"),
            sentence: "Add a changelog entry with every change to the code.",
        },
        Convention {
            id: "change-note",
            habit: "add a change note of their own",
            follows: |commit| {
                touches(commit, regex!(r"(^|/)(\.changeset|changelog\.d|newsfragments|\.changes|changelogs)/"))
            },
            stated: regex!(r"(?i)changeset|change ?(log|note|file)|fragment|towncrier|changie|release note"),
            sentence: "Add a change note with every change to the code, as the cited commits do.",
        },
        Convention {
            id: "commit-format",
            habit: "have a Conventional Commits subject",
            follows: |commit| {
                regex!(r"^(feat|fix|docs|chore|refactor|test|ci|build|perf|style|revert)(\([^)]*\))?!?: ")
                    .is_match(&commit.subject)
            },
            stated: regex!(
                r"(?i)conventional|semantic commit|commit (message )?(convention|format|guideline|style)|commitlint|\b(feat|fix)(\([^)]*\))?:|<type>|type\(scope\)|commit (types|prefix)|\bfeat\b.{1,60}\bfix\b|\bfix\b.{1,60}\bfeat\b|commitizen|angular (commit|convention|style)"
            ),
            sentence: "Write commit subjects as Conventional Commits: `fix(scope): what changed`.",
        },
        Convention {
            id: "sign-off",
            habit: "are signed off",
            follows: |commit| commit.is_signed_off,
            stated: regex!(r"(?i)sign(ed)?[ -]?off|\bdco\b|commit( -\S+)* -[a-z]*s|certificate of origin"),
            sentence: "Sign off every commit: `git commit -s`.",
        },
    ]
}

pub fn check(facts: &Facts) -> Vec<Problem> {
    let on_code: Vec<&Commit> = facts
        .work
        .iter()
        .copied()
        .filter(|commit| !commit.is_release && commit.touched.iter().any(|file| facts.is_source(file)))
        .collect();
    let judge = |convention: Convention| {
        let mut others = on_code.iter().filter(|commit| !(convention.follows)(commit));
        // Most repositories have none of these conventions, which the first few commits show.
        if others.nth(((1.0 - NEARLY_ALL) * on_code.len() as f64) as usize + 1).is_some() {
            return None;
        }
        let following: Vec<&Commit> = on_code.iter().copied().filter(|commit| (convention.follows)(commit)).collect();
        let is_kept = following.len() >= FEWEST_COMMITS && following.len() as f64 >= NEARLY_ALL * on_code.len() as f64;
        let slips = on_code.iter().filter(|commit| commit.agent.is_some() && !(convention.follows)(commit)).count();
        let authors: BTreeSet<usize> = following.iter().map(|commit| commit.author).collect();
        let needs_saying = match convention.id {
            "commit-format" => slips >= FEWEST_SLIPS,
            "sign-off" => authors.len() >= FEWEST_SIGNERS,
            _ => true,
        };
        (is_kept && !is_stated(facts, convention.stated))
            .then(|| problem(facts, &convention, &following, on_code.len()).quiet_unless(needs_saying))
    };
    conventions().into_iter().filter_map(judge).collect()
}

/// A doc that a guide points to counts, and so does the guide of an agent that apex does not know.
fn is_stated(facts: &Facts, statement: &Regex) -> bool {
    let is_other_guide = |file: &&str| {
        regex!(r"^[A-Z]+\.md$").is_match(file)
            && !regex!(r"^(README|CONTRIBUTING|CHANGE|HISTORY|NEWS|RELEAS)").is_match(file)
    };
    let at_root = facts.files.all().iter().map(|file| file.path.as_str()).filter(|file| !file.contains('/'));
    facts.is_stated(statement) || at_root.filter(is_other_guide).any(|file| facts.files.has_match(file, statement))
}

fn problem(facts: &Facts, convention: &Convention, following: &[&Commit], all: usize) -> Problem {
    INFO.problem(
        "convention",
        convention.id,
        format!("{} of changes to the code {}, and no guide says so", percent(following.len(), all), convention.habit),
    )
    .having_searched(&[Input::Guides])
    .cite(Evidence::statistic(
        "",
        format!("{} of {all} commits to source files {}", following.len(), facts.history.since()),
    ))
    .cite_all(cite_commits(following, "Followed"))
    // An agent can pick the format up from the log; it cannot see a missing file or trailer.
    .impact(if convention.id == "commit-format" { 3 } else { 4 }, "It applies to every change.")
    .effort(1, "One sentence.")
    .confidence(Confidence::Medium)
    .action(
        ActionType::AddRule,
        format!("State the convention in {}", code(facts.context.main_guide_path())),
        "One sentence is enough.",
    )
    .example_fix(convention.sentence.to_owned())
}
