use apex_commands::Purpose;
use apex_files::Role;
use apex_guides::Section;
use apex_model::rule::prelude::*;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "no-verify-command",
    subcategory: Subcategory::MissingCommands,
    summary: "The repository has tests, and nothing that agents load or are pointed to says how to run them.",
    why: "An agent guesses the command, or hands in work that it never tested.",
    example: "`AGENTS.md` never says how to run the tests",
};

/// A shorter guide with a link in it only points elsewhere.
const FEW_LINES: usize = 5;

pub fn check(facts: &Facts) -> Vec<Problem> {
    if !facts.context.is_complete() {
        return Vec::new();
    }
    let (Some(guide), Some(command)) = (facts.context.main_guide(), facts.commands.test_command(facts.files)) else {
        return Vec::new();
    };
    let in_ci = facts.commands.test_gate();
    let has_tests = in_ci.is_some() || facts.files.with_role(Role::Test).next().is_some();
    let runs_tests = facts.told.runs_any(Purpose::Test)
        || in_ci.is_some_and(|gate| gate.is_run_by(&facts.told.reach))
        || facts.told.reach.calls.iter().any(|call| {
            let is_run = call.words.len() + call.wrappers.len() > 1 || call.text.starts_with("./");
            is_run
                && regex!(r"(?i)(\b|_)(tests?|specs?|verify)(\b|_)|[a-z](?-i:Test)").is_match(&call.text)
                && !matches!(call.program(), "git" | "gh" | "curl" | "[" | "test")
        });
    let in_plain_words = regex!(
        r"(?i)\b(pytest|rspec|vitest|jest|phpunit|(npm|pnpm|yarn|bun|go|cargo|make|just|task|mvn|gradlew|dotnet|swift|mix|mise) (run )?test)\b"
    );
    // What a guide on the web says is not known.
    let only_points_away = guide.text().lines().count() < FEW_LINES && guide.text().contains("https://");
    if !has_tests || only_points_away || runs_tests || facts.told.gives(&command) || facts.told.says(in_plain_words) {
        return Vec::new();
    }
    let sentence = format!("Run the tests with {}.", code(&command));
    let problem = INFO
        .problem("verify", "tests", format!("{} never says how to run the tests", code(&guide.path)))
        .having_searched(&[Input::Guides, Input::Tasks])
        .cite(Evidence::file(&guide.path, "Neither this file nor any that it points to gives a test command"))
        .cite_all(in_ci.map(|gate| Evidence::setting(&gate.file, gate.line, "CI runs the tests here")))
        .impact(6, "Every change needs it.")
        .effort(1, "One line.")
        .action(
            ActionType::AddDocs,
            format!("Add {} to {}", code(&command), code(&guide.path)),
            "Give the command for the whole suite, and the one for a single test.",
        )
        .edit(facts.context.add_line(facts.files, &guide.path, Section::Commands, &sentence))
        .example_fix(sentence);
    vec![problem]
}
