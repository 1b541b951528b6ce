//! Runs the steps of `action.yml` as a runner would. Other people's actions are played by folders.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use apex_files::formats::{self, entries, items};
use apex_model::regex;

use crate::support::{Run, TestRepo};

const ACTION: &str = env!("CARGO_MANIFEST_DIR");

pub fn write_program(file: &Path, script: &str) {
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    // By a child, since a file that this process holds open while another test forks cannot be started.
    let write = ["-c", "printf '#!/bin/sh\\n%s\\n' \"$1\" >\"$2\"", "sh", script, file.to_str().unwrap()];
    assert!(Command::new("sh").args(write).status().unwrap().success());
    std::fs::set_permissions(file, std::fs::Permissions::from_mode(0o755)).unwrap();
}

/// A program that is the binary under test.
pub fn write_apex(file: &Path) {
    write_program(file, &format!("exec '{}' \"$@\"", env!("CARGO_BIN_EXE_apex")));
}

pub struct Runner {
    /// What outlives a job: `caches/` and `artifacts/`, with the stand-in for cargo.
    pub store: TestRepo,
    /// The `github` context, by name.
    pub github: BTreeMap<&'static str, String>,
    run_id: u64,
}

#[derive(Default)]
pub struct Job {
    pub failed_step: Option<String>,
    pub steps: Vec<String>,
    pub log: String,
    pub summary: String,
    pub outputs: BTreeMap<String, String>,
}

impl Runner {
    /// Every address that the steps know is `server`.
    pub fn new(server: &str, token: &str) -> Self {
        let store = TestRepo::without_git();
        write_apex(&store.path().join("built/apex"));
        let build = "echo \"built in $PWD\"; for target; do :; done; mkdir -p \"$target\"; cp -R \"${0%/*}/../built\" \"$target/release\"";
        write_program(&store.path().join("tools/cargo"), build);
        let github = [
            ("api_url", server),
            ("server_url", server),
            ("token", token),
            ("repository", "acme/shop"),
            ("event_name", "schedule"),
            ("ref_name", "main"),
            ("run_attempt", "1"),
            ("action_path", ACTION),
            ("action_repository", "acme/apex"),
            ("action_ref", "main"),
        ];
        Self { store, github: github.into_iter().map(|(name, value)| (name, value.to_owned())).collect(), run_id: 0 }
    }

    pub fn run(&mut self, workspace: &Path, inputs: &[(&str, &str)]) -> Job {
        self.run_id += 1;
        self.github.insert("run_id", self.run_id.to_string());
        let action = formats::yaml(&std::fs::read_to_string(Path::new(ACTION).join("action.yml")).unwrap()).unwrap();
        let mut context: BTreeMap<String, String> =
            self.github.iter().map(|(name, value)| (format!("github.{name}"), value.clone())).collect();
        assert!(inputs.iter().all(|(name, _)| action["inputs"].get(name).is_some()));
        for (name, input) in entries(&action["inputs"]) {
            let given = inputs.iter().find(|(own, _)| *own == name).map(|(_, value)| (*value).to_owned());
            context.insert(
                format!("inputs.{name}"),
                given.unwrap_or_else(|| expand(input["default"].as_str().unwrap(), &context)),
            );
        }
        let temp = self.store.path().join("temp");
        let _ = std::fs::remove_dir_all(&temp);
        self.store.write("temp/summary", "");

        let mut job = Job::default();
        for step in items(&action["runs"]["steps"]) {
            if step["if"].as_str().is_some_and(|condition| evaluate(condition, &context) != "true") {
                continue;
            }
            let id = step["id"].as_str().unwrap();
            let values = |field: &str| -> BTreeMap<String, String> {
                let text =
                    |value: &serde_json::Value| value.as_str().map_or(value.to_string(), |text| expand(text, &context));
                entries(&step[field]).map(|(name, value)| (name.to_owned(), text(value))).collect()
            };
            job.steps.push(id.to_owned());
            let outputs = match step["run"].as_str() {
                None => self.play(step["uses"].as_str().unwrap(), &values("with")),
                Some(script) => {
                    assert!(!script.contains("${{"), "an expression in a script can inject shell");
                    let run = self.shell(script, workspace, values("env"));
                    job.log += &(run.stdout + &run.stderr);
                    job.failed_step = (run.code != 0).then(|| id.to_owned());
                    self.store.read("temp/output")
                }
            };
            let outputs = outputs.lines().map(|line| line.split_once('=').unwrap());
            context.extend(outputs.map(|(name, value)| (format!("steps.{id}.outputs.{name}"), value.to_owned())));
            if job.failed_step.is_some() {
                break;
            }
        }
        let outputs = entries(&action["outputs"])
            .map(|(name, output)| (name.to_owned(), expand(output["value"].as_str().unwrap(), &context)));
        Job { summary: self.store.read("temp/summary"), outputs: outputs.collect(), ..job }
    }

    fn shell(&self, script: &str, workspace: &Path, variables: BTreeMap<String, String>) -> Run {
        let at = |name: &str| self.store.path().join(name);
        self.store.write("temp/output", "");
        let github = self.github.iter().filter(|(name, _)| **name != "token");
        let mut command = Command::new("bash");
        command.args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script]).current_dir(workspace).env_clear();
        command.envs(github.map(|(name, value)| (format!("GITHUB_{}", name.to_uppercase()), value))).envs(variables);
        command.envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64"), ("GIT_CONFIG_NOSYSTEM", "1")]);
        command.envs(
            [
                ("HOME", "temp/home"),
                ("RUNNER_TEMP", "temp"),
                ("GITHUB_OUTPUT", "temp/output"),
                ("GITHUB_STEP_SUMMARY", "temp/summary"),
                ("GITHUB_EVENT_PATH", "event.json"),
            ]
            .map(|(name, file)| (name, at(file))),
        );
        command.env("PATH", format!("{}:{}", at("tools").display(), std::env::var("PATH").unwrap()));
        command.output().unwrap().into()
    }

    /// Returns the step's outputs.
    fn play(&self, action: &str, with: &BTreeMap<String, String>) -> String {
        let (caches, artifacts) = (self.store.path().join("caches"), self.store.path().join("artifacts"));
        match action.split_once('@').unwrap().0 {
            "actions/cache/save" => copy(Path::new(&with["path"]), &caches.join(&with["key"])),
            "actions/cache/restore" => {
                let prefix = with.get("restore-keys").unwrap_or(&with["key"]);
                let saved = caches.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
                let found: Option<PathBuf> =
                    saved.filter(|cache| cache.file_name().unwrap().to_str().unwrap().starts_with(prefix)).max();
                found.iter().for_each(|cache| copy(cache, Path::new(&with["path"])));
                return format!("cache-hit={}", found == Some(caches.join(&with["key"])));
            }
            "actions/upload-artifact" => {
                std::fs::create_dir_all(&artifacts).unwrap();
                let archive = artifacts.join(format!("{}.zip", self.run_id));
                assert!(
                    Command::new("zip")
                        .arg("-qr")
                        .arg(archive)
                        .arg(".")
                        .current_dir(&with["path"])
                        .status()
                        .expect("the tests need zip")
                        .success()
                );
            }
            "github/codeql-action/upload-sarif" => {
                assert!(std::fs::read_to_string(&with["sarif_file"]).unwrap().contains("\"2.1.0\""))
            }
            other => panic!("no stand-in for {other}"),
        }
        String::new()
    }
}

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    assert!(Command::new("cp").arg("-R").arg(from.join(".")).arg(to).status().unwrap().success());
}

fn expand(text: &str, context: &BTreeMap<String, String>) -> String {
    regex!(r"\$\{\{ (.*?) \}\}").replace_all(text, |found: &regex::Captures| evaluate(&found[1], context)).into_owned()
}

/// Only the forms that the Action uses.
fn evaluate(expression: &str, context: &BTreeMap<String, String>) -> String {
    let value = |name: &str| context.get(name).cloned().unwrap_or_default();
    match expression.split(' ').collect::<Vec<_>>().as_slice() {
        [name] => value(name),
        [name, "==", literal] => (value(name) == literal.trim_matches('\'')).to_string(),
        [name, "!=", literal] => (value(name) != literal.trim_matches('\'')).to_string(),
        [first, "||", second] => Some(value(first)).filter(|text| !text.is_empty()).unwrap_or_else(|| value(second)),
        _ => panic!("cannot evaluate {expression}"),
    }
}
