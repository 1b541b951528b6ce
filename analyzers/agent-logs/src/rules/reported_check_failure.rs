use apex_commands::Purpose;
use apex_model::{Agent, quote};

use super::prelude::*;
use crate::facts::first_named;
use crate::pushback::own_words;
use crate::{checks, lint};

pub const INFO: RuleInfo = RuleInfo {
    id: "reported-check-failure",
    subcategory: Subcategory::MissingVerification,
    summary: "People keep telling agents that a check fails, or pasting its output.",
    why: "A failure that a person or CI has to find takes one more round with the agent.",
    example: "People had to report a lint failure in 17 sessions, though `CLAUDE.md` asks for `make lint`",
};

const CLAUDE_SETTINGS: &str = ".claude/settings.json";

/// A report is noted with 1, or with 0 if the agent had seen the check pass since its last edit.
pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let mut seen = Vec::new();
    for event in &stretch.session.events {
        let Kind::Prompt(prompt) = &event.kind else { continue };
        // The quote is a piece of the prompt in small letters, in which a secret could no longer be recognised.
        let Some((purpose, line)) = reported(prompt).and_then(|_| reported(&quote::scrub(prompt))) else { continue };
        let passes = |run: Run| {
            let check = |call| checks::Check::of(stretch.facts, call, "");
            run.worked() && run.work().filter_map(check).any(|check| check.purpose == Some(purpose))
        };
        let since_edit = stretch.session.events[..event.position].iter().rev();
        let mut since_edit =
            since_edit.take_while(|earlier| earlier.tool().is_none_or(|tool| tool.edited().is_empty()));
        let had_passed = since_edit.any(|earlier| earlier.run().is_some_and(passes));
        let recovery = stretch.after(event).find(|next| next.run().is_some_and(passes));
        let key = checks::kind_name(purpose).map(|kind| format!("reported:{kind}"));
        seen.extend(key.map(|key| {
            Seen::new(key, event)
                .quoting(&line)
                .measuring(u64::from(!had_passed))
                .free_unless(!had_passed)
                .until(recovery.filter(|_| !had_passed))
        }));
    }
    seen
}

/// The kind of check that a prompt says has failed, and the words that say so.
fn reported(prompt: &str) -> Option<(Purpose, String)> {
    if let Some(complaint) =
        lint::complaints(prompt).into_iter().find(|found| !lint::is_about_unfinished_code(&found.rule))
    {
        return Some((Purpose::Lint, format!("{} ({})", complaint.message, complaint.rule)));
    }
    let pasted = [
        (
            Purpose::Format,
            regex!(
                r"(?m)^.*(?:Would reformat: |File would be reformatted|Formatter would have printed|Code style issues found|^Diff in \S+\.rs|files had format violations).*"
            ),
        ),
        (Purpose::Types, regex!(r"(?m)^.*(?:error TS[0-9]{4}: |\.pyi?:[0-9]+: error: ).*")),
    ];
    if let Some(found) =
        pasted.iter().find_map(|(purpose, form)| Some((*purpose, form.find(prompt)?.as_str().to_owned())))
    {
        return Some(found);
    }
    if let Some(line) = prompt.lines().find(|line| checks::has_failed_tests(line)) {
        return Some((Purpose::Test, line.to_owned()));
    }
    let says_so = regex!(
        r"(?x-u) \b(?:fix|fixing|resolve|failing|failed|broke|broken)[\ :]+(?:(?:the|all|these|those|this|some|my|remaining|failing|ci|go)\ )*
                   (lint(?:er|ing)?|clippy|eslint|ruff|(?:go)?fmt|formatting|prettier|type(?:-?check|\ errors?)|mypy|tsc|tests?)\b
               | \b(lint(?:er|ing)?|clippy|eslint|ruff|(?:go)?fmt|format(?:ting|\ check)|prettier|type-?check|mypy|tsc|tests?)
                   (?:\ (?:and\ \w+|is|are|still|now|also|job|step|checks?|shows|showing|throws|has))*
                   \ (?:fail(?:s|ed|ing|ures?)?|errors?|issues|broken|red|complain\w*)\b"
    );
    // Asking for a failing test, or for what to do in case of a failure, reports none.
    let is_hypothetical = regex!(
        r"(?-u:\b)(?:if|when|whenever|unless|until|should|would|any|no|not|without|write|add|create|ensure|sure|first|expect\w*|ignore)(?-u:\b)"
    );
    let words = own_words(prompt).to_lowercase();
    let mut sentences = words.split(['\n', '.', ';', '!']).filter(|sentence| !is_hypothetical.is_match(sentence));
    sentences.find_map(|sentence| {
        let found = says_so.captures(sentence)?;
        let purpose = match found.get(1).or(found.get(2))?.as_str() {
            // "Fix the test" is as often about what a test says.
            "test" | "tests" if !sentence.contains("fail") => return None,
            "test" | "tests" => Purpose::Test,
            word if word.contains("fmt") || word.starts_with("format") || word == "prettier" => Purpose::Format,
            word if word.starts_with("type") || matches!(word, "mypy" | "tsc") => Purpose::Types,
            _ => Purpose::Lint,
        };
        Some((purpose, sentence.to_owned()))
    })
}

pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    let purpose = checks::purpose_named(key_name(observation))?;
    let command = checks::command_for(facts, purpose)?;
    let gate = facts.commands.gates.iter().find(|gate| gate.purpose == purpose);
    let gives_it = |text: &str| text.contains(&command);
    let is_asked_for = facts.is_told(gives_it);
    let evidence = facts.instruction(gives_it, &command, "Asks for the check").filter(|_| is_asked_for);
    // That CI's check is in no guide is the same problem.
    observation.subject = gate.filter(|_| !is_asked_for).map(|gate| gate.subject());
    // Tests are too slow for a hook, and those that fail are often of another suite than the guide's.
    let is_settled = facts.commands.hooks.runs_any(purpose) || is_asked_for && purpose == Purpose::Test;
    let written = facts.guides.iter().filter_map(|guide| guide.since(gives_it)).min();
    let has_stop_hooks = facts.context.agents_in_use.contains(&Agent::ClaudeCode);
    let review = Review {
        evidence: Vec::from_iter(evidence),
        settings: has_stop_hooks.then(|| CLAUDE_SETTINGS.to_owned()),
        ..addressed(first_named(&facts.settings, &command))
    };
    // Where the check had passed, running it would not have helped.
    observation.sightings.retain(|seen| seen.measures.last() != Some(&0));
    // Reports from before the guide asked for the check do not show that asking fails.
    observation.sightings.retain(|seen| !is_asked_for || written.is_none_or(|written| seen.time.as_second() > written));
    (!is_settled && !observation.sightings.is_empty()).then_some(Review { command: Some(command), ..review })
}

pub fn judge(case: &Case, _: &[Case]) -> Option<Problem> {
    let (kind, command) = (case.recurring()?.name(), case.review.command.as_deref()?);
    let (named, asked_in) = (code(command), case.review.evidence.first().and_then(Evidence::place));
    let though = asked_in.map_or(String::new(), |(file, _)| format!(", though {} asks for {named}", code(file)));
    let problem = INFO
        .problem("reported", kind, format!("People had to report a {kind} failure in {}{though}", case.sessions()))
        .describe(format!("A prompt held the check's output, or said that it fails, in {}.", case.spread()))
        .cite_all(case.evidence(|_| format!("A person reported a {kind} failure")))
        .impact(by_spread(case, 5), format!("Somebody had to step in during {}.", case.sessions()))
        .confidence(Confidence::Medium);
    let problem = match (asked_in, &case.review.settings) {
        (None, _) => problem
            .having_searched(&[Input::Guides])
            .effort(1, "One line in the guide.")
            .action(
                ActionType::AddRule,
                format!("Ask for {named} in {}", case.guide()),
                "No guide that agents load gives this command. Add it as a last step.",
            )
            .example_fix(format!("- Before you finish, run {named} and fix what it reports."))
            .symptom(),
        (Some(_), Some(settings)) => problem
            .effort(2, "A hook of one line.")
            .action(
                ActionType::ConfigureTools,
                format!("Run {named} from a Stop hook in {}", code(settings)),
                "The guide asks already, so more words will not help. Add this entry to `hooks.Stop`. When there is unpushed work and the check fails, it sends the agent back once.",
            )
            .example_fix(stop_hook(command)),
        (Some(_), None) => problem
            .effort(2, "A hook of one line.")
            .action(
                ActionType::ConfigureTools,
                format!("Run {named} from git's pre-push hook"),
                "The guide asks already, so more words will not help. Add the command to the tool that manages your hooks. Without one, have the set-up add it to the executable `.git/hooks/pre-push`, and keep what that holds.",
            )
            .example_fix(format!("{command} || exit 1")),
    };
    Some(problem)
}

/// `stop_hook_active` is true when the hook has sent the agent back already; without that test it could loop.
fn stop_hook(command: &str) -> String {
    let script = format!(
        "cd \"$CLAUDE_PROJECT_DIR\"; grep -q 'stop_hook_active\": *true' || git diff --quiet @{{u}} 2>/dev/null || ({command}) >&2 || exit 2"
    );
    serde_json::json!({ "hooks": [{ "type": "command", "command": script }] }).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_is_told_from_a_plan() {
        for (prompt, expected) in [
            ("fix the linter errors", Some(Purpose::Lint)),
            ("why is lint failing on the build?", Some(Purpose::Lint)),
            ("CI says\na.py:3:89: E501 Line too long", Some(Purpose::Lint)),
            ("Would reformat: src/a.py", Some(Purpose::Format)),
            ("src/a.ts(3,9): error TS2322: Type mismatch", Some(Purpose::Types)),
            ("the tests are still failing", Some(Purpose::Test)),
            ("write a failing test for it", None),
            ("run lint, and if lint fails tell me", None),
            ("lint seems fine; log a warning for the failing lookup", None),
            ("fix the test name", None),
        ] {
            assert_eq!(reported(prompt).map(|(purpose, _)| purpose), expected, "{prompt}");
        }
    }
}
