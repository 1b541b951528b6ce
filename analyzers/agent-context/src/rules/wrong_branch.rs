use apex_model::rule::prelude::*;

use crate::claims::{Checked, Contradiction, refuted};
use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "wrong-branch",
    subcategory: Subcategory::StaleDocs,
    summary: "A guide starts from, compares with or targets another branch than the one that work is based on.",
    why: "An agent builds on the wrong code, reviews commits that are not its own, or opens its pull request in the wrong place.",
    example: "`.claude/commands/review.md` works from `main`, and work here is based on `dev`",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    refuted(&facts.claims.branches).map(|(claim, proof)| problem(claim, proof)).collect()
}

fn problem(claim: &Checked<Contradiction>, Contradiction { stated, actual, evidence, .. }: &Contradiction) -> Problem {
    let (guide, old, new) = (claim.guide, code(stated), code(actual));
    INFO.problem("branch", stated, format!("{} works from {old}, and work here is based on {new}", code(guide.name())))
        .gather(
            "guides",
            format!("Guides work from {{subjects}}, and work here is based on {new}"),
            "Each cited line names another base.",
            format!("Change {{subjects}} to {new} on the cited lines"),
        )
        .cite(claim.quote(format!("Takes {old} as the base")))
        .cite(evidence.clone())
        .impact(guide.impact() + 1, guide.file.when_loaded())
        .effort(1, "An edit to each cited line.")
        .action(
            ActionType::AddDocs,
            format!("Change {old} to {new} on the cited lines"),
            "Leave the steps of a release as they are.",
        )
        .example_fix(format!("{stated} → {actual}"))
}
