//! The facts about what a machine needs before the code and its tests run, and about what says so.

mod collect;
mod docs;
mod in_ci;
mod in_code;

pub use collect::collect;
