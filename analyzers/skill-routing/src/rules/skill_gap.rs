use apex_model::rule::prelude::*;
use apex_model::{digest, text, words};

use crate::audit::Resolve;
use crate::facts::Facts;
use crate::terms::terms;

pub const INFO: RuleInfo = RuleInfo {
    id: "skill-gap",
    subcategory: Subcategory::UnreachableContext,
    summary: "Agents keep asking the router for the same thing, and it has no skill to offer.",
    why: "The agent wanted a procedure for the job, and improvises one each time.",
    example: "Agents asked 9 times for a skill for `rotate staging secrets`, and none was offered",
};

/// Fewer requests than this are anecdotes.
const FEWEST_REQUESTS: usize = 3;
/// Nobody writes more skills than this at once.
const MOST_SHOWN: usize = 5;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let Some(index) = facts.index.as_ref().filter(|_| facts.speaks_for_repository()) else { return Vec::new() };
    let gaps = facts.queries.iter().filter_map(|(query, resolves)| {
        // Only since it last found something, and only if no skill has been written for it since.
        let last_answer = resolves.iter().rposition(|resolve| !resolve.candidates.is_empty());
        let empty = &resolves[last_answer.map_or(0, |at| at + 1)..];
        (empty.len() >= FEWEST_REQUESTS && terms(query).next().is_some() && index.route(query, 1).is_empty())
            .then_some((query, empty))
    });
    show_at_most(MOST_SHOWN, gaps.map(|(query, empty)| problem(facts, query, empty)))
}

fn problem(facts: &Facts, query: &str, empty: &[&Resolve]) -> Problem {
    let times = count(empty.len(), "time");
    let last = empty[empty.len() - 1];
    let what = match facts.options.quotes {
        true => code(&words::clip(&text::squeeze(&facts.options.quote(&last.query)), 80)),
        false => format!("the request in row {}", last.id),
    };
    // A key is stored even with quotes off.
    INFO.problem("skill-request", &digest::sha256_hex(query)[..12], format!("Agents asked {times} for a skill for {what}, and none was offered"))
        .describe("No skill here has any of its words. The log is the machine's, so some of these requests may come from other repositories.")
        .cite(facts.cite_rows(empty, &format!("The shortlist was empty {times}"), true))
        .impact(4, format!("Agents went without {times}."))
        .effort(3, "A short skill file.")
        .confidence(if facts.is_log_ours { Confidence::Medium } else { Confidence::Low })
        .action(
            ActionType::AddSkill,
            format!("Write a skill for {what}"),
            "If a skill does this job already, put the request's words in its description.",
        )
}
