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
    let found = regex!(
        r"^(?:(?:https?|ssh|git)://(?:[^/]*@)?([A-Za-z0-9.-]+)(?::[0-9]+)?/|[A-Za-z0-9_.-]+@([A-Za-z0-9.-]+):/?)([A-Za-z0-9_./~-]+?)(?:\.git)?/?$"
    )
    .captures(url.trim())?;
    Some(Remote { host: found.get(1).or(found.get(2))?.as_str().to_lowercase(), path: found[3].to_owned() })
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
