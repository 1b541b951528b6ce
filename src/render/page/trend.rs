//! Earlier scans as columns, stacked by severity.

use apex_model::trend::Point;
use serde::Serialize;

/// With fewer scans than this, columns keep their width and leave room on the right.
const FEWEST_SLOTS: usize = 12;

/// Positions are in percent of the picture.
#[derive(Serialize)]
pub struct Column<'a> {
    point: &'a Point,
    x: f64,
    width: f64,
    top: f64,
    /// Each with its level, its upper edge and its height.
    segments: Vec<(&'static str, f64, f64)>,
}

pub fn columns(trend: &[Point]) -> Vec<Column<'_>> {
    let round = |percent: f64| (percent * 100.0).round() / 100.0;
    let slot = 100.0 / trend.len().max(FEWEST_SLOTS) as f64;
    let unit = 85.0 / trend.iter().map(|point| point.total_findings).max().unwrap_or(0).max(1) as f64;
    let mut columns = Vec::new();
    for (index, point) in trend.iter().enumerate() {
        let (by, mut top, mut segments) = (&point.by_severity, 100.0, Vec::new());
        for (level, number) in [("critical", by.critical), ("high", by.high), ("medium", by.medium), ("low", by.low)] {
            top -= number as f64 * unit;
            segments.extend((number > 0).then(|| (level, round(top), round(number as f64 * unit))));
        }
        columns.push(Column {
            point,
            x: round((index as f64 + 0.1) * slot),
            width: round(slot * 0.8),
            top: round(top),
            segments,
        });
    }
    columns
}
