//! The skills, and what the audit log says about them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use apex_guides::{Catalogue, Load, Origin, Trigger};
use apex_model::{Availability, Evidence, path, time, words};
use apex_workspace::Workspace;

use crate::audit::{Log, Resolve};
use crate::index::Index;
use crate::options::Options;
use crate::skill::{self, Skill};
use crate::terms;

const CITED_ROWS: usize = 5;

pub struct Facts<'a> {
    workspace: &'a Workspace,
    context: &'a Catalogue,
    pub options: &'a Options,
    pub skills: Vec<Skill<'a>>,
    pub ids: BTreeSet<&'a str>,
    pub log: Option<&'a Log>,
    /// Only with a log.
    pub index: Option<Index<'a>>,
    /// The log's requests by normalised query, the most frequent first.
    pub queries: Vec<(String, Vec<&'a Resolve>)>,
    /// The log is the machine's. Most of its shortlists offer a skill of this repository.
    pub is_log_ours: bool,
}

impl<'a> Facts<'a> {
    pub fn new(workspace: &'a Workspace, options: &'a Options, log: Option<&'a Log>) -> Availability<Self> {
        let context = workspace.context()?;
        let skills = skill::all(context);
        let (ids, resolves) = (skill::ids(&skills), log.map_or(&[][..], |log| &log.resolves));
        let mut queries: BTreeMap<String, Vec<&Resolve>> = BTreeMap::new();
        resolves.iter().for_each(|resolve| queries.entry(terms::normalised(&resolve.query)).or_default().push(resolve));
        let mut queries = Vec::from_iter(queries);
        queries.sort_by_key(|(_, resolves)| Reverse(resolves.len()));
        let offered = resolves.iter().filter(|resolve| !resolve.candidates.is_empty()).count();
        let is_log_ours = 2 * resolves.iter().filter(|resolve| resolve.offers_any(&ids)).count() > offered;
        Ok(Self {
            workspace,
            context,
            options,
            index: log.map(|_| Index::new(&skills)),
            skills,
            ids,
            log,
            queries,
            is_log_ours,
        })
    }

    /// Whether a request that met none of these skills may be laid at this repository's door.
    pub fn speaks_for_repository(&self) -> bool {
        self.is_log_ours || !self.options.is_discovered
    }

    pub fn skill(&self, id: &str) -> Option<&Skill<'a>> {
        self.skills.get(self.skills.partition_point(|skill| skill.id < id)).filter(|skill| skill.id == id)
    }

    /// The ways in which an agent that is used here sees the skill's description.
    pub fn listings(&self, skill: &Skill<'a>) -> impl Iterator<Item = &'a Load> {
        // A shared folder does not say who reads it. If any agent rejects the skill, that is `bad-front-matter`.
        let suits_anyone = self.context.agents_in_use.is_empty() && skill.file.obstacles.is_empty();
        let is_in_use = move |load: &Load| suits_anyone || self.context.agents_in_use.contains(&load.agent);
        skill.file.loads.iter().filter(move |load| load.trigger == Trigger::Description && is_in_use(load))
    }

    /// Whether its description decides its use: it loads, and is not one that only a person may call.
    pub fn is_chosen_by_description(&self, skill: &Skill<'a>) -> bool {
        let (file, front) = (skill.file, &skill.file.front);
        let codex = || self.workspace.files.data(&path::child(path::parent(&file.path), "agents/openai.yaml"));
        (file.origin == Origin::Published || self.listings(skill).next().is_some())
            && front.is_valid
            && !front.is_on("disable-model-invocation")
            && codex()["policy"]["allow_implicit_invocation"] != false
    }

    /// Points at the latest of `resolves`, which are oldest first, and quotes their query where `quotes_query`.
    pub fn cite_rows(&self, resolves: &[&Resolve], what: &str, quotes_query: bool) -> Evidence {
        let rows = words::list(resolves.iter().rev().map(|resolve| resolve.id.to_string()), CITED_ROWS);
        let last = resolves[resolves.len() - 1];
        let detail = format!("{what}, last on {}: rows {rows} of the `audit` table", time::date(last.time.as_second()));
        let snippet = (quotes_query && self.options.quotes).then(|| self.options.quote(&last.query));
        Evidence { snippet, ..Evidence::statistic(self.options.log_name(), detail) }
    }
}
