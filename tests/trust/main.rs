//! Unread is never fine, no secret is quoted, and no edit is wrong: seeded properties, and cases beside them.

mod edits;
#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../logs/logs.rs"]
mod logs;
mod secrets;
mod seeded;
mod settings;
#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../cli/support.rs"]
mod support;
mod unread;
