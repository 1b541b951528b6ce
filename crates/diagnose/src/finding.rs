//! Makes one finding of the problems of one cause.

use std::collections::BTreeSet;

use apex_model::cost::{Costs, Prices};
use apex_model::{Effort, Evidence, Finding, Impact, Problem, ProblemId, SizedAction};
use indexmap::IndexSet;

use crate::causes::Cause;
use crate::wording::{self, Wording};

/// The description repeats this many titles of joined problems; the evidence has them all.
const MOST_JOINED_TITLES: usize = 4;

/// The finding has no id yet.
pub fn of(Cause { fingerprint, members }: &Cause, prices: &Prices) -> Option<Finding> {
    let mut problems: Vec<&Problem> = members.iter().map(|member| &member.problem).collect();
    problems.sort_by_key(|problem| problem.evidence.first().and_then(Evidence::place));
    let lead = *problems.iter().rev().max_by_key(|problem| (problem.impact.score, problem.confidence))?;
    if problems.iter().any(|problem| problem.group != lead.group) {
        // The file that matters most is the one to open first.
        problems.sort_by_key(|problem| problem.group != lead.group);
    }
    let effort = &problems.iter().rev().max_by_key(|problem| problem.effort.score)?.effort;
    let Wording { title, mut description, mut action } = wording::of(lead, &problems);
    let joined: IndexSet<&String> = members.iter().flat_map(|member| &member.joined_titles).collect();
    description.extend(joined.iter().take(MOST_JOINED_TITLES).map(|title| format!(" {title}.")));
    let mut costs = Costs::default();
    // A problem that is joined to several places of one subject is counted once.
    let mut counted = BTreeSet::new();
    problems
        .iter()
        .filter(|problem| counted.insert((&problem.key, &problem.costs)))
        .for_each(|problem| costs.add(&problem.costs));
    let cost = costs.total(prices);
    description.extend(cost.iter().map(|cost| format!(" It took at least {cost}.")));
    let examples: IndexSet<&str> =
        problems.iter().filter_map(|problem| problem.action.example_fix.as_deref()).collect();
    action.example_fix = (!examples.is_empty()).then(|| Vec::from_iter(examples).join("\n"));

    let evidence: IndexSet<&Evidence> = problems.iter().flat_map(|problem| &problem.evidence).collect();
    let ids = || members.iter().flat_map(|member| &member.ids);
    let (effort_level, effort_size) = effort.score.effort();
    let ratio = f64::from(lead.impact.score.get()) / f64::from(effort.score.get());
    Some(Finding {
        id: String::new(),
        rule: lead.rule.clone(),
        fingerprint: fingerprint.clone(),
        keys: sorted(ids().map(|id| id.key.clone())),
        problems: sorted(ids().cloned()),
        category: lead.subcategory.category(),
        subcategory: lead.subcategory,
        title,
        description,
        data_sources: sorted(evidence.iter().map(|evidence| evidence.source)),
        analyzers: sorted(
            members.iter().flat_map(|member| &member.reports).map(|(_, analyzer)| (*analyzer).to_owned()),
        ),
        evidence: evidence.into_iter().cloned().collect(),
        impact: Impact {
            score: lead.impact.score,
            level: lead.impact.score.severity(),
            reasoning: lead.impact.reasoning.clone(),
        },
        effort: Effort { score: effort.score, level: effort_level, reasoning: effort.reasoning.clone() },
        cost,
        priority_score: (ratio * 100.0).round() / 100.0,
        confidence: lead.confidence,
        is_model_judgement: ids().all(ProblemId::is_model_judgement),
        action: SizedAction { action, effort_size },
        edits: sorted(problems.iter().flat_map(|problem| problem.edits.iter().cloned())),
        baseline_state: None,
    })
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<BTreeSet<_>>().into_iter().collect()
}
