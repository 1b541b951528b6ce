//! The programs that run a repository's tasks, and the files that each one reads.

use apex_model::regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Runner {
    Make,
    Just,
    Task,
    Mise,
    Node,
    Deno,
    Composer,
    Rake,
    Tox,
    Nox,
    Python,
    Cargo,
    Gradle,
    Maven,
    PreCommit,
}

impl Runner {
    /// What stands before a task's name on the command line.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Make => "make",
            Self::Just => "just",
            Self::Task => "task",
            Self::Mise => "mise run",
            Self::Node => "npm run",
            Self::Deno => "deno task",
            Self::Composer => "composer run",
            Self::Rake => "bundle exec rake",
            Self::Tox => "tox -e",
            Self::Nox => "nox -s",
            Self::Python => "uv run",
            Self::Cargo => "cargo",
            Self::Gradle => "./gradlew",
            Self::Maven => "mvn -P",
            Self::PreCommit => "pre-commit run",
        }
    }

    /// The runners that read `file`, each with the folder that it serves.
    pub fn of_file(file: &str) -> Vec<(Self, &str)> {
        let patterns = [
            (Self::Node, regex!(r"^(.*/)?package\.json$")),
            (Self::Deno, regex!(r"^(.*/)?deno\.jsonc?$")),
            (Self::Composer, regex!(r"^(.*/)?composer\.json$")),
            (Self::Cargo, regex!(r"^(.*/)?(?:Cargo\.toml|\.cargo/config(?:\.toml)?)$")),
            (Self::Make, regex!(r"^(.*/)?(?:GNUm|M|m)akefile$")),
            (Self::Just, regex!(r"^(.*/)?\.?[jJ]ustfile$")),
            (Self::Task, regex!(r"^(.*/)?[tT]askfile(?:\.dist)?\.ya?ml$")),
            (Self::Mise, regex!(r"^(.*?/)??(?:\.config/)?\.?mise(?:/config|/conf\.d/[^/]+)?(?:\.[a-z]+)?\.toml$")),
            (Self::Python, regex!(r"^(.*/)?pyproject\.toml$")),
            (Self::Tox, regex!(r"^(.*/)?(?:tox\.ini|tox\.toml|pyproject\.toml)$")),
            (Self::Nox, regex!(r"^(.*/)?noxfile\.py$")),
            (Self::Rake, regex!(r"^(.*/)?Rakefile$")),
            (Self::Gradle, regex!(r"^(.*/)?(?:settings|build)\.gradle(?:\.kts)?$")),
            (Self::Maven, regex!(r"^(.*/)?pom\.xml$")),
            (Self::PreCommit, regex!(r"^(.*/)?\.pre-commit-config\.ya?ml$")),
        ];
        let matching = patterns.into_iter().filter(|(_, pattern)| pattern.is_match(file));
        matching
            .filter_map(|(runner, pattern)| {
                Some((
                    runner,
                    pattern.captures(file)?.get(1).map_or("", |folder| folder.as_str().trim_end_matches('/')),
                ))
            })
            .collect()
    }
}
