//! Git, in process and read-only. No filter, hook, diff driver or fetch is ever started.

mod checkpoints;
mod entries;
mod reader;
mod remote;
mod repository;
mod worktrees;

pub use checkpoints::{Checkpoints, Transcript};
pub use entries::{Entry, Stamp, Tracked};
pub use gix::ObjectId;
pub use reader::BlobReader;
pub use remote::{Remote, parse_remote};
pub use repository::Git;
