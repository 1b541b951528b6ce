//! The files that each runner reads.

use apex_model::{Runner, path, regex};

/// The runners that read `file`, each with the folder that it serves.
pub fn runners_of(file: &str) -> Vec<(Runner, &str)> {
    let folder = path::parent(file);
    let runners: &[Runner] = match path::name(file) {
        "package.json" => &[Runner::Node],
        "deno.json" | "deno.jsonc" => &[Runner::Deno],
        "composer.json" => &[Runner::Composer],
        "Cargo.toml" => &[Runner::Cargo],
        "config" | "config.toml" if path::name(folder) == ".cargo" => {
            return vec![(Runner::Cargo, path::parent(folder))];
        }
        "GNUmakefile" | "Makefile" | "makefile" => &[Runner::Make],
        "justfile" | "Justfile" | ".justfile" | ".Justfile" => &[Runner::Just],
        "Taskfile.yml" | "Taskfile.yaml" | "Taskfile.dist.yml" | "Taskfile.dist.yaml" => &[Runner::Task],
        "taskfile.yml" | "taskfile.yaml" | "taskfile.dist.yml" | "taskfile.dist.yaml" => &[Runner::Task],
        "pyproject.toml" => &[Runner::Python, Runner::Tox],
        "tox.ini" | "tox.toml" => &[Runner::Tox],
        "noxfile.py" => &[Runner::Nox],
        "Rakefile" => &[Runner::Rake],
        "settings.gradle" | "settings.gradle.kts" | "build.gradle" | "build.gradle.kts" => &[Runner::Gradle],
        "pom.xml" => &[Runner::Maven],
        ".pre-commit-config.yml" | ".pre-commit-config.yaml" => &[Runner::PreCommit],
        _ => return Vec::from_iter(folder_for_mise(file).map(|folder| (Runner::Mise, folder))),
    };
    runners.iter().map(|runner| (*runner, folder)).collect()
}

fn folder_for_mise(file: &str) -> Option<&str> {
    let settings = regex!(r"(^|/)(\.config/)?\.?mise(/config|/conf\.d/[^/]+)?(\.[a-z]+)?\.toml$");
    let found = (file.ends_with(".toml") && file.contains("mise")).then(|| settings.find(file))??;
    Some(&file[..found.start()])
}
