//! CI jobs, and the checks among their steps that can fail a change.

pub mod gate;
pub mod gates;
pub mod github;
pub mod gitlab;
pub mod job;
pub mod policies;
pub mod workflow;
