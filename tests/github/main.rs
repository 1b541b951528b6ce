//! The binary against a stand-in for GitHub on loopback, and all that it prints for CI.

#[cfg(unix)]
mod action;
mod bad_input;
mod baseline;
mod budget;
mod ci_rules;
mod formats;
mod hub;
mod review_rules;
mod rollup;
#[cfg(unix)]
mod runner;
mod server;
#[allow(dead_code)]
#[path = "../cli/support.rs"]
mod support;
mod token;
#[path = "../tools/mod.rs"]
mod tools;
