//! GitHub's REST API, as pages of records.

mod cache;
mod client;
mod endpoint;
mod fault;
mod reply;
mod token;
mod transport;

use apex_model::regex;
use http::StatusCode;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use client::Reach;

pub use cache::Cache;
pub use client::{BUDGET, Client};
pub use endpoint::{Endpoint, is_repository_name};
pub use fault::{Fault, Part};
pub use token::Token;

/// The most that GitHub gives at once.
pub const PAGE: usize = 100;

/// Where a reply holds its records.
#[derive(Clone, Copy)]
pub enum Shape {
    One,
    List,
    Field(&'static str),
}

#[derive(Serialize, Deserialize)]
pub struct Page<T> {
    pub records: Vec<T>,
    /// How many records could not be understood.
    pub malformed: usize,
    pub next: Option<String>,
    etag: Option<String>,
}

pub struct Api {
    pub client: Client,
    pub cache: Cache,
}

impl Api {
    /// A page that is remembered with its ETag: asking again is free for as long as it stays the same.
    pub fn page<T: Serialize + DeserializeOwned>(&mut self, url: &Url, shape: Shape) -> Result<Page<T>, Fault> {
        let known = self.cache.get(url.as_str());
        let page = self.fetch(url, shape, known)?;
        if page.etag.is_some() {
            self.cache.put(url.as_str(), &page);
        }
        Ok(page)
    }

    /// Records are decoded one at a time, so that an odd one does not cost the page.
    pub fn fetch<T: DeserializeOwned>(
        &mut self,
        url: &Url,
        shape: Shape,
        known: Option<Page<T>>,
    ) -> Result<Page<T>, Fault> {
        let reply = self.client.get(url, known.as_ref().and_then(|page| page.etag.as_deref()), Reach::Api)?;
        if reply.status == StatusCode::NOT_MODIFIED {
            return known.ok_or(Fault::Malformed);
        }
        let mut body: Value =
            serde_json::from_str(&self.client.token.scrub(&reply.body)).map_err(|_| Fault::Malformed)?;
        let held = match shape {
            Shape::One => Some(Value::Array(vec![body])),
            Shape::List => Some(body),
            Shape::Field(name) => body.get_mut(name).map(Value::take),
        };
        let Some(Value::Array(values)) = held else { return Err(Fault::Malformed) };
        let given = values.len();
        let records: Vec<T> = values.into_iter().filter_map(|value| serde_json::from_value(value).ok()).collect();
        let next = reply.header("link").and_then(|links| regex!(r#"<([^>]*)>\s*;\s*rel="?next"#).captures(links));
        Ok(Page {
            malformed: given - records.len(),
            records,
            next: next.and_then(|found| url.join(&found[1]).ok()).map(String::from),
            etag: reply.header("etag").map(str::to_owned),
        })
    }

    /// A text that GitHub keeps on another host.
    pub fn download(&mut self, url: &Url) -> Result<String, Fault> {
        let reply = self.client.get(url, None, Reach::Download)?;
        Ok(self.client.token.scrub(&reply.body))
    }
}
