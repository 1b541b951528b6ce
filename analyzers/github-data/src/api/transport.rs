//! One request and its reply, bounded in time and size. Nothing here retries, redirects or adds a token.

use http::HeaderMap;
use http_body_util::BodyExt;
use octocrab::Octocrab;
use tokio::runtime::Runtime;
use url::Url;

use super::endpoint::is_loopback;
use super::fault::Fault;
use super::reply::{PATIENCE, Reply};

/// A page of 100 pull requests with the longest descriptions stays below this.
const LARGEST_REPLY: usize = 32 << 20;

pub struct Transport {
    octocrab: Octocrab,
    /// Taken only when this is dropped.
    runtime: Option<Runtime>,
}

impl Transport {
    pub fn new(api: &Url) -> Option<Self> {
        // It fails only when the provider is installed already.
        #[allow(deprecated, reason = "the alternative, aws-lc, is a large C build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().ok()?;
        let mut builder = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
        if is_loopback(api) {
            // A proxy would see the token of a plain-text request.
            builder = builder.no_proxy();
        }
        let octocrab =
            runtime.block_on(async { Octocrab::builder().build_with_reqwest(builder.build().ok()?).ok() })?;
        Some(Self { octocrab, runtime: Some(runtime) })
    }

    pub fn get(&self, url: &Url, headers: HeaderMap) -> Result<Reply, Fault> {
        let exchange = async {
            let response = self.octocrab._get_with_headers(url.as_str(), Some(headers)).await;
            let (head, mut stream) = response.map_err(|_| Fault::Unreachable)?.into_parts();
            let mut body = Vec::new();
            while let Some(frame) = stream.frame().await {
                body.extend_from_slice(frame.map_err(|_| Fault::CutOff)?.data_ref().map_or(&[], |data| data));
                if body.len() > LARGEST_REPLY {
                    return Err(Fault::TooLarge);
                }
            }
            Ok(Reply { status: head.status, headers: head.headers, body })
        };
        let runtime = self.runtime.as_ref().ok_or(Fault::Unreachable)?;
        runtime.block_on(async { tokio::time::timeout(PATIENCE, exchange).await.unwrap_or(Err(Fault::Timeout)) })
    }
}

impl Drop for Transport {
    /// A plain drop would wait for a name look-up that hangs.
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
