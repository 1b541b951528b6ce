//! Reduces each log to the little that is kept of it, as it is read.

use std::ops::RangeInclusive;
use std::sync::Arc;

use apex_model::cost::Tokens;
use apex_model::{Agent, Reason, quote, redact};
use apex_sessions::checkout::Checkout;
use apex_sessions::find::{Log, WorkTrees};
use apex_sessions::read::{self, Sink, Tally};
use apex_sessions::session::{EventId, Kind, Outcome, Session};

use crate::cost;
use crate::facts::{Facts, Seen, Stretch};
use crate::options::Options;
use crate::pushback::pushback;
use crate::rules::RULES;
use crate::usage::{self, Deed};

/// Real session ids are UUIDs or the like.
const LONGEST_ID: usize = 80;

/// What an event adds to a report's figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counted {
    Prompt,
    Pushback,
    Interrupt,
    ToolCall,
    FailedCall,
    /// Refused, denied or cancelled.
    StoppedCall,
}

#[derive(Clone, Copy, Debug)]
pub struct CountedEvent {
    pub id: EventId,
    pub kind: Counted,
    /// How long before the digest's last event it was, in seconds.
    pub age: u32,
    /// Until the agent's next event.
    pub seconds: u16,
}

/// One session's part of one log.
#[derive(Debug)]
pub struct Digest {
    pub session: String,
    pub agent: Agent,
    pub log: String,
    pub last_time: i64,
    pub events: Vec<CountedEvent>,
    /// With the model of each.
    pub replies: Vec<(EventId, Arc<str>, Tokens)>,
    /// With the id of the rule that saw it.
    pub seen: Vec<(&'static str, Seen)>,
    pub deeds: Vec<(EventId, Deed)>,
}

pub struct Reading<'a> {
    pub facts: &'a Facts<'a>,
    pub options: &'a Options,
    pub trees: &'a WorkTrees,
    /// Events at other times are left out.
    pub period: RangeInclusive<i64>,
}

impl Reading<'_> {
    /// Also gives a hash of this repository's sessions in the log, whatever their age.
    pub fn digest(&self, log: &Log) -> (Vec<Digest>, Tally, Option<EventId>) {
        let mut sink = Digester { reading: self, log, digests: Vec::new(), has_agent_acted: false, content: None };
        let tally = apex_model::isolated(|| Ok(read::read(log, &mut sink)));
        let tally = tally.unwrap_or(Tally { fault: Some(Reason::Crashed), ..Tally::default() });
        let is_foreign = tally.is_foreign || log.needs_proof && sink.content.is_none() && tally.fault.is_none();
        (sink.digests, Tally { is_foreign, ..tally }, sink.content)
    }

    fn quote(&self, text: Option<String>, checkout: &Checkout) -> Option<String> {
        let mut text = checkout.shorten(&text.filter(|_| self.options.quotes)?);
        if let Some(home) =
            self.options.homes.user.as_ref().and_then(|home| home.to_str()).filter(|home| home.len() > 1)
        {
            text = text.replace(home, redact::MARK);
        }
        Some(quote::quote(&text))
    }
}

struct Digester<'a> {
    reading: &'a Reading<'a>,
    log: &'a Log,
    digests: Vec<Digest>,
    has_agent_acted: bool,
    content: Option<EventId>,
}

impl Sink for Digester<'_> {
    fn wants(&self, session: &Session) -> bool {
        !self.log.needs_proof || self.reading.trees.own(session)
    }

    fn take(&mut self, session: &Session) {
        let Reading { facts, trees, ref period, .. } = *self.reading;
        let Some(agent) = session.agent.filter(|_| self.wants(session)) else { return };
        self.content = Some(EventId::of((self.content, session)));
        let Some(last_time) = session.events.iter().map(|event| event.time).filter(|time| period.contains(time)).max()
        else {
            return;
        };
        let roots: Vec<String> = trees.roots.iter().map(|root| root.to_string_lossy().into_owned()).collect();
        let checkout = Checkout::of(session, &roots, facts.files);
        let mut digest = Digest {
            session: self.name(session),
            agent,
            log: self.log.name.clone(),
            last_time,
            events: Vec::with_capacity(session.events.len()),
            seen: Vec::new(),
            replies: (session.replies.iter().filter(|reply| period.contains(&reply.time)))
                .map(|reply| (reply.id, reply.model.clone(), reply.tokens))
                .collect(),
            deeds: Vec::new(),
        };
        self.has_agent_acted &= self.digests.last().is_some_and(|last| last.session == digest.session);
        for event in &session.events {
            let counted = match &event.kind {
                Kind::Prompt(text) if self.has_agent_acted && pushback(text).is_some() => Counted::Pushback,
                Kind::Prompt(_) => Counted::Prompt,
                Kind::Interrupt => Counted::Interrupt,
                Kind::Tool(tool) => match tool.outcome {
                    Outcome::Succeeded | Outcome::Unknown => Counted::ToolCall,
                    Outcome::Failed | Outcome::NotFound => Counted::FailedCall,
                    Outcome::Refused | Outcome::Denied | Outcome::Cancelled => Counted::StoppedCall,
                },
            };
            // A session's first prompt cannot be about anything that the agent did.
            self.has_agent_acted = true;
            if period.contains(&event.time) {
                let age = u32::try_from(last_time - event.time).unwrap_or(u32::MAX);
                let seconds = u16::try_from(session.seconds_after(event)).unwrap_or(u16::MAX);
                digest.events.push(CountedEvent { id: event.id, kind: counted, age, seconds });
            }
        }
        let stretch = Stretch::new(facts, session, &checkout);
        digest.deeds = usage::deeds(&stretch);
        for rule in RULES.iter().filter(|rule| self.reading.options.quotes || !rule.needs_quotes) {
            let mut all = (rule.observe)(&stretch);
            cost::charge(session, &mut all);
            for mut seen in all.into_iter().filter(|seen| is_fit_to_store(&seen.key)) {
                seen.quote = self.reading.quote(seen.quote, &checkout);
                seen.remedy = self.reading.quote(seen.remedy, &checkout);
                digest.seen.push((rule.info.id, seen));
            }
        }
        digest.replies.shrink_to_fit();
        digest.seen.shrink_to_fit();
        digest.deeds.shrink_to_fit();
        self.digests.push(digest);
    }
}

impl Digester<'_> {
    /// A log without an id is a session of its own, known by its place and its first time.
    fn name(&self, session: &Session) -> String {
        let id = &session.id;
        let is_plain = id.len() <= LONGEST_ID && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        match self.digests.last() {
            Some(last) if id.is_empty() => last.session.clone(),
            _ if is_plain && !id.is_empty() => id.clone(),
            _ => {
                let first = session.events.first().map(|event| event.time).filter(|_| id.is_empty());
                let known_by = if id.is_empty() { format!("{} {first:?}", self.log.name) } else { id.clone() };
                apex_model::digest::sha256_hex(known_by)[..16].to_owned()
            }
        }
    }
}

/// A key is stored even with quotes off, so one that holds anything private is dropped with its event.
fn is_fit_to_store(key: &str) -> bool {
    key.len() <= 2 * quote::LONGEST_QUOTE
        && !key.contains(char::is_control)
        && (redact::secrets(key) == key || redact::name(key) == key)
        && (!key.contains('@') || quote::without_identity(key) == key)
}
