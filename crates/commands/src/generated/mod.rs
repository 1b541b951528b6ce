//! Which committed files are generated, by which command, and from what.

mod generators;
mod header;
mod inputs;
mod redirects;

pub use generators::{Generated, Generator, Generators};
pub use inputs::Inputs;
pub use redirects::Writer;
