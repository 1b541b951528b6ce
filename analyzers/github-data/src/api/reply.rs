//! What came back for one request.

use std::time::Duration;

use http::{HeaderMap, StatusCode};

pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        self.header(name)?.trim().parse().ok()
    }
}

/// GitHub itself gives up on a request after 10 seconds.
pub const PATIENCE: Duration = Duration::from_secs(12);
