//! What a model does, wherever it runs.

use crate::failure::Outcome;

/// Some models embed the two differently.
#[derive(Clone, Copy)]
pub enum Role {
    Query,
    Document,
}

pub trait Embed: Sync {
    /// It differs whenever the vectors may.
    fn identity(&self) -> String;

    /// One vector for each text.
    fn embed(&self, texts: &[&str], role: Role) -> Outcome<Vec<Vec<f32>>>;
}

pub trait Rerank: Sync {
    /// One score for each document. A higher one fits the query better.
    fn scores(&self, query: &str, documents: &[&str]) -> Outcome<Vec<f32>>;
}
