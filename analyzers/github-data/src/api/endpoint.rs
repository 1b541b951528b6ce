//! Which API to ask about which repository. The user's environment names the host; the remote never does.

use apex_files::git::Remote;
use apex_model::{Availability, Gap, Reason, regex};
use url::{Host, Url};

const PUBLIC_API: &str = "https://api.github.com";

#[derive(Clone, Debug)]
pub struct Endpoint {
    pub api: Url,
    /// `owner/name`.
    pub repository: String,
    /// Where people open the repository's pages, such as `https://github.com`.
    pub web: String,
}

impl Endpoint {
    /// `named` is the value of `GITHUB_API_URL`.
    pub fn resolve(remote: Option<Remote>, named: Option<&str>) -> Availability<Self> {
        let remote = remote.ok_or_else(|| Gap::new(Reason::NoRemote, "the repository has no remote named `origin`"))?;
        let api = Url::parse(named.unwrap_or(PUBLIC_API).trim())
            .ok()
            .filter(|api| is_private_channel(api) && api.username().is_empty() && api.password().is_none())
            .ok_or_else(|| Gap::new(Reason::NotSupported, "`GITHUB_API_URL` must be an https address"))?;
        // An API on this machine is a tunnel or a stand-in, for whichever host the remote names.
        let host = if is_loopback(&api) { remote.host.clone() } else { site(&api) };
        if !names(&remote.host, &host) {
            let detail = format!(
                "the remote is on {}, not {host}; for GitHub Enterprise, set `GITHUB_API_URL` to its API",
                remote.host
            );
            return Err(Gap::new(Reason::NotSupported, detail));
        }
        if !is_repository_name(&remote.path) {
            return Err(Gap::new(Reason::NoRemote, "the remote does not name a GitHub repository"));
        }
        Ok(Self { api, repository: remote.path, web: format!("https://{host}") })
    }

    /// The address of `tail` below the repository.
    pub fn url(&self, tail: &str) -> Url {
        let (path, query) = tail.split_once('?').map_or((tail, None), |(path, query)| (path, Some(query)));
        let mut url = self.api.clone();
        url.set_path(&format!("{}/repos/{}{path}", self.api.path().trim_end_matches('/'), self.repository));
        url.set_query(query);
        url
    }

    /// Only such an address may be sent the token.
    pub fn is_own(&self, url: &Url) -> bool {
        url.origin() == self.api.origin()
    }

    /// Whether a log may be fetched from `url`. A distant API cannot point apex at this machine.
    pub fn may_download(&self, url: &Url) -> bool {
        is_private_channel(url) && (!is_loopback(url) || is_loopback(&self.api))
    }

    /// The name under which `gh` keeps its login for this API.
    pub fn login_host(&self) -> String {
        site(&self.api)
    }
}

/// Nothing that could climb out of `/repos/`.
pub fn is_repository_name(name: &str) -> bool {
    regex!(r"^[A-Za-z0-9_-]+/[A-Za-z0-9_.-]*[A-Za-z0-9_-][A-Za-z0-9_.-]*$").is_match(name)
}

/// `api.github.com` and `api.acme.ghe.com` lose their prefix; an Enterprise Server has none.
fn site(api: &Url) -> String {
    let host = api.host_str().unwrap_or("");
    let host = host.strip_prefix("api.").filter(|_| api.path() == "/").unwrap_or(host);
    api.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"))
}

/// People with several accounts reach github.com through SSH aliases such as `github.com-work`.
fn names(remote_host: &str, site: &str) -> bool {
    let site = site.split(':').next().unwrap_or(site);
    let is_alias = site == "github.com" && regex!(r"^github(\.com)?(-[a-z0-9-]+)?$").is_match(remote_host);
    is_alias || ["", "ssh.", "www."].iter().any(|prefix| remote_host.strip_prefix(prefix) == Some(site))
}

fn is_private_channel(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url))
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolve(host: &str, path: &str, named: Option<&str>) -> Result<(String, String), Reason> {
        let endpoint = Endpoint::resolve(Some(Remote { host: host.into(), path: path.into() }), named);
        endpoint.map(|found| (found.url("/pulls?page=2").into(), found.login_host())).map_err(|gap| gap.reason)
    }

    #[test]
    fn each_kind_of_github_has_its_api_and_its_login() {
        for (host, named, api, login) in [
            ("github.com", None, "https://api.github.com", "github.com"),
            ("github.com-work", None, "https://api.github.com", "github.com"),
            ("git.example", Some("https://git.example/api/v3/"), "https://git.example/api/v3", "git.example"),
            ("acme.ghe.com", Some("https://api.acme.ghe.com"), "https://api.acme.ghe.com", "acme.ghe.com"),
        ] {
            assert_eq!(resolve(host, "a/b", named), Ok((format!("{api}/repos/a/b/pulls?page=2"), login.into())));
        }
    }

    #[test]
    fn a_remote_cannot_choose_the_host_or_the_path() {
        assert_eq!(resolve("github.com.example", "a/b", None), Err(Reason::NotSupported));
        assert_eq!(resolve("github.com", "a/b", Some("https://git.example/api/v3")), Err(Reason::NotSupported));
        assert_eq!(resolve("github.com", "a/..", None), Err(Reason::NoRemote));
        assert_eq!(resolve("github.com", "a/b/../../user", None), Err(Reason::NoRemote));
    }

    #[test]
    fn a_token_never_crosses_a_network_in_the_clear() {
        assert_eq!(resolve("git.example", "a/b", Some("http://git.example/api/v3")), Err(Reason::NotSupported));
    }
}
