//! The binary, from outside.

mod accept;
mod bad_input;
mod cache;
mod claims;
#[cfg(unix)]
mod demo;
mod doctor;
#[cfg(unix)]
mod external;
mod figures;
mod fix;
mod history;
#[cfg(unix)]
mod hostile;
#[cfg(target_os = "linux")]
mod limits;
mod merge;
mod output;
mod rev;
mod scan;
mod settings;
mod snapshot;
mod support;
mod terminal;
mod verbose;
