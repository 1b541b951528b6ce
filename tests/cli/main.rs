//! The binary, from outside.

mod accept;
mod bad_input;
#[cfg(unix)]
mod demo;
mod fix;
mod merge;
mod output;
mod scan;
mod settings;
mod support;
