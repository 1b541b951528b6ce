use apex_model::rule::prelude::*;
use apex_model::{CiSetUp, Fact, FactKind, Facts};

pub const INFO: RuleInfo = RuleInfo {
    id: "hidden-prerequisite",
    subcategory: Subcategory::MissingCommands,
    summary: "CI sets up a service, tool, generator or variable for the tests, and no doc mentions it.",
    why: "The tests fail or skip on a fresh machine, and an agent blames its own change.",
    example: "CI starts `postgres` for the tests, and no doc mentions it",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    facts
        .set_up_by_ci()
        .filter(|(fact, _)| !facts.has(&fact.subject, FactKind::Documented) && is_needed(facts, &fact.subject))
        .map(|(fact, set_up)| problem(facts, fact, set_up))
        .collect()
}

/// CI also installs and sets things for its own sake.
fn is_needed(facts: &Facts, subject: &Subject) -> bool {
    !matches!(subject, Subject::Tool(_) | Subject::Variable(_))
        || facts.has(subject, FactKind::UsedByTests)
        || facts.failures(subject).is_some()
}

fn problem(facts: &Facts, Fact { subject, evidence, .. }: &Fact, set_up: &CiSetUp) -> Problem {
    let (thing, job, guide) = (code(&set_up.written), code(&set_up.job), code(facts.main_guide()));
    let (impact, sentence) = match subject {
        Subject::Service(_) => (6, format!("The tests need a running {thing}.")),
        Subject::Tool(name) => (5, format!("The tests need {} on the `PATH`.", code(name))),
        Subject::Variable(_) => (5, format!("The tests need {thing} to be set.")),
        _ => (5, format!("Run {thing} before the tests.")),
    };
    let in_guide = facts.place(&set_up.tests, FactKind::RunByGuide);
    let title = format!("CI {} {thing} for the tests in its {job} job, and no doc mentions it", subject.set_up_verb());
    INFO.problem("prerequisite", &set_up.written, title)
        .having_searched(&[Input::Guides, Input::Tasks])
        .about(subject.clone())
        .gather(
            "tests",
            "CI sets up {count} things for the tests that no doc mentions",
            "They are {subjects}.",
            format!("List what the tests need in {guide}"),
        )
        .cite_all(evidence.iter().cloned())
        .cite_all(in_guide.map(|line| line.saying("Agents are told to run the tests here, with no word of the set-up")))
        .impact(impact, "It stands between a fresh checkout and a passing test run.")
        .effort(2, "A line or two.")
        .action(
            ActionType::AddDocs,
            format!("Say in {guide} that the tests need {thing}"),
            "Give the command that provides it, beside the test command.",
        )
        .example_fix(sentence)
}
