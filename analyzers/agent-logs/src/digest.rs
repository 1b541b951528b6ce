//! Reduces each log to the little that is kept of it, as it is read.

use apex_model::{Agent, Reason, quote, redact};
use apex_sessions::checkout::Checkout;
use apex_sessions::find::{Log, WorkTrees};
use apex_sessions::read::{self, Sink, Tally};
use apex_sessions::session::{Action, EventId, Kind, Outcome, Session};

use crate::facts::{Facts, Seen, Stretch};
use crate::options::Options;
use crate::pushback::pushback;
use crate::rules::RULES;

/// Real session ids are UUIDs or the like.
const LONGEST_ID: usize = 80;

/// What an event adds to a report's figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counted {
    Prompt,
    Pushback,
    Interrupt,
    ToolCall,
}

/// One session's part of one log.
#[derive(Debug)]
pub struct Digest {
    pub session: String,
    pub agent: Agent,
    pub log: String,
    pub last_time: i64,
    pub events: Vec<(EventId, Counted)>,
    /// With the id of the rule that saw it.
    pub seen: Vec<(&'static str, Seen)>,
    pub reads: Vec<(EventId, String)>,
}

pub struct Reading<'a> {
    pub facts: &'a Facts<'a>,
    pub options: &'a Options,
    pub trees: &'a WorkTrees,
    /// Events before this time are left out.
    pub start: i64,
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
        let Reading { facts, trees, start, .. } = *self.reading;
        let Some(agent) = session.agent.filter(|_| self.wants(session)) else { return };
        self.content = Some(EventId::of((self.content, session)));
        let Some(last_time) = session.events.iter().map(|event| event.time).max().filter(|last| *last >= start) else {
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
            reads: Vec::new(),
        };
        self.has_agent_acted &= self.digests.last().is_some_and(|last| last.session == digest.session);
        for event in &session.events {
            let counted = match &event.kind {
                Kind::Prompt(text) if self.has_agent_acted && pushback(text).is_some() => Counted::Pushback,
                Kind::Prompt(_) => Counted::Prompt,
                Kind::Interrupt => Counted::Interrupt,
                Kind::Tool(_) => Counted::ToolCall,
            };
            // A session's first prompt cannot be about anything that the agent did.
            self.has_agent_acted = true;
            digest.events.extend((event.time >= start).then_some((event.id, counted)));
        }
        for (event, tool) in
            session.tools().filter(|(_, tool)| matches!(tool.outcome, Outcome::Succeeded | Outcome::Unknown))
        {
            let Action::Read(written) = &tool.action else { continue };
            let file = checkout.place(tool, written).filter(|file| facts.files.get(file).is_some());
            digest.reads.extend(file.map(|file| (event.id, file)));
        }
        let stretch = Stretch::new(facts, session, &checkout);
        for rule in RULES.iter().filter(|rule| self.reading.options.quotes || !rule.needs_quotes) {
            for mut seen in (rule.observe)(&stretch).into_iter().filter(|seen| is_fit_to_store(&seen.key)) {
                seen.quote = self.reading.quote(seen.quote, &checkout);
                seen.remedy = self.reading.quote(seen.remedy, &checkout);
                digest.seen.push((rule.info.id, seen));
            }
        }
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
