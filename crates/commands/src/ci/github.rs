//! GitHub Actions, with local composite actions and reusable workflows.

use std::collections::HashMap;
use std::rc::Rc;

use apex_files::Files;
use apex_files::formats::{entries, items, strings};
use apex_model::limits::Budget;
use apex_model::{Skipped, path, regex};
use serde_json::Value;

use super::job::{Job, Step};
use super::workflow::{Workflow, weight};

/// Deeper than real actions nest; it also ends a cycle.
const DEEPEST_ACTION: usize = 3;

pub fn workflows(files: &Files, skipped: &mut Vec<Skipped>) -> Vec<Workflow> {
    let is_workflow = |file: &&str| regex!(r"^\.github/workflows/[^/]+\.ya?ml$").is_match(file);
    let paths = files.under(".github/workflows").iter().map(|file| file.path.as_str()).filter(is_workflow);
    paths.filter_map(|file| Workflow::read(files, file, skipped)).collect()
}

pub fn jobs(files: &Files, workflows: &[Workflow], skipped: &mut Vec<Skipped>) -> Vec<Job> {
    let mut gating: Vec<&str> = workflows
        .iter()
        .filter(|workflow| runs_on_changes(&workflow.data["on"]))
        .map(|workflow| &*workflow.file)
        .collect();
    let mut next = 0;
    while let Some(caller) = gating.get(next).and_then(|file| workflows.iter().find(|workflow| workflow.file == *file))
    {
        let called = entries(&caller.data["jobs"])
            .filter(|(_, job)| can_fail_a_change(job))
            .filter_map(|(_, job)| job["uses"].as_str()?.strip_prefix("./"));
        let called: Vec<&str> = called
            .filter(|file| !gating.contains(file) && workflows.iter().any(|workflow| workflow.file == *file))
            .collect();
        gating.extend(called);
        next += 1;
    }

    let (mut jobs, mut actions) = (Vec::new(), HashMap::new());
    for workflow in workflows {
        let is_gating = gating.contains(&workflow.file.as_str());
        jobs.extend(workflow.within_budget(skipped, |budget, skipped| {
            Reader { files, budget, skipped, actions: &mut actions }.jobs(workflow, is_gating)
        }));
    }
    jobs
}

struct Reader<'a> {
    files: &'a Files,
    budget: &'a Budget,
    skipped: &'a mut Vec<Skipped>,
    /// The local actions that have been read, by folder.
    actions: &'a mut HashMap<String, Option<Rc<Workflow>>>,
}

fn runs_on_changes(on: &Value) -> bool {
    let events: Vec<&str> = strings(on).chain(entries(on).map(|(event, _)| event)).collect();
    let only_tags = !on["push"]["tags"].is_null() && on["push"]["branches"].is_null();
    let only_closed = strings(&on["pull_request"]["types"]).next().is_some()
        && !strings(&on["pull_request"]["types"]).any(|kind| kind == "synchronize");
    let on_every_branch =
        on["push"]["branches"].is_null() || strings(&on["push"]["branches"]).any(|branch| branch.starts_with('*'));
    events.iter().any(|event| match *event {
        "pull_request" => !only_closed,
        "merge_group" => true,
        "push" => !only_tags && on_every_branch,
        _ => false,
    })
}

pub(super) fn can_fail_a_change(job_or_step: &Value) -> bool {
    let condition = job_or_step["if"].as_str().unwrap_or("");
    let is_elsewhere = regex!(r"event_name *== *'(push|schedule|release|workflow_dispatch)'|event_name *!= *'pull_request'|refs/tags|ref *== *'refs/heads|failure\(\)|labels").is_match(condition);
    let may_fail = !matches!(job_or_step["continue-on-error"], Value::Null | Value::Bool(false));
    job_or_step["if"] != false
        && !may_fail
        && (!is_elsewhere || condition.contains("||") || condition.contains("!contains"))
}

impl Reader<'_> {
    fn jobs(&mut self, workflow: &Workflow, is_gating: bool) -> Vec<Job> {
        let on = &workflow.data["on"];
        let filter = ["pull_request", "push"].iter().map(|event| &on[event]).find(|event| !event.is_null());
        let globs = |key: &str| filter.iter().flat_map(|event| strings(&event[key])).map(str::to_owned).collect();
        let read = |(name, job): (&str, &Value)| {
            let variables = [workflow.variables(&workflow.data["env"]), workflow.variables(&job["env"])].concat();
            self.budget.spend(weight(&variables)).then_some(())?;

            let folder =
                [job, &workflow.data].iter().find_map(|level| level["defaults"]["run"]["working-directory"].as_str());
            let services = entries(&job["services"]).filter_map(|(_, service)| workflow.service(service, "image"));
            Some(Job {
                file: workflow.file.clone(),
                name: name.to_owned(),
                title: job["name"].as_str().unwrap_or(name).to_owned(),
                is_gate: is_gating && can_fail_a_change(job) && !mends_by_itself(job),
                paths: globs("paths"),
                paths_ignored: globs("paths-ignore"),
                is_on_windows: strings(&job["runs-on"]).any(|runner| runner.starts_with("windows")),
                services: services.take_while(|_| self.budget.spend(1)).collect(),
                variables,
                steps: self.steps(workflow, &job["steps"], folder.unwrap_or(""), 0),
            })
        };
        entries(&workflow.data["jobs"]).map_while(read).collect()
    }

    fn steps(&mut self, workflow: &Workflow, list: &Value, folder: &str, depth: usize) -> Vec<Step> {
        let (mut found, budget) = (Vec::new(), self.budget);
        for (position, step) in items(list).iter().enumerate().take_while(|_| budget.spend(1)) {
            let first = found.len();
            if step["run"].is_string() {
                found.push(workflow.script_step(
                    self.files,
                    &step["run"],
                    step["working-directory"].as_str().unwrap_or(folder),
                ));
            } else if let Some(action) = step["uses"].as_str() {
                let (file, line, inputs) =
                    (workflow.file.clone(), workflow.data.lines(&step["uses"]).value, step["with"].clone());
                found.push(Step { file, line, action: Some(action.to_owned()), inputs, ..Step::default() });
                if let Some(inner) = self.local_action(action).filter(|_| depth < DEEPEST_ACTION) {
                    found.extend(self.steps(&inner, &inner.data["runs"]["steps"], "", depth + 1));
                }
            }
            let variables = workflow.variables(&step["env"]);
            for added in found[first..].iter_mut().take_while(|_| budget.spend(weight(&variables) - 1)) {
                added.position = position;
                if added.name.is_empty() {
                    step["name"].as_str().unwrap_or("").clone_into(&mut added.name);
                }
                added.may_fail |= !can_fail_a_change(step);
                added.is_conditional |= !step["if"].is_null();
                added.variables.extend(variables.clone());
            }
        }
        found
    }

    fn local_action(&mut self, action: &str) -> Option<Rc<Workflow>> {
        let folder = path::join("", action.strip_prefix("./")?)?;
        let mut definitions = ["action.yml", "action.yaml"].map(|name| path::child(&folder, name)).into_iter();
        let read = || definitions.find_map(|file| Workflow::read(self.files, &file, self.skipped)).map(Rc::new);
        let action = self.actions.entry(folder).or_insert_with(read).clone()?;
        // Its steps are copied for each use.
        self.budget.spend(action.content.len() / 4096).then_some(action)
    }
}

/// Such a job commits what its formatters change.
fn mends_by_itself(job: &Value) -> bool {
    let mut actions = items(&job["steps"]).iter().filter_map(|step| step["uses"].as_str());
    actions.any(|action| {
        regex!(r"^(autofix-ci/action|stefanzweifel/git-auto-commit-action|EndBug/add-and-commit)").is_match(action)
    })
}
