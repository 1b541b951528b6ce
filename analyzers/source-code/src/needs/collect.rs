//! Puts the facts about needs together.

use apex_model::{Evidence, Fact, FactKind, Subject};

use super::{docs, in_ci, in_code};
use crate::facts::Facts;

pub fn collect(facts: &Facts) -> Vec<Fact> {
    let (set_up, required) = rayon::join(|| in_ci::steps(facts), || in_code::required_variables(facts));
    if set_up.is_empty() && required.is_empty() {
        return Vec::new();
    }
    let names = Vec::from_iter(required.iter().map(|fact| [fact.subject.name().to_owned()]));
    let of_steps = set_up.iter().map(|step| (&step.fact.subject, &step.words[..]));
    let of_code = required.iter().zip(&names).map(|(fact, name)| (&fact.subject, &name[..]));
    let mut documented = docs::naming(facts, &Vec::from_iter(of_steps.chain(of_code))).into_iter();
    let guide = facts.context.main_guide().map(|guide| &guide.path);
    let main_guide = |file: &String| {
        Fact::new(Subject::Path(file.clone()), FactKind::MainGuide, Evidence::file(file, "Agents always load it"))
    };
    let mut found = Vec::from_iter(guide.map(main_guide));
    found.extend(in_code::sample_file(facts));
    // The search for uses reads every test, so it is spared where a doc has settled the matter.
    for step in set_up {
        found.extend(documented.next().flatten().or_else(|| in_ci::use_by_tests(facts, &step.fact.subject)));
        found.push(step.fact);
    }
    for fact in required {
        found.extend(documented.next().flatten().or_else(|| in_code::setting_of(facts, &fact.subject)));
        found.push(fact);
    }
    found
}
