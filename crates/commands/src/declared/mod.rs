//! Reads each ecosystem's files into the tasks and packages that they declare.

mod jvm;
mod make;
pub mod manifest;
mod packages;
mod python;
mod read;
mod scripted;
mod task_files;

pub use read::{read_all, read_manifest};
