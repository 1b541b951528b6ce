//! Makes one contributor's report of their digests, with every replayed event counted once.

use std::collections::{BTreeMap, BTreeSet};

use apex_model::sessions::Usage;
use apex_model::words::{self, slug};
use apex_model::{Analysis, Gap, Observation, Reason, Scope, SessionRecord, Sighting, Skipped, Subject, time};
use apex_sessions::read::Tally;
use apex_sessions::session::EventId;
use apex_workspace::Contribution;
use foldhash::HashSet;

use crate::cost::model_name;
use crate::digest::{Counted, CountedEvent, Digest};
use crate::facts::Seen;
use crate::interventions;

const NAMED_FILES: usize = 3;

/// What came of reading one set of logs.
#[derive(Default)]
pub struct LogsRead {
    pub digests: Vec<Digest>,
    pub tallies: Vec<(String, Tally)>,
    pub skipped: Vec<Skipped>,
}

/// `counted` holds the events of earlier reports, and gains this one's.
pub fn contribution(contributor: &str, read: LogsRead, counted: &mut HashSet<EventId>) -> Contribution {
    let LogsRead { mut digests, tallies, skipped } = read;
    let mut analysis = Analysis { scope: scope(&tallies, skipped), ..Analysis::default() };
    // A fork ends after what it replays, so an event stays with the session that it first happened in.
    digests.sort_by(|a, b| (a.last_time, a.events.len(), &a.log).cmp(&(b.last_time, b.events.len(), &b.log)));
    counted.reserve(digests.iter().map(|digest| digest.events.len() + digest.replies.len()).sum());
    let mut sessions: BTreeMap<String, SessionRecord> = BTreeMap::new();
    let mut sightings: BTreeMap<(&str, String, Option<Subject>), BTreeMap<String, Sighting>> = BTreeMap::new();
    let (mut tools, mut totals, mut replayed) = (BTreeSet::new(), [0; 6], 0);
    for digest in digests {
        let fresh: Vec<_> = digest.events.iter().filter(|event| counted.insert(event.id)).collect();
        replayed += digest.events.len() - fresh.len();
        if fresh.is_empty() {
            continue;
        }
        tools.insert(slug(digest.agent));
        fresh.iter().for_each(|event| totals[event.kind as usize] += 1);
        let record = SessionRecord {
            id: digest.session.clone(),
            time: time::instant(digest.last_time),
            has_frustration_signal: false,
            usage: None,
        };
        let session =
            sessions.entry(record.id.clone()).and_modify(|earlier| earlier.time = record.time).or_insert(record);
        session.has_frustration_signal |= fresh.iter().any(|event| event.kind == Counted::Pushback);
        let usage = session.usage.get_or_insert_with(|| Usage {
            started: session.time,
            agent: Some(digest.agent),
            ..Usage::default()
        });
        fresh.iter().for_each(|event| add_event(usage, event, digest.last_time));
        for of_model in digest.replies.chunk_by(|a, b| a.1 == b.1) {
            let sum = usage.tokens.entry(model_name(&of_model[0].1)).or_default();
            of_model.iter().filter(|(id, ..)| counted.insert(*id)).for_each(|(.., tokens)| sum.add(*tokens));
        }
        let fresh: HashSet<EventId> = fresh.iter().map(|event| event.id).collect();
        digest.deeds.into_iter().filter(|(id, _)| fresh.contains(id)).for_each(|(_, deed)| deed.add_to(usage));
        for (rule, seen) in digest.seen.into_iter().filter(|(_, seen)| fresh.contains(&seen.event)) {
            if interventions::is_error(&seen.key) {
                usage.met.insert(seen.key.clone());
            }
            note(
                sightings.entry((rule, seen.key.clone(), seen.subject.as_deref().cloned())).or_default(),
                &digest.session,
                &digest.log,
                seen,
            );
        }
    }
    for (metric, value) in [
        ("prompts", totals[Counted::Prompt as usize] + totals[Counted::Pushback as usize]),
        ("prompts_with_frustration_signals", totals[Counted::Pushback as usize]),
        ("interrupts", totals[Counted::Interrupt as usize]),
        ("tool_calls", totals[Counted::ToolCall as usize..].iter().sum()),
        ("events_replayed", replayed),
    ] {
        analysis.scope.measure(metric, value);
    }
    analysis.sessions = sessions.into_values().collect();
    analysis.count_sessions();
    for usage in analysis.sessions.iter_mut().filter_map(|session| session.usage.as_mut()) {
        usage.reads.shrink_to_fit();
        usage.reads.iter().for_each(|file| analysis.activity.entry(file.path.clone()).or_default().agent_reads += 1);
    }
    let observation = |((rule, key, subject), by_session): ((&str, _, _), BTreeMap<_, _>)| Observation {
        rule: rule.to_owned(),
        key,
        subject,
        sightings: by_session.into_values().collect(),
        ..Observation::default()
    };
    analysis.observations = sightings.into_iter().map(observation).collect();
    Contribution { contributor: Some(contributor.to_owned()), tools: tools.into_iter().collect(), analysis }
}

fn add_event(usage: &mut Usage, event: &CountedEvent, last_time: i64) {
    usage.started = usage.started.min(time::instant(last_time - i64::from(event.age)));
    usage.seconds += u64::from(event.seconds);
    usage.tool_calls += u64::from(matches!(event.kind, Counted::ToolCall | Counted::FailedCall | Counted::StoppedCall));
    usage.failed_calls += u64::from(matches!(event.kind, Counted::FailedCall | Counted::StoppedCall));
    usage.stopped_calls += u64::from(event.kind == Counted::StoppedCall);
}

/// A session's sighting points at its largest measure, or else at its latest event.
fn note(by_session: &mut BTreeMap<String, Sighting>, session: &str, log: &str, seen: Seen) {
    let location = if seen.line == 0 { format!("{log} {session}") } else { format!("{log}:{}", seen.line) };
    let (time, measures) = (time::instant(seen.time), seen.measure.into_iter().collect());
    let (snippet, remedy, cost) = (seen.quote, seen.remedy, seen.cost);
    let mut new = Sighting { session: session.to_owned(), time, location, snippet, remedy, measures, cost };
    let Some(kept) = by_session.get_mut(session) else {
        by_session.insert(session.to_owned(), new);
        return;
    };
    if (seen.measure, new.time) > (kept.measures.iter().max().copied(), kept.time) {
        std::mem::swap(kept, &mut new);
    }
    kept.time = kept.time.max(new.time);
    kept.remedy = kept.remedy.take().or(new.remedy);
    new.cost.iter().for_each(|cost| kept.cost.get_or_insert_default().add(cost));
    kept.measures.append(&mut new.measures);
    kept.measures.sort_unstable();
}

fn scope(tallies: &[(String, Tally)], mut skipped: Vec<Skipped>) -> Scope {
    let own = || tallies.iter().filter(|(_, tally)| !tally.is_foreign);
    let sum = |part: fn(&Tally) -> usize| own().map(|(_, tally)| part(tally)).sum();
    let mut scope = Scope::default();
    scope.measure("logs_read", sum(|tally| usize::from(tally.records > 0)));
    scope.measure("bytes_read", sum(|tally| tally.bytes));
    scope.measure("records_read", sum(|tally| tally.records));
    scope.measure("records_malformed", sum(|tally| tally.malformed));
    scope.measure("records_unknown", sum(|tally| tally.unknown));
    let damaged: Vec<&String> = own().filter(|(_, tally)| tally.malformed > 0).map(|(name, _)| name).collect();
    if !damaged.is_empty() {
        let records = words::count(sum(|tally| tally.malformed), "cut-off or malformed record");
        let detail = format!("skipped {records} in {}; the rest was read", words::code_list(damaged, NAMED_FILES));
        scope.gaps.push(Gap::new(Reason::SyntaxError, detail));
    }
    let unprompted: Vec<&String> = own().filter(|(_, tally)| tally.lacks_prompts).map(|(name, _)| name).collect();
    if !unprompted.is_empty() {
        let names = words::code_list(unprompted, NAMED_FILES);
        let detail = format!("tool calls but no prompt that apex recognises in {names}; the format may have changed");
        scope.gaps.push(Gap::new(Reason::NotSupported, detail));
    }
    skipped.extend(own().filter_map(|(name, tally)| Some(Skipped { path: name.clone(), reason: tally.fault? })));
    skipped.sort();
    for reason in skipped.iter().map(|file| file.reason).collect::<BTreeSet<_>>() {
        let names = skipped.iter().filter(|file| file.reason == reason).map(|file| &file.path);
        let what = match reason {
            Reason::NotSupported => "not in a log format that apex knows",
            Reason::MissingObjects => "too large, or missing from this clone",
            Reason::OutsideLink => "links, which are not followed",
            Reason::Crashed => "apex hit a bug of its own on",
            _ => "could not be read to the end",
        };
        scope.gaps.push(Gap::new(reason, format!("{what}: {}", words::code_list(names, NAMED_FILES))));
    }
    scope.skipped = skipped;
    scope
}
