//! A synthetic GitHub: its paging, filters, ETags and cap on runs, around the data that a test gives it.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::{Arc, Mutex};

use apex_model::{digest, time};
use serde_json::{Value, json};

use crate::server::{Request, Response, Server};
use crate::support::{self, NOW, Run, TestRepo};

pub const TOKEN: &str = "made-up-token-for-loopback";
pub const REPOSITORY: &str = "/repos/acme/shop";
pub const WORKFLOW: &str = include_str!("../../fixtures/github/ci.yml");
pub const LOG: &str = include_str!("../../fixtures/github/failed-job.log");

/// A time this many minutes before the scan.
pub fn ago(minutes: i64) -> String {
    time::instant(time::parse_instant(NOW).unwrap().as_second() - 60 * minutes).to_string()
}

#[derive(Default)]
pub struct Hub {
    pub pulls: Vec<Value>,
    pub review_comments: Vec<Value>,
    pub conversation: Vec<Value>,
    pub runs: Vec<Value>,
    pub reviews: BTreeMap<u64, Vec<Value>>,
    pub jobs: BTreeMap<u64, Vec<Value>>,
    pub log: Option<String>,
}

/// Pull request `number` was last touched `number` hours before the scan.
fn minutes_of(number: u64) -> i64 {
    60 * number as i64
}

pub fn job(name: &str, attempt: u64, failed_step: Option<&str>) -> Value {
    let mut steps = vec![json!({"name": "Set up job", "conclusion": "success"})];
    steps.extend(failed_step.map(|step| json!({"name": step, "conclusion": "failure"})));
    let conclusion = if failed_step.is_some() { "failure" } else { "success" };
    json!({"name": name, "run_attempt": attempt, "conclusion": conclusion, "steps": steps})
}

impl Hub {
    /// Merged pull requests from 1 on, by a person.
    pub fn with_pulls(count: u64) -> Self {
        let pull = |number| {
            let (opened, closed) = (ago(minutes_of(number) + 50), ago(minutes_of(number)));
            json!({
                "number": number, "user": {"login": "kim", "type": "User"}, "body": null,
                "head": {"ref": format!("topic-{number}"), "repo": {"full_name": "acme/shop"}},
                "created_at": opened, "updated_at": closed, "closed_at": closed, "merged_at": closed,
            })
        };
        Self { pulls: (1..=count).map(pull).collect(), ..Self::default() }
    }

    /// Twenty pull requests with one run each, of which the first `failing` fail in a step.
    pub fn failing(failing: u64, job_name: &str, step: &str) -> Self {
        let mut hub = Self::with_pulls(20);
        (1..=20).for_each(|pull| _ = hub.run(pull, vec![job(job_name, 1, (pull <= failing).then_some(step))]));
        hub
    }

    /// A run for a pull request. The jobs of its last attempt decide how it ends.
    pub fn run(&mut self, pull: u64, mut jobs: Vec<Value>) -> &mut Value {
        let id = 1000 + self.runs.len() as u64;
        jobs.iter_mut().zip(0..).for_each(|(job, at)| job["id"] = json!(id * 1000 + at));
        let attempt = jobs.iter().filter_map(|job| job["run_attempt"].as_u64()).max().unwrap_or(1);
        let has_failed = jobs.iter().any(|job| job["run_attempt"] == attempt && job["conclusion"] == "failure");
        let began = minutes_of(pull) + 40;
        self.jobs.insert(id, jobs);
        self.runs.push(json!({
            "id": id, "name": "CI", "path": ".github/workflows/ci.yml", "event": "pull_request", "run_attempt": attempt,
            "conclusion": if has_failed { "failure" } else { "success" }, "head_branch": format!("topic-{pull}"),
            "head_sha": digest::sha256_hex(id.to_string())[..40], "head_repository": {"full_name": "acme/shop"},
            "created_at": ago(began), "run_started_at": ago(began), "updated_at": ago(began - 5),
        }));
        self.runs.last_mut().unwrap()
    }

    /// A run on the default branch, a minute before that of pull request `before`.
    pub fn push(&mut self, before: u64, jobs: Vec<Value>) -> &mut Value {
        let run = self.run(before, jobs);
        (run["event"], run["head_branch"]) = (json!("push"), json!("main"));
        run["created_at"] = json!(ago(minutes_of(before) + 41));
        run
    }

    pub fn comment(&mut self, pull: u64, body: &str) -> &mut Value {
        let at = ago(minutes_of(pull) + 10);
        self.review_comments.push(json!({
            "id": 5000 + self.review_comments.len(), "pull_request_url": format!("{REPOSITORY}/pulls/{pull}"),
            "user": {"login": "lee", "type": "User"}, "author_association": "MEMBER", "body": body,
            "path": "src/cart.py", "original_commit_id": "c1", "created_at": at, "updated_at": at,
        }));
        self.review_comments.last_mut().unwrap()
    }

    /// A comment in the conversation.
    pub fn say(&mut self, issue: u64, body: &str) {
        self.comment(issue, body);
        let mut comment = self.review_comments.pop().unwrap();
        comment.as_object_mut().unwrap().retain(|field, _| !["pull_request_url", "path"].contains(&field.as_str()));
        comment["id"] = json!(9000 + self.conversation.len());
        comment["issue_url"] = json!(format!("{REPOSITORY}/issues/{issue}"));
        self.conversation.push(comment);
    }

    pub fn answer(&self, request: &Request) -> Response {
        if request.path == "/blob" {
            return Response::new(200, self.log.as_deref().unwrap_or(LOG));
        }
        let Some((_, tail)) = request.path.split_once(REPOSITORY) else { return Response::new(404, "{}") };
        let since = request.query.get("since").map_or("", String::as_str);
        let id = |text: &str| text.parse::<u64>().unwrap();
        let response = match tail.split('/').skip(1).collect::<Vec<_>>().as_slice() {
            [] => Response::new(200, json!({"full_name": "acme/shop", "default_branch": "main"})),
            ["pulls"] => page(request, newest(&self.pulls, "updated_at", "", "9"), None),
            ["pulls", "comments"] => page(request, newest(&self.review_comments, "updated_at", since, "9"), None),
            ["issues", "comments"] => page(request, newest(&self.conversation, "updated_at", since, "9"), None),
            ["pulls", number, "reviews"] => {
                page(request, self.reviews.get(&id(number)).into_iter().flatten().collect(), None)
            }
            ["actions", "runs"] => {
                let (from, to) = request.query["created"].split_once("..").unwrap();
                let capped = newest(&self.runs, "created_at", from, to).into_iter().take(1000);
                page(request, capped.collect(), Some("workflow_runs"))
            }
            ["actions", "runs", run, "jobs"] => {
                assert_eq!(request.query["filter"], "all");
                page(request, self.jobs[&id(run)].iter().collect(), Some("jobs"))
            }
            ["actions", "jobs", _, "logs"] => return Response::redirect(302, "/blob"),
            _ => return Response::new(404, "{}"),
        };
        // As on GitHub, an ETag holds only for the token that got it.
        let etag = format!(
            "\"{}\"",
            digest::sha256_hex([&response.body, request.headers["authorization"].as_bytes()].concat())
        );
        if request.headers.get("if-none-match") == Some(&etag) {
            Response::new(304, "")
        } else {
            response.header("etag", &etag)
        }
    }

    pub fn serve(self) -> Stage {
        self.serve_with(|_| None)
    }

    /// `interfere` may answer in GitHub's place.
    pub fn serve_with(self, interfere: impl Fn(&Request) -> Option<Response> + Send + Sync + 'static) -> Stage {
        let hub = Arc::new(Mutex::new(self));
        let shared = hub.clone();
        let server =
            Server::start(move |request| interfere(request).unwrap_or_else(|| shared.lock().unwrap().answer(request)));
        Stage { hub, server, repo: shop(), home: TestRepo::without_git() }
    }
}

fn newest<'a>(records: &'a [Value], field: &str, from: &str, to: &str) -> Vec<&'a Value> {
    let mut timed: Vec<(&str, &Value)> =
        records.iter().map(|record| (record[field].as_str().unwrap(), record)).collect();
    timed.retain(|(at, _)| (from..=to).contains(at));
    timed.sort_by_key(|(at, _)| std::cmp::Reverse(*at));
    timed.into_iter().map(|(_, record)| record).collect()
}

fn page(request: &Request, records: Vec<&Value>, field: Option<&str>) -> Response {
    let number = |name: &str, default| request.query.get(name).map_or(default, |text| text.parse::<usize>().unwrap());
    let (page, size) = (number("page", 1), number("per_page", 30));
    let part: Vec<_> = records.iter().skip((page - 1) * size).take(size).collect();
    let response =
        Response::new(200, field.map_or(json!(part), |field| json!({"total_count": records.len(), field: part})));
    if page * size >= records.len() {
        return response;
    }
    let others = request.query.iter().filter(|(name, _)| *name != "page");
    let query: String = others.map(|(name, value)| format!("{name}={value}&")).collect();
    let link = |page| format!("<http://{}{}?{query}page={page}>", request.headers["host"], request.path);
    response.header("link", &format!("{}; rel=\"first\", {}; rel=\"next\"", link(1), link(page + 1)))
}

pub fn shop() -> TestRepo {
    let repo = TestRepo::with(&[
        ("AGENTS.md", "# Shop\n\nRun the tests with `pytest -q`.\n"),
        (".github/workflows/ci.yml", WORKFLOW),
        ("src/cart.py", "TOTAL = 0\n"),
    ]);
    repo.git(&["remote", "add", "origin", "https://github.com/acme/shop.git"]);
    repo
}

/// A repository, its GitHub, and a home folder for the cache.
pub struct Stage {
    pub hub: Arc<Mutex<Hub>>,
    pub server: Server,
    pub repo: TestRepo,
    pub home: TestRepo,
}

impl Stage {
    pub fn command(&self, flags: &[&str]) -> Command {
        let mut command = support::command(self.repo.path(), &[&["scan", "--now", NOW], flags].concat());
        command.env("HOME", self.home.path()).env("GITHUB_API_URL", &self.server.url).env("GITHUB_TOKEN", TOKEN);
        command
    }

    pub fn apex(&self, flags: &[&str]) -> Run {
        self.command(flags).output().unwrap().into()
    }

    pub fn scan(&self) -> Value {
        self.scan_as(|_| {})
    }

    /// Runs this analyzer alone, and insists that it warns of nothing.
    pub fn scan_as(&self, adjust: impl FnOnce(&mut Command)) -> Value {
        let mut command = self.command(&["--only", "github-data", "--format", "json"]);
        adjust(&mut command);
        let run = Run::from(command.output().unwrap());
        assert_eq!(run.stderr.lines().count(), usize::from(run.code != 0), "{}", run.stderr);
        support::findings_of(&run)
    }

    pub fn metric(&self, name: &str) -> Option<u64> {
        let report: Value = serde_json::from_str(&self.repo.read(".apex/reports/github-data.json")).unwrap();
        report["scope"]["metrics"][name].as_u64()
    }
}

pub fn titles(findings: &Value) -> Vec<&str> {
    findings["findings"].as_array().unwrap().iter().map(|finding| finding["title"].as_str().unwrap()).collect()
}

pub fn reasons(findings: &Value) -> Vec<&str> {
    let mut reasons = support::reasons(findings, "github_data");
    reasons.dedup();
    reasons
}

pub const NOTHING: [&str; 0] = [];
