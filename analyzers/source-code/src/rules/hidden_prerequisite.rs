use apex_commands::{Call, Gate, Job, Purpose, Step};
use apex_files::{Role, formats};
use apex_model::rule::prelude::*;
use apex_model::text;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "hidden-prerequisite",
    subcategory: Subcategory::MissingCommands,
    summary: "CI sets up a service, tool, generator or variable for the tests, and no doc mentions it.",
    why: "The tests fail or skip on a fresh machine, and an agent blames its own change.",
    example: "CI starts `postgres` for the tests, and no doc mentions it",
};

struct Prerequisite<'a> {
    /// What CI does with it.
    verb: &'static str,
    name: String,
    /// Any of these in a doc counts as a mention.
    words: Vec<String>,
    file: &'a str,
    line: usize,
}

pub fn check(facts: &Facts) -> Vec<Insight> {
    let mut needed: Vec<(Prerequisite, &Gate)> = Vec::new();
    for gate in facts.commands.gates.iter().filter(|gate| gate.purpose == Purpose::Test) {
        for prerequisite in prerequisites(facts, &facts.commands.jobs[gate.job], gate) {
            if needed.iter().all(|(known, _)| known.name != prerequisite.name) {
                needed.push((prerequisite, gate));
            }
        }
    }
    if needed.is_empty() {
        return Vec::new();
    }
    // What a version manager or a dev container provides needs no mention.
    let provided =
        ["mise.toml", ".mise.toml", ".tool-versions", "flake.nix", "Brewfile", ".devcontainer/devcontainer.json"]
            .map(|file| facts.files.text(file).unwrap_or_default());
    let provided = provided.concat().to_lowercase();
    let is_told = |word: String| provided.contains(&word) || facts.documentation().contains(&word);
    needed.retain(|(prerequisite, _)| {
        !prerequisite.words.iter().any(|word| is_told(word.to_lowercase())) && is_used(facts, prerequisite)
    });
    needed.iter().filter_map(|(prerequisite, gate)| insight(facts, prerequisite, gate)).collect()
}

fn prerequisites<'a>(facts: &Facts, job: &'a Job, gate: &Gate) -> Vec<Prerequisite<'a>> {
    let new = |verb, name: &str, file, line| Prerequisite {
        verb,
        name: name.to_owned(),
        words: vec![name.to_owned()],
        file,
        line,
    };
    let mut found = Vec::new();
    for (image, line) in job
        .services
        .iter()
        .filter(|(image, _)| !image.contains("${") || image.find("${") > image.find(':') && image.contains(':'))
    {
        let name = path::name(image.split([':', '@']).next().unwrap_or(image));
        // `postgis/postgis` and `redis-stack` are described by the start of their names.
        let words =
            vec![name.chars().take(5).collect(), "docker compose up".to_owned(), "docker-compose up".to_owned()];
        found.push(Prerequisite { words, ..new("starts", name, job.file.as_str(), *line) });
    }
    let test_step = job.steps.iter().rposition(|step| step.file == gate.file && step.line <= gate.line).unwrap_or(0);
    for step in job.steps.iter().take(test_step + 1).filter(|step| !step.is_conditional && !step.may_fail) {
        found.extend(installed_by(step).into_iter().map(|tool| new("installs", tool, step.file.as_str(), step.line)));
        let earlier = step.calls.iter().filter(|call| step.file != gate.file || step.line + call.line < gate.line);
        for call in earlier.filter(|call| is_generator(call) && !runs_by_itself(facts, gate, call)) {
            let words = call.words.iter().filter(|word| regex!(r"gen|install").is_match(word)).map(|word| {
                if word.contains(['/', ':', '-']) {
                    path::name(word).to_owned()
                } else {
                    format!("{} {word}", call.program())
                }
            });
            found.push(Prerequisite {
                words: words.chain([call.text.clone()]).collect(),
                ..new("first runs", &call.text, step.file.as_str(), step.line + call.line)
            });
        }
    }
    let variables = job.variables.iter().chain(job.steps.get(test_step).into_iter().flat_map(|step| &step.variables));
    for variable in variables {
        let file = job
            .steps
            .get(test_step)
            .filter(|step| step.variables.contains(variable))
            .map_or(&job.file, |step| &step.file);
        let line = facts.files.text(file).and_then(|content| {
            // A value from a secret or an earlier step belongs to CI's own set-up, which a contributor cannot copy.
            text::line_of(&content, &format!("{variable}:")).filter(|line| !text::line(&content, *line).contains("${{"))
        });
        found.extend(line.map(|line| new("sets", variable, file.as_str(), line)));
    }
    found
}

/// The programs that a step installs by name.
fn installed_by(step: &Step) -> Vec<&str> {
    let installs = regex!(r"^(sudo )?(apt(-get)?|brew|apk|dnf|cargo|go|pipx|uv tool) .*\b(install|add|binstall) ");
    let named = step.calls.iter().filter(|call| installs.is_match(&call.text)).flat_map(|call| {
        call.arguments().iter().skip_while(|word| !word.contains("install") && *word != "add").skip(1)
    });
    let by_action = formats::strings(&step.inputs["tool"])
        .filter(|_| step.action.as_deref().is_some_and(|action| action.contains("install-action")))
        .flat_map(|tools| tools.split(','));
    let names = named
        .map(String::as_str)
        .chain(by_action)
        .map(|word| path::name(word.trim().split(['@', '=']).next().unwrap_or(word)));
    names
        .filter(|name| {
            regex!(r"^[a-z][a-z0-9+-]+$").is_match(name)
                && !regex!(r"^(git|curl|wget|make|bash|gcc|tar|unzip|python3?|sudo|v[0-9]+)$").is_match(name)
        })
        .collect()
}

fn is_generator(call: &Call) -> bool {
    let generates = regex!(r"(?i)(^|[ :/_-])(generate|codegen)([ :._-]|$)|^protoc |playwright install");
    generates.is_match(&call.text)
        && !call.text.contains('$')
        && !matches!(call.program(), "echo" | "git")
        && !regex!(r"matrix|report|coverage|key").is_match(&call.text)
}

/// Whether the test command or the install does it anyway, or CI does it only to check that nothing changes.
fn runs_by_itself(facts: &Facts, gate: &Gate, call: &Call) -> bool {
    let own_steps = facts.commands.reach(facts.files, [(call.clone(), gate.folder.clone())]).steps;
    let on_install = facts
        .commands
        .own()
        .filter_map(|manifest| manifest.task("postinstall"))
        .any(|task| task.scripts.concat().contains(call.program()));
    on_install
        || !own_steps.is_empty() && own_steps.is_subset(&gate.steps)
        || facts.commands.gates.iter().any(|other| other.purpose == Purpose::Freshness && other.command == call.text)
}

/// CI also installs and sets things for its own sake. Only what the tests themselves use is a prerequisite.
fn is_used(facts: &Facts, prerequisite: &Prerequisite) -> bool {
    let name = &prerequisite.name;
    match prerequisite.verb {
        "installs" => {
            let starts_it = apex_model::Regex::new(&format!(
                r#"(Command(::new)?|Context|run|Popen|output|spawn\w*|exec\w*|which|LookPath|system)\((ctx, )?\[?["']{}["' ]"#,
                regex::escape(name)
            ));
            let mut tests = facts.files.with_role(Role::Test).filter_map(|file| facts.files.text(&file.path));
            starts_it.is_ok_and(|pattern| tests.any(|content| pattern.is_match(&content)))
        }
        "sets" => {
            let is_required = facts
                .product()
                .flat_map(|source| source.required_variables(facts.files))
                .any(|(variable, _)| variable == name);
            let is_address = regex!(r"_(URL|URI|DSN|HOST)$").is_match(name) && facts.any_has_word(Role::Test, name);
            // One-word names such as `COLUMNS` belong to the terminal or the system.
            (is_required || is_address) && name.contains('_') && !regex!(r"^(GITHUB|GH|CI|RUNNER)(_|$)").is_match(name)
        }
        _ => true,
    }
}

fn insight(facts: &Facts, Prerequisite { verb, name, file, line, .. }: &Prerequisite, gate: &Gate) -> Option<Insight> {
    let (thing, guide) = (code(name), code(facts.context.main_guide_path()));
    let step = match *verb {
        "starts" => format!("The tests need a running {thing}."),
        "installs" => format!("The tests need {thing} on the `PATH`."),
        "sets" => format!("The tests need {thing} to be set."),
        _ => format!("Run {thing} before the tests."),
    };
    let job = code(&facts.commands.jobs[gate.job].name);
    let insight = INFO
        .insight(
            "prerequisite",
            name,
            format!("CI {verb} {thing} for the tests in its {job} job, and no doc mentions it"),
        )
        .gather(
            "tests",
            "CI sets up {count} things for the tests that no doc mentions",
            "They are {subjects}.",
            format!("List what the tests need in {guide}"),
        )
        .cite(Evidence::setting(file, *line, format!("The {job} job {verb} {thing}")).about(name))
        .cite(facts.quote(&gate.file, gate.line, "", "It then runs these tests")?)
        .impact(if *verb == "starts" { 6 } else { 5 }, "It stands between a fresh checkout and a passing test run.")
        .effort(2, "A line or two.")
        .action(
            ActionType::AddDocs,
            format!("Say in {guide} that the tests need {thing}"),
            "Give the command that provides it, beside the test command.",
        )
        .example_fix(step);
    Some(insight)
}
