//! Earlier scans as columns, stacked by severity.

use apex_model::trend::Point;

use super::chart::{self, Column, Stack};

pub fn columns(trend: &[Point]) -> Vec<Column> {
    let stack = |(slot, point): (usize, &Point)| {
        let by = &point.by_severity;
        let parts = [("critical", by.critical), ("high", by.high), ("medium", by.medium), ("low", by.low)];
        Stack {
            slot,
            date: point.generated_at.strftime("%F").to_string(),
            // A scan that read nothing has no count.
            value: point.level.map_or("?".to_owned(), |_| point.total_findings.to_string()),
            parts: parts.map(|(level, number)| (level, number as f64)).into(),
        }
    };
    chart::columns(trend.iter().enumerate().map(stack).collect(), trend.len())
}
