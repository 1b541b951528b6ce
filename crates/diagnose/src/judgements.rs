//! Adds what a model's review found, after all else is decided.
//!
//! A judgement may add its evidence to a finding of apex's own. It never changes that finding's title, scores, action
//! or edits, nor whether it is shown.

use apex_model::{Evidence, Problem, text};
use tracing::debug;

use crate::member::Member;

pub fn add<'a>(judged: Vec<Member<'a>>, shown: &mut Vec<Member<'a>>, accepted: &mut Vec<Member<'a>>) {
    let (own_shown, own_accepted) = (shown.len(), accepted.len());
    for mut member in judged {
        let is_same = |own: &Member| has_same_cause(own, &member.problem);
        let (in_shown, in_accepted) =
            (shown[..own_shown].iter().position(is_same), accepted[..own_accepted].iter().position(is_same));
        match (in_shown, in_accepted) {
            _ if member.problem.accepted.is_some() => accepted.push(member),
            (Some(at), _) => absorb(&mut shown[at], member),
            (None, Some(at)) => {
                member.problem.accepted.clone_from(&accepted[at].problem.accepted);
                accepted.push(member);
            }
            (None, None) => shown.push(member),
        }
    }
}

/// They have one key, or the judgement opens with a line that `own` cites, and is about the same thing there.
fn has_same_cause(own: &Member, judged: &Problem) -> bool {
    let Some(claim) = judged.evidence.first() else { return false };
    let is_same_thing = |(at, cited): (usize, &Evidence)| {
        let names =
            |subject: &str| [&judged.title, &judged.description].iter().any(|said| text::has_word(said, subject));
        covers(claim, cited)
            && cited.subject.as_deref().map_or(at == 0 && own.problem.subcategory == judged.subcategory, names)
    };
    own.ids.iter().any(|id| id.key == judged.key) || own.problem.evidence.iter().enumerate().any(is_same_thing)
}

fn covers(quote: &Evidence, cited: &Evidence) -> bool {
    let (Some((file, Some(first))), Some((other, Some(line)))) = (quote.place(), cited.place()) else { return false };
    let last = quote.location.rsplit('-').next().and_then(|last| last.parse().ok()).unwrap_or(first);
    file == other && (first..=last).contains(&line)
}

fn absorb<'a>(own: &mut Member<'a>, Member { problem, ids, reports, .. }: Member<'a>) {
    debug!("{}: `{}` is joined to {}'s `{}`", problem.rule, problem.key, own.problem.rule, own.problem.key);
    own.joined_titles.push(format!("In a model's judgement, with checked quotes: {}", problem.title));
    own.ids.extend(ids);
    own.reports.extend(reports);
    let labelled = problem.evidence.iter().map(|quote| quote.saying(format!("A model's judgement: {}", quote.detail)));
    own.problem.evidence.extend(labelled);
}
