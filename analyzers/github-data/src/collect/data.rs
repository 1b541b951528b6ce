//! All that was read from GitHub.

use std::collections::BTreeMap;

use apex_model::Gap;
use jiff::Timestamp;

use super::listing::Listing;
use crate::records::{Comment, Job, Pull, Review, Run};

/// All that was read.
pub struct Data {
    /// The repository's web address.
    pub web: String,
    pub default_branch: String,
    pub start: Timestamp,
    pub now: Timestamp,
    pub pulls: Listing<Pull>,
    pub review_comments: Listing<Comment>,
    pub conversation: Listing<Comment>,
    pub runs: Listing<Run>,
    /// By pull request.
    pub reviews: BTreeMap<u64, Vec<Review>>,
    /// By run: those that failed or were repeated.
    pub jobs: BTreeMap<u64, Vec<Job>>,
    /// The jobs of one run of the slowest workflow.
    pub typical_jobs: Vec<Job>,
    /// By job.
    pub logs: BTreeMap<u64, String>,
    pub gaps: Vec<Gap>,
}
