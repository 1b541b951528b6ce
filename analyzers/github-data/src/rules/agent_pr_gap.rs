use std::collections::{BTreeMap, BTreeSet};

use apex_model::EvidenceType;
use apex_model::rule::prelude::*;

use crate::authors::Author;
use crate::facts::{Facts, date, first_few, lead};
use crate::records::Pull;

pub const INFO: RuleInfo = RuleInfo {
    id: "agent-pr-gap",
    subcategory: Subcategory::Rework,
    summary: "Agents' pull requests are merged less often than others, or are sent back more often.",
    why: "Reviewers know something that agents are not told, and pay for it in rejected work.",
    example: "Agents' pull requests are merged 45% of the time, against 85% for the rest",
};

/// On each side. Fewer give no rate.
const FEWEST_PULLS: usize = 10;
/// A smaller gap is not worth a maintainer's hour, however certain.
const SMALLEST_GAP: f64 = 0.15;
/// In standard errors.
const LEAST_LEAD: f64 = 2.0;
/// One round of changes is an ordinary review.
const MANY_ROUNDS: usize = 2;

/// The pull requests on which something went wrong, of all that it could have.
struct Rate<'a> {
    bad: Vec<&'a Pull>,
    all: usize,
}

pub fn check(facts: &Facts) -> Vec<Problem> {
    let data = facts.data;
    let Some(since) = data.pulls.since else { return Vec::new() };
    let closed =
        data.pulls.records.iter().filter(|pull| pull.closed_at.is_some_and(|at| (since..=data.now).contains(&at)));
    let mut found = Vec::new();
    if let Some((agents, rest)) = gap(closed.clone(), |pull| pull.merged_at.is_none()) {
        let merged = |rate: &Rate| percent(rate.all - rate.bad.len(), rate.all);
        let title = format!(
            "Agents' pull requests are merged {} of the time, against {} for the rest",
            merged(&agents),
            merged(&rest)
        );
        found.push(problem(facts, "merged", title, "closed without a merge", (&agents, &rest)));
    }

    let mut rounds: BTreeMap<u64, BTreeSet<&str>> = BTreeMap::new();
    for remark in facts.remarks.iter().filter(|remark| remark.asks_for_change) {
        rounds.entry(remark.pull.number).or_default().extend(remark.commit);
    }
    // Rounds can be counted only where every comment was read.
    let whole = closed.filter(|pull| {
        pull.merged_at.is_some() && data.review_comments.since.is_some_and(|read| pull.created_at >= read)
    });
    if let Some((agents, rest)) =
        gap(whole, |pull| rounds.get(&pull.number).is_some_and(|seen| seen.len() >= MANY_ROUNDS))
    {
        let share = |rate: &Rate| percent(rate.bad.len(), rate.all);
        let title = format!(
            "{} of agents' pull requests need several rounds of review, against {} of the rest",
            share(&agents),
            share(&rest)
        );
        found.push(problem(facts, "rounds", title, "sent back at least twice before the merge", (&agents, &rest)));
    }
    found
}

/// The agents' rate and the others', where the first is clearly worse.
fn gap<'a>(pulls: impl Iterator<Item = &'a Pull>, is_bad: impl Fn(&Pull) -> bool) -> Option<(Rate<'a>, Rate<'a>)> {
    let (agents, rest): (Vec<_>, Vec<_>) = pulls
        .filter(|pull| Author::of(pull) != Author::Automation)
        .partition(|pull| Author::of(pull) != Author::Unmarked);
    let [agents, rest] =
        [agents, rest].map(|all| Rate { all: all.len(), bad: all.into_iter().filter(|pull| is_bad(pull)).collect() });
    let share = |rate: &Rate| rate.bad.len() as f64 / rate.all as f64;
    let is_clear = agents.all.min(rest.all) >= FEWEST_PULLS
        && share(&agents) - share(&rest) >= SMALLEST_GAP
        && lead((agents.bad.len(), agents.all), (rest.bad.len(), rest.all)) >= LEAST_LEAD;
    is_clear.then_some((agents, rest))
}

fn problem(facts: &Facts, subject: &str, title: String, fate: &str, (agents, rest): (&Rate, &Rate)) -> Problem {
    let cite = |pull: &&Pull| {
        let agent = if let Author::Agent(agent) = Author::of(pull) { agent.label() } else { "an agent" };
        let detail = format!("Opened with {agent} on {}, and {fate}", date(pull.created_at));
        Evidence::new(EvidenceType::PrComment, format!("{}/pull/{}", facts.data.web, pull.number), detail)
    };
    let counts = format!(
        "{} of {} by agents were {fate}, and {} of {} others",
        agents.bad.len(),
        agents.all,
        rest.bad.len(),
        rest.all
    );
    INFO.problem("agent-pulls", subject, title)
        .describe(format!(
            "{counts}. An agent is known by its account, branch or signature, so some of the others may be agents' too."
        ))
        .cite_all(first_few(agents.bad.iter().map(cite), "pull request"))
        .impact(6, format!("{counts}."))
        .effort(4, "Reading a few reviews for what they share.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::AddRule,
            format!("Write down in {} why these were turned back", code(facts.context.main_guide_path())),
            "Read the reviews of the cited pull requests, and state each objection that recurs as an instruction.",
        )
}
