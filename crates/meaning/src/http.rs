//! The HTTP client of endpoints and downloads.

use std::error::Error;
use std::io;
use std::net::IpAddr;
use std::time::Duration;

use reqwest::Url;
use reqwest::blocking::{Client, ClientBuilder};

use crate::failure::{Failure, Fault};

pub fn builder(url: &Url, timeout: Duration) -> ClientBuilder {
    // It fails only when the provider is installed already.
    #[allow(deprecated, reason = "the alternative, aws-lc, is a large C build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let host = url.host_str().unwrap_or("").trim_matches(['[', ']']);
    let is_loopback = host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
    let builder = Client::builder().timeout(timeout);
    if is_loopback { builder.no_proxy() } else { builder }
}

/// The error's own words would hold the address.
pub fn failure(error: &reqwest::Error, peer: &str) -> Failure {
    if error.is_timeout() {
        Fault::Timeout.because(format!("{peer} did not answer in time"))
    } else if let Some(status) = error.status() {
        Fault::Unavailable.because(format!("{peer} answered with HTTP {}", status.as_u16()))
    } else {
        Fault::Unavailable.because(format!("{peer} cannot be reached"))
    }
}

pub fn failure_of_body(error: &io::Error, peer: &str) -> Failure {
    let inner = error.get_ref().and_then(|inner| (inner as &dyn Error).downcast_ref::<reqwest::Error>());
    match inner.filter(|inner| inner.is_timeout()) {
        Some(inner) => failure(inner, peer),
        None => Fault::Unavailable.because(format!("the reply of {peer} broke off: {}", error.kind())),
    }
}
