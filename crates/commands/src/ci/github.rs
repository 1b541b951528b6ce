//! GitHub Actions, with local composite actions and reusable workflows.

use apex_files::Files;
use apex_files::formats::{entries, items, strings};
use apex_model::limits::Budget;
use apex_model::{Skipped, path, regex};
use serde_json::Value;

use super::job::{Job, Step};
use super::source::{Source, keys, weight};

/// Deeper than real actions nest; it also ends a cycle.
const DEEPEST_ACTION: usize = 3;

pub fn jobs(files: &Files, skipped: &mut Vec<Skipped>) -> Vec<Job> {
    let is_workflow = |file: &&str| regex!(r"^\.github/workflows/[^/]+\.ya?ml$").is_match(file);
    let paths = files.under(".github/workflows").iter().map(|file| file.path.as_str()).filter(is_workflow);
    let workflows: Vec<Source> = paths.filter_map(|file| Source::read(files, file, skipped)).collect();

    let mut gating: Vec<&str> =
        workflows.iter().filter(|source| runs_on_changes(&source.data["on"])).map(|source| &*source.file).collect();
    let mut next = 0;
    while let Some(caller) = gating.get(next).and_then(|file| workflows.iter().find(|source| source.file == *file)) {
        let called = entries(&caller.data["jobs"])
            .filter(|(_, job)| can_fail_a_change(job))
            .filter_map(|(_, job)| job["uses"].as_str()?.strip_prefix("./"));
        let called: Vec<&str> = called
            .filter(|file| !gating.contains(file) && workflows.iter().any(|source| source.file == *file))
            .collect();
        gating.extend(called);
        next += 1;
    }

    let mut jobs = Vec::new();
    for source in &workflows {
        let is_gating = gating.contains(&source.file.as_str());
        jobs.extend(
            source.within_budget(skipped, |budget, skipped| Reader { files, budget, skipped }.jobs(source, is_gating)),
        );
    }
    jobs
}

struct Reader<'a> {
    files: &'a Files,
    budget: &'a Budget,
    skipped: &'a mut Vec<Skipped>,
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

fn can_fail_a_change(job_or_step: &Value) -> bool {
    let condition = job_or_step["if"].as_str().unwrap_or("");
    let is_elsewhere = regex!(r"event_name *== *'(push|schedule|release|workflow_dispatch)'|event_name *!= *'pull_request'|refs/tags|ref *== *'refs/heads|failure\(\)|labels").is_match(condition);
    let may_fail = !matches!(job_or_step["continue-on-error"], Value::Null | Value::Bool(false));
    job_or_step["if"] != false
        && !may_fail
        && (!is_elsewhere || condition.contains("||") || condition.contains("!contains"))
}

impl Reader<'_> {
    fn jobs(&mut self, source: &Source, is_gating: bool) -> Vec<Job> {
        let on = &source.data["on"];
        let is_filtered = ["pull_request", "push"].iter().any(|event| !on[event]["paths"].is_null());
        let read = |(name, job): (&str, &Value)| {
            let variables = [keys(&source.data["env"]), keys(&job["env"])].concat();
            self.budget.spend(weight(&variables)).then_some(())?;
            source.locate(&format!("{name}:"));
            let folder =
                [job, &source.data].iter().find_map(|level| level["defaults"]["run"]["working-directory"].as_str());
            let images =
                entries(&job["services"]).filter_map(|(_, service)| service["image"].as_str().or(service.as_str()));
            Some(Job {
                file: source.file.clone(),
                name: name.to_owned(),
                is_gate: is_gating && can_fail_a_change(job),
                is_conditional: is_filtered || !job["if"].is_null(),
                is_on_windows: strings(&job["runs-on"]).any(|runner| runner.starts_with("windows")),
                services: images
                    .take_while(|_| self.budget.spend(1))
                    .map(|image| (image.to_owned(), source.locate(image)))
                    .collect(),
                variables,
                steps: self.steps(source, &job["steps"], folder.unwrap_or(""), 0),
            })
        };
        entries(&source.data["jobs"]).map_while(read).collect()
    }

    fn steps(&mut self, source: &Source, list: &Value, folder: &str, depth: usize) -> Vec<Step> {
        let (mut found, budget) = (Vec::new(), self.budget);
        for step in items(list).iter().take_while(|_| budget.spend(1)) {
            let first = found.len();
            if let Some(script) = step["run"].as_str() {
                found.push(source.script_step(
                    self.files,
                    script,
                    step["working-directory"].as_str().unwrap_or(folder),
                ));
            } else if let Some(action) = step["uses"].as_str() {
                let (file, line, inputs) = (source.file.clone(), source.locate(action), step["with"].clone());
                found.push(Step { file, line, action: Some(action.to_owned()), inputs, ..Step::default() });
                if let Some(inner) = self.local_action(action).filter(|_| depth < DEEPEST_ACTION) {
                    found.extend(self.steps(&inner, &inner.data["runs"]["steps"], "", depth + 1));
                }
            }
            let variables = keys(&step["env"]);
            for added in found[first..].iter_mut().take_while(|_| budget.spend(weight(&variables) - 1)) {
                added.may_fail |= !can_fail_a_change(step);
                added.is_conditional |= !step["if"].is_null();
                added.variables.extend(variables.clone());
            }
        }
        found
    }

    fn local_action(&mut self, action: &str) -> Option<Source> {
        let folder = path::join("", action.strip_prefix("./")?)?;
        let mut definitions = ["action.yml", "action.yaml"].into_iter().map(|name| path::child(&folder, name));
        let source = definitions.find_map(|file| Source::read(self.files, &file, self.skipped))?;
        // It is read again for each use.
        self.budget.spend(source.content.len() / 4096).then_some(source)
    }
}
