//! How text stands out in a terminal.

use anstyle::{AnsiColor, Style};
use apex_model::Severity;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

pub fn severity_style(level: Severity) -> Style {
    match level {
        Severity::Critical | Severity::High => AnsiColor::Red.on_default().bold(),
        Severity::Medium => AnsiColor::Yellow.on_default(),
        Severity::Low => DIM,
    }
}
