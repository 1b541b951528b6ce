//! The binary, from outside.

mod accept;
mod bad_input;
mod fix;
mod merge;
mod output;
mod scan;
mod settings;
mod support;
