//! Well-known checking tools: how each is started, and what it is for.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::shell::Call;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Test,
    Lint,
    Types,
    Format,
    /// Regenerates files, and fails if they differ from what is committed.
    Freshness,
    /// A check of the repository's own making, or by a tool that apex does not know.
    Other,
}

impl Purpose {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Test => "test run",
            Self::Lint => "lint check",
            Self::Types => "type check",
            Self::Format => "format check",
            Self::Freshness => "check of generated files",
            Self::Other => "check",
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Tool {
    /// The program, and its subcommand where it has several jobs.
    pub command: &'static str,
    pub purpose: Purpose,
    /// Tools that share this do one job for one language, so a project picks one of them.
    pub job: &'static str,
    /// The GitHub Action that runs it.
    pub action: &'static str,
}

macro_rules! tools {
    ($($purpose:ident $job:literal: $($command:literal $(by $action:literal)?),+;)+) => {
        pub const TOOLS: &[Tool] = &[$($(
            Tool { command: $command, purpose: Purpose::$purpose, job: $job, action: concat!("" $(, $action)?) },
        )+)+];
    };
}

tools! {
    Test "JavaScript test runner": "jest", "vitest", "mocha", "ava", "jasmine";
    Test "PHP test runner": "pest", "phpunit";
    Test "": "pytest", "unittest", "cargo test", "cargo nextest", "cargo llvm-cov", "cargo insta", "go test", "gotestsum", "rspec",
        "rails test", "rake test", "rake spec", "bun test", "deno test", "node --test", "playwright test", "cypress run", "karma", "ng test",
        "gradle test", "gradle check", "gradle build", "mvn test", "mvn verify", "dotnet test", "swift test", "xcodebuild test", "ctest",
        "meson test", "bazel test", "mix test", "sbt test", "flutter test", "dart test", "zig test", "bats", "tox", "nox", "hatch test",
        "php test", "python test", "python3 test", "manage.py test", "react-scripts test", "stack test", "cabal test";
    Lint "JavaScript linter": "eslint", "biome", "oxlint", "tslint", "xo", "standard";
    Lint "Python linter": "ruff check" by "astral-sh/ruff-action", "flake8", "pylint";
    Lint "Ruby linter": "rubocop", "standardrb";
    Lint "": "cargo clippy", "cargo doc", "golangci-lint" by "golangci/golangci-lint-action", "go vet", "staticcheck" by "dominikh/staticcheck-action",
        "deno lint", "next lint", "stylelint", "knip", "ktlint", "detekt", "gradle detekt", "gradle apiCheck", "swiftlint", "clang-tidy",
        "cppcheck", "phpcs", "mix credo", "dart analyze", "flutter analyze", "cargo shear", "cargo machete", "pre-commit run" by "pre-commit/action",
        "prek run" by "j178/prek-action", "shellcheck", "ultracite", "ng lint", "typos" by "crate-ci/typos", "codespell" by "codespell-project/actions-codespell",
        "cspell" by "streetsidesoftware/cspell-action", "markdownlint", "markdownlint-cli2" by "DavidAnson/markdownlint-cli2-action", "brakeman", "erb_lint", "erblint",
        "haml-lint", "i18n-tasks", "buf lint", "yamllint", "reuse lint" by "fsfe/reuse-action", "deptry", "vulture", "bandit", "lint-imports", "syncpack", "sherif",
        "publint", "depcruise", "gradle lint", "gradle ktlintCheck", "gradle checkstyleMain", "rector", "swift-format", "sqlfluff";
    Types "Python type checker": "mypy", "pyright", "basedpyright", "ty check", "pyrefly";
    Types "": "tsc", "tsgo", "vue-tsc", "svelte-check", "deno check", "phpstan", "psalm", "srb tc", "steep check";
    Format "JavaScript formatter": "prettier", "oxfmt", "dprint";
    Format "Python formatter": "ruff format", "black" by "psf/black", "yapf";
    Format "": "cargo fmt", "rustfmt", "gofmt", "gofumpt", "goimports", "go fmt", "deno fmt", "isort", "pint", "php-cs-fixer", "clang-format",
        "gradle spotlessCheck", "gradle spotlessApply", "mvn spotless:check", "dotnet format", "swiftformat", "mix format", "dart format", "stylua";
}

/// Each call is looked up many times, and a walk of the whole table was a fifth of some scans.
static BY_PROGRAM: LazyLock<HashMap<&str, Vec<&Tool>>> = LazyLock::new(|| {
    let mut tools: HashMap<&str, Vec<&Tool>> = HashMap::default();
    for tool in TOOLS {
        tools.entry(tool.command.split(' ').next().unwrap_or(tool.command)).or_default().push(tool);
    }
    tools
});

impl Tool {
    pub fn of(call: &Call) -> Option<&'static Self> {
        let program = match call.program() {
            "gradlew" => "gradle",
            "mvnw" => "mvn",
            program => program,
        };
        let arguments = call.arguments();
        let is_query =
            arguments.iter().any(|word| matches!(word.as_str(), "--version" | "--help" | "version" | "install"))
                || program == "cargo" && arguments.iter().any(|word| matches!(word.as_str(), "clean" | "report"));
        let has = |wanted: &str| match program {
            // These take any number of tasks, each perhaps with a project before it.
            "gradle" | "mvn" => arguments.iter().any(|word| word == wanted || word.ends_with(&format!(":{wanted}"))),
            _ if wanted.starts_with('-') => arguments.iter().any(|word| word == wanted),
            // `php artisan test` and `python manage.py test`.
            "php" | "python" | "python3" => arguments.get(1).is_some_and(|word| word == wanted),
            _ => arguments.iter().find(|word| !word.starts_with(['-', '+'])).is_some_and(|word| word == wanted),
        };
        let mut candidates = Self::by_program(program).iter().copied().filter(|_| !is_query || program == "mvn");
        candidates.find(|tool| tool.subcommand().is_none_or(has))
    }

    /// Those that `program` starts.
    pub fn by_program(program: &str) -> &'static [&'static Self] {
        BY_PROGRAM.get(program).map_or(&[], Vec::as_slice)
    }

    pub fn subcommand(&self) -> Option<&'static str> {
        self.command.split_once(' ').map(|(_, subcommand)| subcommand)
    }

    pub fn of_action(action: &str) -> Option<&'static Self> {
        TOOLS.iter().find(|tool| !tool.action.is_empty() && action.split('@').next() == Some(tool.action))
    }

    /// Formatters of one language stand in for each other, and golangci-lint runs Go's other checkers.
    pub fn stands_in_for(&self, other: &Self) -> bool {
        // ruff has one subcommand that formats, and one that lints.
        self.name() == other.name() && self.purpose == other.purpose
            || self.purpose == Purpose::Format && other.purpose == Purpose::Format && self.job == other.job
            || self.command == "ultracite" && other.command == "biome"
            || matches!(self.command, "gradle check" | "gradle build") && other.command.starts_with("gradle ")
            || self.command.starts_with("cargo ")
                && other.command.starts_with("cargo ")
                && self.purpose == Purpose::Test
                && other.purpose == Purpose::Test
            || matches!((self.command, other.command), ("go test", "gotestsum") | ("gotestsum", "go test"))
            || self.command == "golangci-lint" && matches!(other.command, "go vet" | "staticcheck" | "gofmt")
    }

    /// The word by which prose would name it: `clippy`, `ruff`.
    pub fn name(&self) -> &'static str {
        match self.command.split_once(' ') {
            Some(("cargo" | "gradle" | "mix", own))
                if !matches!(own, "test" | "fmt" | "format" | "check" | "build" | "doc") =>
            {
                own
            }
            Some((
                program
                @ ("ruff" | "ty" | "pre-commit" | "prek" | "playwright" | "cypress" | "srb" | "steep" | "reuse"),
                _,
            )) => program,
            _ => self.command,
        }
    }
}
