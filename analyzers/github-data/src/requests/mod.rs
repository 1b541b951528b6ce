//! What reviewers said, and the things that they ask for again and again.

mod names;
pub mod sentences;
mod similar;
mod themes;
pub mod topic;

use crate::requests::topic::{Remark, Request, Topic};

/// The topics raised on at least `fewest` pull requests. A sentence belongs to one topic at most.
pub fn topics<'a>(remarks: &'a [Remark<'a>], fewest: usize) -> Vec<Topic<'a>> {
    let requests = |remark: &'a Remark| remark.requests.iter().map(move |sentence| Request { remark, sentence });
    let mut rest: Vec<Request> = remarks.iter().flat_map(requests).collect();
    let mut topics = themes::take(&mut rest);
    topics.extend(names::take(&mut rest, fewest));
    topics.extend(similar::topics(&rest, fewest));
    topics.retain(|topic| topic.requests.len() >= fewest);
    topics
}
