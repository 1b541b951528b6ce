use apex_commands::Purpose;
use apex_files::Role;
use apex_model::Runner;
use apex_model::rule::prelude::*;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "no-test-loop",
    subcategory: Subcategory::MissingVerification,
    summary: "The repository has no tests that can be run.",
    why: "An agent cannot tell whether its change works, so it reports success on a guess.",
    example: "There are no tests for the 48 source files",
};

/// With this many source files, nobody can check a change by reading it.
const TOO_MANY_TO_READ: usize = 20;

pub fn check(facts: &Facts) -> Vec<Problem> {
    if !facts.is_project() {
        return Vec::new();
    }
    let names_tests = |file: &str| regex!(r"(?i)(^|[/_.-])(tests?|specs?|e2e|t)([/_.-]|$)|\.feature$").is_match(file);
    let has_test_files = facts.files.all().iter().any(|file| {
        file.role == Role::Test || !matches!(file.role, Role::Doc | Role::Vendored) && names_tests(&file.path)
    });
    let is_inline = regex!(r"#\[(\w+::)?test\]|(?m)^\s*>>> |import\.meta\.vitest|^test .|unittest \{");
    let has_inline_tests = || {
        facts
            .files
            .with_role(Role::Source)
            .any(|file| facts.files.text(&file.path).is_some_and(|content| is_inline.is_match(&content)))
    };
    let runs_in_ci = facts.commands.gates.iter().any(|gate| gate.purpose == Purpose::Test);
    match (has_test_files, runs_in_ci) {
        (_, true) => Vec::new(),
        (true, _) => placeholder_script(facts).into_iter().collect(),
        // A team that tells its agents so has made its choice.
        _ if has_inline_tests()
            || facts.context.says(regex!(r"(?i)\bno (automated )?tests?( suite| runner| framework)?\b")) =>
        {
            Vec::new()
        }
        _ => no_tests(facts).into_iter().collect(),
    }
}

fn no_tests(facts: &Facts) -> Option<Problem> {
    let (sources, hottest) = (facts.files.with_role(Role::Source).count(), facts.hot_files.first()?);
    let untested = if sources == 1 { code(&hottest.path) } else { format!("the {}", count(sources, "source file")) };
    let problem = INFO
        .problem("tests", "none", format!("There are no tests for {untested}"))
        .cite(Evidence::statistic("", "No test file, no test inside a source file, and no test step in CI"))
        .cite(Evidence::file(&hottest.path, "The file most likely to need the next fix"))
        .impact(if sources >= TOO_MANY_TO_READ { 9 } else { 7 }, "No change can be verified.")
        .effort(5, "A test runner, and the first few tests.")
        .action(
            ActionType::AddTests,
            format!("Add a first test for {}, and one command that runs it", code(&hottest.path)),
            "Agents add tests readily once there is one to copy and a command to run.",
        );
    Some(problem)
}

/// Tests exist, and the only way offered to run them is npm's placeholder.
fn placeholder_script(facts: &Facts) -> Option<Problem> {
    let manifest = facts.commands.nearest(Runner::Node, "")?;
    let task = manifest.task("test").filter(|task| task.scripts.concat().contains("no test specified"))?;
    let has_other_way =
        facts.commands.own().flat_map(|manifest| &manifest.tasks).filter(|other| other.name.contains("test")).count()
            > 1;
    facts
        .files
        .with_role(Role::Test)
        .find(|file| regex!(r"\.[cm]?[jt]sx?$").is_match(&file.path))
        .filter(|_| !has_other_way && facts.commands.test_command(facts.files).is_none())?;
    let problem = INFO
        .problem("tests", "none", "The repository has tests, and its `test` script only fails")
        .cite_all(facts.quote(&task.file, task.line, "test", "Still npm's placeholder"))
        .impact(7, "The usual command runs no test.")
        .effort(1, "One line.")
        .action(
            ActionType::ConfigureTools,
            "Make the `test` script run the tests",
            "It is the first command that an agent tries.",
        );
    Some(problem)
}
