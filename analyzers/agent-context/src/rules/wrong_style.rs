use apex_model::rule::prelude::*;

use crate::claims::{Checked, Contradiction, refuted};
use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "wrong-style",
    subcategory: Subcategory::Contradictions,
    summary: "A guide asks for other quotes, indentation, semicolons or line length than the formatter is set to.",
    why: "An agent writes code as it is told, and the formatter or CI then rejects it.",
    example: "`AGENTS.md` asks for single quotes, and the formatter is set to double quotes",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    refuted(&facts.claims.styles).map(|(claim, proof)| problem(claim, proof)).collect()
}

fn problem(
    claim: &Checked<Contradiction>,
    Contradiction { topic, stated, actual, evidence }: &Contradiction,
) -> Problem {
    let (guide, name) = (claim.guide, code(claim.guide.name()));
    INFO.problem(
        "style",
        &format!("{topic} in {}", guide.original),
        format!("{name} asks for {stated}, and the formatter is set to {actual}"),
    )
    .gather(
        guide.scope(),
        format!("{name} asks for {{count}} styles that the formatter undoes"),
        "Its settings say otherwise.",
        format!("Correct the {{count}} styles in {name}"),
    )
    .cite(claim.quote(format!("Asks for {stated}")))
    .cite(evidence.clone())
    .impact(guide.impact().min(4), guide.file.when_loaded())
    .effort(1, "An edit to each cited line.")
    .action(
        ActionType::AddDocs,
        format!("Say {actual} on line {} of {name}", claim.line()),
        "Or delete the words, and leave it to the formatter.",
    )
    .example_fix(format!("{stated} → {actual}"))
}
