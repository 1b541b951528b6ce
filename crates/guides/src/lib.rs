//! Guides and the other context files: which agent loads what, and what a guide names.
//!
//! This crate is internal to apex. Its interface changes without notice.

mod additions;
mod blocks;
mod catalogue;
mod context_file;
mod discovery;
mod front_matter;
mod installed;
mod links;
mod load;
pub mod markdown;
mod places;
pub mod references;
mod seen_paths;
mod told;
mod triggers;

pub use additions::Section;
pub use catalogue::Catalogue;
pub use context_file::ContextFile;
pub use discovery::{discover, is_in_a_place};
pub use front_matter::FrontMatter;
pub use installed::installed;
pub use links::{Import, link_path};
pub use load::{Category, Load, Obstacle, Origin, Trigger};
pub use places::generator_sources;
pub use seen_paths::is_in_agent_folder;
pub use told::Told;
