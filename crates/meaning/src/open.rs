//! Chooses where a model runs.

use crate::backend::{Embed, Rerank};
use crate::embedder::Embedder;
use crate::endpoint::Endpoint;
use crate::failure::Outcome;
use crate::service::{Reach, Service};

pub fn embedder(service: &Service, reach: &Reach) -> Outcome<Embedder> {
    let model: Box<dyn Embed> = match &service.url {
        Some(url) => Box::new(Endpoint::open(url, service, reach)?),
        #[cfg(feature = "models")]
        None => Box::new(crate::local::SentenceEncoder::open(service, reach)?),
        #[cfg(not(feature = "models"))]
        None => return Err(not_built()),
    };
    Ok(Embedder::new(model, reach))
}

pub fn reranker(service: &Service, reach: &Reach) -> Outcome<Box<dyn Rerank>> {
    match &service.url {
        Some(url) => Ok(Box::new(Endpoint::open(url, service, reach)?)),
        #[cfg(feature = "models")]
        None => Ok(Box::new(crate::local::CrossEncoder::open(service, reach)?)),
        #[cfg(not(feature = "models"))]
        None => Err(not_built()),
    }
}

#[cfg(not(feature = "models"))]
fn not_built() -> crate::failure::Failure {
    crate::failure::Fault::Unavailable
        .because("this apex runs no model itself; build it with `--features models`, or set `url`")
}
