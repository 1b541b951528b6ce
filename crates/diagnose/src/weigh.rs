//! Structure matters where work happens: such problems rise in hot files, and are dropped in cold ones.

use apex_model::words::{count, percent};
use apex_model::{Activity, Confidence, Evidence, Hotspot, Quiet, Source, StoredReport};
use tracing::debug;

use crate::member::{Member, origin};

/// Fewer touches than this in the window, from people and agents together, make a file cold.
const WARM: usize = 3;
/// This many of the hottest files raise a problem.
const HOTTEST: usize = 5;
/// Fewer review comments or reading sessions than this can come from one piece of work.
const FEWEST_VISITS: usize = 15;
/// Times the share of the visits that the file's share of the code explains.
const LEAST_EXCESS: f64 = 3.0;

/// One way in which people or agents come back to a file.
struct Visit {
    source: Source,
    number: fn(&Activity) -> usize,
    noun: &'static str,
}

const VISITS: [Visit; 2] = [
    Visit { source: Source::GithubData, number: |seen| seen.review_comments, noun: "review comment" },
    Visit { source: Source::AgentLogs, number: |seen| seen.agent_reads, noun: "agent read" },
];

pub fn by_activity<'a>(
    members: Vec<Member<'a>>,
    reports: &[&'a StoredReport],
    hotspots: &[Hotspot],
) -> Vec<Member<'a>> {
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
        } else if let Some(place) = hotspots.iter().take(HOTTEST).position(|spot| spot.path == *file) {
            problem.impact.score = problem.impact.score.raised();
            problem.impact.reasoning += &match place {
                0 => " It is the file most likely to need the next fix.".to_owned(),
                _ => format!(" It is number {} among the files most likely to need the next fix.", place + 1),
            };
        }
        if problem.quiet == Some(Quiet::UnlessRevisited) {
            VISITS.iter().for_each(|visit| _ = speak_if_revisited(&mut member, visit, reports));
        }
        Some(member)
    };
    members.into_iter().filter_map(weigh).collect()
}

/// Makes a finding of a quiet problem whose file draws far more of these visits than its size explains.
fn speak_if_revisited<'a>(member: &mut Member<'a>, visit: &Visit, reports: &[&'a StoredReport]) -> Option<()> {
    let file = member.problem.weigh_by.as_ref()?;
    let map = reports.iter().map(|stored| &stored.report.analysis.code_map).rfind(|map| !map.is_empty())?;
    let bytes = map.iter().find(|area| area.path == *file)?.bytes as f64;
    let share_of_code = bytes / map.iter().map(|area| area.bytes as f64).sum::<f64>();

    let of_source = || reports.iter().copied().filter(|stored| stored.report.metadata.data_source == visit.source);
    let in_file = |stored: &StoredReport| stored.report.analysis.activity.get(file).map_or(0, visit.number);
    let own = of_source().map(in_file).fold(0, usize::saturating_add);
    let everywhere = of_source().flat_map(|stored| stored.report.analysis.activity.values());
    let all = everywhere.map(visit.number).fold(0, usize::saturating_add);
    if own < FEWEST_VISITS || (own as f64) < LEAST_EXCESS * share_of_code * all as f64 {
        return None;
    }
    let detail = format!(
        "It drew {}, {} of those on any file, with {:.0}% of the code",
        count(own, visit.noun),
        percent(own, all),
        (100.0 * share_of_code).ceil()
    );
    let evidence = Evidence { source: visit.source, ..Evidence::statistic(file, detail) };
    member.reports.extend(of_source().filter(|stored| in_file(stored) > 0).map(origin));
    member.problem.evidence.push(evidence);
    member.problem.quiet = None;
    Some(())
}
