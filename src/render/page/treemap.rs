//! The code as tiles: area is size and colour is heat. There are few enough for each to bear its name.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use apex_model::{Area, Evidence, Findings, path};
use serde::Serialize;

use super::chart::rounded;

/// Tiles are laid out for this shape, and stretch with the page. A phone shows it on its side.
const ASPECT: f64 = 2.4;
/// Heat falls off steeply, so each shade starts at about a third of the next.
const SHADES: [f64; 4] = [0.02, 0.06, 0.18, 0.5];
/// The smallest share of the picture that has room for a name.
const SMALLEST_SHARE: f64 = 0.02;

#[derive(Serialize)]
pub struct Tile<'a> {
    area: Area,
    #[serde(flatten)]
    frame: Frame,
    shade: usize,
    label: String,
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

/// A finding has one dot, at the first code that it cites. A guide is no code, though it lies in a folder of it.
pub fn tiles(findings: &Findings, is_guide: impl Fn(&str) -> bool) -> Vec<Tile<'_>> {
    let mut tiles = laid_out(&findings.code_map);
    for finding in findings.in_order() {
        let cited = finding.evidence.iter().filter_map(Evidence::place).map(|(path, _)| path);
        let mut homes = cited.filter(|path| !is_guide(path)).filter_map(|path| tile_of(path, &tiles));
        // The tile of the rest would take every file that is not code.
        if let Some(at) = homes.find(|at| !tiles[*at].area.path.is_empty()) {
            tiles[at].findings.push(&finding.id);
        }
    }
    for mark in &findings.marks {
        let homes: BTreeSet<usize> = mark.paths.iter().filter_map(|marked| tile_of(marked, &tiles)).collect();
        homes.into_iter().for_each(|at| tiles[at].marks.push(&mark.title));
    }
    tiles
}

/// Its own, or else that of the nearest folder around it.
fn tile_of(wanted: &str, tiles: &[Tile]) -> Option<usize> {
    let around = tiles.iter().enumerate().filter(|(_, tile)| path::is_within(wanted, &tile.area.path));
    around.max_by_key(|(_, tile)| tile.area.path.len()).map(|(at, _)| at)
}

fn laid_out<'a>(map: &[Area]) -> Vec<Tile<'a>> {
    let smallest = SMALLEST_SHARE * map.iter().map(|area| area.bytes as f64).sum::<f64>();
    let all = folded(map, smallest);
    // Only the tile of the rest can be smaller.
    let weight = |areas: &[Area]| areas.iter().map(|area| smallest.max(area.bytes as f64)).sum::<f64>();
    let mut placed = Vec::new();
    let mut pending = vec![(&all[..], Frame { x: 0.0, y: 0.0, width: 100.0, height: 100.0 })];
    while let Some((areas, frame)) = pending.pop() {
        match areas {
            [] => {}
            [area] => placed.push(tile(area, frame, &all)),
            _ => {
                let share = |at: usize| weight(&areas[..at]) / weight(areas);
                let most_even =
                    (1..areas.len()).min_by(|a, b| (share(*a) - 0.5).abs().total_cmp(&(share(*b) - 0.5).abs()));
                let cut = most_even.unwrap_or(1);
                let (a, b) = frame.split(share(cut));
                pending.extend([(&areas[cut..], b), (&areas[..cut], a)]);
            }
        }
    }
    placed
}

/// Adds each area of fewer than `smallest` bytes to the folder around it, deepest first. The largest comes first.
fn folded(map: &[Area], smallest: f64) -> Vec<Area> {
    let mut pending: BTreeMap<(usize, String), Area> = BTreeMap::new();
    let add = |pending: &mut BTreeMap<_, Area>, area: Area| {
        let sum = pending.entry((area.path.len(), area.path.clone())).or_insert(Area { bytes: 0, ..area.clone() });
        (sum.bytes, sum.heat) = (sum.bytes.saturating_add(area.bytes), sum.heat.max(area.heat));
    };
    map.iter().filter(|area| area.bytes > 0).for_each(|area| add(&mut pending, area.clone()));
    let mut kept = Vec::new();
    while let Some((_, area)) = pending.pop_last() {
        if area.bytes as f64 >= smallest || area.path.is_empty() {
            kept.push(area);
        } else {
            add(&mut pending, Area { path: path::parent(&area.path).to_owned(), is_folder: true, ..area });
        }
    }
    kept.sort_by_key(|area| Reverse(area.bytes));
    kept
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

fn tile<'a>(area: &Area, Frame { x, y, width, height }: Frame, all: &[Area]) -> Tile<'a> {
    Tile {
        area: area.clone(),
        frame: Frame { x: rounded(x), y: rounded(y), width: rounded(width), height: rounded(height) },
        shade: SHADES.iter().filter(|start| area.heat >= **start).count(),
        label: label(area, all),
        findings: Vec::new(),
        marks: Vec::new(),
    }
}

/// The shortest end of its path that no other tile has.
fn label(area: &Area, all: &[Area]) -> String {
    let others = || all.iter().map(|other| &other.path).filter(|other| **other != area.path);
    let mut ends = area.path.rmatch_indices('/').map(|(at, _)| &area.path[at + 1..]);
    match ends.find(|end| !others().any(|other| path::ends_with(other, end))).unwrap_or(&area.path) {
        "" if all.len() == 1 => "all code".to_owned(),
        "" => "other code".to_owned(),
        name if !area.is_folder => name.to_owned(),
        name if others().any(|other| path::is_within(other, &area.path)) => format!("rest of {name}/"),
        name => format!("{name}/"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn area((path, bytes): (&str, u64)) -> Area {
        Area { path: path.to_owned(), is_folder: !path.contains('.'), bytes, heat: 0.0 }
    }

    #[test]
    fn a_path_goes_to_the_nearest_tile_alone() {
        let tiles = laid_out(&[("a", 3), ("a/b", 2), ("a/hot.py", 1)].map(area));
        let homes = ["a/hot.py", "a/b/deep/cold.py", "a/c.py", "elsewhere/y.py"].map(|path| tile_of(path, &tiles));
        assert_eq!(homes, [Some(2), Some(1), Some(0), None]);
    }

    #[test]
    fn what_is_too_small_for_a_name_joins_its_folder() {
        let map = [("a/main.py", 500), ("b/main.py", 400), ("a/x.py", 15), ("a/y.py", 15), ("c/d", 69), ("z.py", 1)];
        let labels = Vec::from_iter(laid_out(&map.map(area)).into_iter().map(|tile| tile.label));
        assert_eq!(labels, ["a/main.py", "b/main.py", "d/", "rest of a/", "other code"]);
    }

    #[test]
    fn each_tile_gets_its_share_of_the_picture_and_stays_inside() {
        let tiles = laid_out(&[("a/x", 500), ("b/y", 100), ("a/z", 250), ("c", 150), ("empty", 0)].map(area));
        assert_eq!(tiles.len(), 4);
        for Tile { area, frame, .. } in tiles {
            assert!((frame.width * frame.height / 10.0 - area.bytes as f64).abs() < 1.0, "{}", area.path);
            assert!(frame.x + frame.width < 100.02 && frame.y + frame.height < 100.02);
        }
    }
}
