//! Links to the scanned commit on its host. Every address starts with the remote's, whatever a report says.

use apex_model::scan::ScanIdentity;
use apex_model::{Evidence, EvidenceType, regex};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// Words in a host's name, and what that kind of host puts before a file, a line and a commit.
const HOSTS: [(&[&str], &str, &str, &str); 4] = [
    (&["github", "ghe"], "blob", "?plain=1#L", "commit"),
    (&["gitlab"], "-/blob", "?plain=1#L", "-/commit"),
    (&["codeberg", "gitea", "forgejo"], "src/commit", "?display=source#L", "commit"),
    (&["bitbucket.org"], "src", "#lines-", "commits"),
];

pub fn of(evidence: &Evidence, scan: &ScanIdentity) -> Option<String> {
    let remote = scan.remote.as_deref()?;
    let host = regex!(r"^https://([a-z0-9.-]+)/[\w./~-]+$").captures(remote)?.extract::<1>().1[0];
    let location = evidence.location.as_str();
    if location.to_lowercase().starts_with(&format!("{}/", remote.to_lowercase())) {
        return regex!(r"^https://[\w./#~-]+$")
            .is_match(location)
            .then(|| location.to_owned())
            .filter(|address| !address.contains(".."));
    }
    let (_, file, line, commit) = HOSTS.iter().find(|(names, ..)| names.iter().any(|name| host.contains(name)))?;
    let is_commit_id = |id: &&str| regex!(r"^[0-9a-f]{7,64}$").is_match(id);
    if evidence.kind == EvidenceType::GitLog {
        return Some(location).filter(is_commit_id).map(|id| format!("{remote}/{commit}/{id}"));
    }
    let (path, number) = evidence.place().filter(|(path, _)| !path.split('/').any(|part| part == ".."))?;
    let anchor = number.map_or(String::new(), |number| format!("{line}{number}"));
    Some(format!(
        "{remote}/{file}/{}/{}{anchor}",
        scan.commit.as_deref().filter(is_commit_id)?,
        utf8_percent_encode(path, IN_PATH)
    ))
}
