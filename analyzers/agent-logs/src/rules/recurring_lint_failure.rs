use std::collections::BTreeMap;

use apex_model::text::has_word;

use super::prelude::*;
use crate::lint;

pub const INFO: RuleInfo = RuleInfo {
    id: "recurring-lint-failure",
    subcategory: Subcategory::UndocumentedPatterns,
    summary: "One lint rule keeps failing the code that agents write, and their guides do not name it.",
    why: "An agent learns of such a rule only from the failed run, and pays for a round of fixes in every session.",
    example: "Agents' new code failed the lint rule `wrapcheck` in 20 sessions",
};

/// A guide should name the few rules that agents really break, and not list the linter's settings.
const MOST_SHOWN: usize = 3;
/// Of all sessions. A line in the guide is paid for in every one of them.
const SMALLEST_SHARE: f64 = 0.03;

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let may_lint = regex!(
        r"lint|check|clippy|ruff|flake8|mypy|pyright|detekt|rubocop|biome|commit|gradle|mvn|make|just|task|run |tox|nox"
    );
    let mut seen = Vec::new();
    for (run, _) in stretch.runs.iter().filter(|(run, _)| {
        (stretch.is_work(run) || run.script.text.contains("git commit")) && may_lint.is_match(&run.script.text)
    }) {
        let mut complaints = lint::complaints(&run.tool.output);
        let has_failed = run.tool.outcome == Outcome::Failed;
        complaints.retain(|found| (has_failed || !found.is_warning) && !lint::is_about_unfinished_code(&found.rule));
        let is_commit =
            || run.script.calls().iter().any(|call| call.words.starts_with(&["git".into(), "commit".into()]));
        if complaints.is_empty() || run.work().next().is_none() && !is_commit() {
            continue;
        }
        let edited = stretch.edited_before(run.event);
        let is_edited = |written: &str| {
            let placed = stretch.checkout.place(run.tool, written);
            // A task may run the linter in a package's own folder.
            edited
                .iter()
                .any(|file| Some(file) == placed.as_ref() || path::ends_with(file, written.trim_start_matches("./")))
        };
        let of_new_code = complaints.iter().rev().filter(|complaint| is_edited(&complaint.file));
        let by_rule: BTreeMap<&str, &str> = of_new_code.map(|found| (found.rule.as_str(), found.message)).collect();
        let is_rerun = |next: &Run| {
            run.work().any(|call| next.script.text.contains(call.program())) && may_lint.is_match(&next.script.text)
        };
        let rerun = stretch.after(run.event).find(|next| next.run().is_some_and(|next| is_rerun(&next)));
        for (rule, message) in by_rule {
            seen.push(Seen::new(format!("lint:{rule}"), run.event).quoting(message).until(rerun));
        }
    }
    seen
}

pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    let rule = lint::short_name(key_name(observation));
    let names_it = |text: &str| has_word(text, rule);
    // A plain word such as `deprecated` is a rule's name only where it is set as code.
    let elsewhere = |text: &str| text.contains(&format!("`{rule}`"));
    let evidence = facts.instruction(elsewhere, rule, "Names the rule, but these agents do not load it at the start");
    (!facts.is_told(names_it)).then(|| Review { evidence: Vec::from_iter(evidence), ..Review::default() })
}

fn is_common(case: &Case) -> bool {
    case.recurring().is_some() && case.share() >= SMALLEST_SHARE
}

pub fn judge(case: &Case, all: &[Case]) -> Option<Problem> {
    let (rule, named) = (is_common(case).then(|| case.name())?, code(case.name()));
    let line = match (lint::advice(rule), case.snippet()) {
        // A guide may say as much in general words already, and only the case shows what the linter means.
        (Some(advice), Some(message)) => format!("- Lint ({named}): {advice}. A recent failure: {}", code(message)),
        (Some(advice), None) => format!("- Lint ({named}): {advice}."),
        (None, Some(message)) => format!("- Lint ({named}) rejects code of this kind: {}", code(message)),
        (None, None) => format!("- New code must pass the lint rule {named}."),
    };
    let problem = INFO
        .problem("lint", rule, format!("Agents' new code failed the lint rule {named} in {}", case.sessions()))
        .gather(
            "guide",
            "Agents' new code keeps failing {count} lint rules: {subjects}",
            "Each failed in a file that the session had edited. No guide that these agents load at the start gives its name.",
            format!("Say in {} how to pass {{subjects}}", case.guide()),
        )
        .having_searched(&[Input::Guides])
        .describe(format!("It failed in a file that the agent had edited in {}. No guide that these agents load at the start names it.", case.spread()))
        .cite_all(case.evidence(|_| format!("{named} failed in a file that the agent had edited")))
        .impact(by_spread(case, 4), format!("{named} took a round of fixes in {}.", case.sessions()))
        .effort(1, "One line in the guide for each rule.")
        .action(
            ActionType::AddRule,
            format!("Say in {} how to pass {named}", case.guide()),
            "Add the text below beside the lint command. If the team does not care about a rule, turn it off instead.",
        )
        .example_fix(line);
    Some(among_worst(problem, MOST_SHOWN, case, all, is_common))
}
