//! GitLab CI, with local includes and `extends`.

use apex_files::Files;
use apex_files::formats::{entries, items, strings};
use apex_model::Skipped;
use apex_model::limits::Budget;
use serde_json::Value;

use super::job::Job;
use super::source::{Source, keys, weight};

/// GitLab's own limits.
const MOST_INCLUDES: usize = 150;
const DEEPEST_EXTENDS: usize = 11;

const NOT_JOBS: [&str; 10] = [
    "default",
    "include",
    "stages",
    "variables",
    "workflow",
    "image",
    "services",
    "cache",
    "before_script",
    "after_script",
];

pub fn jobs(files: &Files, skipped: &mut Vec<Skipped>) -> Vec<Job> {
    let mut sources: Vec<Source> = Vec::new();
    let mut pending = vec![".gitlab-ci.yml".to_owned()];
    while let Some(file) = pending.pop().filter(|_| sources.len() < MOST_INCLUDES) {
        let is_new = !sources.iter().any(|source| source.file == file);
        if let Some(source) = is_new.then(|| Source::read(files, &file, skipped)).flatten() {
            let local = items(&source.data["include"])
                .iter()
                .filter_map(|include| include.as_str().or(include["local"].as_str()));
            pending.extend(local.map(|file| file.trim_start_matches('/').to_owned()));
            sources.push(source);
        }
    }
    let read = |source: &Source| {
        source.within_budget(skipped, |budget, _| {
            let names = entries(&source.data)
                .map(|(name, _)| name)
                .filter(|name| !name.starts_with('.') && !NOT_JOBS.contains(name));
            let jobs = names.map(|name| job(files, budget, &sources, source, name));
            jobs.take_while(|job| budget.spend(weight(&job.variables))).collect()
        })
    };
    sources.iter().flat_map(read).collect()
}

fn job(files: &Files, budget: &Budget, sources: &[Source], home: &Source, name: &str) -> Job {
    let defined = |name: &str| {
        sources.iter().find(|source| source.data[name].is_object()).map(|source| (source, &source.data[name]))
    };
    let extended =
        std::iter::successors(Some((home, &home.data[name])), |(_, job)| defined(strings(&job["extends"]).last()?));
    let layers: Vec<(&Source, &Value)> =
        extended.take(DEEPEST_EXTENDS).chain(defined("default")).chain([(&sources[0], &sources[0].data)]).collect();
    let field = |key: &str| {
        layers
            .iter()
            .map(|(source, job)| (*source, &job[key]))
            .find(|(_, value)| !value.is_null())
            .unwrap_or((home, &Value::Null))
    };

    let scripts = [field("before_script"), field("script")].into_iter();
    let lines =
        scripts.flat_map(|(source, script)| items(script).iter().flat_map(strings).map(move |line| (source, line)));
    let (services_source, services) = field("services");
    let images = items(services).iter().filter_map(|service| service.as_str().or(service["name"].as_str()));
    let only: Vec<&str> = strings(field("only").1).collect();
    Job {
        file: services_source.file.clone(),
        name: name.to_owned(),
        is_gate: *field("allow_failure").1 != true
            && *field("when").1 != "manual"
            && (only.is_empty() || only.iter().any(|refs| matches!(*refs, "merge_requests" | "branches"))),
        is_conditional: !field("rules").1.is_null(),
        is_on_windows: false,
        services: images
            .take_while(|_| budget.spend(1))
            .map(|image| (image.to_owned(), services_source.locate(image)))
            .collect(),
        variables: layers.iter().flat_map(|(_, job)| keys(&job["variables"])).collect(),
        steps: lines
            .take_while(|_| budget.spend(1))
            .map(|(source, line)| source.script_step(files, line, ""))
            .collect(),
    }
}
