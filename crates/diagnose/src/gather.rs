//! One finding is one action: gathers the insights that share a group.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use apex_model::{Effort, Evidence, Finding, Impact, Insight, SizedAction, digest, words};

use crate::member::Member;

const NAMED_SUBJECTS: usize = 4;
const FINGERPRINT_LENGTH: usize = 16;

/// The findings, without their ids and analyzers, each with the reports that it draws on.
pub fn by_group<'a>(members: Vec<Member<'a>>) -> Vec<(Finding, BTreeSet<&'a str>)> {
    let mut groups: BTreeMap<String, Vec<Member>> = BTreeMap::new();
    for member in members {
        groups.entry(member.insight.group.clone()).or_default().push(member);
    }
    let gather = |(group, members): (String, Vec<Member<'a>>)| {
        let echoes: Vec<String> = members.iter().flat_map(|member| member.echoes.clone()).collect();
        let (mut insights, reports): (Vec<Insight>, Vec<BTreeSet<_>>) =
            members.into_iter().map(|Member { insight, reports, .. }| (insight, reports)).unzip();
        insights.sort_by_cached_key(|insight| {
            insight.evidence.first().and_then(Evidence::place).map(|(file, line)| (file.to_owned(), line))
        });
        Some((finding(&group, &insights, &echoes)?, reports.into_iter().flatten().collect()))
    };
    groups.into_iter().filter_map(gather).collect()
}

fn finding(group: &str, insights: &[Insight], echoes: &[String]) -> Option<Finding> {
    let lead = insights.iter().rev().max_by_key(|insight| (insight.impact.score, insight.confidence))?;
    let effort = &insights.iter().rev().max_by_key(|insight| insight.effort.score)?.effort;
    let (mut title, mut description, mut action) = (lead.title.clone(), lead.description.clone(), lead.action.clone());
    if let Some(gathered) = lead.gathered.as_ref().filter(|_| insights.len() > 1) {
        let subjects = words::code_list(insights.iter().map(Insight::subject), NAMED_SUBJECTS);
        let fill = |text: &str| text.replace("{count}", &insights.len().to_string()).replace("{subjects}", &subjects);
        (title, description, action.title) =
            (fill(&gathered.title), fill(&gathered.description), fill(&gathered.action));
    }
    description.extend(echoes.iter().take(NAMED_SUBJECTS).map(|title| format!(" {title}.")));
    let examples = distinct(insights.iter().filter_map(|insight| insight.action.example_fix.clone()));
    action.example_fix = (!examples.is_empty()).then(|| examples.join("\n"));

    let evidence = distinct(insights.iter().flat_map(|insight| insight.evidence.iter().cloned()));
    let (effort_level, effort_size) = effort.score.effort();
    let ratio = f64::from(lead.impact.score.get()) / f64::from(effort.score.get());
    Some(Finding {
        id: String::new(),
        rule: lead.rule.clone(),
        fingerprint: digest::sha256_hex(group)[..FINGERPRINT_LENGTH].to_owned(),
        keys: sorted(insights.iter().map(|insight| insight.key.clone())),
        category: lead.subcategory.category(),
        subcategory: lead.subcategory,
        title,
        description,
        data_sources: sorted(evidence.iter().map(|evidence| evidence.source)),
        analyzers: Vec::new(),
        evidence,
        impact: Impact {
            score: lead.impact.score,
            level: lead.impact.score.severity(),
            reasoning: lead.impact.reasoning.clone(),
        },
        effort: Effort { score: effort.score, level: effort_level, reasoning: effort.reasoning.clone() },
        priority_score: (ratio * 100.0).round() / 100.0,
        confidence: lead.confidence,
        action: SizedAction { action, effort_size },
        edits: sorted(insights.iter().flat_map(|insight| insight.edits.iter().cloned())),
        baseline_state: None,
    })
}

fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<BTreeSet<_>>().into_iter().collect()
}
