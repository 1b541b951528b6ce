//! Words a finding that has several problems.

use std::collections::BTreeMap;

use apex_model::words::{self, code, code_list, count};
use apex_model::{Action, Problem, Subject};
use indexmap::IndexSet;

const NAMED_SUBJECTS: usize = 4;
const NAMED_FILES: usize = 3;
/// A title names only the first file if their names are longer than this together.
const LONGEST_FILE_LIST: usize = 40;
const SHORT_COMMIT: usize = 7;

pub struct Wording {
    pub title: String,
    pub description: String,
    pub action: Action,
}

/// `lead` is the most serious of `problems`.
pub fn of(lead: &Problem, problems: &[&Problem]) -> Wording {
    let own = Wording { title: lead.title.clone(), description: lead.description.clone(), action: lead.action.clone() };
    let names: IndexSet<&str> = problems.iter().map(|problem| problem.listed_name()).collect();
    let fill = |text: &str| {
        text.replace("{count}", &problems.len().to_string()).replace("{subjects}", &code_list(&names, NAMED_SUBJECTS))
    };
    match lead.gathered.as_ref().filter(|_| problems.len() > 1) {
        _ if problems.iter().any(|problem| problem.group != lead.group) => of_dead_references(own, problems),
        Some(gathered) => Wording {
            title: fill(&gathered.title),
            description: fill(&gathered.description),
            action: Action { title: fill(&gathered.action), ..own.action },
        },
        None => own,
    }
}

/// For dead references from several files or rules.
fn of_dead_references(lead: Wording, problems: &[&Problem]) -> Wording {
    let places = problems.iter().flat_map(|problem| &problem.evidence).filter(|evidence| evidence.subject.is_some());
    let files: IndexSet<&str> = places.filter_map(|evidence| Some(evidence.place()?.0)).collect();
    let subjects: IndexSet<&Subject> = problems.iter().filter_map(|problem| problem.subject.as_ref()).collect();
    let references = || problems.iter().filter_map(|problem| problem.dead_reference.as_ref());
    let commits: IndexSet<Option<&str>> = references().map(|reference| reference.commit.as_deref()).collect();

    let listed = code_list(&files, NAMED_FILES);
    let who = match files.len() {
        1 => format!("{listed} names"),
        _ if listed.len() <= LONGEST_FILE_LIST => format!("{listed} name"),
        number => format!("{} and {} name", code_list(files.first(), 1), count(number.saturating_sub(1), "other file")),
    };
    let names = code_list(subjects.iter().map(|subject| subject.name()), NAMED_SUBJECTS);
    let mut action = Action { title: format!("Correct or delete {names} in {listed}"), ..lead.action };
    // A generated guide adds to its rule's advice.
    let advice =
        problems.iter().map(|problem| &problem.action.description).filter(|own| own.starts_with(&action.description));
    action.description = advice.max_by_key(|own| own.len()).cloned().unwrap_or_default();

    if subjects.len() == 1 {
        let outcome = match references().find_map(|reference| reference.successor.as_deref()) {
            Some(successor) => {
                action.title = format!("Change {names} to {} in {listed}", code(successor));
                format!("but the {} is {}", subjects[0].noun(), code(successor))
            }
            None if commits.iter().any(Option::is_some) => "which no longer exists".to_owned(),
            None => "which does not exist".to_owned(),
        };
        return Wording { title: format!("{who} {names}, {outcome}"), description: lead.description, action };
    }
    let mut nouns: BTreeMap<&str, usize> = BTreeMap::new();
    subjects.iter().for_each(|subject| *nouns.entry(subject.noun()).or_default() += 1);
    let what = words::list(nouns.iter().map(|(noun, number)| count(*number, noun)), NAMED_SUBJECTS);
    let outcome = match commits.first().filter(|_| commits.len() == 1) {
        Some(Some(commit)) => format!("commit {} moved or removed", commit.get(..SHORT_COMMIT).unwrap_or(commit)),
        _ => "do not exist".to_owned(),
    };
    let description =
        format!("{names} are not in the repository. An agent trusts what it reads, and looks for them in vain.");
    Wording { title: format!("{who} {what} that {outcome}"), description, action }
}
