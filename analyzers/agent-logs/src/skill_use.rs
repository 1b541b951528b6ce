//! The requests for which an agent chose a skill by itself.

use std::ops::RangeInclusive;

use apex_model::{Reason, Skipped, isolated};
use apex_sessions::find::{self, Log, WorkTrees};
use apex_sessions::read::{self, Sink};
use apex_sessions::session::{Action, Kind, Outcome, Session};
use apex_workspace::Workspace;
use rayon::prelude::*;

use crate::options::Options;

/// A skill that is called later answers what the agent found on its way, and not the request.
const FIRST_CALLS: usize = 3;
/// Fewer words are a reply, such as "yes, please", and more are a brief with several jobs in it.
const REQUEST_WORDS: RangeInclusive<usize> = 3..=60;

pub struct SkillUse {
    /// As it was typed: not redacted.
    pub request: String,
    pub skill: String,
}

/// `period` is in seconds since 1970. Also gives the logs that could not be read to the end.
pub fn skill_uses(
    workspace: &Workspace,
    options: &Options,
    period: RangeInclusive<i64>,
) -> (Vec<SkillUse>, Vec<Skipped>) {
    let trees = WorkTrees::of(&workspace.location);
    let (own, in_git) = find::all(&options.paths, &options.homes, &workspace.location, &workspace.files, &trees);
    let read_one = |log: &Log| {
        let mut sink = Collector { log, trees: &trees, period: &period, uses: Vec::new() };
        let fault = isolated(|| Ok(read::read(log, &mut sink).fault)).unwrap_or(Some(Reason::Crashed));
        (sink.uses, fault.map(|reason| Skipped { path: log.name.clone(), reason }))
    };
    let (uses, faults): (Vec<_>, Vec<_>) = own.logs.par_iter().chain(&in_git.logs).map(read_one).unzip();
    let skipped = faults.into_iter().flatten().chain(own.skipped).chain(in_git.skipped);
    (uses.into_iter().flatten().collect(), skipped.collect())
}

struct Collector<'a> {
    log: &'a Log,
    trees: &'a WorkTrees,
    period: &'a RangeInclusive<i64>,
    uses: Vec<SkillUse>,
}

impl Sink for Collector<'_> {
    fn wants(&self, session: &Session) -> bool {
        !self.log.needs_proof || self.trees.own(session)
    }

    fn take(&mut self, session: &Session) {
        if !self.wants(session) {
            return;
        }
        for turn in session.events.chunk_by(|_, next| next.tool().is_some()) {
            let Kind::Prompt(request) = &turn[0].kind else { continue };
            let mut calls = turn.iter().filter_map(|event| event.tool()).take(FIRST_CALLS);
            let chosen = calls.find_map(|tool| match (&tool.action, tool.outcome) {
                (Action::Skill(name), Outcome::Succeeded | Outcome::Unknown) => Some(name.trim_start_matches('/')),
                _ => None,
            });
            let Some(skill) = chosen else { continue };
            let is_ordered = ['/', '$'].iter().any(|sign| request.contains(&format!("{sign}{skill}")));
            if !is_ordered
                && self.period.contains(&turn[0].time)
                && REQUEST_WORDS.contains(&request.split_whitespace().count())
            {
                self.uses.push(SkillUse { request: request.clone(), skill: skill.to_owned() });
            }
        }
    }
}
