//! Runs the analyzers side by side on one workspace, and turns what they found into reports.

mod accept;
mod adopt;
mod change;
mod finish;
mod open;
mod programs;
mod progress;
mod results;
mod reviews;
mod run;
pub mod unused;

pub use change::of_change;
pub use open::{open, options};
pub use progress::Progress;
pub use results::{left_out, reads_only_the_repository};
pub use run::{Scanned, chosen, run};
