use apex_model::rule::prelude::*;
use apex_model::{Fact, FactKind, Facts};

pub const INFO: RuleInfo = RuleInfo {
    id: "undocumented-env-var",
    subcategory: Subcategory::Unreproducible,
    summary: "The code fails without an environment variable that nothing documents or sets.",
    why: "An agent cannot start the program, and does not know what value to give.",
    example: "The code requires `BILLING_KEY`, and nothing documents it",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    facts
        .of_kind(FactKind::RequiredByCode)
        .filter(|fact| !facts.has(&fact.subject, FactKind::Documented))
        .filter(|fact| !facts.has(&fact.subject, FactKind::NamedInSettings))
        .map(|fact| problem(facts, fact))
        .collect()
}

fn problem(facts: &Facts, Fact { subject, evidence, .. }: &Fact) -> Problem {
    let name = subject.name();
    let (file, line) = match facts.of_kind(FactKind::SampleVariables).next() {
        Some(sample) => (code(sample.subject.name()), format!("{name}=")),
        None => (code(facts.main_guide()), format!("Set {} before you run the code.", code(name))),
    };
    INFO.problem("prerequisite", name, format!("The code requires {}, and nothing documents it", code(name)))
        .having_searched(&[Input::Guides, Input::Ci])
        .about(subject.clone())
        .gather(
            "variables",
            "The code requires {count} environment variables that nothing documents",
            "They are {subjects}.",
            format!("List the {{count}} variables in {file}"),
        )
        .cite_all(
            evidence.iter().map(|line| line.saying("This fails without it, and no doc or settings file names it")),
        )
        .impact(4, "It stops whoever runs that code on a fresh machine.")
        .effort(1, "One line for each.")
        .action(
            ActionType::AddDocs,
            format!("List {} in {file}", code(name)),
            "Say what it is for, and where to get a value.",
        )
        .example_fix(line)
}
