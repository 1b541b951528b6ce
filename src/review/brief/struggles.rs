//! Where agents' sessions struggled, and no finding says why.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use apex_model::sessions::Usage;
use apex_model::words::count;
use apex_model::{Findings, StoredReport, split_location};

use super::lists::{List, name};

/// One session is an anecdote. A lead needs less than a finding does.
const FEWEST_SESSIONS: usize = 2;
/// A session that opens a file this often is looking for something in it.
const MANY_READS: u64 = 3;
const MOST_OF_A_KIND: usize = 8;

pub fn list(findings: &Findings, reports: &[StoredReport]) -> List {
    let analyses = || reports.iter().map(|stored| &stored.report.analysis);
    let used: Vec<&Usage> =
        analyses().flat_map(|analysis| &analysis.sessions).filter_map(|session| session.usage.as_ref()).collect();
    let keys = findings.findings.iter().flat_map(|finding| &finding.keys);
    let keys = keys.chain(findings.accepted.iter().map(|accepted| &accepted.key));
    // A key's name is the command or the file that its finding explains.
    let explained: BTreeSet<&str> =
        keys.flat_map(|key| [key.as_str(), key.split_once(':').map_or("", |(_, name)| name)]).collect();
    let worst = |sessions: &dyn Fn(&Usage) -> Vec<&str>| {
        let mut numbers: BTreeMap<&str, usize> = BTreeMap::new();
        used.iter().flat_map(|usage| sessions(usage)).for_each(|thing| *numbers.entry(thing).or_default() += 1);
        numbers.retain(|thing, number| *number >= FEWEST_SESSIONS && !explained.contains(thing));
        let mut ranked = Vec::from_iter(numbers);
        ranked.sort_by_key(|(_, number)| Reverse(*number));
        ranked
    };

    let mut entries = Vec::new();
    for (command, number) in
        worst(&|usage| usage.failed.iter().map(String::as_str).collect()).into_iter().take(MOST_OF_A_KIND)
    {
        let ran = used.iter().filter(|usage| usage.ran.contains(command)).count();
        entries.push((
            number,
            format!("{} failed in {number} of the {} that ran it", name(command), count(ran, "session")),
        ));
    }
    // A session also lists the errors that the repository has dealt with since.
    let is_open = |key: &str| {
        let mut seen = analyses().flat_map(|analysis| &analysis.observations).filter(|seen| seen.key == key);
        seen.any(|seen| seen.sightings.iter().any(|sighting| Some(sighting.time) > seen.review.addressed_at))
    };
    let errors = worst(&|usage| usage.met.iter().map(String::as_str).collect());
    for (key, number) in errors.into_iter().filter(|(key, _)| is_open(key)).take(MOST_OF_A_KIND) {
        entries.push((number, format!("{} met the error {}", count(number, "session"), name(key))));
    }
    let has_finding = |file: &str| findings.findings.iter().any(|finding| split_location(finding.location()).0 == file);
    let reread =
        worst(&|usage| usage.reads.iter().filter(|file| file.reads >= MANY_READS).map(|file| &*file.path).collect());
    for (file, number) in reread.into_iter().filter(|(file, _)| !has_finding(file)).take(MOST_OF_A_KIND) {
        entries.push((number, format!("{} read {} again and again", count(number, "session"), name(file))));
    }
    entries.sort_by_key(|(number, _)| Reverse(*number));

    let sessions = count(used.len(), "session");
    let lead = format!(
        "From the logs of {sessions}; no finding explains these. Look for a cause in the repository. Tests that fail during \
         ordinary work have none."
    );
    let empty = match used.len() {
        0 => "No logs of agents' sessions were read.".to_owned(),
        _ => format!("Nowhere without a known cause, in the logs of {sessions}."),
    };
    List::new("Where sessions struggled", 2, [&lead, &empty], entries.into_iter().map(|(_, entry)| entry).collect())
}
