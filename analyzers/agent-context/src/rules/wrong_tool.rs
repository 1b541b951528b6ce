use apex_model::rule::prelude::*;

use crate::claims::{Checked, Contradiction, refuted};
use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "wrong-tool",
    subcategory: Subcategory::CompetingTools,
    summary: "A guide names another package manager, tool or framework than its folder uses, or a library that has left.",
    why: "An agent follows the instruction, and leaves a second lockfile or code that the real tool rejects.",
    example: "`CLAUDE.md` tells agents to use npm, and the repository uses pnpm",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    refuted(&facts.claims.tools).map(|(claim, proof)| problem(claim, proof)).collect()
}

fn problem(
    claim: &Checked<Contradiction>,
    Contradiction { stated, actual, evidence, topic }: &Contradiction,
) -> Problem {
    let (guide, name) = (claim.guide, code(claim.guide.name()));
    // Any Node package manager can start a script, so only installing does harm.
    let is_harmless =
        topic == "package manager" && regex!(r"\b(npm|pnpm|yarn|bun) (run|test)\b").is_match(claim.place.sentence());
    let (title, action, advice) = match actual.as_str() {
        "" => (
            format!("{name} names {}, which is no longer a dependency", code(stated)),
            format!("Take {} out of {name}", code(stated)),
            "Name what the code uses in its place, or delete the line.".to_owned(),
        ),
        _ => (
            format!("{name} tells agents to use {stated}, and the repository uses {actual}"),
            format!("Replace {stated} with {actual} in {name}"),
            format!("Give the {actual} form of each cited instruction."),
        ),
    };
    INFO.problem("tool", &format!("{stated} in {}", guide.original), title)
        .cite(claim.quote(format!("Names {}", code(stated))))
        .cite(evidence.clone())
        .impact(if is_harmless { 3 } else { guide.impact() + 1 }, guide.file.when_loaded())
        .effort(1, "An edit to each cited line.")
        .action(ActionType::AddDocs, action, advice)
}
