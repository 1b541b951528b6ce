//! Finds records, by their content, and the task folder of each.

mod committed;
mod found;
mod on_disk;

pub use committed::committed;
pub use found::{Folder, Found, Run};
pub use on_disk::{exported, verify_file};
