use apex_model::rule::prelude::*;

use crate::claims::{Checked, DeadSymbol, refuted};
use crate::editing;
use crate::facts::Facts;
use crate::harm;

pub const INFO: RuleInfo = RuleInfo {
    id: "stale-symbol",
    subcategory: Subcategory::StaleDocs,
    summary: "A guide names a function, type or setting that was removed, or that is not where the guide says.",
    why: "An agent follows the guide, writes code that does not build, and may bring back what was removed.",
    example: "`AGENTS.md` names `UseFakeClock`, which no longer exists",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    refuted(&facts.claims.symbols).map(|(claim, dead)| problem(facts, claim, dead)).collect()
}

fn problem(facts: &Facts, claim: &Checked<DeadSymbol>, dead: &DeadSymbol) -> Problem {
    let (guide, name) = (claim.guide, code(&dead.name));
    let commit = facts.history.zip(dead.position).map(|(history, position)| history.all()[position].id.to_string());
    let outcome = if dead.was_real { "no longer exists" } else { "does not exist" };
    let (impact, why) = harm::of_reference(claim, &facts.claims.symbols, |dead| &dead.name);
    if let Some(home) = &dead.home {
        return INFO
            .problem(
                "symbol-place",
                &dead.name,
                format!("{} puts {name} in the wrong file: it is in {}", code(guide.name()), code(home)),
            )
            .gather(
                &format!("places in {}", guide.scope()),
                format!("{} puts {{count}} symbols in the wrong file", guide.scope_name()),
                "They are {subjects}.",
                "Name the files that define {subjects}",
            )
            .cite(claim.quote(claim.reason()))
            .cite_all(dead.evidence.clone())
            .impact(guide.impact().min(4), guide.file.when_loaded())
            .effort(1, "An edit to each cited line.")
            .action(
                ActionType::AddDocs,
                format!("Say that {name} is in {}", code(home)),
                "Or name no file: an agent can search for the symbol.",
            )
            .example_fix(format!("{name} in {}", code(home)));
    }
    INFO.problem("symbol", &dead.name, format!("{} names {name}, which {outcome}", code(guide.name())))
        .dead_reference(Subject::Symbol(dead.name.clone()), DeadReference { commit, successor: None })
        .gather(
            guide.scope(),
            format!("{} names {{count}} symbols that do not exist", guide.scope_name()),
            "No code has {subjects}.",
            "Rewrite the passages on {subjects}",
        )
        .describe(format!("{}.", claim.reason()))
        .cite(claim.quote(claim.reason()))
        .cite_all(dead.evidence.clone())
        .impact(impact, why)
        .effort(2, "Finding what the code does today, and rewriting a few lines.")
        .action(
            ActionType::AddDocs,
            format!("Rewrite the passage on {name}"),
            format!("Name what the code has in its place, or delete the passage.{}", editing::regenerate(guide.file)),
        )
}
