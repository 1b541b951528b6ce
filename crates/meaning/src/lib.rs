//! Compares texts by meaning. A model runs in this process, or behind an endpoint that the user names.
//!
//! This crate is internal to apex. Its interface changes without notice.

mod backend;
mod embedder;
mod endpoint;
mod failure;
mod http;
#[cfg(feature = "models")]
mod local;
mod open;
mod service;
mod vectors;

pub use backend::Rerank;
pub use embedder::Embedder;
pub use failure::{Failure, Fault};
pub use open::{embedder, reranker};
pub use service::{DEFAULT_EMBEDDING, DEFAULT_RERANKER, Reach, Service};
