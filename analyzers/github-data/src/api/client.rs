//! The manners of asking: a budget, retries, rate limits, and redirects that never carry the token away.

use std::time::{Duration, Instant};

use http::header::{ACCEPT, AUTHORIZATION, IF_NONE_MATCH, USER_AGENT};
use http::{HeaderMap, HeaderValue, StatusCode};
use url::Url;

use super::endpoint::Endpoint;
use super::fault::Fault;
use super::reply::Reply;
use super::token::Token;
use super::transport::Transport;

/// A workflow's token has 1,000 requests an hour, shared with the repository's other workflows.
pub const BUDGET: usize = 300;
/// The whole budget at GitHub's usual pace takes about half of this.
const DEADLINE: Duration = Duration::from_secs(8 * 60);
const RETRY_DELAYS: [Duration; 2] = [Duration::from_millis(250), Duration::from_millis(750)];
/// A partial report now is worth more than a whole one after a long sleep.
const MOST_PAUSING: Duration = Duration::from_secs(10);
/// After this many requests without an answer, the server is taken to be down.
const MOST_TIMEOUTS: usize = 2;
/// One part in this many of the hourly allowance is left untouched.
const RESERVE_DIVISOR: u64 = 20;
const MOST_REDIRECTS: usize = 3;

/// Whether a redirect may leave the API's host.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Api,
    Download,
}

pub struct Client {
    pub endpoint: Endpoint,
    pub token: Token,
    transport: Transport,
    started: Instant,
    sent: usize,
    timeouts: usize,
    paused: Duration,
    /// Why no more requests are made.
    halted: Option<Fault>,
}

impl Client {
    pub fn new(endpoint: Endpoint, token: Token) -> Option<Self> {
        let (transport, started) = (Transport::new(&endpoint.api)?, Instant::now());
        Some(Self { endpoint, token, transport, started, sent: 0, timeouts: 0, paused: Duration::ZERO, halted: None })
    }

    /// A reply whose status is a success, or 304 when `etag` still holds.
    pub fn get(&mut self, url: &Url, etag: Option<&str>, reach: Reach) -> Result<Reply, Fault> {
        let mut delays = RETRY_DELAYS.iter();
        loop {
            let outcome = self.follow(url, etag, reach);
            match (&outcome, delays.next()) {
                (Err(fault), Some(delay)) if fault.is_passing() => std::thread::sleep(*delay),
                _ => return outcome,
            }
        }
    }

    fn follow(&mut self, url: &Url, etag: Option<&str>, reach: Reach) -> Result<Reply, Fault> {
        let (mut url, mut has_left) = (url.clone(), false);
        for _ in 0..=MOST_REDIRECTS {
            // Once another host has chosen the address, not even the API gets the token.
            has_left |= !self.endpoint.is_own(&url);
            if has_left && !(reach == Reach::Download && self.endpoint.may_download(&url)) {
                break;
            }
            let reply = if has_left { self.download(&url)? } else { self.ask(&url, etag)? };
            if reply.status.is_success() || reply.status == StatusCode::NOT_MODIFIED {
                return Ok(reply);
            }
            url = reply.header("location").and_then(|location| url.join(location).ok()).ok_or(Fault::BadRedirect)?;
        }
        Err(Fault::BadRedirect)
    }

    /// The store's refusals say nothing about the token.
    fn download(&mut self, url: &Url) -> Result<Reply, Fault> {
        let reply = self.send(url, HeaderMap::new())?;
        match reply.status.as_u16() {
            ..400 => Ok(reply),
            400..500 => Err(Fault::Expired),
            status => Err(Fault::Server(status)),
        }
    }

    fn ask(&mut self, url: &Url, etag: Option<&str>) -> Result<Reply, Fault> {
        let mut headers = HeaderMap::new();
        headers.insert(AUTHORIZATION, self.token.header.clone());
        headers.insert(ACCEPT, HeaderValue::from_static("application/vnd.github+json"));
        headers.insert("x-github-api-version", HeaderValue::from_static("2022-11-28"));
        headers.extend(etag.and_then(|etag| Some((IF_NONE_MATCH, HeaderValue::from_str(etag).ok()?))));
        loop {
            let reply = self.send(url, headers.clone())?;
            if reply.status.as_u16() < 400 {
                let reserve = reply.number("x-ratelimit-limit").unwrap_or(0) / RESERVE_DIVISOR;
                if reply.number("x-ratelimit-remaining").is_some_and(|left| left <= reserve) {
                    self.halted = Some(Fault::Reserve);
                }
                return Ok(reply);
            }
            let fault = Fault::of(&reply, self.token.origin);
            let pause = reply.number("retry-after").map(|seconds| Duration::from_secs(seconds.max(1)));
            match pause.filter(|pause| fault == Fault::Throttled && *pause <= MOST_PAUSING - self.paused) {
                Some(pause) => {
                    self.paused += pause;
                    std::thread::sleep(pause);
                }
                None => {
                    self.halted = self.halted.or(fault.is_final().then_some(fault));
                    return Err(fault);
                }
            }
        }
    }

    fn send(&mut self, url: &Url, mut headers: HeaderMap) -> Result<Reply, Fault> {
        match self.halted {
            Some(fault) => return Err(fault),
            None if self.sent >= BUDGET => return Err(Fault::Budget),
            None if self.timeouts >= MOST_TIMEOUTS || self.started.elapsed() > DEADLINE => return Err(Fault::Deadline),
            None => self.sent += 1,
        }
        headers.insert(USER_AGENT, HeaderValue::from_static(concat!("apex/", env!("CARGO_PKG_VERSION"))));
        self.transport.get(url, headers).inspect_err(|fault| self.timeouts += usize::from(*fault == Fault::Timeout))
    }
}
