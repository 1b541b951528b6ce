//! Why a model gave no answer.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Timeout,
    Unavailable,
    ProtocolError,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub fault: Fault,
    /// In apex's own words. It holds no address, key or part of a reply.
    pub detail: String,
}

pub type Outcome<T> = Result<T, Failure>;

impl Fault {
    pub fn because(self, detail: impl Into<String>) -> Failure {
        Failure { fault: self, detail: detail.into() }
    }
}
