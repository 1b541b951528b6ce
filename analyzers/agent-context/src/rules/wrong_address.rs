use apex_model::rule::prelude::*;

use crate::claims::{Checked, Contradiction, refuted};
use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "wrong-address",
    subcategory: Subcategory::StaleDocs,
    summary: "A guide gives a port on which nothing listens, or a route that the server does not have.",
    why: "An agent that tries its change gets a refusal or a 404, and looks for the fault in its own work.",
    example: "`CLAUDE.md` gives the route `/lookbook`, and it is `/design-system`",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    refuted(&facts.claims.ports)
        .chain(refuted(&facts.claims.routes))
        .map(|(claim, proof)| problem(claim, proof))
        .collect()
}

fn problem(
    claim: &Checked<Contradiction>,
    Contradiction { topic, stated, actual, evidence }: &Contradiction,
) -> Problem {
    let (guide, old, new) = (claim.guide, code(stated), code(actual));
    let (outcome, action) = match actual.as_str() {
        "" => (
            "which the server does not have".to_owned(),
            format!("Replace {old} with a route that exists, or delete the step"),
        ),
        _ => (format!("and it is {new}"), format!("Change {old} to {new}")),
    };
    INFO.problem(topic, stated, format!("{} gives the {topic} {old}, {outcome}", code(guide.name())))
        .having_searched(&[Input::Code])
        .gather(
            guide.scope(),
            format!("{} gives {{count}} addresses at which nothing answers", guide.scope_name()),
            "They are {subjects}.",
            "Correct or delete {subjects}",
        )
        .describe(format!("{}.", evidence.detail))
        .cite(claim.quote(format!("Gives the {topic} {old}")))
        .cite(evidence.clone())
        .impact(guide.impact().min(4), guide.file.when_loaded())
        .effort(if actual.is_empty() { 3 } else { 1 }, "An edit to each cited line.")
        .action(ActionType::AddDocs, action, "Give the address that works today.")
        .example_fix((!actual.is_empty()).then(|| format!("{stated} → {actual}")))
}
