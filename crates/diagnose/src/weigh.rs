//! Structure matters where work happens: such problems rise in hot files, and are dropped in cold ones.

use apex_model::{Confidence, Hotspot, Source, StoredReport};
use tracing::debug;

use crate::member::Member;

/// Fewer touches than this in the window, from people and agents together, make a file cold.
const WARM: usize = 3;
/// This many of the hottest files raise a problem.
const HOTTEST: usize = 5;

pub fn by_activity<'a>(members: Vec<Member<'a>>, reports: &[&StoredReport], hotspots: &[Hotspot]) -> Vec<Member<'a>> {
    let analyses = || reports.iter().map(|stored| &stored.report.analysis);
    // A few sessions' reads can show that a file is warm, but not that it is cold.
    let is_measured = (reports.iter().map(|stored| &stored.report))
        .any(|report| report.metadata.data_source != Source::AgentLogs && !report.analysis.activity.is_empty());
    let weigh = |mut member: Member<'a>| {
        let problem = &mut member.problem;
        let Some(file) = &problem.weigh_by else { return Some(member) };
        let activity = || analyses().filter_map(|analysis| analysis.activity.get(file));
        // Several reports may count the same commits, while each log report has reads of its own.
        let commits = activity().map(|seen| seen.commits).max().unwrap_or(0);
        let touches = activity()
            .fold(commits, |sum, seen| sum.saturating_add(seen.review_comments).saturating_add(seen.agent_reads));
        if !is_measured {
            problem.confidence = Confidence::Low;
            problem.impact.reasoning += " Without history, whether anyone works there is unknown.";
        } else if touches < WARM {
            debug!("{}: `{}` is in a file on which hardly anyone works", problem.rule, problem.key);
            return None;
        } else if hotspots.iter().take(HOTTEST).any(|spot| spot.path == *file) {
            problem.impact.score = problem.impact.score.raised();
            problem.impact.reasoning += &format!(" It is one of the {HOTTEST} files most likely to need the next fix.");
        }
        Some(member)
    };
    members.into_iter().filter_map(weigh).collect()
}
