use apex_commands::{Demand, Policy};
use apex_guides::Section;
use apex_model::rule::prelude::*;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "pr-policy-unmentioned",
    subcategory: Subcategory::MissingCommands,
    summary: "An action in CI judges a pull request's title, description or commits by a rule that no guide states.",
    why: "An agent's pull request fails, or is closed, for a reason that it could not know.",
    example: "CI wants a Conventional Commits title on each pull request, and no guide says so",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    if !facts.context.is_complete() || facts.context.main_guide().is_none() {
        return Vec::new();
    }
    facts.commands.policies.iter().filter_map(|policy| problem(facts, policy)).collect()
}

fn problem(facts: &Facts, Policy { demand, file, line }: &Policy) -> Option<Problem> {
    let conventional = regex!(
        r"conventional|semantic (commit|pr|pull)|commitlint|\b(feat|fix)(\([^)]*\))?:|<type>|type\(scope\)|\bfeat\W+fix\b"
    );
    // The names are those of the same conventions as the history shows them.
    let (name, wanted, stated, sentence) = match demand {
        Demand::ConventionalTitle => (
            "commit-format",
            "a Conventional Commits title on each pull request".to_owned(),
            conventional,
            "Title each pull request as a Conventional Commit: `fix(scope): what changed`.".to_owned(),
        ),
        Demand::ConventionalCommits => (
            "commit-format",
            "Conventional Commits subjects".to_owned(),
            conventional,
            "Write commit subjects as Conventional Commits: `fix(scope): what changed`.".to_owned(),
        ),
        Demand::SignOff => (
            "sign-off",
            "a sign-off on each commit".to_owned(),
            regex!(r"sign(ed)?[ -]?off|\bdco\b|commit -s"),
            "Commit with `git commit -s`.".to_owned(),
        ),
        Demand::ChangelogEntry => (
            "changelog",
            "a changelog entry in each pull request".to_owned(),
            regex!(r"change ?log"),
            "Add a changelog entry with every change.".to_owned(),
        ),
        Demand::Without(words) => (
            "agent-footer",
            format!("no {} in a pull request", code(words)),
            regex!(r"generated with|attribution|co-authored"),
            format!("Leave {} out of pull requests and commits.", code(words)),
        ),
    };
    let settings = facts.files.data(".claude/settings.json");
    let is_turned_off = matches!(demand, Demand::Without(_))
        && (settings["attribution"].is_object() || settings["includeCoAuthoredBy"] == false);
    let guide = code(facts.context.main_guide_path());
    (!facts.told.says(stated) && !is_turned_off).then(|| {
        INFO.problem("convention", name, format!("CI wants {wanted}, and no guide says so"))
            .having_searched(&[Input::Guides])
            .gather(
                "guide",
                "CI judges pull requests by {count} rules that no guide states",
                "An action checks each one.",
                format!("State the {{count}} rules in {guide}"),
            )
            .cite(Evidence::setting(file, *line, format!("This wants {wanted}")))
            .impact(5, "Every pull request meets it.")
            .effort(1, "One line for each rule.")
            .action(
                ActionType::AddRule,
                format!("Say in {guide} that CI wants {wanted}"),
                "Put it with what the guide says about commits and pull requests.",
            )
            .edit(facts.context.add_line(
                facts.files,
                facts.context.main_guide_path(),
                Section::PullRequests,
                &sentence,
            ))
            .example_fix(sentence)
    })
}
