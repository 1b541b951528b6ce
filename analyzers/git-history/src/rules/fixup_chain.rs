use apex_commands::Purpose;
use apex_history::{Commit, Intent};
use apex_model::Regex;
use apex_model::rule::prelude::*;

use crate::facts::{Facts, cite_commits};

pub const INFO: RuleInfo = RuleInfo {
    id: "fixup-chain",
    subcategory: Subcategory::Rework,
    summary: "Follow-up commits keep satisfying one check, and no guide says to run it first. A mark, unless CI gives the command.",
    why: "Each one is a failed build that a local command would have spared.",
    example: "11 commits only fix lint errors",
};

/// For one check.
const FEWEST_FIXUPS: usize = 4;
/// Below this share of all work they are the odd slip.
const SMALLEST_SHARE: f64 = 0.015;

/// Each check, what its follow-ups do, and the words that name it.
fn checks() -> [(Purpose, &'static str, &'static Regex); 3] {
    [
        (
            Purpose::Format,
            "fix formatting",
            regex!(r"(?i)fmt\b|gofumpt|\bformat(ting|ter)?\b|prettier|\bpint\b|spotless"),
        ),
        (Purpose::Lint, "fix lint errors", regex!(r"(?i)lint|clippy|rubocop|biome|\bruff\b|pre-commit|\bprek\b")),
        (Purpose::Types, "fix type errors", regex!(r"(?i)mypy|pyright|\btsc\b|type[ -]?(check|error)")),
    ]
}

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut found = Vec::new();
    for (purpose, does, words) in checks() {
        let fixups: Vec<&Commit> = facts
            .work
            .iter()
            .copied()
            .filter(|commit| commit.intent == Intent::Fixup && words.is_match(&commit.subject))
            .collect();
        let gate = facts.commands.gates.iter().find(|gate| gate.purpose == purpose && gate.is_portable());
        let commands = || {
            facts
                .context
                .reachable()
                .flat_map(|file| file.document.spans())
                .filter(|(_, span)| span.kind != apex_guides::markdown::SpanKind::Text)
        };
        let is_stated = || {
            gate.map_or_else(|| facts.told.runs_any(purpose), |gate| facts.told.covers(gate))
                || commands().any(|(_, span)| words.is_match(&span.text))
        };
        if fixups.len() < FEWEST_FIXUPS
            || (fixups.len() as f64) < SMALLEST_SHARE * facts.work.len() as f64
            || is_stated()
        {
            continue;
        }
        let command = gate.map_or(format!("the {}", purpose.noun()), |gate| code(&gate.local_command()));
        let subject = gate.map_or(Subject::Check(purpose.noun().to_owned()), |gate| gate.subject());
        let problem = INFO
            .problem("check", subject.name(), format!("{} only {does}", count(fixups.len(), "commit")))
            .having_searched(&[Input::Guides, Input::Tasks])
            .about(subject)
            .symptom()
            .cite(Evidence::statistic(
                "",
                format!(
                    "{} of the {} commits {}",
                    percent(fixups.len(), facts.work.len()),
                    facts.work.len(),
                    facts.history.since()
                ),
            ))
            .cite_all(cite_commits(&fixups, "A follow-up"))
            .impact(4, format!("It was found too late {} times.", fixups.len()))
            .effort(1, "One sentence, or a hook.")
            .confidence(Confidence::Medium)
            .quiet_unless(gate.is_some())
            .action(
                ActionType::AddRule,
                format!("Tell agents in {} to run {command}", code(facts.context.main_guide_path())),
                "A hook that runs it after each edit is surer still.",
            )
            .example_fix(format!("Before you commit, run {command}."));
        found.push(problem);
    }
    found
}
