//! The MCP server. Each call reads the repository as it is then, through the cache.

mod findings;
mod guidance;
mod reply;
mod review;
mod server;
mod skills;
mod stdio;
mod tools;

pub use stdio::serve;
pub use tools::TOOLS;
