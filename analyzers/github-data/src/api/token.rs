//! Finds the token: in the environment, else in the user's `gh` login for the API's own host.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use apex_files::programs;
use apex_model::{Availability, Gap, Reason, redact};
use http::HeaderValue;

const VARIABLES: [&str; 2] = ["GITHUB_TOKEN", "GH_TOKEN"];
/// `gh` answers at once, unless a locked keyring is waiting for somebody.
const GH_PATIENCE: Duration = Duration::from_secs(5);
/// No real token is shorter, and replacing a shorter text would damage replies.
const SHORTEST: usize = 8;

/// It has no `Debug` or `Display`, so that it cannot be printed by mistake.
pub struct Token {
    secret: String,
    pub header: HeaderValue,
    /// Where it came from, for messages.
    pub origin: &'static str,
}

impl Token {
    /// With `variable`, no other place is tried.
    pub fn find(variable: Option<&str>, login_host: &str, repository_root: &Path) -> Availability<Self> {
        let named =
            |name: &str, origin| Some((std::env::var(name).ok().filter(|text| !text.trim().is_empty())?, origin));
        let from_gh = || Some((ask_gh(&programs::on_path("gh", repository_root)?, login_host)?, "gh auth token"));
        let (found, advice) = match variable {
            Some(name) => (named(name, "github.token_variable"), format!("set `{name}`")),
            None => (
                VARIABLES.into_iter().find_map(|name| named(name, name)).or_else(from_gh),
                "set `GITHUB_TOKEN` or run `gh auth login`".to_owned(),
            ),
        };
        let (secret, origin) = found.ok_or_else(|| Gap::new(Reason::NoToken, format!("no token; {advice}")))?;
        let secret = secret.trim().to_owned();
        let mut header = HeaderValue::from_str(&format!("Bearer {secret}"))
            .map_err(|_| Gap::new(Reason::BadToken, format!("`{origin}` holds characters that no token has")))?;
        header.set_sensitive(true);
        Ok(Self { secret, header, origin })
    }

    /// The text of a reply, in which the token cannot come back.
    pub fn scrub(&self, reply: &[u8]) -> String {
        let text = String::from_utf8_lossy(reply);
        if self.secret.len() < SHORTEST { text.into_owned() } else { text.replace(&self.secret, redact::MARK) }
    }
}

fn ask_gh(gh: &Path, host: &str) -> Option<String> {
    let mut command = tokio::process::Command::new(gh);
    command.args(["auth", "token", "--hostname", host]).stdin(Stdio::null()).kill_on_drop(true);
    // Version managers read their settings from the working folder.
    command.current_dir(gh.parent()?);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().ok()?;
    let output = runtime.block_on(async { tokio::time::timeout(GH_PATIENCE, command.output()).await }).ok()?.ok()?;
    String::from_utf8(output.stdout).ok().filter(|token| output.status.success() && !token.trim().is_empty())
}
