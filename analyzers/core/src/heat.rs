//! Ranks source files by how likely they are to need the next bug fix.
//!
//! Heat is recent work times size: each commit counts less as it ages, a fix counts extra, and the sum is
//! multiplied by a root of the file's size. `docs/accuracy.md` has the test of it.

use crate::git::{Commit, History};
use crate::model::Hotspot;
use crate::repo::{File, Repo, Role};
use crate::time::DAY;
use crate::words::{count, thousands};

const HALF_LIFE_DAYS: f64 = 45.0;
/// A fix counts as this many other commits.
const FIX_WEIGHT: f64 = 2.0;
/// What an untouched file is worth in commits, so that size alone can still rank it.
const IDLE: f64 = 0.25;
const SIZE_EXPONENT: f64 = 0.5;
const RECENT_DAYS: i64 = 30;
const LISTED: usize = 30;

/// Every source file with its heat, hottest first.
pub fn ranking(repo: &Repo) -> Vec<(&File, f64)> {
    let history = repo.history().ok();
    let heat = |file: &File| {
        let work = history
            .map_or(0.0, |history| history.work_on(&file.path).iter().map(|commit| weight(commit, history)).sum());
        (IDLE + work) * (file.size as f64).powf(SIZE_EXPONENT)
    };
    let mut ranked: Vec<(&File, f64)> = repo.files.with_role(Role::Source).map(|file| (file, heat(file))).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}

fn weight(commit: &Commit, history: &History) -> f64 {
    let age = history.end.saturating_sub(commit.time).max(0) as f64 / DAY as f64;
    0.5_f64.powf(age / HALF_LIFE_DAYS) * if commit.is_fix() { FIX_WEIGHT } else { 1.0 }
}

pub fn hotspots(repo: &Repo) -> Vec<Hotspot> {
    let ranked = ranking(repo);
    let hottest = ranked.first().map_or(1.0, |(_, heat)| heat.max(1.0));
    let describe = |(file, heat): &(&File, f64)| Hotspot {
        path: file.path.clone(),
        heat: (heat / hottest * 100.0).round() / 100.0,
        reasons: reasons(file, repo.history().ok()),
    };
    ranked.iter().take(LISTED).map(describe).collect()
}

fn reasons(file: &File, history: Option<&History>) -> Vec<String> {
    let size = format!("{} KB of code", thousands(file.size.div_ceil(1000)));
    let Some(history) = history else { return vec![size, "no history to go by".to_owned()] };
    let work = history.work_on(&file.path);
    let fixes = work.iter().filter(|commit| commit.is_fix()).count();
    let recent = work.iter().filter(|commit| history.end.saturating_sub(commit.time) <= RECENT_DAYS * DAY).count();
    let mut reasons = vec![format!("{} {}", count(work.len(), "commit"), history.since())];
    reasons.extend((recent > 0).then(|| format!("{recent} in the last {RECENT_DAYS} days")));
    reasons.extend((fixes > 0).then(|| count(fixes, "bug fix")));
    reasons.push(size);
    reasons
}
