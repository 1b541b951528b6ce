//! GitLab CI, with local includes and `extends`.

use apex_files::Files;
use apex_files::formats::{entries, items, strings};
use apex_model::Skipped;
use apex_model::limits::Budget;
use serde_json::Value;

use super::job::Job;
use super::workflow::{Workflow, weight};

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
    let mut workflows: Vec<Workflow> = Vec::new();
    let mut pending = vec![".gitlab-ci.yml".to_owned()];
    while let Some(file) = pending.pop().filter(|_| workflows.len() < MOST_INCLUDES) {
        let is_new = !workflows.iter().any(|workflow| workflow.file == file);
        if let Some(workflow) = is_new.then(|| Workflow::read(files, &file, skipped)).flatten() {
            let local = items(&workflow.data["include"])
                .iter()
                .filter_map(|include| include.as_str().or(include["local"].as_str()));
            pending.extend(local.map(|file| file.trim_start_matches('/').to_owned()));
            workflows.push(workflow);
        }
    }
    let read = |workflow: &Workflow| {
        workflow.within_budget(skipped, |budget, _| {
            let names = entries(&workflow.data)
                .map(|(name, _)| name)
                .filter(|name| !name.starts_with('.') && !NOT_JOBS.contains(name));
            let jobs = names.map(|name| job(files, budget, &workflows, workflow, name));
            jobs.take_while(|job| budget.spend(weight(&job.variables))).collect()
        })
    };
    workflows.iter().flat_map(read).collect()
}

fn job(files: &Files, budget: &Budget, workflows: &[Workflow], home: &Workflow, name: &str) -> Job {
    let defined = |name: &str| {
        workflows
            .iter()
            .find(|workflow| workflow.data[name].is_object())
            .map(|workflow| (workflow, &workflow.data[name]))
    };
    let extended =
        std::iter::successors(Some((home, &home.data[name])), |(_, job)| defined(strings(&job["extends"]).last()?));
    let layers: Vec<(&Workflow, &Value)> = extended
        .take(DEEPEST_EXTENDS)
        .chain(defined("default"))
        .chain([(&workflows[0], &*workflows[0].data)])
        .collect();
    let field = |key: &str| {
        layers
            .iter()
            .map(|(workflow, job)| (*workflow, &job[key]))
            .find(|(_, value)| !value.is_null())
            .unwrap_or((home, &Value::Null))
    };

    let scripts = [field("before_script"), field("script")].into_iter();
    let lines = scripts.flat_map(|(workflow, script)| {
        items(script).iter().flat_map(items).filter(|line| line.is_string()).map(move |line| (workflow, line))
    });
    let (services_file, services) = field("services");
    let services = items(services).iter().filter_map(|service| services_file.service(service, "name"));
    let only: Vec<&str> = strings(field("only").1).collect();
    Job {
        file: home.file.clone(),
        name: name.to_owned(),
        title: name.to_owned(),
        is_gate: *field("allow_failure").1 != true
            && *field("when").1 != "manual"
            && (only.is_empty() || only.iter().any(|refs| matches!(*refs, "merge_requests" | "branches"))),
        paths: items(field("rules").1).iter().flat_map(|rule| strings(&rule["changes"])).map(str::to_owned).collect(),
        paths_ignored: Vec::new(),
        is_on_windows: false,
        services: services.take_while(|_| budget.spend(1)).collect(),
        variables: layers.iter().flat_map(|(workflow, job)| workflow.variables(&job["variables"])).collect(),
        steps: lines
            .take_while(|_| budget.spend(1))
            .map(|(workflow, line)| workflow.script_step(files, line, ""))
            .collect(),
    }
}
