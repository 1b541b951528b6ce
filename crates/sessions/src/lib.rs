//! Finds agents' logs, and reads them into one event model.
//!
//! This crate is internal to apex. Its interface changes without notice.

pub mod checkout;
pub mod find;
pub mod looks;
pub mod read;
pub mod session;
pub mod shell;
