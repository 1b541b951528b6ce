use apex_commands::Manifest;
use apex_model::Runner;
use apex_model::rule::prelude::*;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "unpinned-environment",
    subcategory: Subcategory::Unreproducible,
    summary: "An application declares dependencies and has no lockfile. A mark by default.",
    why: "Each fresh install gets other versions, so an agent meets failures that nobody else has.",
    example: "The application in `package.json` has no lockfile",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    let at_root =
        facts.commands.own().filter(|manifest| manifest.folder.is_empty() && !manifest.dependencies.is_empty());
    at_root.filter_map(|manifest| problem(facts, manifest)).collect()
}

/// For an application, why it is taken for one, its possible lockfiles, and the command that writes one, where the
/// project has chosen a tool. Libraries rightly have none.
fn application(facts: &Facts, manifest: &Manifest) -> Option<(&'static str, &'static [&'static str], Option<String>)> {
    let (files, data) = (facts.files, facts.files.data(&manifest.file));
    let is_chosen = |manager: &&str| data["packageManager"].as_str().is_some_and(|chosen| chosen.starts_with(manager));
    match manifest.runner {
        Runner::Node
            if manifest.task("start").or(manifest.task("dev")).is_some()
                && (data["private"] == true
                    || ["exports", "files", "bin", "types", "peerDependencies"]
                        .iter()
                        .all(|key| data[key].is_null()))
                && data["dependencies"].is_object() =>
        {
            Some((
                "It has a script that starts it, and publishes nothing",
                &[
                    "package-lock.json",
                    "npm-shrinkwrap.json",
                    "pnpm-lock.yaml",
                    "yarn.lock",
                    "bun.lock",
                    "bun.lockb",
                    "deno.lock",
                ],
                Some(format!("{} install", ["pnpm", "yarn", "bun"].into_iter().find(is_chosen).unwrap_or("npm"))),
            ))
        }
        Runner::Cargo if files.exists("src/main.rs") && !files.exists("src/lib.rs") => {
            Some(("It builds only a binary", &["Cargo.lock"], Some("cargo generate-lockfile".to_owned())))
        }
        Runner::Python if files.exists("manage.py") || files.exists("Procfile") => Some((
            "It is deployed, not installed",
            &[
                "uv.lock",
                "poetry.lock",
                "pdm.lock",
                "Pipfile.lock",
                "pylock.toml",
                "requirements.txt",
                "requirements",
                "pixi.lock",
            ],
            ["poetry", "pdm", "uv"]
                .iter()
                .find(|tool| data["tool"][tool].is_object())
                .map(|tool| format!("{tool} lock")),
        )),
        Runner::Composer if data["type"] == "project" => {
            Some(("Its type is `project`", &["composer.lock"], Some("composer update".to_owned())))
        }
        _ => None,
    }
}

fn problem(facts: &Facts, manifest: &Manifest) -> Option<Problem> {
    let (why, lockfiles, command) = application(facts, manifest)
        .filter(|(_, lockfiles, _)| !lockfiles.iter().any(|file| facts.files.exists(file)))?;
    let ignored = if facts.files.is_ignored(lockfiles[0]) { " Take it out of `.gitignore` first." } else { "" };
    let problem = INFO
        .problem("lockfile", &manifest.file, format!("The application in {} has no lockfile", code(&manifest.file)))
        .cite(Evidence::file(&manifest.file, format!("{why}, and nothing locks what its dependencies resolve to")))
        .impact(5, "Every cloud agent starts with a fresh install.")
        .effort(1, "One command.")
        .quiet()
        .action(ActionType::ConfigureTools, "Commit a lockfile", format!("Then have CI install from it.{ignored}"))
        .example_fix(command);
    Some(problem)
}
