//! Columns along a line of dates. Positions are in percent of the picture.

use serde::Serialize;

/// With fewer columns than this, there is room left on the right.
const FEWEST_SLOTS: usize = 3;
const WIDEST_COLUMN: f64 = 9.0;
/// The rest of the height is for the tallest column's value.
const TALLEST_COLUMN: f64 = 85.0;
/// The width that a date needs, and a value: on a phone, and on a wider screen.
const DATE_WIDTHS: [f64; 2] = [32.0, 14.0];
const VALUE_WIDTHS: [f64; 2] = [14.0, 6.0];

/// What one column shows.
pub struct Stack {
    pub slot: usize,
    pub date: String,
    pub value: String,
    /// From the bottom, each with its class.
    pub parts: Vec<(&'static str, f64)>,
}

#[derive(Serialize)]
pub struct Column {
    date: String,
    value: String,
    /// Whether there is room for each: on a phone, and on a wider screen.
    shows_date: [bool; 2],
    shows_value: [bool; 2],
    middle: f64,
    left: f64,
    width: f64,
    top: f64,
    /// Each with its class, its upper edge and its height.
    segments: Vec<(&'static str, f64, f64)>,
}

pub fn rounded(percent: f64) -> f64 {
    (percent * 100.0).round() / 100.0
}

pub fn slot_width(slots: usize) -> f64 {
    100.0 / slots.max(FEWEST_SLOTS) as f64
}

/// `stacks` are in the order of their slots. Where not all fit, the newest has its date and the tallest its value.
pub fn columns(stacks: Vec<Stack>, slots: usize) -> Vec<Column> {
    let height = |stack: &Stack| stack.parts.iter().map(|(_, amount)| amount).sum::<f64>();
    let tallest = stacks.iter().max_by(|a, b| height(a).total_cmp(&height(b)));
    let Some((tallest, most)) = tallest.map(|stack| (stack.slot, height(stack))) else { return Vec::new() };
    let (slot, unit) = (slot_width(slots), TALLEST_COLUMN / most.max(f64::EPSILON));
    let width = WIDEST_COLUMN.min(slot * 0.7);
    let (mut columns, mut last_dated) = (Vec::new(), [f64::MAX; 2]);
    for stack in stacks.into_iter().rev() {
        let middle = (stack.slot as f64 + 0.5) * slot;
        let shows_date = [0, 1].map(|screen| last_dated[screen] - middle >= DATE_WIDTHS[screen]);
        last_dated = [0, 1].map(|screen| if shows_date[screen] { middle } else { last_dated[screen] });
        let (mut top, mut segments) = (100.0, Vec::new());
        for (class, amount) in stack.parts.into_iter().filter(|(_, amount)| *amount > 0.0) {
            top -= amount * unit;
            segments.push((class, rounded(top), rounded(amount * unit)));
        }
        columns.push(Column {
            date: stack.date,
            value: stack.value,
            shows_date,
            shows_value: VALUE_WIDTHS.map(|needed| slot >= needed || stack.slot == tallest),
            middle: rounded(middle),
            left: rounded(middle - width / 2.0),
            width: rounded(width),
            top: rounded(top),
            segments,
        });
    }
    columns.reverse();
    columns
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowded_chart_dates_the_newest_column_and_as_many_as_fit() {
        let stack = |slot| Stack { slot, date: String::new(), value: String::new(), parts: vec![("", 1.0)] };
        let columns = columns((0..60).map(stack).collect(), 60);
        let dated = |screen: usize| columns.iter().filter(|column| column.shows_date[screen]).count();
        assert_eq!((columns[59].shows_date, dated(0), dated(1)), ([true; 2], 3, 7));
    }
}
