//! The output folder: what is in it, and how it is read and replaced.

mod foreign;
pub mod history;
mod json;
mod layout;
mod publish;
mod results;
pub mod reviews;
pub mod team;

pub use foreign::refuse_foreign;
pub use json::{TooNew, parse, read, refuse_if_newer};
pub use layout::{DEFAULT_OUT, FINDINGS, HISTORY, PAGE, REPORTS, SCAN, SNAPSHOT, files_in};
pub use publish::Folder;
pub use results::{read_findings, read_named_findings, read_scan, refuse_newer, replaceable_reports};

pub use apex_model::json::to_json;
