use apex_model::rule::prelude::*;

use crate::claims::{Checked, Contradiction, refuted};
use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "version-mismatch",
    subcategory: Subcategory::StaleDocs,
    summary: "A guide states a version of a toolchain or a library that the manifests contradict.",
    why: "An agent installs the version that it is told, or writes code for it.",
    example: "`AGENTS.md` says Go 1.21, and `go.mod` requires 1.24",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    refuted(&facts.claims.versions).map(|(claim, proof)| problem(claim, proof)).collect()
}

fn problem(
    claim: &Checked<Contradiction>,
    Contradiction { topic, stated, actual, evidence }: &Contradiction,
) -> Problem {
    let (guide, name) = (claim.guide, code(claim.guide.name()));
    let pin = code(evidence.place().map_or("", |(file, _)| file));
    let verb = evidence.detail.split(' ').nth(1).unwrap_or("has");
    INFO.problem(
        "version",
        &format!("{topic} in {}", guide.original),
        format!("{name} says {topic} {stated}, and {pin} {verb} {actual}"),
    )
    .gather(
        guide.scope(),
        format!("{} states {{count}} versions that are out of date", guide.scope_name()),
        "The manifests have other versions.",
        "Correct or drop the {count} version numbers",
    )
    .cite(claim.quote(format!("States {topic} {stated}")))
    .cite(evidence.clone())
    .impact(guide.impact().min(4), guide.file.when_loaded())
    .effort(1, "An edit to each cited line.")
    .action(
        ActionType::AddDocs,
        format!("Change {topic} {stated} to {actual} in {name}"),
        "Better still, point at the manifest: a pointer cannot go out of date, as a copied number does.",
    )
    .example_fix(format!("{topic} {stated} → {topic} {actual}"))
}
