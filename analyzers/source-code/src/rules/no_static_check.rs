use apex_commands::{Purpose, TOOLS};
use apex_model::rule::prelude::*;
use apex_model::text;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "no-static-check",
    subcategory: Subcategory::MissingVerification,
    summary: "The main language has no compiler to catch mistakes, and no linter or type checker is set up. A mark by default.",
    why: "A misspelt name or a missing import shows only when that line runs, long after the agent has finished.",
    example: "Nothing checks the Python code without running it",
};

/// The languages that no compiler checks, and the quickest first checker for each.
const UNCOMPILED: [(&str, &str); 4] =
    [("Python", "ruff check"), ("JavaScript", "eslint ."), ("Ruby", "rubocop --lint"), ("PHP", "phpstan analyse")];

pub fn check(facts: &Facts) -> Vec<Problem> {
    let share = |language: &str| facts.product().filter(|source| source.language.name == language).count();
    let main = UNCOMPILED.iter().find(|(language, _)| share(language) * 2 > facts.product().count());
    let Some(((language, command), hottest)) =
        main.zip(facts.hot_files.first()).filter(|_| facts.is_project() && !is_checked(facts))
    else {
        return Vec::new();
    };
    let problem = INFO
        .problem("static-check", "none", format!("Nothing checks the {language} code without running it"))
        .having_searched(&[Input::Tasks, Input::Ci])
        .cite(Evidence::statistic("", "No manifest, settings file, hook or CI step names a linter or a type checker"))
        .cite(Evidence::file(&hottest.path, "The file most likely to need the next fix"))
        .impact(5, "Every change goes without the quickest check there is.")
        .effort(3, "Adding one tool, with its default rules.")
        .quiet()
        .action(
            ActionType::ConfigureTools,
            format!("Add {} to the checks", code(command)),
            "Install it as a development dependency first. It finds many mistakes without running the code.",
        );
    vec![problem]
}

fn is_checked(facts: &Facts) -> bool {
    let checkers: Vec<&str> = TOOLS
        .iter()
        .filter(|tool| matches!(tool.purpose, Purpose::Lint | Purpose::Types))
        .map(|tool| tool.name())
        .collect();
    let is_settings = |file: &str| {
        regex!(r"(?i)lint|[jt]sconfig|ruff|flake8|mypy|pyright|rubocop|standard\.yml|phpstan|psalm|phpcs|phan|biome|pre-commit|sorbet|sonar|deno\.json").is_match(file)
    };
    let may_name_one = |file: &str| {
        !file.contains('/') && !file.ends_with(".md") && !apex_files::is_lockfile(file)
            || regex!(r"^\.(github|circleci)/|requirements|(package|composer)\.json$|pyproject\.toml$|Gemfile$")
                .is_match(file)
    };
    let names_one = |content: String| {
        content.contains("lint")
            || content.contains("pyflakes")
            || checkers.iter().any(|checker| text::has_word(&content, checker))
    };
    facts.commands.gates.iter().any(|gate| matches!(gate.purpose, Purpose::Lint | Purpose::Types))
        || facts.files.all().iter().filter(|file| file.role.is_own()).any(|file| {
            is_settings(&file.path) || may_name_one(&file.path) && facts.files.text(&file.path).is_some_and(names_one)
        })
}
