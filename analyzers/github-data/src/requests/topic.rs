//! Reviewers' remarks, the requests in them, and the topics that requests share.

use std::collections::{BTreeMap, BTreeSet};

use apex_model::{EvidenceType, regex};
use jiff::Timestamp;

use super::sentences;
use crate::authors::Author;
use crate::collect::data::Data;
use crate::records::{Comment, Pull, User};

/// One person's comment or review on somebody else's pull request.
pub struct Remark<'a> {
    pub pull: &'a Pull,
    pub kind: EvidenceType,
    pub url: String,
    /// `None` for a deleted account.
    pub reviewer: Option<&'a str>,
    /// The reviewer has never contributed to the repository.
    pub is_by_stranger: bool,
    pub at: Timestamp,
    /// The file that it is attached to.
    pub path: Option<&'a str>,
    /// The commit that was under review.
    pub commit: Option<&'a str>,
    pub asks_for_change: bool,
    /// The sentences that ask for something.
    pub requests: Vec<&'a str>,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub remark: &'a Remark<'a>,
    pub sentence: &'a str,
}

/// Whether a paragraph of a guide says a thing.
pub type Says = Box<dyn Fn(&str) -> bool>;

/// Requests for one thing.
pub struct Topic<'a> {
    pub subject: String,
    /// Completes "Reviewers keep asking".
    pub ask: String,
    /// The line that a guide lacks.
    pub instruction: Option<String>,
    pub is_said_in: Says,
    /// Newest first, and one for each pull request.
    pub requests: Vec<Request<'a>>,
}

/// Newest first. Replies are left out, as they discuss a request rather than make one.
pub fn remarks(data: &Data) -> Vec<Remark<'_>> {
    let pulls: BTreeMap<u64, &Pull> = data.pulls.records.iter().map(|pull| (pull.number, pull)).collect();
    let mut remarks = Vec::new();
    for (comments, kind, anchor) in [
        (&data.review_comments.records, EvidenceType::ReviewComment, "discussion_r"),
        (&data.conversation.records, EvidenceType::PrComment, "issuecomment-"),
    ] {
        for comment in comments.iter().filter(|comment| comment.in_reply_to_id.is_none()) {
            let Comment { user, author_association, body, created_at, .. } = comment;
            let Some(pull) = comment.pull_number().and_then(|number| pulls.get(&number)) else { continue };
            remarks.extend(Remark::new(pull, user, author_association, body, *created_at).map(|remark| Remark {
                kind,
                url: format!("{}/pull/{}#{anchor}{}", data.web, pull.number, comment.id),
                path: comment.path.as_deref(),
                commit: comment.original_commit_id.as_deref(),
                asks_for_change: comment.path.is_some() && (remark.asks_for_change || body.contains("```suggestion")),
                ..remark
            }));
        }
    }
    for (pull, reviews) in data.reviews.iter().filter_map(|(number, reviews)| Some((pulls.get(number)?, reviews))) {
        for review in reviews {
            let remark = |at| Remark::new(pull, &review.user, &review.author_association, &review.body, at);
            remarks.extend(review.submitted_at.and_then(remark).map(|remark| Remark {
                url: format!("{}/pull/{}#pullrequestreview-{}", data.web, pull.number, review.id),
                commit: review.commit_id.as_deref(),
                asks_for_change: review.state == "CHANGES_REQUESTED",
                ..remark
            }));
        }
    }
    remarks.retain(|remark| (data.start..=data.now).contains(&remark.at));
    remarks.sort_by(|a, b| (b.at, &b.url).cmp(&(a.at, &a.url)));
    remarks
}

impl<'a> Remark<'a> {
    /// `None` for what a bot says, and for what authors say of their own work unless they say it to their agent.
    fn new(
        pull: &'a Pull,
        user: &'a Option<User>,
        standing: &Option<String>,
        body: &'a str,
        at: Timestamp,
    ) -> Option<Self> {
        let reviewer = user.as_ref().and_then(User::identity);
        let is_own = reviewer == pull.user.as_ref().and_then(User::identity);
        let is_to_agent = regex!(r"(?i)^\s*@(claude|codex|copilot|cursor|jules)\s").is_match(body);
        // A script opens its comments with a hidden marker, by which it finds them again.
        let is_person =
            !body.starts_with("<!--") && user.as_ref().is_none_or(|user| Author::of_account(user) == Author::Unmarked);
        (is_person && (!is_own || is_to_agent) && Author::of(pull) != Author::Automation).then(|| {
            let requests = sentences::requests(body);
            Self {
                pull,
                kind: EvidenceType::ReviewComment,
                url: String::new(),
                reviewer,
                is_by_stranger: standing.as_deref() == Some("NONE"),
                at,
                path: None,
                commit: None,
                asks_for_change: !requests.is_empty(),
                requests,
            }
        })
    }
}

pub fn one_per_pull<'a>(requests: impl IntoIterator<Item = Request<'a>>) -> Vec<Request<'a>> {
    let mut seen = BTreeSet::new();
    requests.into_iter().filter(|request| seen.insert(request.remark.pull.number)).collect()
}
