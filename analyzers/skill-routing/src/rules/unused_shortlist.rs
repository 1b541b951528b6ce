use std::collections::{BTreeMap, HashMap};

use apex_model::rule::prelude::*;

use crate::audit::Resolve;
use crate::audit::report::most_common;
use crate::facts::Facts;
use crate::options::Limits;
use crate::skill::Skill;

pub const INFO: RuleInfo = RuleInfo {
    id: "unused-shortlist",
    subcategory: Subcategory::UnreachableContext,
    summary: "A skill keeps coming first for a request, and agents take nothing.",
    why: "Its description draws requests that it does not seem to answer, and hides that a skill may be missing.",
    example: "The skill `helper` came first for 15 requests after which agents took nothing",
};

/// Fewer requests than this are anecdotes.
const FEWEST_REQUESTS: usize = 3;
/// An agent that has a skill already does not fetch it again, so only a request that nearly never leads to one counts.
const SMALLEST_SHARE: f64 = 0.8;
const CITED_QUERIES: usize = 5;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let (Some(log), Some(index)) = (facts.log.filter(|log| log.is_correlated()), &facts.index) else {
        return Vec::new();
    };
    let mut by_skill: BTreeMap<&str, Vec<Vec<&Resolve>>> = BTreeMap::new();
    for (query, resolves) in &facts.queries {
        let last = resolves[resolves.len() - 1];
        let Some(first) = last.candidates.first().filter(|id| facts.ids.contains(id.as_str())) else { continue };
        let is_unused = |resolve: &&Resolve| resolve.first_fetch.is_none() && resolve.candidates.first() == Some(first);
        let unused: Vec<&Resolve> = resolves.iter().copied().filter(is_unused).collect();
        // Only a match by words can be tried again, to see whether the description has been mended.
        let still_matches = || {
            last.retrieval != "lexical"
                || index.route(query, Limits::default().k_lexical).iter().any(|one| one.skill_id == first)
        };
        if unused.len() >= FEWEST_REQUESTS
            && unused.len() as f64 >= SMALLEST_SHARE * resolves.len() as f64
            && still_matches()
        {
            by_skill.entry(first).or_default().push(unused);
        }
    }
    // A fetch that the log links to no request may belong to one of these.
    let loose: HashMap<&str, usize> = most_common(log.uncorrelated.iter().map(String::as_str)).into_iter().collect();
    let judged = |(id, queries): (&str, Vec<Vec<&Resolve>>)| {
        let total: usize = queries.iter().map(Vec::len).sum();
        let skill = facts.skill(id).filter(|_| total >= FEWEST_REQUESTS + loose.get(id).unwrap_or(&0))?;
        Some(problem(facts, skill, &queries, total))
    };
    by_skill.into_iter().filter_map(judged).collect()
}

fn problem(facts: &Facts, skill: &Skill, queries: &[Vec<&Resolve>], total: usize) -> Problem {
    let (name, requests) = (code(skill.id), count(total, "request"));
    let cite = |unused: &Vec<&Resolve>| {
        facts.cite_rows(unused, &format!("Offered first and not fetched {}", count(unused.len(), "time")), true)
    };
    let worded =
        if queries.len() == 1 { "worded alike".to_owned() } else { format!("worded in {} ways", queries.len()) };
    INFO.problem("skill-unused", skill.id, format!("The skill {name} came first for {requests} after which agents took nothing"))
        .describe(format!("They were {worded}, and the log links no fetch to any of them."))
        .cite(skill.cite("The description that was offered"))
        .cite_all(Evidence::first_few(queries.iter().map(cite), CITED_QUERIES, "more wording"))
        .impact(4, format!("{requests} led to no skill."))
        .effort(2, "One description.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::AddSkill,
            format!("Reword the description of {name}"),
            "If the skill does answer these requests, say so in their words. If it does not, take out the words that draw them.",
        )
}
