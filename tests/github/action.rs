//! The Action's own steps, with a runner's variables set.

use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};

use apex_model::{digest, regex};
use serde_json::{Value, json};

use crate::baseline::with_dead_path;
use crate::hub::*;
use crate::runner::{Job, Runner, write_apex};
use crate::server::{Request, Response, Server};
use crate::support::{self, TestRepo};

/// The Action reads the real clock, and the stand-in's data is old.
const ALL_TIME: (&str, &str) = ("since", "2025-01-01");

/// The parts of GitHub that only the Action uses.
#[derive(Default)]
struct Site {
    store: PathBuf,
    issues: Vec<Value>,
    is_forbidden: bool,
}

impl Site {
    fn answer(&mut self, request: &Request) -> Option<Response> {
        let file = |name: String| match std::fs::read(self.store.join(name)) {
            Ok(body) => Response { body, ..Response::new(200, "") },
            Err(_) => Response::new(404, ""),
        };
        let tail = request.path.strip_prefix(REPOSITORY).unwrap_or(&request.path);
        Some(match (request.method.as_str(), tail.split('/').skip(1).collect::<Vec<_>>().as_slice()) {
            (_, ["actions", "artifacts"] | ["issues"]) if self.is_forbidden => Response::new(403, ""),
            (_, ["actions", "artifacts"]) => {
                let artifact = |id: usize, branch, from| json!({"id": id, "expired": false, "workflow_run": {"id": id, "head_branch": branch, "repository_id": 1, "head_repository_id": from}});
                let uploaded = self.store.join("artifacts").read_dir().map_or(0, Iterator::count);
                let own = (1..=uploaded).map(|id| artifact(id, "main", 1));
                Response::new(
                    200,
                    json!({"artifacts": own.chain([artifact(98, "topic", 1), artifact(99, "main", 2)]).collect::<Vec<_>>()}),
                )
            }
            (_, ["actions", "artifacts", id, "zip"]) => file(format!("artifacts/{id}.zip")),
            (_, ["acme", "apex", "releases", "download", _, name]) => file(format!("release/{name}")),
            ("GET", ["issues"]) => Response::new(200, json!(self.issues)),
            ("POST", ["issues"]) => {
                self.issues.push(serde_json::from_str(&request.body).unwrap());
                let number = self.issues.len();
                (self.issues[number - 1]["number"], self.issues[number - 1]["state"]) = (json!(number), json!("open"));
                Response::new(201, "{}")
            }
            ("PATCH", ["issues", number]) => {
                let changes: serde_json::Map<String, Value> = serde_json::from_str(&request.body).unwrap();
                self.issues[number.parse::<usize>().unwrap() - 1].as_object_mut().unwrap().extend(changes);
                Response::new(200, "{}")
            }
            _ => return None,
        })
    }
}

fn set_up(hub: Hub) -> (Runner, Server, Arc<Mutex<Site>>) {
    let site = Arc::new(Mutex::new(Site::default()));
    let shared = site.clone();
    let server =
        Server::start(move |request| shared.lock().unwrap().answer(request).unwrap_or_else(|| hub.answer(request)));
    let runner = Runner::new(&server.url, TOKEN);
    site.lock().unwrap().store = runner.store.path().to_owned();
    (runner, server, site)
}

fn passed(job: Job) -> Job {
    assert_eq!(job.failed_step, None, "{}", job.log);
    job
}

fn add_dead_path(repo: &TestRepo) {
    repo.write("AGENTS.md", repo.read("AGENTS.md") + "\nViews are in `src/views.py`.\n").commit("Describe the views");
}

/// A runner has these programs, and the Action's steps use them.
fn lacks_tools() -> bool {
    let missing =
        ["bash", "jq", "curl", "zip", "unzip"].into_iter().find(|program| crate::tools::find(program).is_none());
    missing.inspect(|program| crate::tools::skip(&format!("a test of the Action: it needs {program}"))).is_some()
}

#[test]
fn a_scheduled_run_reports_and_the_next_compares_with_it_from_the_caches() {
    if lacks_tools() {
        return;
    }
    let ((mut runner, server, site), repo) = (set_up(Hub::failing(6, "lint", "Lint")), shop());
    let asks_for_jobs = || server.take_requests().iter().any(|request| request.path.ends_with("/jobs"));
    let first = passed(runner.run(repo.path(), &[ALL_TIME]));
    assert!(first.log.contains(&format!("built in {}", env!("CARGO_MANIFEST_DIR"))) && asks_for_jobs());
    assert!(
        first.summary.contains("6 of 20 pull requests") && first.log.contains("::error file=.github/workflows/ci.yml")
    );
    assert_eq!(["level", "high", "new"].map(|name| &*first.outputs[name]), ["productive", "1", ""]);
    assert!(std::fs::read_to_string(&first.outputs["report"]).unwrap().contains("acme"));
    assert!(!first.steps.contains(&"sarif".into()) && site.lock().unwrap().issues.is_empty());

    // Without a change, a run in the same second would be the same scan.
    repo.commit("Change nothing");
    let second = passed(runner.run(repo.path(), &[ALL_TIME, ("fail-on", "low"), ("sarif", "true")]));
    assert_eq!(["findings", "new", "fixed"].map(|name| &*second.outputs[name]), [&first.outputs["findings"], "0", "0"]);
    assert!(second.steps.contains(&"sarif".into()) && !second.steps.contains(&"install".into()) && !asks_for_jobs());
    let page = std::fs::read_to_string(&second.outputs["report"]).unwrap();
    assert!(second.summary.contains("**Trend:**") && page.contains("id=\"trend\""), "{}", second.summary);
    assert!(![first.log, first.summary, second.log].concat().contains(TOKEN));
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn one_issue_is_updated_reopened_for_news_and_closed_when_all_is_fixed() {
    if lacks_tools() {
        return;
    }
    let ((mut runner, _server, site), repo) = (set_up(Hub::default()), with_dead_path());
    repo.write("apex.toml", "only = [\"agent-context\"]\n");
    let mut state_after_a_run = || {
        passed(runner.run(repo.path(), &[("issue", "true")]));
        let issues = &site.lock().unwrap().issues;
        assert_eq!(issues.len(), 1);
        (issues[0]["state"].clone(), issues[0]["body"].as_str().unwrap().contains("src/views.py"))
    };
    assert_eq!(state_after_a_run(), (json!("open"), false));
    site.lock().unwrap().issues[0]["state"] = json!("closed");
    assert_eq!(state_after_a_run(), (json!("closed"), false));
    add_dead_path(&repo);
    assert_eq!(state_after_a_run(), (json!("open"), true));
    repo.write("AGENTS.md", "# Guide\n");
    assert_eq!(state_after_a_run().0, "closed");
}

#[test]
fn a_pull_request_fails_only_for_what_it_adds_and_needs_no_api() {
    if lacks_tools() {
        return;
    }
    let ((mut runner, server, _), repo) = (set_up(Hub::default()), with_dead_path());
    repo.git(&["remote", "add", "origin", "https://github.com/acme/shop"]);
    runner.store.write("event.json", json!({"pull_request": {"base": {"sha": repo.head()}}}).to_string());
    runner.github.extend([("event_name", "pull_request".to_owned()), ("sha", "another".to_owned())]);
    let inputs = [("fail-on", "medium"), ("issue", "true")];
    repo.git(&["switch", "-qc", "topic"]);
    repo.touch(&["src/app.py"]).commit("Extend the app");
    assert_eq!(passed(runner.run(repo.path(), &inputs)).outputs["new"], "0");

    // This time on the merge commit, which is what actions/checkout takes.
    add_dead_path(&repo);
    repo.git(&["switch", "-q", "--detach", "main"]);
    repo.git(&["merge", "-q", "--no-ff", "-m", "Merge", "topic"]);
    runner.github.insert("sha", repo.head());
    // As Git LFS in a private repository, whose checkout keeps no credentials.
    repo.write(".git/info/attributes", "*.py filter=lfs\n");
    for (key, value) in
        [("clean", "cat"), ("smudge", r#"test "$GIT_LFS_SKIP_SMUDGE" = 1 && cat"#), ("required", "true")]
    {
        repo.git(&["config", &format!("filter.lfs.{key}"), value]);
    }
    let job = runner.run(repo.path(), &inputs);
    assert_eq!(job.failed_step.as_deref(), Some("gate"), "{}", job.log);
    assert!(job.steps.contains(&"upload".into()) && job.log.contains("::warning file=AGENTS.md,line=5,"));
    assert_eq!(job.log.matches("::warning file=AGENTS.md,line=5,").count(), 1, "{}", job.log);
    assert!(server.take_requests().is_empty() && repo.git(&["worktree", "list"]).lines().count() == 1);
}

#[test]
fn a_pull_request_fails_for_what_only_a_check_sees() {
    if lacks_tools() {
        return;
    }
    let (mut runner, ..) = set_up(Hub::default());
    let header = "# Code generated by protoc. DO NOT EDIT.\n";
    let repo = TestRepo::with(&[("api/client.py", header), ("api/app.py", "")]);
    runner.store.write("event.json", json!({"pull_request": {"base": {"sha": repo.head()}}}).to_string());
    runner.github.extend([("event_name", "pull_request".to_owned()), ("sha", "another".to_owned())]);
    repo.write("api/client.py", format!("{header}RETRIES = 3\n")).commit("Retry");
    let job = runner.run(repo.path(), &[("fail-on", "high")]);
    assert_eq!(job.failed_step.as_deref(), Some("gate"), "{}", job.log);
    assert!(job.log.contains("::error file=api/client.py") && job.summary.contains("was edited without its source"));
}

#[test]
fn a_release_is_used_only_for_its_tag_and_only_if_its_checksum_holds() {
    if lacks_tools() {
        return;
    }
    let (tag, archive) = (concat!("v", env!("CARGO_PKG_VERSION")), "apex-x86_64-unknown-linux-gnu.tar.gz");
    for (reference, is_intact, is_built) in [(tag, true, false), (tag, false, true), ("main", true, true)] {
        let (mut runner, _server, _) = set_up(Hub::default());
        let release = runner.store.path().join("release");
        write_apex(&release.join("apex"));
        assert!(Command::new("tar").args(["-czf", archive, "apex"]).current_dir(&release).status().unwrap().success());
        let sum =
            digest::sha256_hex(if is_intact { std::fs::read(release.join(archive)).unwrap() } else { Vec::new() });
        runner.store.write("release/SHA256SUMS", format!("{sum}  {archive}\n"));
        runner.github.insert("action_ref", reference.to_owned());
        let job = passed(runner.run(TestRepo::with(&[("a.py", "")]).path(), &[]));
        assert_eq!(
            (job.log.contains("built in"), job.log.contains("does not match its checksum")),
            (is_built, !is_intact)
        );
    }
}

#[test]
fn bad_inputs_stop_the_job_with_a_reason_and_are_never_run() {
    if lacks_tools() {
        return;
    }
    let ((mut runner, _server, _), repo) = (set_up(Hub::default()), with_dead_path());
    for (input, step) in [
        ("name", "prepare"),
        ("fail-on", "prepare"),
        ("issue", "prepare"),
        ("since", "scan"),
        ("include", "scan"),
        ("path", "scan"),
    ] {
        let job = runner.run(repo.path(), &[(input, "$(touch ran); touch ran")]);
        assert!(
            job.failed_step.as_deref() == Some(step) && job.log.contains("::error title=apex::"),
            "{input}: {}",
            job.log
        );
    }
    assert!(!repo.path().join("ran").exists());
}

#[test]
fn a_previous_run_that_cannot_be_had_only_warns_and_a_refused_issue_fails() {
    if lacks_tools() {
        return;
    }
    let ((mut runner, _server, site), repo) = (set_up(Hub::default()), with_dead_path());
    passed(runner.run(repo.path(), &[]));
    runner.store.write("artifacts/1.zip", "no archive");
    assert!(passed(runner.run(repo.path(), &[])).log.contains("could not be fetched"));
    site.lock().unwrap().is_forbidden = true;
    let job = runner.run(repo.path(), &[("issue", "true")]);
    assert!(job.log.contains("actions: read") && job.log.contains("issues: write") && !job.summary.is_empty());
    assert_eq!(job.failed_step.as_deref(), Some("issue"));
}

/// A Claude Code session that looked for a file which is not there.
fn session(id: &str) -> String {
    let record = |role: &str, content: Value| {
        let message = json!({"role": role, "content": content});
        json!({"type": role, "uuid": format!("{id}-{content}"), "sessionId": id, "cwd": "/work/shop", "timestamp": apex_model::time::instant(jiff::Timestamp::now().as_second() - 60), "message": message})
    };
    let call =
        json!([{"type": "tool_use", "id": "c", "name": "Read", "input": {"file_path": "/work/shop/src/routes.py"}}]);
    let result =
        json!([{"type": "tool_result", "tool_use_id": "c", "is_error": true, "content": "File does not exist."}]);
    format!("{}\n{}\n{}\n", record("user", json!("Add a route")), record("assistant", call), record("user", result))
}

#[test]
fn contributors_share_their_log_reports_as_the_manual_says() {
    if lacks_tools() {
        return;
    }
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/ci.md")).unwrap();
    let recipe = &regex!(r"(?s)```sh\n(apex scan --only agent-logs.*?)```").captures(&manual).unwrap()[1];
    let (mut runner, _server, _) = set_up(Hub::default());
    let (repo, shared) = (with_dead_path(), TestRepo::with(&[("README.md", "")]));
    repo.git(&["remote", "add", "origin", "https://github.com/acme/shop"]);
    shared.git(&["config", "receive.denyCurrentBranch", "updateInstead"]);
    for name in ["ann", "bo", "cy"] {
        let home = TestRepo::without_git();
        home.git(&["clone", "-q", shared.path().to_str().unwrap(), "agent-logs"]);
        home.write("logs/session.jsonl", session(name))
            .write(".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n");
        home.write(".config/apex/apex.toml", format!("[logs]\npaths = [{:?}]\n", home.path().join("logs")));
        let path = format!("{}:{}", runner.store.path().join("built").display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell
            .args(["-ec", recipe])
            .current_dir(repo.path())
            .env_clear()
            .env("HOME", home.path())
            .env("USER", name)
            .env("PATH", path);
        let run = support::Run::from(shell.output().unwrap());
        assert_eq!(run.code, 0, "{}", run.stderr);
        std::fs::remove_dir_all(repo.path().join(".apex")).unwrap();
    }
    let include = format!("\n  {}\r\n", shared.path().join("shop").display());
    let job = passed(runner.run(repo.path(), &[("include", &include), ALL_TIME]));
    assert!(job.summary.contains("agent logs of bo") && job.summary.contains("3 sessions"), "{}", job.summary);
    assert!(!std::path::Path::new(&job.outputs["report"]).with_file_name("reports").exists());
}

#[test]
fn the_rollup_input_joins_downloaded_reports() {
    if lacks_tools() {
        return;
    }
    let ((mut runner, server, _), workspace) = (set_up(Hub::default()), TestRepo::without_git());
    for name in ["shop", "billing"] {
        crate::rollup::scan_into(&workspace, &format!("scans/scan-{name}"), name, &with_dead_path(), support::NOW);
    }
    let job = passed(runner.run(workspace.path(), &[("rollup", "scans")]));
    assert!(job.summary.contains("2 repositories, 1 shared problem") && job.outputs["report"].ends_with("rollup.html"));
    assert!(job.steps.contains(&"upload".into()) && server.take_requests().is_empty());
}
