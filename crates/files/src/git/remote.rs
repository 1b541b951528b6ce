//! A remote's address.

use apex_model::regex;

/// A remote's address, without its credentials.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remote {
    pub host: String,
    /// Such as `owner/name`.
    pub path: String,
}

/// `None` for an address that names no host, such as a folder.
pub fn parse_remote(url: &str) -> Option<Remote> {
    let url = gix::url::parse(url.trim()).ok()?;
    let (host, path) = (url.host()?.to_lowercase(), url.path.to_string());
    let path = path.trim_matches('/');
    let path = path.strip_suffix(".git").unwrap_or(path).to_owned();
    // Both end up in links and requests, and the repository's own settings give them.
    let is_plain = regex!(r"^[A-Za-z0-9_./~-]+$");
    (is_plain.is_match(&host) && is_plain.is_match(&path)).then_some(Remote { host, path })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remote_loses_its_credentials_and_a_local_one_is_no_remote() {
        let expected = Some(Remote { host: "github.com".into(), path: "acme/shop".into() });
        assert_eq!(parse_remote("https://kim:hunter2@github.com/acme/shop.git"), expected);
        assert_eq!(parse_remote("git@github.com:acme/shop"), expected);
        assert_eq!(parse_remote("/srv/git/shop.git"), None);
    }
}
