//! Makes insights of the observations in all contributors' log reports together.

use apex_agent_logs::{Conclusion, Witness};
use apex_model::{Source, StoredReport};

use crate::member::Member;

pub fn members<'a>(reports: &[&'a StoredReport]) -> Vec<Member<'a>> {
    let mut reports: Vec<&StoredReport> =
        reports.iter().copied().filter(|stored| stored.report.metadata.data_source == Source::AgentLogs).collect();
    // This scan's own reports know best how the repository stands.
    reports.sort_by_key(|stored| stored.report.metadata.origin_scan_id.is_some());
    let witness = |stored: &&'a StoredReport| Witness {
        contributor: stored.report.metadata.contributor.as_deref().unwrap_or(""),
        observations: &stored.report.analysis.observations,
    };
    let member = |Conclusion { mut insight, witnesses }| {
        insight.evidence.iter_mut().for_each(|evidence| evidence.source = Source::AgentLogs);
        Member {
            insight,
            reports: witnesses.iter().map(|&at| reports[at].file.as_str()).collect(),
            echoes: Vec::new(),
            is_observed: true,
        }
    };
    apex_agent_logs::conclude(&reports.iter().map(witness).collect::<Vec<_>>()).into_iter().map(member).collect()
}
