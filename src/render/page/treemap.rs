//! The code as tiles: area is size and colour is heat, and what shares a folder stays together.

use std::collections::BTreeSet;

use apex_model::{Area, Mark, path, words};
use serde::Serialize;

use super::citations::Citations;

/// Tiles are laid out for this shape, and stretch with the page.
const ASPECT: f64 = 2.4;
/// Heat falls off steeply, so each shade starts at about a third of the next.
const SHADES: [f64; 4] = [0.02, 0.06, 0.18, 0.5];
/// The smallest tile, in percent of the width and the height, that has room for a name.
const LABELLED: (f64, f64) = (6.5, 6.0);
const CHARACTERS_PER_PERCENT: f64 = 1.5;

#[derive(Serialize)]
pub struct Tile<'a> {
    area: &'a Area,
    #[serde(flatten)]
    frame: Frame,
    shade: usize,
    label: Option<String>,
    findings: Vec<&'a str>,
    marks: Vec<&'a str>,
}

/// In percent of the picture.
#[derive(Clone, Copy, Serialize)]
struct Frame {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

pub fn tiles<'a>(areas: &'a [Area], marks: &'a [Mark], citations: &Citations<'a>) -> Vec<Tile<'a>> {
    let mut sorted: Vec<&Area> = areas.iter().filter(|area| area.bytes > 0).collect();
    sorted.sort_by(|a, b| a.path.split('/').cmp(b.path.split('/')));
    let mut placed = Vec::new();
    let mut pending = vec![(&sorted[..], Frame { x: 0.0, y: 0.0, width: 100.0, height: 100.0 })];
    while let Some((areas, frame)) = pending.pop() {
        match areas {
            [] => {}
            [area] => placed.push(tile(area, frame, citations)),
            _ => {
                let (first, second) = areas.split_at(best_cut(areas));
                let (a, b) = frame.split(weight(first) / weight(areas));
                pending.extend([(second, b), (first, a)]);
            }
        }
    }
    for mark in marks {
        let homes: BTreeSet<usize> = mark.paths.iter().flat_map(|marked| tiles_of(marked, &placed)).collect();
        homes.into_iter().for_each(|at| placed[at].marks.push(&mark.title));
    }
    placed
}

/// The tile of a file, those of the files in a folder, or else the nearest folder's.
fn tiles_of(marked: &str, tiles: &[Tile]) -> Vec<usize> {
    let areas = || tiles.iter().map(|tile| tile.area).enumerate();
    let is_own = |area: &Area| area.path == marked || !area.is_folder && path::parent(&area.path) == marked;
    let own: Vec<usize> = areas().filter(|(_, area)| is_own(area)).map(|(at, _)| at).collect();
    if !own.is_empty() {
        return own;
    }
    let around = areas().filter(|(_, area)| area.is_folder && path::is_within(marked, &area.path));
    Vec::from_iter(around.max_by_key(|(_, area)| area.path.len()).map(|(at, _)| at))
}

fn weight(areas: &[&Area]) -> f64 {
    areas.iter().map(|area| area.bytes as f64).sum()
}

/// The most even cut, with a leaning to one that falls between folders.
fn best_cut(areas: &[&Area]) -> usize {
    let shared =
        |at: usize| areas[at - 1].path.split('/').zip(areas[at].path.split('/')).take_while(|(a, b)| a == b).count();
    let (shallowest, total) = ((1..areas.len()).map(shared).min().unwrap_or(0), weight(areas));
    let cost =
        |at: usize| (weight(&areas[..at]) / total - 0.5).abs() + if shared(at) > shallowest { 0.25 } else { 0.0 };
    (1..areas.len()).min_by(|a, b| cost(*a).total_cmp(&cost(*b))).unwrap_or(1)
}

impl Frame {
    /// Cuts across the longer side.
    fn split(self, share: f64) -> (Self, Self) {
        if self.width * ASPECT >= self.height {
            let width = self.width * share;
            (Self { width, ..self }, Self { x: self.x + width, width: self.width - width, ..self })
        } else {
            let height = self.height * share;
            (Self { height, ..self }, Self { y: self.y + height, height: self.height - height, ..self })
        }
    }
}

fn tile<'a>(area: &'a Area, frame: Frame, citations: &Citations<'a>) -> Tile<'a> {
    let round = |percent: f64| (percent * 100.0).round() / 100.0;
    let cited = citations.iter().filter(|(cited, _)| !area.path.is_empty() && path::is_within(cited, &area.path));
    let mut findings: Vec<&str> = cited.flat_map(|(_, findings)| findings).map(|finding| finding.id.as_str()).collect();
    findings.sort_unstable();
    findings.dedup();
    let name = if area.is_folder { format!("{}/", path::name(&area.path)) } else { path::name(&area.path).to_owned() };
    Tile {
        area,
        frame: Frame { x: round(frame.x), y: round(frame.y), width: round(frame.width), height: round(frame.height) },
        shade: SHADES.iter().filter(|start| area.heat >= **start).count(),
        label: (frame.width >= LABELLED.0 && frame.height >= LABELLED.1)
            .then(|| words::clip(&name, (frame.width * CHARACTERS_PER_PERCENT) as usize - 2)),
        findings,
        marks: Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_goes_to_the_nearest_tile_alone() {
        let area = |path: &str| Area { path: path.to_owned(), is_folder: !path.contains('.'), bytes: 1, heat: 0.0 };
        let mark =
            |path: &str| Mark { rule: "r".into(), key: "k".into(), title: path.into(), paths: vec![path.into()] };
        let areas = ["a", "a/b", "a/hot.py", "c/x.py"].map(area);
        let marks = ["a/hot.py", "a/b/deep/cold.py", "c", "elsewhere/y.py"].map(mark);
        let marked = Vec::from_iter(tiles(&areas, &marks, &Citations::new()).iter().map(|tile| tile.marks.concat()));
        assert_eq!(marked, ["", "a/b/deep/cold.py", "a/hot.py", "c"]);
    }

    #[test]
    fn each_tile_gets_its_share_of_the_picture_and_stays_inside() {
        let area = |(path, bytes): (&str, u64)| Area { path: path.to_owned(), is_folder: false, bytes, heat: 0.0 };
        let areas = [("a/x", 500), ("b/y", 100), ("a/z", 250), ("c", 150), ("empty", 0)].map(area);
        let tiles = tiles(&areas, &[], &Citations::new());
        assert_eq!(tiles.len(), 4);
        for Tile { area, frame, .. } in tiles {
            assert!((frame.width * frame.height / 10.0 - area.bytes as f64).abs() < 1.0, "{}", area.path);
            assert!(frame.x + frame.width < 100.02 && frame.y + frame.height < 100.02);
        }
    }
}
