use std::cmp::Reverse;
use std::collections::BTreeSet;

use apex_model::rule::prelude::*;

use crate::facts::{Facts, date, first_few};
use crate::requests;
use crate::requests::topic::{Request, Topic};

pub const INFO: RuleInfo = RuleInfo {
    id: "repeated-review-request",
    subcategory: Subcategory::RepeatedCorrection,
    summary: "Reviewers ask for the same thing on several pull requests, and no guide says it.",
    why: "An agent remembers no earlier review, so it will be asked again on every change until a guide tells it.",
    example: "Reviewers asked for a changelog entry on 9 pull requests",
};

/// Twice is a coincidence.
const FEWEST_PULLS: usize = 3;
/// Among very many reviews anything recurs, so a topic also needs one in this many reviewed pull requests.
const RAREST: usize = 100;
/// From this many pull requests, and one in ten of those reviewed, the harm is high.
const MANY_PULLS: usize = 8;
const MOST_SHOWN: usize = 5;
/// Where people are told what agents are not.
const CONTRIBUTOR_GUIDES: [&str; 5] = [
    "CONTRIBUTING.md",
    ".github/CONTRIBUTING.md",
    "docs/CONTRIBUTING.md",
    ".github/pull_request_template.md",
    ".github/PULL_REQUEST_TEMPLATE.md",
];

pub fn check(facts: &Facts) -> Vec<Problem> {
    let reviewed = facts.remarks.iter().map(|remark| remark.pull.number).collect::<BTreeSet<_>>().len();
    let paragraphs = facts.context.reachable().flat_map(|file| regex!(r"\n\s*(\n|[-*] )").split(file.text()));
    let told: Vec<String> = paragraphs.map(|paragraph| paragraph.replace('\n', " ")).collect();
    let mut topics = requests::topics(&facts.remarks, FEWEST_PULLS.max(reviewed / RAREST));
    topics.retain(|topic| !told.iter().any(|paragraph| (topic.is_said_in)(paragraph)));
    topics.sort_by_key(|topic| Reverse(topic.requests.len()));
    show_at_most(MOST_SHOWN, topics.iter().map(|topic| problem(facts, topic, reviewed)))
}

fn problem(facts: &Facts, topic: &Topic, reviewed: usize) -> Problem {
    let (asked, guide) = (topic.requests.len(), code(facts.context.main_guide_path()));
    let reviewers = topic.requests.iter().filter_map(|request| request.remark.reviewer).collect::<BTreeSet<_>>().len();
    let by = if reviewers > 1 { format!(", by {reviewers} reviewers") } else { String::new() };
    let since = topic.requests.last().map_or(String::new(), |oldest| date(oldest.remark.at));
    let quote = |Request { remark, sentence }: &Request| Evidence {
        snippet: Some((*sentence).to_owned()),
        ..Evidence::new(
            remark.kind,
            &remark.url,
            format!("On pull request {}, {}", remark.pull.number, date(remark.at)),
        )
    };
    let for_people = CONTRIBUTOR_GUIDES.iter().find_map(|file| {
        let text = facts.files.text(file)?;
        let line = text.lines().position(|line| !line.starts_with('#') && (topic.is_said_in)(line))? + 1;
        Some(Evidence::line(file, &text, line, "People are told about it here, but no guide leads agents to this file"))
    });
    INFO.problem("review", &topic.subject, format!("Reviewers asked {} on {asked} pull requests", topic.ask)).having_searched(&[Input::Guides])
        .describe(format!("It came up on {asked} of {reviewed} reviewed pull requests, first on {since}{by}. Nothing that agents load says it."))
        .cite_all(first_few(topic.requests.iter().map(quote), "pull request"))
        .cite_all(for_people)
        .impact(
            match asked {
                MANY_PULLS.. if 10 * asked >= reviewed => 7,
                _ if 20 * asked >= reviewed => 5,
                _ => 4,
            },
            format!("It cost a round of review on {} of the reviewed pull requests.", percent(asked, reviewed)),
        )
        .effort(2, "One instruction.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::AddRule,
            format!("Say it once in {guide}"),
            "Turn the quoted requests into one instruction that says when it applies. If a linter can check it, add that too.",
        )
        .example_fix(topic.instruction.clone())
}
