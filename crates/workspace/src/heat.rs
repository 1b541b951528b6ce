//! Ranks source files by how likely they are to need the next bug fix.
//!
//! Heat is recent work, times a root each of the file's size, its authors and its importers. A commit counts less as
//! it ages, and a fix counts extra. `docs/measurements.md` has the test of it.

use std::collections::{BTreeMap, BTreeSet};

use apex_files::{File, Role};
use apex_history::{Commit, History};
use apex_model::time::DAY;
use apex_model::words::{count, thousands};
use apex_model::{Analysis, Area, Hotspot, path};
use foldhash::{HashMap, HashSet};

use crate::workspace::Workspace;

const HALF_LIFE_DAYS: f64 = 180.0;
/// A fix counts as this many other commits.
const FIX_WEIGHT: f64 = 1.5;
/// What an untouched file is worth in commits, so that size alone can still rank it.
const IDLE: f64 = 0.5;
const SIZE_EXPONENT: f64 = 0.5;
const AUTHORS_EXPONENT: f64 = 0.25;
const IMPORTERS_EXPONENT: f64 = 0.1;
const LISTED: usize = 40;
const MOST_FOLDERS: usize = 160;
const DEEPEST_FOLDER: usize = 10;

pub struct Heat<'a> {
    pub file: &'a File,
    work: Vec<&'a Commit>,
    authors: usize,
    importers: usize,
    score: f64,
}

/// Every source file, hottest first.
pub fn ranking<'a>(workspace: &'a Workspace) -> Vec<Heat<'a>> {
    let history = workspace.history().ok();
    let mut importers: HashMap<&str, usize> = HashMap::default();
    let mut targets: HashSet<&str> = HashSet::default();
    for source in workspace.sources().iter().flat_map(|sources| sources.all()) {
        targets.extend(source.outline.imports.iter().filter_map(|import| import.target.as_deref()));
        targets.drain().for_each(|target| *importers.entry(target).or_default() += 1);
    }
    let measure = |file: &'a File| Heat::of(file, history, importers.get(file.path.as_str()).copied().unwrap_or(0));
    let mut ranked: Vec<Heat> = workspace.files.with_role(Role::Source).map(measure).collect();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked
}

/// Gives an analysis its hotspots and its map of the code.
pub fn add_to(analysis: &mut Analysis, ranked: &[Heat], workspace: &Workspace) {
    let hottest = ranked.first().map_or(1.0, |heat| heat.score.max(1.0));
    let relative = |heat: &Heat| (heat.score / hottest * 100.0).round() / 100.0;
    let describe = |heat: &Heat| Hotspot {
        path: heat.file.path.clone(),
        heat: relative(heat),
        reasons: heat.reasons(workspace.history().ok()),
    };
    analysis.hotspots = ranked.iter().take(LISTED).map(describe).collect();
    let files = ranked.iter().map(|heat| Area {
        path: heat.file.path.clone(),
        is_folder: false,
        bytes: heat.file.size,
        heat: relative(heat),
    });
    analysis.code_map = summarise(files.collect());
}

/// Keeps the hottest files, and sums up the rest by folder, as finely as a picture has room for.
fn summarise(mut areas: Vec<Area>) -> Vec<Area> {
    let rest = areas.split_off(if areas.len() <= LISTED + MOST_FOLDERS { areas.len() } else { LISTED });
    let at_depth = |depth: usize| {
        let mut folders: BTreeMap<&str, Area> = BTreeMap::new();
        for file in &rest {
            let parent = path::parent(&file.path);
            let length = parent.split('/').take(depth).map(|name| name.len() + 1).sum::<usize>().saturating_sub(1);
            let new = || Area { path: parent[..length].to_owned(), is_folder: true, bytes: 0, heat: file.heat };
            folders.entry(&parent[..length]).or_insert_with(new).bytes += file.bytes;
        }
        folders
    };
    let finest = (0..DEEPEST_FOLDER).map(at_depth).take_while(|folders| folders.len() <= MOST_FOLDERS).last();
    areas.extend(finest.unwrap_or_default().into_values());
    areas
}

impl<'a> Heat<'a> {
    fn of(file: &'a File, history: Option<&'a History>, importers: usize) -> Self {
        let work = history.map(|history| history.work_on(&file.path)).unwrap_or_default();
        let authors = work.iter().map(|commit| commit.author).collect::<BTreeSet<_>>().len();
        let weight = |commit: &&Commit| {
            let age = history.map_or(0, |history| history.end.saturating_sub(commit.time).max(0)) as f64 / DAY as f64;
            0.5_f64.powf(age / HALF_LIFE_DAYS) * if commit.is_fix() { FIX_WEIGHT } else { 1.0 }
        };
        let score = (IDLE + work.iter().map(weight).sum::<f64>())
            * (file.size as f64).powf(SIZE_EXPONENT)
            * (1.0 + authors as f64).powf(AUTHORS_EXPONENT)
            * (2.0 + importers as f64).powf(IMPORTERS_EXPONENT);
        Self { file, work, authors, importers, score }
    }

    fn reasons(&self, history: Option<&History>) -> Vec<String> {
        let fixes = self.work.iter().filter(|commit| commit.is_fix()).count();
        let work = match history {
            None => "no history to go by".to_owned(),
            Some(history) if self.work.is_empty() => format!("unchanged {}", history.since()),
            Some(history) => {
                format!("{} by {} {}", count(self.work.len(), "commit"), count(self.authors, "author"), history.since())
            }
        };
        let mut reasons = vec![work];
        reasons.extend((fixes > 0).then(|| count(fixes, "bug fix")));
        reasons.push(format!("{} KB of code", thousands(self.file.size.div_ceil(1000))));
        reasons.extend((self.importers > 0).then(|| format!("imported by {}", count(self.importers, "file"))));
        reasons
    }
}
