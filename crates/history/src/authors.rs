//! Tells which commits are by one person.

use foldhash::HashMap;
use gix::actor::SignatureRef;
use gix::mailmap::Snapshot;

use crate::authorship;
use crate::commit::Commit;

/// One person often commits under two addresses or two spellings, so either match makes them one.
pub fn number(commits: &mut [Commit], mailmap: &str) {
    let mailmap = (!mailmap.is_empty()).then(|| Snapshot::from_bytes(mailmap.as_bytes()));
    let mut known: HashMap<String, usize> = HashMap::default();
    for (position, commit) in commits.iter_mut().enumerate() {
        mailmap.iter().for_each(|mailmap| rename(commit, mailmap));
        let identities =
            [std::mem::take(&mut commit.author_email), std::mem::take(&mut commit.author_name).to_lowercase()];
        commit.author = identities.iter().find_map(|identity| known.get(identity)).copied().unwrap_or(position);
        for identity in identities.into_iter().filter(|identity| !identity.is_empty()) {
            known.entry(identity).or_insert(commit.author);
        }
    }
}

fn rename(commit: &mut Commit, mailmap: &Snapshot) {
    let written =
        SignatureRef { name: commit.author_name.as_str().into(), email: commit.author_email.as_str().into(), time: "" };
    let Some(proper) = mailmap.try_resolve(written) else { return };
    let (name, email) = (proper.name.to_string(), proper.email.to_string().to_lowercase());
    commit.is_bot = authorship::is_bot(&name, &email) || authorship::is_automated(&commit.subject);
    commit.agent = commit.agent.or_else(|| authorship::agent(&name, &email, ""));
    (commit.author_name, commit.author_email) = (name, email);
}
