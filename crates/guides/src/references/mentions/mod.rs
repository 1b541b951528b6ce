//! Finds the paths and commands that a guide names, and reads the words around them.

mod calls;
mod cues;
mod folders;
mod paths;
mod tree;

pub use calls::{CallMention, calls};
pub use cues::Place;
pub use folders::stated_folder;
pub use paths::{Form, PathMention, is_placeholder, paths};
