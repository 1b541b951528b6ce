//! The `--since` window, and dates as findings show them.

use std::str::FromStr;

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use crate::regex;

pub const DAY: i64 = 86_400;

#[derive(Clone, Debug)]
pub enum Window {
    Last(Span),
    Since(Timestamp),
}

impl Window {
    /// Where the window opens, when it closes at `end`.
    pub fn start(&self, end: Timestamp) -> Timestamp {
        match self {
            Self::Since(start) => *start,
            Self::Last(span) => end
                .to_zoned_datetime(TimeZone::UTC)
                .checked_sub(*span)
                .map_or(Timestamp::MIN, |start| start.timestamp()),
        }
    }
}

impl Default for Window {
    fn default() -> Self {
        Self::Last(Span::new().months(6))
    }
}

impl FromStr for Window {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let usage = || format!("`{text}` is not a window: write 12h, 30d, 2w, 6m, 1y or a date such as 2025-01-31");
        let Some(parts) = regex!(r"^([0-9]+)([hdwmy])$").captures(text) else {
            return parse_instant(text).map(Self::Since).map_err(|_| usage());
        };
        let amount: i64 = parts[1].parse().ok().filter(|&amount| amount > 0).ok_or_else(usage)?;
        let span = match &parts[2] {
            "h" => Span::new().try_hours(amount),
            "d" => Span::new().try_days(amount),
            "w" => Span::new().try_weeks(amount),
            "m" => Span::new().try_months(amount),
            _ => Span::new().try_years(amount),
        };
        span.map(Self::Last).map_err(|_| usage())
    }
}

/// Reads an ISO 8601 time or date. Without an offset it is UTC, so that machines agree.
pub fn parse_instant(text: &str) -> Result<Timestamp, String> {
    let in_utc = |time: DateTime| time.to_zoned_datetime(TimeZone::UTC).map(|zoned| zoned.timestamp());
    text.parse::<Timestamp>()
        .or_else(|_| text.parse::<DateTime>().and_then(in_utc))
        .or_else(|_| text.parse::<Date>().map(DateTime::from).and_then(in_utc))
        .map_err(|_| format!("`{text}` is not a time: write 2025-01-31 or 2025-01-31T09:00:00Z"))
}

/// Git accepts any number as a date; those out of range are pinned to the nearest end.
pub fn instant(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or(if seconds < 0 { Timestamp::MIN } else { Timestamp::MAX })
}

/// `2025-01-31`, in UTC.
pub fn date(seconds: i64) -> String {
    instant(seconds).to_zoned_datetime(TimeZone::UTC).date().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_counts_back_in_calendar_units() {
        let end = parse_instant("2025-08-31").unwrap();
        let start = |window: &str| date(window.parse::<Window>().unwrap().start(end).as_second());
        assert_eq!([start("6m"), start("2w"), start("2024-01-02")], ["2025-02-28", "2025-08-17", "2024-01-02"]);
    }

    #[test]
    fn other_spellings_are_refused() {
        for text in ["", "0d", "6", "-3d", "01/02/2024", "99999999999y"] {
            assert!(text.parse::<Window>().is_err(), "{text}");
        }
    }
}
