use std::collections::BTreeMap;

use apex_commands::{Call, Purpose, Reach, Tool};
use apex_files::Role;
use apex_model::Runner;
use apex_model::rule::prelude::*;

use crate::facts::Facts;
use crate::suites::{Family, Selection};

pub const INFO: RuleInfo = RuleInfo {
    id: "tests-not-run",
    subcategory: Subcategory::MissingVerification,
    summary: "Test files lie outside all that the test runners of CI and the guides pick up.",
    why: "An agent adds a test beside them, sees a green run, and has tested nothing.",
    example: "Neither CI nor a guide's command runs at least 41 test files, in `packages/core` and `apps/cli`",
};

/// One or two stray files are as likely to be leftovers.
const FEWEST_FILES: usize = 3;
const NAMED: usize = 3;
/// In the fix, one for each package.
const MOST_COMMANDS: usize = 12;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let has_unknown_runs = facts.commands.gates.iter().any(|gate| gate.purpose == Purpose::Test && gate.tool.is_none());
    if has_unknown_runs
        || facts.context.main_guide().is_none()
        || !facts.context.is_complete()
        || !facts.commands.skipped.is_empty()
    {
        return Vec::new();
    }
    let steps = facts.commands.jobs.iter().flat_map(|job| &job.steps);
    let in_ci = facts
        .commands
        .reach(facts.files, steps.flat_map(|step| step.calls.iter().map(|call| (call.clone(), step.folder.clone()))));
    let is_hidden = |call: &Call| {
        call.text.contains('$')
            && regex!(r"\b(npm|pnpm|yarn|bun|make|just|task|turbo|nx) .*\$").is_match(&call.text)
            && call.text.contains("test")
    };
    if in_ci.calls.iter().any(is_hidden) || !in_ci.runs_any(Purpose::Test) {
        return Vec::new();
    }
    // A pattern such as `npm test -w <package>` runs nothing as it stands.
    let given = facts.guides.iter().flat_map(|guide| &guide.calls).filter(|mention| !mention.call.text.contains('$'));
    let in_guides = facts.commands.reach(facts.files, given.flat_map(|mention| mention.starts()));
    [Family::JavaScript, Family::Python, Family::Go]
        .into_iter()
        .filter_map(|family| problem(facts, family, [&in_ci, &in_guides]))
        .collect()
}

fn problem(facts: &Facts, family: Family, reaches: [&Reach; 2]) -> Option<Problem> {
    let calls = reaches.iter().flat_map(|reach| &reach.calls).filter(|call| Family::of_call(call) == Some(family));
    let selections: Vec<Selection> = calls.filter_map(|call| Selection::of(facts.files, call)).collect();
    let is_opt_in = regex!(
        r"(?i)e2e|end.to.end|integration|manual|live|eval|bench|smoke|perf|playwright|cypress|stress|load|example|script|tool|hack|archive|legacy|(^|/)\.|skills?/"
    );
    let by_browser = reaches.iter().flat_map(|reach| reach.tools()).any(|tool| tool.name() == "playwright");
    let is_run = |file: &str| {
        by_browser && file.contains(".spec.") || selections.iter().any(|selection| selection.has(facts.files, file))
    };
    let is_unrun = |file: &&str| Family::of_file(file) == Some(family) && !is_opt_in.is_match(file) && !is_run(file);
    let unrun = facts.files.with_role(Role::Test).map(|file| file.path.as_str()).filter(is_unrun);
    let mut by_package: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for file in unrun.filter(|file| !facts.files.contains(file, "@playwright/test")) {
        let is_package = |folder: &&str| {
            ["package.json", "pyproject.toml", "go.mod"]
                .iter()
                .any(|name| facts.files.exists(&path::child(folder, name)))
        };
        by_package
            .entry(
                path::ancestors(file)
                    .find(is_package)
                    .filter(|folder| !folder.is_empty())
                    .unwrap_or(path::parent(file)),
            )
            .or_default()
            .push(file);
    }
    // Nobody misses the tests of code on which nobody works.
    let last_work = |folder: &str| {
        let mut work = facts.history?.work();
        work.find(|commit| commit.touched.iter().any(|file| path::is_within(file, folder))).map(|commit| commit.time)
    };
    by_package.retain(|folder, _| facts.history.is_none() || last_work(folder).is_some());
    let mut packages = Vec::from_iter(by_package);
    packages.sort_by_key(|(_, files)| std::cmp::Reverse(files.len()));
    let number = Some(packages.iter().map(|(_, files)| files.len()).sum::<usize>())
        .filter(|number| *number >= FEWEST_FILES && !selections.is_empty())?;
    let own_task = |folder: &str| {
        facts
            .commands
            .of(Runner::Node)
            .find(|manifest| manifest.folder == folder)
            .and_then(|manifest| Some((manifest, manifest.task("test")?)))
    };
    let cite = |(folder, files): &(&str, Vec<&str>)| {
        let runner = own_task(folder)
            .and_then(|(_, task)| apex_commands::calls(&task.scripts.concat()).iter().find_map(Tool::of));
        let runner = runner.map_or(String::new(), |tool| format!(", for {}", tool.name()));
        Evidence::file(
            files[0],
            format!("{} has at least {} that CI does not run{runner}", code(folder), count(files.len(), "test file")),
        )
    };
    let narrowing = selections.iter().find_map(|selection| Some((selection.runner, selection.settings.as_ref()?)));
    let commands = packages
        .iter()
        .filter_map(|(folder, _)| own_task(folder))
        .take(MOST_COMMANDS)
        .map(|(manifest, task)| facts.commands.command_for(facts.files, manifest, &task.name));
    let (folders, guide) =
        (code_list(packages.iter().map(|(folder, _)| folder), NAMED), code(facts.context.main_guide_path()));
    // Whoever fills in a guide's pattern may well run them.
    let is_pattern = |call: &Call| call.text.contains('$') && call.text.contains("test");
    let has_pattern = facts.guides.iter().flat_map(|guide| &guide.calls).any(|mention| is_pattern(mention.call));
    let nothing_runs = if has_pattern { "CI does not run" } else { "Neither CI nor a guide's command runs" };
    let problem = INFO
        .problem(
            "unrun-tests",
            packages[0].0,
            format!("{nothing_runs} at least {}, in {folders}", count(number, "test file")),
        )
        .resting_on_commit_at(packages.iter().filter_map(|(folder, _)| last_work(folder)).min())
        .having_searched(&[Input::Guides, Input::Tasks, Input::Ci])
        .cite_all(Evidence::first_few(packages.iter().map(cite), NAMED, "more folder"))
        .cite_all(
            narrowing.map(|(runner, (file, line))| {
                facts.quote(file, *line, format!("{runner} picks up only what this names"))
            }),
        )
        .impact(6, "They can fail for months, and nobody hears of it.")
        .effort(3, "A step in CI, and mending the tests that have broken unseen.")
        .action(
            ActionType::AddTests,
            format!("Run the tests of {folders} in CI"),
            format!("Add them to the test command that CI and {guide} give, or delete them."),
        )
        .example_fix(Some(commands.collect::<Vec<_>>().join("\n")).filter(|commands| !commands.is_empty()));
    Some(problem)
}
