//! The binary, from outside.

mod accept;
mod bad_input;
#[cfg(unix)]
mod demo;
mod doctor;
#[cfg(unix)]
mod external;
mod fix;
mod history;
mod merge;
mod output;
mod rev;
mod scan;
mod settings;
mod snapshot;
mod support;
