//! The checks of CI that some files meet, as commands for a person's machine.

use apex_files::{Files, Role, is_code, role_by_path};
use apex_model::{Runner, path, regex};

use crate::ci::gate::Gate;
use crate::ci::job::Job;
use crate::commands::Commands;
use crate::reach::Reach;
use crate::shell::{calls, in_folder};
use crate::tools::{Purpose, Tool};

/// For each ecosystem, the programs of its checking tools, and the endings of the files that bear on them.
const READS: [(&str, &str); 13] = [
    (
        "jest vitest mocha ava jasmine bun deno node playwright cypress karma ng react-scripts eslint oxlint tslint xo \
         standard next knip publint depcruise tsc tsgo vue-tsc svelte-check",
        ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro .snap package.json tsconfig.json -lock.yaml -lock.json yarn.lock",
    ),
    ("biome ultracite oxfmt", ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro .json .jsonc .css"),
    ("prettier", ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .json .css .scss .html .md .mdx .yml .yaml"),
    (
        "pytest unittest tox nox hatch python python3 manage.py ruff flake8 pylint deptry vulture bandit lint-imports mypy \
         pyright basedpyright ty pyrefly black yapf isort",
        ".py .pyi .ipynb pyproject.toml uv.lock poetry.lock",
    ),
    ("cargo rustfmt", ".rs .snap Cargo.toml Cargo.lock"),
    ("go gotestsum golangci-lint staticcheck gofmt gofumpt goimports", ".go go.mod go.sum"),
    (
        "rspec rails rake rubocop standardrb brakeman erb_lint erblint srb steep",
        ".rb .rake .erb .rbs .gemspec Gemfile Gemfile.lock",
    ),
    ("pest phpunit php phpcs rector phpstan psalm pint php-cs-fixer", ".php composer.json composer.lock"),
    ("gradle mvn sbt ktlint detekt", ".java .kt .kts .scala .groovy .gradle .xml .api .versions.toml"),
    ("dotnet", ".cs .fs .csproj .props .sln"),
    ("shellcheck", ".sh .bash"),
    ("markdownlint markdownlint-cli2", ".md"),
    ("stylelint", ".css .scss .less .vue"),
];

/// The names under which a repository offers a check that CI runs in a form of its own.
const USUAL_TASKS: [&str; 9] =
    ["test", "tests", "lint", "typecheck", "type-check", "check-types", "format:check", "fmt-check", "check"];

pub struct Check<'a> {
    pub gate: &'a Gate,
    /// What to type, and in which folder. `None` if it works only in CI.
    pub local: Option<(String, &'a str)>,
    /// The first of the files that it checks.
    pub file: &'a str,
}

impl Commands {
    /// Each check once, the quickest kinds first.
    pub fn checks_met_by<'a>(&'a self, files: &Files, changed: &[&'a str]) -> Vec<Check<'a>> {
        let started: Vec<Vec<&str>> = self.jobs.iter().map(|job| starting(job, changed)).collect();
        let mut found: Vec<Check> = Vec::new();
        let mut gates: Vec<&Gate> = self.gates.iter().collect();
        // Of several runs of one tool, the plainest stands for the rest.
        gates.sort_by_cached_key(|gate| (!gate.is_portable(), self.is_slow(gate), gate.command.len()));
        for gate in gates {
            let is_met = |file: &&&str| path::is_within(file, &gate.area) && bears_on(gate, file);
            let Some(file) = started[gate.job].iter().find(is_met) else { continue };
            let is_alike = |known: &Check| {
                let has_its_tasks = gate.reach.through.is_subset(&known.gate.reach.through);
                known.gate.local_command() == gate.local_command()
                    || gate.tool.is_some()
                        && known.gate.tool == gate.tool
                        && known.gate.area == gate.area
                        && has_its_tasks
            };
            if !found.iter().any(is_alike) {
                let local = self.local_form(files, gate);
                if local.is_none() || found.iter().all(|known| known.local != local) {
                    found.push(Check { gate, local, file });
                }
            }
        }
        let order = [Purpose::Freshness, Purpose::Format, Purpose::Lint, Purpose::Types, Purpose::Other, Purpose::Test];
        let place = |gate: &Gate| order.iter().position(|purpose| *purpose == gate.purpose);
        found.sort_by_cached_key(|Check { gate, .. }| (self.is_slow(gate), place(gate), gate.job, gate.line));
        found
    }

    /// Whether it is a suite that people run only on request.
    pub fn is_slow(&self, gate: &Gate) -> bool {
        let job = &self.jobs[gate.job];
        let is_slow = regex!(
            r"(?i)e2e|end.to.end|smoke|playwright|cypress|system|bench|eval|acceptance|conformance|compat|fuzz|docker|example|install"
        );
        let texts = [&gate.command, &job.name, &job.file, &job.steps[gate.step].name].map(String::as_str);
        let mut texts = texts.into_iter().chain(gate.tool.map(|tool| tool.command));
        gate.purpose == Purpose::Test && texts.any(|text| is_slow.is_match(text))
    }

    /// CI's own command, or else a task of the repository that runs the same tool.
    fn local_form<'a>(&'a self, files: &Files, gate: &'a Gate) -> Option<(String, &'a str)> {
        if gate.is_portable() && gate.has_its_inputs(files) {
            return Some((gate.command_in_folder(), &gate.folder));
        }
        let near = self.own().filter(|own| own.runner != Runner::PreCommit && path::is_within(&gate.area, &own.folder));
        let mut tasks = near.flat_map(|own| USUAL_TASKS.iter().filter_map(move |name| Some((own, own.task(name)?))));
        tasks.find_map(|(manifest, task)| {
            let command = self.command_for(files, manifest, &task.name);
            let reach = self.reach(files, calls(&command).into_iter().map(|call| (call, String::new())));
            let typed = command.strip_prefix(&in_folder(&manifest.folder, ""))?;
            reach.runs(&Reach::default(), gate.tool).then(|| (typed.to_owned(), manifest.folder.as_str()))
        })
    }
}

/// Those of the files for which the job runs.
fn starting<'a>(job: &Job, changed: &[&'a str]) -> Vec<&'a str> {
    // The last glob that matches decides.
    let selector = |globs: &[String]| {
        let compile = |glob: &String| {
            Some((!glob.starts_with('!'), path::glob(&glob.trim_start_matches('!').replace("**.", "**/*."))?))
        };
        let globs: Vec<_> = globs.iter().filter(|_| job.is_gate).filter_map(compile).collect();
        move |file: &str| globs.iter().rfind(|(_, glob)| glob.is_match(file)).is_some_and(|(selects, _)| *selects)
    };
    let (is_selected, is_ignored) = (selector(&job.paths), selector(&job.paths_ignored));
    changed.iter().copied().filter(|file| (job.paths.is_empty() || is_selected(file)) && !is_ignored(file)).collect()
}

/// Whether the check's result can depend on the file.
fn bears_on(gate: &Gate, file: &str) -> bool {
    let program = |tool: &Tool| tool.command.split(' ').next().unwrap_or(tool.command);
    let endings = gate.tool.map(program).and_then(|program| {
        READS.iter().find(|(programs, _)| programs.split_whitespace().any(|own| own == program)).map(|(_, own)| own)
    });
    let role = role_by_path(file);
    // Tests read data too, and tools their own settings.
    let is_test_data = gate.purpose == Purpose::Test && !is_code(file) && role != Role::Doc && !file.starts_with('.');
    let is_its_settings =
        gate.tool.is_some_and(|tool| path::name(file).contains(tool.name().trim_end_matches("-lint")));
    match endings {
        _ if is_test_data || is_its_settings => true,
        Some(endings) => endings.split_whitespace().any(|ending| file.ends_with(ending)),
        None if gate.purpose == Purpose::Test => is_code(file),
        None => {
            role != Role::Doc
                || gate.tool.is_some()
                || regex!(r"doc|md|markdown|link|spell|format").is_match(&gate.command)
        }
    }
}
