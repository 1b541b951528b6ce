//! The files that each runner reads.

use apex_model::{Runner, regex};

/// The runners that read `file`, each with the folder that it serves.
pub fn runners_of(file: &str) -> Vec<(Runner, &str)> {
    let patterns = [
        (Runner::Node, regex!(r"^(.*/)?package\.json$")),
        (Runner::Deno, regex!(r"^(.*/)?deno\.jsonc?$")),
        (Runner::Composer, regex!(r"^(.*/)?composer\.json$")),
        (Runner::Cargo, regex!(r"^(.*/)?(?:Cargo\.toml|\.cargo/config(?:\.toml)?)$")),
        (Runner::Make, regex!(r"^(.*/)?(?:GNUm|M|m)akefile$")),
        (Runner::Just, regex!(r"^(.*/)?\.?[jJ]ustfile$")),
        (Runner::Task, regex!(r"^(.*/)?[tT]askfile(?:\.dist)?\.ya?ml$")),
        (Runner::Mise, regex!(r"^(.*?/)??(?:\.config/)?\.?mise(?:/config|/conf\.d/[^/]+)?(?:\.[a-z]+)?\.toml$")),
        (Runner::Python, regex!(r"^(.*/)?pyproject\.toml$")),
        (Runner::Tox, regex!(r"^(.*/)?(?:tox\.ini|tox\.toml|pyproject\.toml)$")),
        (Runner::Nox, regex!(r"^(.*/)?noxfile\.py$")),
        (Runner::Rake, regex!(r"^(.*/)?Rakefile$")),
        (Runner::Gradle, regex!(r"^(.*/)?(?:settings|build)\.gradle(?:\.kts)?$")),
        (Runner::Maven, regex!(r"^(.*/)?pom\.xml$")),
        (Runner::PreCommit, regex!(r"^(.*/)?\.pre-commit-config\.ya?ml$")),
    ];
    let matching = patterns.into_iter().filter(|(_, pattern)| pattern.is_match(file));
    matching
        .filter_map(|(runner, pattern)| {
            Some((runner, pattern.captures(file)?.get(1).map_or("", |folder| folder.as_str().trim_end_matches('/'))))
        })
        .collect()
}
