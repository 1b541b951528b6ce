//! OpenAI's embeddings call, and the rerank call of Jina and Cohere. Most servers offer both.

use std::io::Read;
use std::time::Duration;

use reqwest::blocking::Client;
use reqwest::header::CONTENT_TYPE;
use reqwest::{Url, redirect};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::backend::{Embed, Rerank, Role};
use crate::failure::{Failure, Fault, Outcome};
use crate::http;
use crate::service::{Reach, Service};

const PEER: &str = "the endpoint";
/// The most that common servers take in one call.
const BATCH: usize = 32;
const LARGEST_REPLY: u64 = 16 << 20;

pub struct Endpoint {
    client: Client,
    url: Url,
    model: Option<String>,
    token: Option<String>,
    timeout: Duration,
}

#[derive(Deserialize)]
struct Embeddings {
    data: Vec<Embedding>,
}

#[derive(Deserialize)]
struct Embedding {
    index: Option<usize>,
    embedding: Vec<f32>,
}

#[derive(Deserialize)]
struct Ranking {
    #[serde(alias = "data")]
    results: Vec<Ranked>,
}

#[derive(Deserialize)]
struct Ranked {
    index: usize,
    #[serde(alias = "score")]
    relevance_score: f32,
}

impl Endpoint {
    pub fn open(url: &str, service: &Service, reach: &Reach) -> Outcome<Self> {
        if reach.offline {
            return Err(Fault::Unavailable.because("apex is offline"));
        }
        let url =
            Url::parse(url).map_err(|error| Fault::Unavailable.because(format!("its address is bad: {error}")))?;
        let read = |name: &String| {
            std::env::var(name).map_err(|_| Fault::Unavailable.because("the variable in `token_variable` is not set"))
        };
        let (token, timeout) = (service.token_variable.as_ref().map(read).transpose()?, service.timeout());
        // A redirect would take the request to a host that the user did not name.
        let client = http::builder(&url, timeout).redirect(redirect::Policy::none()).build();
        let client = client.map_err(|error| http::failure(&error, PEER))?;
        Ok(Self { client, url, model: service.model.clone(), token, timeout })
    }

    fn post<T: DeserializeOwned>(&self, mut body: Value) -> Outcome<T> {
        if let Some(model) = &self.model {
            body["model"] = model.as_str().into();
        }
        // Unlike the client's, this limit covers the whole exchange.
        let mut request = self.client.post(self.url.clone()).timeout(self.timeout);
        if let Some(token) = &self.token {
            request = request.bearer_auth(token.trim());
        }
        let reply = request.header(CONTENT_TYPE, "application/json").body(body.to_string()).send();
        let reply = reply.map_err(|error| http::failure(&error, PEER))?;
        if !reply.status().is_success() {
            return Err(Fault::Unavailable.because(format!("{PEER} answered with HTTP {}", reply.status().as_u16())));
        }
        let mut bytes = Vec::new();
        reply.take(LARGEST_REPLY + 1).read_to_end(&mut bytes).map_err(|error| http::failure_of_body(&error, PEER))?;
        if bytes.len() as u64 > LARGEST_REPLY {
            return Err(malformed(&format!("is larger than {} MiB", LARGEST_REPLY >> 20)));
        }
        serde_json::from_slice(&bytes).map_err(|_| malformed("is not the JSON of this call"))
    }
}

impl Embed for Endpoint {
    fn identity(&self) -> String {
        format!("{} {:?}", self.url, self.model)
    }

    fn embed(&self, texts: &[&str], _: Role) -> Outcome<Vec<Vec<f32>>> {
        let mut vectors = Vec::new();
        for batch in texts.chunks(BATCH) {
            let reply: Embeddings = self.post(json!({"input": batch}))?;
            let items = reply.data.into_iter().enumerate().map(|(at, item)| (item.index.unwrap_or(at), item.embedding));
            vectors.extend(in_order(items.collect(), batch.len())?);
        }
        Ok(vectors)
    }
}

impl Rerank for Endpoint {
    fn scores(&self, query: &str, documents: &[&str]) -> Outcome<Vec<f32>> {
        let reply: Ranking = self.post(json!({"query": query, "documents": documents, "top_n": documents.len()}))?;
        if !reply.results.iter().all(|item| item.relevance_score.is_finite()) {
            return Err(malformed("has a score that is no number"));
        }
        in_order(reply.results.into_iter().map(|item| (item.index, item.relevance_score)).collect(), documents.len())
    }
}

fn in_order<T>(mut items: Vec<(usize, T)>, expected: usize) -> Outcome<Vec<T>> {
    items.sort_by_key(|(index, _)| *index);
    if !items.iter().map(|(index, _)| *index).eq(0..expected) {
        return Err(malformed("does not have one item for each text"));
    }
    Ok(items.into_iter().map(|(_, item)| item).collect())
}

fn malformed(what: &str) -> Failure {
    Fault::ProtocolError.because(format!("the reply {what}"))
}
