//! A stage of routing that needs a model, and what is said when it fails.

use std::cell::{LazyCell, RefCell};

use apex_meaning::Failure;
use apex_model::words::slug;
use serde::Serialize;

/// An endpoint that is down would cost each of an evaluation's cases the whole timeout.
const MOST_FAILURES_IN_A_ROW: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Retrieval {
    Lexical,
    Hybrid,
    Reranked,
}

/// How a shortlist was made.
#[derive(Clone, Debug, Serialize)]
pub struct Method {
    pub retrieval: Retrieval,
    /// What the settings ask for, if that was not reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub degraded_from: Option<Retrieval>,
    /// `embedding_` or `reranker_`, and then `timeout`, `unavailable` or `protocol_error`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub degradation_reason: Option<String>,
    /// The same as a sentence.
    #[serde(skip)]
    pub warning: Option<String>,
}

impl Method {
    pub fn sound(retrieval: Retrieval) -> Self {
        Self { retrieval, degraded_from: None, degradation_reason: None, warning: None }
    }
}

type Opening<'a, T> = Box<dyn FnOnce() -> Result<T, Failure> + 'a>;

/// The model is opened when it is first needed.
pub(crate) struct Stage<'a, T> {
    /// As in the settings.
    name: &'static str,
    model: LazyCell<Result<T, Failure>, Opening<'a, T>>,
    failures: RefCell<Vec<Failure>>,
}

impl<'a, T> Stage<'a, T> {
    pub fn new(name: &'static str, open: impl FnOnce() -> Result<T, Failure> + 'a) -> Self {
        Self { name, model: LazyCell::new(Box::new(open)), failures: RefCell::default() }
    }

    /// On a failure, it says how routing fell from `wanted` to `reached`.
    pub fn run<R>(
        &self,
        (wanted, reached): (Retrieval, Retrieval),
        work: impl FnOnce(&T) -> Result<R, Failure>,
    ) -> Result<R, Method> {
        let mut failures = self.failures.borrow_mut();
        let outcome = match failures.get(MOST_FAILURES_IN_A_ROW - 1) {
            Some(last) => Err(last.clone()),
            None => self.model.as_ref().map_err(Failure::clone).and_then(work),
        };
        outcome.inspect(|_| failures.clear()).map_err(|failure| {
            let method = Method {
                retrieval: reached,
                degraded_from: Some(wanted),
                degradation_reason: Some(format!("{}_{}", self.name, slug(failure.fault))),
                warning: Some(format!(
                    "`skills.{}`: {}; routing fell back to {}",
                    self.name,
                    failure.detail,
                    slug(reached)
                )),
            };
            failures.push(failure);
            method
        })
    }
}
