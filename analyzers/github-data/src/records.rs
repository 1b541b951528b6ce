//! The few fields of GitHub's replies that apex uses. The cache stores them in the same shape.
//!
//! Enumerations stay strings and nearly everything may be null, since GitHub adds values and deletes accounts.

use apex_model::{redact, regex, words};
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

/// A request comes at the start of a comment; what follows this much is discussion.
const LONGEST_COMMENT: usize = 2000;

/// A member of a list that GitHub gives newest first.
pub trait Listed: Clone + Serialize + DeserializeOwned {
    fn id(&self) -> u64;
    /// The time by which the list is sorted.
    fn listed_at(&self) -> Timestamp;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Repository {
    pub full_name: String,
    #[serde(default, deserialize_with = "or_default")]
    pub default_branch: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct User {
    pub login: String,
    #[serde(rename = "type", default, deserialize_with = "or_default")]
    pub kind: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fork {
    pub full_name: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Head {
    #[serde(rename = "ref", default, deserialize_with = "or_default")]
    pub branch: String,
    pub repo: Option<Fork>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pull {
    pub number: u64,
    pub user: Option<User>,
    /// Only the lines with which an agent may have signed it.
    #[serde(default, deserialize_with = "signature")]
    pub body: String,
    #[serde(default, deserialize_with = "or_default")]
    pub head: Head,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub closed_at: Option<Timestamp>,
    pub merged_at: Option<Timestamp>,
}

/// A comment on a line of a pull request, or in the conversation of a pull request or an issue.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comment {
    pub id: u64,
    #[serde(alias = "issue_url")]
    pub pull_request_url: String,
    pub user: Option<User>,
    pub author_association: Option<String>,
    #[serde(default, deserialize_with = "comment")]
    pub body: String,
    pub path: Option<String>,
    pub original_commit_id: Option<String>,
    pub in_reply_to_id: Option<u64>,
    pub created_at: Timestamp,
    pub updated_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Review {
    pub id: u64,
    pub user: Option<User>,
    pub author_association: Option<String>,
    #[serde(default, deserialize_with = "comment")]
    pub body: String,
    #[serde(default, deserialize_with = "or_default")]
    pub state: String,
    pub commit_id: Option<String>,
    pub submitted_at: Option<Timestamp>,
}

/// A workflow run, as its last attempt left it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub id: u64,
    #[serde(default, deserialize_with = "or_default")]
    pub name: String,
    #[serde(default, deserialize_with = "or_default")]
    pub path: String,
    #[serde(default, deserialize_with = "or_default")]
    pub event: String,
    #[serde(default, deserialize_with = "or_default")]
    pub conclusion: String,
    #[serde(default, deserialize_with = "or_default")]
    pub head_branch: String,
    #[serde(default, deserialize_with = "or_default")]
    pub head_sha: String,
    pub head_repository: Option<Fork>,
    pub actor: Option<User>,
    #[serde(default, deserialize_with = "or_default")]
    pub run_attempt: u32,
    pub created_at: Timestamp,
    pub run_started_at: Option<Timestamp>,
    pub updated_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub id: u64,
    pub name: String,
    #[serde(default, deserialize_with = "or_default")]
    pub conclusion: String,
    #[serde(default, deserialize_with = "or_default")]
    pub run_attempt: u32,
    pub started_at: Option<Timestamp>,
    pub completed_at: Option<Timestamp>,
    #[serde(default, deserialize_with = "or_default")]
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    #[serde(default, deserialize_with = "or_default")]
    pub name: String,
    #[serde(default, deserialize_with = "or_default")]
    pub conclusion: String,
    pub started_at: Option<Timestamp>,
    pub completed_at: Option<Timestamp>,
}

impl Listed for Pull {
    fn id(&self) -> u64 {
        self.number
    }
    fn listed_at(&self) -> Timestamp {
        self.updated_at
    }
}

impl Listed for Comment {
    fn id(&self) -> u64 {
        self.id
    }
    fn listed_at(&self) -> Timestamp {
        self.updated_at.unwrap_or(self.created_at)
    }
}

impl Listed for Run {
    fn id(&self) -> u64 {
        self.id
    }
    fn listed_at(&self) -> Timestamp {
        self.created_at
    }
}

impl User {
    pub fn is_bot(&self) -> bool {
        self.kind == "Bot" || self.login.ends_with("[bot]")
    }

    /// `None` for the account that stands in for all deleted ones.
    pub fn identity(&self) -> Option<&str> {
        Some(self.login.as_str()).filter(|login| *login != "ghost")
    }
}

impl Comment {
    pub fn pull_number(&self) -> Option<u64> {
        self.pull_request_url.rsplit('/').next()?.parse().ok()
    }
}

impl Run {
    /// The workflow's file, or its name where an old server gives no file.
    pub fn workflow(&self) -> &str {
        self.path.split('@').next().filter(|file| !file.is_empty()).unwrap_or(&self.name)
    }

    pub fn has_failed(&self) -> bool {
        is_failure(&self.conclusion)
    }

    pub fn has_passed(&self) -> bool {
        self.conclusion == "success"
    }

    /// Cancelled, skipped and unapproved runs say nothing about the code.
    pub fn has_verdict(&self) -> bool {
        self.has_failed() || self.has_passed()
    }

    pub fn seconds(&self) -> Option<i64> {
        seconds_between(self.run_started_at.or(Some(self.created_at)), self.updated_at)
    }
}

impl Job {
    pub fn has_failed(&self) -> bool {
        is_failure(&self.conclusion)
    }

    pub fn failed_step(&self) -> Option<&Step> {
        self.steps.iter().find(|step| is_failure(&step.conclusion))
    }

    pub fn seconds(&self) -> Option<i64> {
        seconds_between(self.started_at, self.completed_at)
    }
}

impl Step {
    pub fn seconds(&self) -> Option<i64> {
        seconds_between(self.started_at, self.completed_at)
    }
}

fn is_failure(conclusion: &str) -> bool {
    matches!(conclusion, "failure" | "timed_out")
}

fn seconds_between(start: Option<Timestamp>, end: Option<Timestamp>) -> Option<i64> {
    Some(end?.as_second() - start?.as_second()).filter(|seconds| *seconds >= 0)
}

fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(field: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(field)?.unwrap_or_default())
}

/// Redacted on arrival, so that a pasted secret reaches neither the cache nor a key.
fn comment<'de, D: Deserializer<'de>>(field: D) -> Result<String, D::Error> {
    let text: String = or_default(field)?;
    Ok(words::clip(&redact::snippet(&text.replace('\r', "")), LONGEST_COMMENT))
}

fn signature<'de, D: Deserializer<'de>>(field: D) -> Result<String, D::Error> {
    let text: String = or_default(field)?;
    let marks = regex!(r"(?mi)^[^a-z\n]*(?:co-authored-by:|generated with \[|made-with:|made with (?:\[cursor\]|cursor[.\r ]*$)).{0,100}").find_iter(&text);
    Ok(redact::secrets(&marks.map(|mark| mark.as_str()).collect::<Vec<_>>().join("\n")).into_owned())
}
