//! Runs the server on standard input and output.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream};

use super::reply::Repository;
use super::server::Server;

const LONGEST_MESSAGE: u64 = 4 << 20;
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

/// It ends when the client closes standard input.
pub fn serve(root: PathBuf) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let outcome = runtime.block_on(async {
        let (input, for_server) = tokio::io::duplex(1 << 16);
        tokio::spawn(forward(input));
        match Server(Repository { root }).serve((for_server, tokio::io::stdout())).await {
            Ok(running) => _ = running.waiting().await?,
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    });
    // A read of standard input cannot be cancelled.
    runtime.shutdown_background();
    outcome
}

/// Passes messages on. The SDK would drop a line that is no JSON without a word, and end at a notification that comes
/// before the first request.
async fn forward(mut server: DuplexStream) -> io::Result<()> {
    let (mut stdin, mut has_begun, mut is_too_long) = (BufReader::new(tokio::io::stdin()), false, false);
    loop {
        let mut line = Vec::new();
        let length = (&mut stdin).take(LONGEST_MESSAGE).read_until(b'\n', &mut line).await? as u64;
        let goes_on = length == LONGEST_MESSAGE && !line.ends_with(b"\n");
        match (std::mem::replace(&mut is_too_long, goes_on), serde_json::from_slice::<Value>(&line)) {
            _ if length == 0 => return Ok(()),
            (true, _) => {}
            _ if goes_on => {
                refuse(INVALID_REQUEST, &format!("The message is longer than {} MiB", LONGEST_MESSAGE >> 20))?
            }
            _ if line.trim_ascii().is_empty() => {}
            (_, Err(_)) => refuse(PARSE_ERROR, "Parse error")?,
            (_, Ok(message)) => {
                let is_request = !message["id"].is_null() && !message["method"].is_null();
                let is_notification = message["id"].is_null() && message["method"].is_string();
                has_begun |= is_request && message["method"] != "ping";
                if has_begun || is_request {
                    server.write_all(&[line.trim_ascii_end(), b"\n"].concat()).await?;
                } else if !is_notification {
                    refuse(INVALID_REQUEST, "Invalid request")?;
                }
            }
        }
    }
}

/// One write, so that it cannot come between the parts of a reply.
fn refuse(code: i32, message: &str) -> io::Result<()> {
    let error = json!({"jsonrpc": "2.0", "id": null, "error": {"code": code, "message": message}});
    io::stdout().write_all(format!("{error}\n").as_bytes())
}
