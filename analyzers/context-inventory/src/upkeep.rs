//! What the history says about which agents are still in use.

use std::collections::{BTreeMap, BTreeSet};

use apex_guides::{Catalogue, ContextFile, Trigger};
use apex_history::History;
use apex_model::time::DAY;
use apex_model::{Agent, path};

/// Files that lag this far behind their like are left-overs. Kept guides change every few weeks.
pub const LEFT_BEHIND: i64 = 180 * DAY;

/// The agents with files of their own, less those whose files and commits stopped long before another's.
pub fn agents_in_use(context: &Catalogue, history: Option<&History>) -> BTreeSet<Agent> {
    let last_use = |agent: Agent| {
        let mut own = context.own().filter(|file| belongs_to(file, agent)).peekable();
        if own.peek().is_none() && !context.agents_in_use.contains(&agent) {
            return None;
        }
        let changes = own.map(|file| history?.last_change(&file.path).map(|commit| commit.time));
        // A file with no commit yet is being set up now.
        let changed = changes.collect::<Option<Vec<i64>>>().and_then(|times| times.into_iter().max());
        let worked = history.and_then(|history| history.all().iter().find(|commit| commit.agent == Some(agent)));
        Some((agent, changed.map(|changed| worked.map_or(changed, |commit| commit.time.max(changed)))))
    };
    let uses: BTreeMap<Agent, Option<i64>> = Agent::ALL.iter().copied().filter_map(last_use).collect();
    let latest = uses.values().flatten().copied().max().unwrap_or(0);
    uses.into_iter()
        .filter(|(_, time)| time.is_none_or(|time| latest - time < LEFT_BEHIND))
        .map(|(agent, _)| agent)
        .collect()
}

/// Whether the file is there for this agent in particular: in its place, reached from there, or its settings.
pub fn belongs_to(file: &ContextFile, agent: Agent) -> bool {
    let via = file.load(agent).and_then(|load| load.via.as_ref());
    let mut places = [&file.path].into_iter().chain(&file.aliases).chain(via);
    file.trigger_for(agent) == Some(Trigger::Configuration)
        || places.any(|place| agent.signs().iter().any(|sign| path::is_within(place, sign)))
}
