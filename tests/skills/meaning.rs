//! Routing through endpoints, here a stand-in that knows two topics.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::server::{Manner, Request, Response, Server};
use crate::shop::{shop, skill};
use crate::support::{Run, TestRepo, command, contents, json};

const QUERY: &str = "the customer wants her money back";
const KEY: &str = "hunter2-of-the-endpoint";

fn body(request: &Request) -> Value {
    serde_json::from_str(&request.body).unwrap()
}

fn texts(request: &Request, field: &str) -> Vec<String> {
    serde_json::from_value(body(request)[field].clone()).unwrap()
}

/// It lists its items backwards. The reranker prefers whatever it got last.
fn sound(request: &Request) -> Response {
    let vector =
        |text: &String| [text.contains("money") || text.contains("efund"), text.contains("anslat"), true].map(u8::from);
    let reply = if request.path == "/rerank" {
        let scored = (0..texts(request, "documents").len()).rev().map(|at| json!({"index": at, "relevance_score": at}));
        json!({"results": Value::from_iter(scored)})
    } else {
        let input = texts(request, "input");
        let items = input.iter().enumerate().rev().map(|(at, text)| json!({"index": at, "embedding": vector(text)}));
        json!({"data": Value::from_iter(items)})
    };
    Response::new(200, reply)
}

struct User {
    repo: TestRepo,
    home: TestRepo,
}

impl User {
    fn with(settings: &str) -> Self {
        let user = Self { repo: shop(), home: TestRepo::without_git() };
        skill(&user.repo, ".claude/skills/stock", "Count the stock of a warehouse");
        user.set(settings);
        user
    }

    fn set(&self, settings: &str) -> &Self {
        self.home.write(".config/apex/apex.toml", settings);
        self
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = command(self.repo.path(), arguments);
        command.env("HOME", self.home.path()).env("ROUTER_KEY", KEY);
        command
    }

    fn run(&self, arguments: &[&str]) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    fn route(&self) -> Value {
        json(&self.run(&["skills", "route", QUERY, "--json"]))
    }
}

fn stage(name: &str, server: &Server) -> String {
    let path = if name == "reranker" { "rerank" } else { "embeddings" };
    format!("[skills.{name}]\nurl = '{}/{path}'\nmodel = 'small'\ntoken_variable = 'ROUTER_KEY'\n", server.url)
}

fn both(server: &Server) -> String {
    stage("embedding", server) + &stage("reranker", server)
}

fn ids(routed: &Value) -> Vec<&str> {
    routed["candidates"].as_array().unwrap().iter().map(|one| one["skill_id"].as_str().unwrap()).collect()
}

fn method(routed: &Value) -> Value {
    json!([routed["retrieval"], routed["degraded_from"], routed["degradation_reason"]])
}

#[test]
fn meaning_finds_a_skill_that_shares_no_word_and_both_lists_are_fused() {
    let (server, user) = (Server::start(sound), User::with(""));
    assert_eq!(user.route(), json!({"schema_version": 1, "retrieval": "lexical", "candidates": []}));
    let routed = user.set(&stage("embedding", &server)).route();
    assert_eq!((method(&routed), ids(&routed)), (json!(["hybrid", null, null]), vec!["refunds", "stock", "translate"]));
    let request = &server.take_requests()[0];
    assert_eq!(
        (&body(request)["model"], &request.headers["authorization"]),
        (&json!("small"), &format!("Bearer {KEY}"))
    );
    // First by words and second by meaning beats first by meaning alone: 1/61 + 1/62 against 1/61.
    let routed = json(&user.run(&["skills", "route", "money in the warehouse", "--json"]));
    assert_eq!((ids(&routed)[0], &routed["candidates"][0]["score"]), ("stock", &json!(0.0325)));
}

#[test]
fn only_the_first_few_are_reranked_and_each_case_has_both_ranks() {
    let server = Server::start(sound);
    let user = User::with(&format!("[skills]\nk_rerank = 2\n{}", both(&server)));
    assert_eq!(ids(&user.route()), ["stock", "refunds", "translate"]);
    assert_eq!(texts(&server.take_requests().pop().unwrap(), "documents").len(), 2);
    let case = |id: &str| json!({"query": QUERY, "relevant_skill_ids": [id]});
    user.repo.write("cases.json", json!([case("refunds"), case("translate")]).to_string());
    let result = json(&user.run(&["skills", "eval", "cases.json", "--json"]));
    let ranks = |at: usize| json!(["rank", "fused_rank", "reranked_rank"].map(|name| &result["cases"][at][name]));
    assert_eq!([ranks(0), ranks(1)], [json!([2, 1, 2]), json!([3, 3, null])]);
    assert_eq!(
        json!([result["retrieval"], result["k_rerank"], result["models"]]),
        json!(["reranked", 2, ["small", "small"]])
    );
    assert_eq!(
        ids(&user.set(&format!("[skills]\nk_vector = 1\n{}", stage("embedding", &server))).route()),
        ["refunds"]
    );
}

#[test]
fn a_failed_stage_falls_back_with_its_reason_and_shows_no_key_or_body() {
    let item = |vector: Value| json!({"index": 0, "embedding": vector, "relevance_score": 1});
    let replies = [
        (Response::new(200, "").manner(Manner::Silent), "timeout"),
        (Response::new(200, "{} {}").manner(Manner::Stalled), "timeout"),
        (Response::new(200, "{} {}").manner(Manner::CutOff), "unavailable"),
        (Response::new(401, format!("bad key {KEY}")), "unavailable"),
        (Response::redirect(307, "/elsewhere"), "unavailable"),
        (Response::new(200, format!("<html>{KEY}")), "protocol_error"),
        (Response::new(200, json!({"data": KEY})), "protocol_error"),
        (Response::new(200, json!({"data": []})), "protocol_error"),
        (Response::new(200, json!({"data": [item(json!([]))]})), "protocol_error"),
        (Response::new(200, json!({"data": [item(json!([1])), item(json!([1])), item(json!([1]))]})), "protocol_error"),
    ];
    let (good, user) = (Server::start(sound), User::with(""));
    for (reply, fault) in replies {
        let bad = Server::start(move |_| reply.clone());
        for (failing, working, reached) in [("embedding", "reranker", "lexical"), ("reranker", "embedding", "hybrid")] {
            let limit = if fault == "timeout" { "timeout_seconds = 0.2\n" } else { "" };
            user.set(&(stage(working, &good) + &stage(failing, &bad) + limit));
            let run = user.run(&["skills", "route", "refund an order", "--json"]);
            assert_eq!(
                method(&json(&run)),
                json!([reached, "reranked", format!("{failing}_{fault}")]),
                "{}",
                run.stderr
            );
            assert_eq!((run.code, ids(&json(&run))[0]), (0, "refunds"));
            assert!(run.stderr.contains(&format!("`skills.{failing}`")) && !(run.stdout + &run.stderr).contains(KEY));
        }
    }
}

#[test]
fn a_refused_connection_is_unavailable_and_a_key_in_the_address_is_never_shown() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let user = User::with(&format!("[skills.embedding]\nurl = 'http://kim:{KEY}@{closed}/v1?key={KEY}'\n"));
    assert_eq!(method(&user.route()), json!(["lexical", "hybrid", "embedding_unavailable"]));
    for arguments in [&["skills", "route", QUERY][..], &["config", "show"], &["scan", "--format", "json"]] {
        let run = user.run(arguments);
        assert!(run.code == 0 && !(run.stdout + &run.stderr).contains(KEY), "{arguments:?}");
    }
}

#[test]
fn an_evaluation_stops_asking_an_endpoint_that_is_down() {
    let server = Server::start(|_| Response::new(503, ""));
    let user = User::with(&stage("embedding", &server));
    user.repo
        .write("cases.json", json!(vec![json!({"query": "refund", "relevant_skill_ids": ["refunds"]}); 9]).to_string());
    let result = json(&user.run(&["skills", "eval", "cases.json", "--json"]));
    let degraded = json!(["lexical", "hybrid", "embedding_unavailable"]);
    assert_eq!((method(&result), method(&result["cases"][8])), (degraded.clone(), degraded));
    assert_eq!((server.take_requests().len(), &result["mrr"]), (3, &json!(1.0)));
}

#[test]
fn vectors_are_cached_by_content_and_model() {
    let server = Server::start(sound);
    let user = User::with(&stage("embedding", &server));
    let embedded = || {
        assert_eq!(ids(&user.route())[0], "refunds");
        server.take_requests().iter().flat_map(|request| texts(request, "input")).filter(|text| text != QUERY).count()
    };
    assert_eq!([embedded(), embedded()], [3, 0]);
    skill(&user.repo, ".claude/skills/stock", "Order more stock");
    assert_eq!(embedded(), 1);
    for (file, bytes) in contents(&user.home.path().join(".cache/apex/vectors")) {
        user.home.write(&format!(".cache/apex/vectors/{file}"), vec![7; bytes.len()]);
    }
    assert_eq!(embedded(), 3);
    user.set(&stage("embedding", &server).replace("small", "large"));
    assert_eq!(embedded(), 3);
}

#[test]
fn offline_and_a_repositorys_own_settings_reach_no_endpoint() {
    let server = Server::start(sound);
    let user = User::with(&both(&server));
    let routed = json(&user.run(&["skills", "route", QUERY, "--json", "--offline"]));
    assert_eq!(method(&routed), json!(["lexical", "reranked", "embedding_unavailable"]));
    user.set("").repo.write("apex.toml", format!("[skills]\nk_lexical = 0\n{}", both(&server)));
    let run = user.run(&["skills", "route", QUERY, "--json"]);
    assert_eq!((method(&json(&run)), run.stderr.matches("was ignored").count()), (json!(["lexical", null, null]), 3));
    assert!(server.take_requests().is_empty());
}

#[test]
fn a_bad_setting_is_refused_by_its_name() {
    let user = User::with("");
    for (settings, name) in [
        ("k_lexical = 0", "k_lexical"),
        ("k_vector = -1", "k_vector"),
        ("k_rerank = 1.5", "k_rerank"),
        ("k_lexical = 2\nk_vector = 2\nk_rerank = 5", "k_rerank"),
        ("embedding.url = 'localhost:8080'", "skills.embedding.url"),
        ("reranker.timeout_seconds = 0", "skills.reranker.timeout_seconds"),
    ] {
        let run = user.set(&format!("[skills]\n{settings}\n")).run(&["skills", "route", QUERY]);
        assert!(run.code == 2 && run.stderr.contains(name), "{}", run.stderr);
    }
}

#[test]
fn the_snapshot_names_the_model() {
    let user = User::with("[skills.embedding]\nmodel = 'acme/small'\n");
    assert_eq!(user.run(&["scan", "--offline"]).code, 0);
    assert_eq!(crate::support::stored(&user.repo, ".apex/snapshot.json")["modelProfile"]["profileId"], "acme/small");
}

#[test]
fn the_server_routes_alike_and_logs_a_fallback() {
    let (good, bad) = (Server::start(sound), Server::start(|_| Response::new(500, "")));
    let user = User::with(&(stage("embedding", &good) + &stage("reranker", &bad)));
    let client =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}});
    let call = json!({"name": "resolve_skill", "arguments": {"query": QUERY}});
    let mut server = user.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    for (id, (method, params)) in [("initialize", client), ("tools/call", call)].into_iter().enumerate() {
        let request = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        writeln!(server.stdin.as_mut().unwrap(), "{request}").unwrap();
    }
    let replies = Run::from(server.wait_with_output().unwrap()).stdout;
    let reply = &serde_json::from_str::<Value>(replies.lines().last().unwrap()).unwrap()["result"]["structuredContent"];
    assert_eq!((method(reply), ids(reply)[0]), (json!(["hybrid", "reranked", "reranker_unavailable"]), "refunds"));
    let report = json(&user.run(&["skills", "report", "--json"]));
    assert_eq!([&report["degraded_count"], &report["retrieval_totals"]["hybrid"]], [1, 1]);
}
