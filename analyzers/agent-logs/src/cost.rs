//! Works out what the events behind a rule's observations cost, with no call counted twice.

use apex_model::cost::{Cost, Tokens};
use apex_model::{redact, regex, text};
use apex_sessions::session::Session;
use foldhash::HashMap;

use crate::facts::Seen;

/// `seen` is all that one rule saw in the session. A call that several of them took is shared equally.
pub fn charge(session: &Session, seen: &mut [Seen]) {
    let mut sharers: HashMap<usize, u64> = HashMap::default();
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
            if let Some(at) = tool.reply {
                cost.tokens.add(tokens_of_call(session, at, tool.output_bytes).share(parts));
                cost.model.get_or_insert_with(|| model_name(&session.replies[at].model));
            }
        }
        seen.cost = (cost != Cost::default()).then(|| Box::new(cost));
    }
}

/// A call's share of its reply, and its result as the next reply takes it in. Its own reply's new input is not its
/// doing: that is a prompt, an earlier result, or all of the context after the cache has expired.
fn tokens_of_call(session: &Session, reply: usize, result_bytes: u64) -> Tokens {
    let own = session.replies[reply].tokens.share(session.replies[reply].calls);
    let next = session.replies.get(reply + 1).map(|next| next.tokens).unwrap_or_default();
    let result = text::tokens(result_bytes as usize);
    let cache_write = next.cache_write.min(result);
    Tokens { input: next.input.min(result - cache_write), cache_write, ..own }
}

/// A model's name without its provider, whose part may name an account.
pub fn model_name(logged: &str) -> String {
    let name = logged.rsplit('/').next().unwrap_or(logged);
    let is_plain = regex!(r"^[A-Za-z][A-Za-z0-9_.:@\[\]-]{0,79}$").is_match(name) && redact::name(name) == name;
    if is_plain { name } else { "unknown" }.to_owned()
}
