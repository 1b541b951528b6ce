//! Runs the external analyzers.

use apex_workspace::Scan;

use crate::external::{Checkout, Outcome, Program};
use crate::scan::progress::Progress;

/// Each waits on a thread of its own, so that none takes a core from the built-in analyzers.
pub fn run_all(programs: &[Program], scan: &Scan, snapshot: &str, progress: &Progress) -> Vec<Outcome> {
    if programs.is_empty() {
        return Vec::new();
    }
    let checkout = &Checkout::of(scan.workspace);
    std::thread::scope(|scope| {
        let start = |program| {
            scope.spawn(move || progress.during(&Program::name(program), || program.run(scan, checkout, snapshot)))
        };
        let running: Vec<_> = programs.iter().map(start).collect();
        running
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
