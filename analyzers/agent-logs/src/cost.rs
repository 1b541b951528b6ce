//! Works out what the events behind a rule's observations cost, with no call counted twice.

use std::collections::HashMap;

use apex_model::cost::Cost;
use apex_model::{redact, regex};
use apex_sessions::session::Session;

use crate::facts::Seen;

/// `seen` is all that one rule saw in the session. A call that several of them took is shared equally.
pub fn charge(session: &Session, seen: &mut [Seen]) {
    let mut sharers: HashMap<usize, u64> = HashMap::new();
    seen.iter().flat_map(|seen| seen.events.clone()).for_each(|at| *sharers.entry(at).or_default() += 1);
    let mut unclaimed = sharers.clone();
    for seen in seen {
        let mut cost = Cost::default();
        for event in seen.events.clone().filter_map(|at| session.events.get(at)) {
            let Some(tool) = event.tool() else { continue };
            let parts = sharers[&event.position];
            // A call cannot be divided, so the first to name it gets it.
            cost.tool_calls += u64::from(unclaimed.remove(&event.position).is_some());
            cost.seconds += session.seconds_after(event) / parts;
            if let Some(reply) = tool.reply.map(|at| &session.replies[at]) {
                cost.tokens.add(reply.tokens.share(reply.calls * parts));
                cost.model.get_or_insert_with(|| model_name(&reply.model));
            }
        }
        seen.cost = (cost != Cost::default()).then(|| Box::new(cost));
    }
}

/// A model's name without its provider, whose part may name an account.
pub fn model_name(logged: &str) -> String {
    let name = logged.rsplit('/').next().unwrap_or(logged);
    let is_plain = regex!(r"^[A-Za-z][A-Za-z0-9_.:@\[\]-]{0,79}$").is_match(name) && redact::name(name) == name;
    if is_plain { name } else { "unknown" }.to_owned()
}
