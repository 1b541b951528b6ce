//! The facts about which line of a guide runs each of CI's checks.

use apex_commands::Gate;
use apex_model::{Fact, FactKind};

use crate::facts::Facts;

/// Each command is followed through tasks and scripts. Real guides give a few dozen.
const MOST_FOLLOWED: usize = 300;

pub fn collect(facts: &Facts) -> Vec<Fact> {
    let mut open: Vec<&Gate> =
        facts.commands.gates.iter().filter(|gate| gate.is_run_alike_by(&facts.told.reach)).collect();
    let mentions = facts.eager_guides().flat_map(|guide| guide.calls.iter().map(move |mention| (guide, mention)));
    let mut found = Vec::new();
    for (guide, mention) in mentions.filter(|(_, mention)| !mention.place.is_negated()).take(MOST_FOLLOWED) {
        if open.is_empty() {
            break;
        }
        let reach = facts.commands.reach(facts.files, [(mention.call.clone(), guide.file.folder().to_owned())]);
        while let Some(subject) =
            open.iter().find(|gate| gate.is_run_alike_by(&reach)).map(|gate| gate.command_subject())
        {
            open.retain(|gate| gate.command_subject() != subject);
            let place = guide.file.quote(mention.place.line(), "", "This command runs it");
            found.push(Fact::new(subject, FactKind::RunByGuide, place));
        }
    }
    found
}
