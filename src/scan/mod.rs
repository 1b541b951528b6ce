//! Runs the analyzers side by side on one workspace, and turns what they found into reports.

mod accept;
mod adopt;
mod finish;
mod open;
mod programs;
mod progress;
mod results;
mod reviews;
mod run;
pub mod unused;

pub use open::open;
pub use progress::Progress;
pub use results::{left_out, reads_only_the_repository};
pub use run::{Scanned, chosen, run};
