use apex_guides::Trigger;
use apex_guides::markdown::BlockKind;
use apex_guides::references::Guide;
use apex_guides::references::mentions::Place;
use apex_model::Regex;
use apex_model::rule::prelude::*;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "conflicting-instructions",
    subcategory: Subcategory::Contradictions,
    summary: "Two files that always load together prescribe different choices from a closed set.",
    why: "An agent cannot follow both, so what it does varies from one session to the next.",
    example: "`AGENTS.md` and `.cursor/rules/style.mdc` disagree on the package manager: pnpm or yarn",
};

/// Each question, and the words that answer it. The pattern's first group that matches is the answer.
fn questions() -> [(&'static str, &'static Regex); 6] {
    [
        (
            "the package manager",
            regex!(
                r"(?i)\b(?:use|uses|using|package manager\W+(?:is)?) *[*`]*(npm|pnpm|yarn|bun)[*`]*(?:[.,;]|\s*$| (?:for|as|to|instead|not|only|exclusively|\())"
            ),
        ),
        (
            "the Python package manager",
            regex!(
                r"(?i)\b(?:use|uses|using|package manager\W+(?:is)?) *[*`]*(uv|poetry|pipenv|pdm)[*`]*(?:[.,;]|\s*$| (?:for|as|to|instead|not|only|exclusively|\())"
            ),
        ),
        ("the test runner", regex!(r"(?i)\b(?:use|uses|using|tests with) +[*`]*(jest|vitest|mocha)\b")),
        (
            "indentation",
            regex!(
                r"(?i)\b(?:use|with) +(?:[0-9] )?(tabs|spaces)\b[^.]*\bindent|\bindent\w*(?: with| using|:) +(?:[0-9] )?(tabs|spaces)\b"
            ),
        ),
        ("quotes", regex!(r"(?i)\b(?:use|prefer) +(single|double)[ -]quotes\b")),
        ("the line length", regex!(r"(?i)\bline[ -](?:length|width)\D{0,20}([0-9]{2,3})\b")),
    ]
}

struct Answer<'a> {
    guide: &'a Guide<'a>,
    choice: String,
    line: usize,
    /// The languages and places that its sentence and heading limit it to.
    scope: Vec<String>,
}

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut found = Vec::new();
    for (question, pattern) in questions() {
        let always = facts.guides.iter().filter(|guide| guide.file.trigger() == Some(Trigger::Always));
        let answers: Vec<Answer> = always.filter_map(|guide| answer(guide, pattern)).collect();
        let mut pairs =
            answers.iter().enumerate().flat_map(|(index, a)| answers[index + 1..].iter().map(move |b| (a, b)));
        found.extend(pairs.find_map(|(a, b)| {
            let loads_both = |agent: &&_| {
                [a, b].iter().all(|answer| answer.guide.file.trigger_for(**agent) == Some(Trigger::Always))
            };
            let agent = facts.context.agents_in_use.iter().find(loads_both)?;
            (a.choice != b.choice && a.scope == b.scope).then(|| problem(question, a, b, agent.label()))
        }));
    }
    found
}

/// A guide that gives two answers is telling cases apart, and takes no side.
fn answer<'a>(guide: &'a Guide, pattern: &Regex) -> Option<Answer<'a>> {
    let document = &guide.file.document;
    let qualifier = regex!(
        r"(?i)\b(python|typescript|javascript|go|rust|ruby|php|java|kotlin|yaml|json|markdown|makefiles?|shell|sql|html|css|jsx|docs|commit|frontend|backend|website|e2e|legacy)\b|\w+/\w*"
    );
    let mut answers = Vec::new();
    for block in document.blocks_matching(pattern).filter(|block| block.kind == BlockKind::Prose) {
        for found in pattern.captures_iter(document.source(block)) {
            let choice = found.iter().skip(1).flatten().next()?;
            let place = Place { document, block, offset: block.range.start + choice.start() };
            let around = document
                .lead_ins(block)
                .filter(|lead| lead.parent.is_some())
                .map(|lead| lead.words())
                .collect::<Vec<_>>()
                .join(" ")
                + " "
                + place.sentence();
            let scope = qualifier.find_iter(&around).map(|word| word.as_str().to_lowercase()).collect();
            answers.extend((!place.is_negated()).then(|| Answer {
                guide,
                choice: choice.as_str().to_lowercase(),
                line: place.line(),
                scope,
            }));
        }
    }
    answers.dedup_by(|a, b| a.choice == b.choice);
    answers.pop().filter(|_| answers.is_empty())
}

fn problem(question: &str, a: &Answer, b: &Answer, agent: &str) -> Problem {
    let title = format!(
        "{} and {} disagree on {question}: {} or {}",
        code(a.guide.name()),
        code(b.guide.name()),
        a.choice,
        b.choice
    );
    INFO.problem("conflict", question, title)
        .cite_all(
            [a, b].map(|answer| answer.guide.file.quote(answer.line, "", format!("Prescribes {}", answer.choice))),
        )
        .impact(6, format!("{agent} loads both at the start of every session."))
        .effort(1, "Deleting one line.")
        .action(
            ActionType::AddDocs,
            format!("Settle {question} in one of the two files"),
            "Keep the instruction that the code follows, and delete the other.",
        )
}
