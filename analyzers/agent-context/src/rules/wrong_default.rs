use apex_model::rule::prelude::*;

use crate::claims::{Checked, Contradiction, refuted};
use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "wrong-default",
    subcategory: Subcategory::StaleDocs,
    summary: "A guide gives a setting or a constant another value than the code does.",
    why: "An agent writes code, tests and docs for the value that it was told.",
    example: "`AGENTS.md` says that `max_failures` is 3, and the code says 5",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    refuted(&facts.claims.defaults).map(|(claim, proof)| problem(claim, proof)).collect()
}

fn problem(
    claim: &Checked<Contradiction>,
    Contradiction { topic, stated, actual, evidence }: &Contradiction,
) -> Problem {
    let (guide, name) = (claim.guide, code(topic));
    INFO.problem(
        "default",
        topic,
        format!("{} says that {name} is {stated}, and the code says {actual}", code(guide.name())),
    )
    .gather(
        guide.scope(),
        format!("{} gives {{count}} values that the code contradicts", guide.scope_name()),
        "They are those of {subjects}.",
        "Correct the values of {subjects}",
    )
    .cite(claim.quote(format!("Says {stated}")))
    .cite(evidence.clone())
    .impact(guide.impact().min(4), guide.file.when_loaded())
    .effort(1, "An edit to each cited line.")
    .action(
        ActionType::AddDocs,
        format!("Change the value of {name} to {actual}"),
        "Or drop the number, since an agent can read it in the code.",
    )
    .example_fix(format!("{topic}: {stated} → {actual}"))
}
