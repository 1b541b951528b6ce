//! Decides which problems make one finding.
//!
//! A rule's group, such as the dead paths of one guide, is one finding. Dead references with one cause, which is one
//! subject or one commit, leave their groups for a finding of their own. That never makes more findings than there
//! were groups.

use std::collections::{BTreeMap, BTreeSet};

use apex_model::{Problem, Subject};
use petgraph::unionfind::UnionFind;

use crate::member::{Member, fingerprint};

/// The members of one finding.
pub struct Cause<'a> {
    pub fingerprint: String,
    pub members: Vec<Member<'a>>,
}

/// Members that will not be parted, by their places in the list, and the groups that they come from.
#[derive(Default)]
struct Part<'p> {
    members: Vec<usize>,
    groups: BTreeSet<&'p str>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Link<'p> {
    Commit(&'p str),
    Subject(&'p Subject),
    Group(&'p str),
}

pub fn gather(members: Vec<Member>) -> Vec<Cause> {
    let problems: Vec<&Problem> = members.iter().map(|member| &member.problem).collect();
    // Causes that show in the same groups are fixed in the same places, and stay together.
    let mut by_groups: BTreeMap<BTreeSet<&str>, Vec<usize>> = BTreeMap::new();
    for cause in connected(problems.iter().map(|problem| links(problem))) {
        by_groups.entry(cause.iter().map(|&at| problems[at].group.as_str()).collect()).or_default().extend(cause);
    }
    let mut parts: Vec<Part> = by_groups.into_iter().map(|(groups, members)| Part { members, groups }).collect();
    let overlapping = connected(parts.iter().map(|part| part.groups.iter().copied().map(Link::Group).collect()));
    let mut findings = Vec::new();
    for places in overlapping {
        findings.extend(no_more_than_groups(places.iter().map(|&at| std::mem::take(&mut parts[at])).collect()));
    }
    let findings: Vec<(String, Vec<usize>)> =
        findings.into_iter().map(|part| (fingerprint(&name(&part, &problems)), part.members)).collect();
    let mut members: Vec<Option<Member>> = members.into_iter().map(Some).collect();
    let cause = |(fingerprint, mut places): (String, Vec<usize>)| {
        places.sort_unstable();
        Cause { fingerprint, members: places.into_iter().filter_map(|at| members[at].take()).collect() }
    };
    findings.into_iter().map(cause).collect()
}

/// What a problem shares with the others of its cause.
fn links(problem: &Problem) -> Vec<Link<'_>> {
    let Some((reference, subject)) = problem.dead_reference.as_ref().zip(problem.subject.as_ref()) else {
        return Vec::new();
    };
    reference.commit.as_deref().map(Link::Commit).into_iter().chain([Link::Subject(subject)]).collect()
}

/// The sets of items that share a link, directly or through other items.
fn connected<'p>(items: impl Iterator<Item = Vec<Link<'p>>>) -> Vec<Vec<usize>> {
    let items: Vec<Vec<Link>> = items.collect();
    let (mut sets, mut first_with) = (UnionFind::new(items.len()), BTreeMap::new());
    for (at, links) in items.iter().enumerate() {
        links.iter().for_each(|link| _ = sets.union(at, *first_with.entry(link).or_insert(at)));
    }
    let mut by_root: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    (0..items.len()).for_each(|at| by_root.entry(sets.find_mut(at)).or_default().push(at));
    by_root.into_values().collect()
}

/// Adds the smallest part to the smallest that shares a group with it, for as long as there are too many.
fn no_more_than_groups(mut parts: Vec<Part>) -> Vec<Part> {
    let groups = parts.iter().flat_map(|part| &part.groups).collect::<BTreeSet<_>>().len();
    while parts.len() > groups {
        parts.sort_by_key(|part| part.members.len());
        let smallest = parts.remove(0);
        let at = parts.iter().position(|part| !part.groups.is_disjoint(&smallest.groups)).unwrap_or(0);
        parts[at].members.extend(smallest.members);
        parts[at].groups.extend(smallest.groups);
    }
    parts
}

/// What the fingerprint is made of: the one group, or else the first subject.
fn name(part: &Part, problems: &[&Problem]) -> String {
    let subject = part.members.iter().filter_map(|&at| problems[at].subject.as_ref()).min();
    match (part.groups.first(), subject) {
        (_, Some(Subject::Task(task))) if part.groups.len() > 1 => {
            format!("{} {} in {}", task.runner.prefix(), task.name, task.folder)
        }
        (_, Some(subject)) if part.groups.len() > 1 => format!("{} {}", subject.noun(), subject.name()),
        (group, _) => group.map_or(String::new(), |group| (*group).to_owned()),
    }
}
