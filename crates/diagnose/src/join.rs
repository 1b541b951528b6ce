//! Joins the problems that have one subject: one problem, seen from several sides.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use apex_model::{Evidence, Facts, Problem, Source, Subject, words};
use tracing::debug;

use crate::collect::Origins;
use crate::member::{Member, origin};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Subject(Subject),
    /// For the problems of external analyzers, of older reports, and of rules that have no subject.
    Key(String),
}

/// Gives the accepted members, and the open ones.
pub fn by_subject<'a>(members: Vec<Member<'a>>) -> (Vec<Member<'a>>, Vec<Member<'a>>) {
    let mut subjects: BTreeMap<String, BTreeSet<Subject>> = BTreeMap::new();
    for problem in members.iter().map(|member| &member.problem) {
        subjects.entry(problem.key.clone()).or_default().extend(problem.subject.clone());
    }
    let identity = |problem: &Problem| {
        let of_its_key = &subjects[&problem.key];
        let subject = problem.subject.as_ref().or(of_its_key.first().filter(|_| of_its_key.len() == 1));
        subject.cloned().map_or_else(|| Identity::Key(problem.key.clone()), Identity::Subject)
    };
    // Accepting a cause also accepts the symptoms that have its key, and never a problem with another key.
    let by_key = join_equal(members, |problem| (identity(problem), problem.key.clone()));
    let (accepted, open) = by_key.into_iter().partition(|member| member.problem.accepted.is_some());
    (accepted, join_equal(open, identity))
}

fn join_equal<'a, T: Ord>(mut members: Vec<Member<'a>>, identity: impl Fn(&Problem) -> T) -> Vec<Member<'a>> {
    fn rank(problem: &Problem) -> impl Ord + '_ {
        let is_accepted = problem.accepted.is_some();
        (problem.stance, is_accepted, Reverse(problem.impact.score), Reverse(problem.confidence), &problem.group)
    }
    // The sort is stable, so a report's own order decides between equals.
    members.sort_by(|a, b| rank(&a.problem).cmp(&rank(&b.problem)));
    let mut equal: BTreeMap<T, Vec<Member>> = BTreeMap::new();
    for member in members {
        add(equal.entry(identity(&member.problem)).or_default(), member);
    }
    equal.into_values().flatten().collect()
}

/// The first of `joined` names the cause. Each other place that needs an edit of its own stays a member of its own.
fn add<'a>(joined: &mut Vec<Member<'a>>, member: Member<'a>) {
    let own = &member.problem;
    let is_place = own.dead_reference.is_some() || joined.first().is_none_or(|lead| lead.problem.rule == own.rule);
    let is_twin =
        |kept: &Member| kept.problem.group == own.group && kept.problem.accepted.is_some() == own.accepted.is_some();
    match if is_place { joined.iter().position(is_twin) } else { Some(0) } {
        Some(at) => absorb(&mut joined[at], member),
        None => joined.push(member),
    }
}

fn absorb<'a>(lead: &mut Member<'a>, other: Member<'a>) {
    let Member { problem, ids, reports, shown_by, joined_titles, is_from_facts } = other;
    if problem.rule != lead.problem.rule {
        debug!("{}: `{}` is joined to {}'s `{}`", problem.rule, problem.key, lead.problem.rule, lead.problem.key);
        lead.joined_titles.push(problem.title);
    }
    lead.joined_titles.extend(joined_titles);
    for id in ids {
        match lead.ids.iter_mut().find(|own| (&own.group, &own.key) == (&id.group, &id.key)) {
            Some(own) => {
                own.analyzers =
                    own.analyzers.iter().chain(&id.analyzers).cloned().collect::<BTreeSet<_>>().into_iter().collect()
            }
            None => lead.ids.push(id),
        }
    }
    lead.reports.extend(reports);
    lead.shown_by.extend(shown_by);
    let lead = &mut lead.problem;
    // Log rules cite the instruction line that its own analyzer cites, and one another's sessions.
    let is_cited = |new: &Evidence| is_from_facts && lead.evidence.iter().any(|old| old.location == new.location);
    let added: Vec<Evidence> = problem.evidence.into_iter().filter(|new| !is_cited(new)).collect();
    lead.evidence.extend(added);
    lead.edits.extend(problem.edits);
    lead.costs.overlay(problem.costs);
    lead.quiet = problem.quiet.and(lead.quiet);
    lead.confidence = lead.confidence.max(problem.confidence);
    if problem.impact.score > lead.impact.score {
        lead.impact = problem.impact;
    }
}

/// Sessions that are too few to be a problem by themselves still show what another problem costs.
pub fn add_failures<'a>(members: &mut [Member<'a>], facts: &Facts, origins: &Origins<'a>) {
    let with_sessions = members.iter().filter(|member| member.shown_by.contains(&Source::AgentLogs));
    let mut done: BTreeSet<Subject> = with_sessions.filter_map(|member| member.problem.subject.clone()).collect();
    for member in members {
        let subject = member.problem.subject.as_ref().filter(|subject| done.insert((*subject).clone()));
        let Some(case) = subject.and_then(|subject| facts.failures(subject)) else { continue };
        let name = words::code(member.problem.name());
        let mut sessions = case.evidence(|_| format!("An agent failed for lack of {name}"));
        sessions.retain(|evidence| evidence.place().is_none());
        member.reports.extend(origins.of_evidence(&sessions).into_iter().map(origin));
        member.shown_by.insert(Source::AgentLogs);
        member.joined_titles.push(format!("Agents ran into {name} in {}", case.spread()));
        member.problem.evidence.extend(sessions);
        member.problem.costs.overlay(case.costs());
    }
}

/// A problem that two sources show by themselves is one step more serious.
pub fn confirm(member: &mut Member) {
    // The two context analyzers read the same files, so neither confirms the other.
    let independent =
        |source: &Source| if *source == Source::ContextInventory { Source::AgentContext } else { *source };
    let sources: BTreeSet<Source> = member.shown_by.iter().map(independent).collect();
    if sources.len() > 1 {
        let impact = &mut member.problem.impact;
        impact.score = impact.score.raised();
        impact.reasoning +=
            &format!(" The {} show it independently.", words::list(sources.iter().map(|source| source.label()), 6));
    }
}
