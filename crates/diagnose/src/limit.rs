//! Limits how many problems of a kind are shown. It runs after acceptances and the baseline.

use std::collections::{BTreeMap, BTreeSet};

use apex_model::ProblemId;
use apex_model::baseline::Baseline;
use tracing::debug;

use crate::member::Member;
use crate::pair::Pairing;

/// Gives the members to show, and those to leave out. What is new, or what another rule shows too, is always shown.
pub fn split<'a>(members: Vec<Member<'a>>, baseline: Option<&Baseline>) -> (Vec<Member<'a>>, Vec<Member<'a>>) {
    let ids: Vec<Vec<ProblemId>> = members.iter().map(|member| member.ids.clone()).collect();
    let pairing = baseline.map(|baseline| Pairing::new(baseline, &ids, &[]));
    let mut kinds: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for (at, Member { problem, .. }) in members.iter().enumerate() {
        let kind = if problem.gathered.is_some() { &problem.group } else { &problem.rule };
        kinds.entry(kind).or_default().extend(problem.limit.map(|limit| (limit, at)));
    }
    let mut past_limit = BTreeSet::new();
    for mut ranked in kinds.into_values() {
        ranked.sort();
        let past = ranked.iter().enumerate().filter(|(place, (limit, _))| *place >= limit.most);
        past_limit.extend(past.map(|(_, (_, at))| *at));
    }
    let (mut shown, mut left_out) = (Vec::new(), Vec::new());
    for (at, member) in members.into_iter().enumerate() {
        let is_new = pairing.as_ref().is_some_and(|pairing| !pairing.new[at].is_empty());
        if past_limit.contains(&at) && !is_new && member.ids.len() == 1 {
            debug!("{}: `{}` is past the limit on how many are shown", member.problem.rule, member.problem.key);
            left_out.push(member);
        } else {
            shown.push(member);
        }
    }
    (shown, left_out)
}
