//! How much harm a false claim does: by how often its guide loads, and by whether an agent acts on it.

use std::collections::BTreeSet;

use apex_guides::Trigger;
use apex_guides::references::Guide;
use apex_guides::references::mentions::CallMention;
use apex_model::regex;

use crate::claims::{Checked, refuted};

/// With this many dead names, a guide as a whole misleads.
const MANY: usize = 5;

/// For a path or a symbol. `name` tells those of `all` apart.
pub fn of_reference<'c, P>(claim: &Checked<P>, all: &'c [Checked<P>], name: impl Fn(&'c P) -> &'c str) -> (u8, String) {
    let guide = claim.guide;
    let dead: BTreeSet<&str> =
        refuted(all).filter(|(other, _)| std::ptr::eq(other.guide, guide)).map(|(_, proof)| name(proof)).collect();
    match guide.file.when_loaded() {
        loaded if dead.len() >= MANY && guide.is_eager() => {
            (guide.impact() + 2, format!("{loaded} So much of it is wrong that it misleads as a whole."))
        }
        loaded if claim.place.is_example() && guide.is_eager() => {
            (guide.impact() - 1, format!("{loaded} This is only an example."))
        }
        loaded => (guide.impact(), loaded.to_owned()),
    }
}

pub fn of_command(guide: &Guide, mention: &CallMention) -> (u8, String) {
    let (loaded, tests) = (guide.file.when_loaded(), regex!(r"\b(test|spec|pytest|rspec|jest|vitest)"));
    let is_check = regex!(r"test|spec|lint|check|format|fmt|build|install|sync").is_match(&mention.call.text);
    let mut others = guide.calls.iter().filter(|other| other.call.text != mention.call.text);
    let is_only_test = tests.is_match(&mention.call.text) && others.all(|other| !tests.is_match(&other.call.text));
    match guide.file.trigger() {
        Some(Trigger::Always) if is_only_test => (8, format!("{loaded} It is the only test command that it gives.")),
        Some(Trigger::Always) if is_check => (7, format!("{loaded} Agents run it to check their work.")),
        _ => (guide.impact() + 1, format!("{loaded} Agents run commands as they are written.")),
    }
}
