//! Joins the insights that share a key: one problem, seen from several sides.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use apex_model::{Evidence, Insight, Source, words};

use crate::member::Member;

pub fn by_key(mut members: Vec<Member>) -> Vec<Member> {
    fn rank(insight: &Insight) -> impl Ord + '_ {
        (
            &insight.key,
            insight.stance,
            insight.accepted.is_some(),
            Reverse(insight.impact.score),
            Reverse(insight.confidence),
            &insight.group,
        )
    }
    // The sort is stable, so a report's own order decides between equals.
    members.sort_by(|a, b| rank(&a.insight).cmp(&rank(&b.insight)));
    members.chunk_by(|a, b| a.insight.key == b.insight.key).flat_map(join).collect()
}

/// The first member names the cause. Its rule may name the same subject in other groups, such as one dead path in
/// two guides; each of those needs an edit of its own, and stays apart.
fn join<'a>(sharing: &[Member<'a>]) -> Vec<Member<'a>> {
    let mut joined: Vec<Member> = Vec::new();
    for member in sharing {
        let own = &member.insight;
        let is_sibling = joined.first().is_none_or(|lead| lead.insight.rule == own.rule);
        let twin = joined.iter().position(|kept| {
            kept.insight.group == own.group && kept.insight.accepted.is_some() == own.accepted.is_some()
        });
        match if is_sibling { twin } else { Some(0) } {
            Some(at) => absorb(&mut joined[at], member),
            None => joined.push(member.clone()),
        }
    }
    joined.iter_mut().for_each(|member| confirm(&mut member.insight));
    joined
}

fn absorb<'a>(lead: &mut Member<'a>, other: &Member<'a>) {
    lead.reports.extend(&other.reports);
    let (is_observed, echoes, lead, other) = (other.is_observed, &mut lead.echoes, &mut lead.insight, &other.insight);
    if other.rule != lead.rule && !echoes.contains(&other.title) {
        echoes.push(other.title.clone());
    }
    // Log rules cite the instruction line that its own analyzer cites, and one another's sessions.
    let is_cited = |new: &&Evidence| is_observed && lead.evidence.iter().any(|old| old.location == new.location);
    let added: Vec<Evidence> = other.evidence.iter().filter(|new| !is_cited(new)).cloned().collect();
    lead.evidence.extend(added);
    lead.edits.extend(other.edits.iter().cloned());
    lead.confidence = lead.confidence.max(other.confidence);
    if other.impact.score > lead.impact.score {
        lead.impact = other.impact.clone();
    }
}

fn confirm(insight: &mut Insight) {
    // The two context analyzers read the same files, so neither confirms the other.
    let witness = |source| if source == Source::ContextInventory { Source::AgentContext } else { source };
    let sources: BTreeSet<Source> = insight.evidence.iter().map(|evidence| witness(evidence.source)).collect();
    if sources.len() > 1 {
        insight.impact.score = insight.impact.score.raised();
        insight.impact.reasoning +=
            &format!(" The {} show it independently.", words::list(sources.iter().map(|source| source.label()), 6));
    }
}
