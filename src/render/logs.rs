//! How to open the agent sessions that a finding cites. Their locations do not say where a machine keeps its logs.

use apex_model::{EvidenceType, Finding, regex};

/// A sentence for each kind of place among the evidence, with the command for the first.
pub fn how_to_open(finding: &Finding) -> Vec<String> {
    let sessions = || finding.evidence.iter().filter(|evidence| evidence.kind == EvidenceType::AgentConversation);
    let ways = [in_git, in_file].into_iter().filter_map(|way| sessions().find_map(|cited| way(&cited.location)));
    let mut ways: Vec<String> = ways.collect();
    if ways.is_empty() && sessions().next().is_some() {
        ways.push("Each session is named by its log, which is on the machine where the agent ran.".to_owned());
    }
    ways
}

// Only plain names go into a command, since a repository can choose them.

fn in_git(location: &str) -> Option<String> {
    let [object, line] = regex!(r"^(\w[\w./-]*:[\w./-]+):([0-9]+)$").captures(location)?.extract().1;
    Some(format!("These sessions are stored in git. To open the first: `git show {object} | sed -n {line}p`"))
}

fn in_file(location: &str) -> Option<String> {
    // The first folders may be redacted.
    let [name, line] = regex!(r"^(?:[^:]*?/)??([\w.-][\w./-]*):([0-9]+)$").captures(location)?.extract().1;
    Some(format!(
        "These logs are on the machine where the agent ran. To open the first there, with the logs' folder for `~` if \
         you know it: `find ~ -path '*/{name}' -exec sed -n {line}p {{}} +`"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_given_only_for_a_plain_name() {
        let checkpoint = "entire/checkpoints/v1:f4/0/full.jsonl:519";
        assert!(
            in_git(checkpoint).unwrap().ends_with("`git show entire/checkpoints/v1:f4/0/full.jsonl | sed -n 519p`")
        );
        assert!(in_file("[redacted]/one/a.jsonl:4").unwrap().contains("-path '*/one/a.jsonl' -exec sed -n 4p"));
        assert_eq!([in_file(checkpoint), in_file("a'; b.jsonl:4"), in_git("--output=x:$(y):1")], [None, None, None]);
    }
}
