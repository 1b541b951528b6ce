use std::ops::Range;

use apex_guides::Trigger;
use apex_guides::markdown::Block;
use apex_guides::references::Guide;
use apex_model::rule::prelude::*;
use apex_model::{Agent, text, words};

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "context-overload",
    subcategory: Subcategory::ContextOverload,
    summary: "Much of a large always-loaded guide serves only occasional tasks, or one quiet folder.",
    why: "Every session pays for those tokens, and most never use them.",
    example: "Every Claude Code session loads 14,000 tokens of `AGENTS.md`, and 6,100 could load on demand",
};

/// Length alone does no harm that studies could measure, so only a guide several times the usual size counts.
const LARGE_TOKENS: u64 = 8000;
/// A smaller section is not worth moving.
const SMALLEST_SECTION_TOKENS: u64 = 400;
/// The share of the tokens that the fix must save.
const SMALLEST_SAVING: f64 = 0.2;
/// A folder that less than this share of changes touches is quiet.
const QUIET: f64 = 0.1;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let large = facts
        .guides
        .iter()
        .filter(|guide| guide.file.trigger() == Some(Trigger::Always) && guide.file.tokens() >= LARGE_TOKENS);
    large.filter_map(|guide| problem(facts, guide)).collect()
}

/// Why a section need not always load.
fn reason(facts: &Facts, guide: &Guide, heading: &Block, section: &Range<usize>) -> Option<String> {
    if regex!(r"(?i)\b(releas|deploy|publish|troubleshoot|migrat|upgrad|backport|triag|benchmark|profiling|faq|history|roadmap|onboard)").is_match(&heading.words()) {
        return Some("it serves an occasional task, and could be a skill".to_owned());
    }
    let named = guide
        .paths
        .iter()
        .filter(|(mention, _)| section.contains(&mention.place.offset))
        .filter_map(|(_, found)| found.as_deref());
    let named: Vec<&str> = named.collect();
    let folder =
        Some(path::common_folder(named.iter().copied())).filter(|folder| !folder.is_empty() && named.len() >= 3)?;
    let history = facts.history?;
    let (there, all) = (
        history.work().filter(|commit| commit.touched.iter().any(|file| path::is_within(file, folder))).count(),
        history.work().count(),
    );
    ((there as f64) < QUIET * all as f64)
        .then(|| format!("it names only paths in {}, which {} of changes touch", code(folder), percent(there, all)))
}

fn problem(facts: &Facts, guide: &Guide) -> Option<Problem> {
    // Codex stops at its own limit, which is a finding of another rule.
    let reads_it_all = |agent: &&Agent| {
        guide.file.trigger_for(**agent) == Some(Trigger::Always)
            && (**agent != Agent::Codex || guide.file.text().len() as u64 <= facts.context.codex_budget)
    };
    let agent = facts.context.agents_in_use.iter().find(reads_it_all)?.label();
    let document = &guide.file.document;
    let mut movable: Vec<(Range<usize>, u64, Evidence)> = Vec::new();
    for (heading, section) in [2, 3].into_iter().flat_map(|level| document.sections(level)) {
        let tokens = text::tokens(section.len());
        if tokens >= SMALLEST_SECTION_TOKENS && movable.iter().all(|(outer, ..)| !outer.contains(&section.start)) {
            let detail = reason(facts, guide, heading, &section)
                .map(|reason| format!("About {} tokens; {reason}", words::thousands(tokens)));
            movable.extend(detail.map(|detail| {
                (section.clone(), tokens, guide.file.quote(document.line_at(section.start), "", detail))
            }));
        }
    }
    let (total, saving) = (guide.file.tokens(), movable.iter().map(|(_, tokens, _)| tokens).sum::<u64>());
    let (name, about) = (code(guide.name()), |tokens: u64| words::thousands(tokens / 100 * 100));
    (saving as f64 >= SMALLEST_SAVING * total as f64).then(|| {
        INFO.problem(
            "overload",
            &guide.file.path,
            format!(
                "Every {agent} session loads {} tokens of {name}, and {} could load on demand",
                about(total),
                about(saving)
            ),
        )
        .cite_all(movable.into_iter().map(|(.., evidence)| evidence))
        .impact(3, "It costs tokens, and is not known to cause mistakes.")
        .effort(3, "Moving sections unchanged.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::AddSkill,
            format!("Move the cited sections out of {name}"),
            "Turn each into a skill, or a guide in the folder that it is about, and leave a one-line pointer.",
        )
    })
}
