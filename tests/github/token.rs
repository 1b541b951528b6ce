//! Where the token comes from, and where it never goes.

use std::path::Path;

use serde_json::json;

use crate::hub::*;
use crate::server::{Response, Server};

fn authorization(stage: &Stage) -> Option<String> {
    stage.server.take_requests().first().map(|request| request.headers["authorization"].clone())
}

#[test]
fn offline_without_a_token_or_without_a_remote_no_request_is_made() {
    let stage = Hub::default().serve();
    assert_eq!(reasons(&stage.scan_as(|command| _ = command.arg("--offline"))), ["offline"]);
    assert_eq!(reasons(&stage.scan_as(|command| _ = command.env("GITHUB_TOKEN", ""))), ["no_token"]);
    assert_eq!(reasons(&stage.scan_as(|command| _ = command.env("GITHUB_TOKEN", "two\nlines"))), ["bad_token"]);
    stage.repo.git(&["remote", "remove", "origin"]);
    assert_eq!(reasons(&stage.scan()), ["no_remote"]);
    assert_eq!(authorization(&stage), None);
}

#[test]
fn either_variable_works_and_an_enterprise_api_keeps_its_path() {
    let stage = Hub::default().serve();
    stage.scan_as(|command| _ = command.env("GH_TOKEN", "second"));
    assert_eq!(authorization(&stage), Some(format!("Bearer {TOKEN}")));
    stage.scan_as(|command| _ = command.env_remove("GITHUB_TOKEN").env("GH_TOKEN", "second\n"));
    assert_eq!(authorization(&stage).as_deref(), Some("Bearer second"));
    let findings = stage.scan_as(|command| _ = command.env("GITHUB_API_URL", format!("{}/api/v3/", stage.server.url)));
    assert_eq!(reasons(&findings), NOTHING);
    assert!(stage.server.take_requests().iter().all(|request| request.path.starts_with("/api/v3/repos/acme/shop")));
}

#[cfg(unix)]
#[test]
fn gh_is_asked_for_the_apis_own_host_unless_the_repository_brought_it() {
    let stage = Hub::default().serve();
    let scan_with_gh_in = |folder: &Path, flags: &[&str]| {
        crate::runner::write_program(&folder.join("gh"), "echo \"$*\" >\"$HOME/asked\"; echo from-gh");
        stage.scan_as(|command| _ = command.env_remove("GITHUB_TOKEN").env("PATH", folder).args(flags))
    };
    assert_eq!(reasons(&scan_with_gh_in(&stage.repo.path().join("bin"), &[])), ["no_token"]);
    scan_with_gh_in(stage.home.path(), &["--offline"]);
    assert!(!stage.home.path().join("asked").exists());
    scan_with_gh_in(stage.home.path(), &[]);
    assert_eq!(authorization(&stage).as_deref(), Some("Bearer from-gh"));
    assert_eq!(stage.home.read("asked"), format!("auth token --hostname {}\n", &stage.server.url["http://".len()..]));
}

#[test]
fn a_log_is_fetched_from_another_host_without_the_token_on_any_hop() {
    let store = Server::start(|request| match request.path.as_str() {
        "/first" => Response::redirect(302, "/second?sig=signed-address"),
        _ => Response::new(200, LOG),
    });
    let first = format!("{}/first", store.url);
    let stage = Hub::failing(6, "lint", "Lint")
        .serve_with(move |request| request.path.ends_with("/logs").then(|| Response::redirect(302, &first)));
    let findings = stage.scan().to_string();
    assert!(findings.contains("F401") && !findings.contains("signed-address"));
    let hops = store.take_requests();
    assert!(hops.len() == 2 && hops.iter().all(|request| !request.headers.contains_key("authorization")));
}

#[test]
fn neither_a_redirect_nor_a_next_page_leads_the_api_to_another_host() {
    let other = Server::start(|_| Response::new(200, "[]"));
    let next =
        Response::new(200, json!(Hub::with_pulls(1).pulls)).header("link", &format!("<{}/>; rel=\"next\"", other.url));
    for response in [Response::redirect(301, &other.url), next] {
        let stage =
            Hub::default().serve_with(move |request| request.path.ends_with("/pulls").then(|| response.clone()));
        assert_eq!(reasons(&stage.scan()), ["protocol_error"]);
    }
    assert!(other.take_requests().is_empty());
}

fn all_text(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| all_text(&entry.unwrap().path())).collect(),
        Err(_) => String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned(),
    }
}

#[test]
fn a_token_that_comes_back_in_a_reply_is_written_nowhere() {
    let pasted = format!("ghp_{}", "a1B2".repeat(9));
    let mut hub = Hub::failing(6, "lint", "Lint");
    hub.log = Some(format!("error: {TOKEN} and {pasted} were refused"));
    (1..=3).for_each(|pull| _ = hub.comment(pull, &format!("Please add a test for {TOKEN} and {pasted}")));
    let stage = hub.serve();
    let written = stage.scan().to_string() + &all_text(&stage.repo.path().join(".apex")) + &all_text(stage.home.path());
    assert!(written.contains("were refused") && written.contains("Please add a test for"));
    assert!(!written.contains(TOKEN) && !written.contains(&pasted));
}

#[test]
fn the_users_own_settings_can_name_the_api_and_the_tokens_variable() {
    let stage = Hub::default().serve();
    let settings = format!("[github]\napi_url = '{}'\ntoken_variable = 'WORK_TOKEN'\n", stage.server.url);
    stage.home.write(".config/apex/apex.toml", settings);
    assert_eq!(reasons(&stage.scan()), ["no_token"]);
    stage.scan_as(|command| _ = command.env_remove("GITHUB_API_URL").env("WORK_TOKEN", "from-work"));
    assert_eq!(authorization(&stage).as_deref(), Some("Bearer from-work"));
}

#[test]
fn doctor_names_the_permission_that_the_token_lacks() {
    let hub = Hub::default();
    let server =
        Server::start(
            move |request| {
                if request.path.ends_with("/runs") { Response::new(403, "") } else { hub.answer(request) }
            },
        );
    let (repo, home) = (shop(), apex_workspace::testing::TestRepo::without_git());
    let mut doctor = std::process::Command::new(env!("CARGO_BIN_EXE_apex"));
    doctor.args(["doctor", "--only", "github-data"]).current_dir(repo.path()).env_clear().env("HOME", home.path());
    let output = doctor.env("GITHUB_API_URL", &server.url).env("GITHUB_TOKEN", TOKEN).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("partial     github-data") && text.contains("`actions: read`"), "{text}");
    assert_eq!(server.take_requests().len(), 3);
}
