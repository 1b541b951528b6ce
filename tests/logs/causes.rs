//! The causes of waste: the case that fires, and the nearest that must not.

use serde_json::{Value, json};

use crate::logs::{Log, found, report, scan, shop, thrice};

const E501: &str = "src/cart/cart.py:3:89: E501 Line too long (99 > 88)";
const NO_MANIFEST: &str = "error: could not find `Cargo.toml` in `/home/dev/shop` or any parent directory";
const NO_CACHE: &str = "error: failed to open file `/home/dev/.cache/uv/a`: Operation not permitted (os error 1)";

fn found_in(story: impl Fn(Log) -> Log) -> Vec<String> {
    found(&scan(&shop(), &thrice(story)))
}

fn fix(findings: &Value) -> &str {
    findings["findings"][0]["action"]["example_fix"].as_str().unwrap()
}

#[test]
fn a_lint_rule_counts_in_edited_files_until_a_guide_names_it() {
    let story = |log: Log| log.edit("src/cart/cart.py").fail("make lint", E501);
    assert_eq!(found_in(story), ["recurring-lint-failure lint:E501"]);
    assert!(found_in(|log| log.edit("src/mail/mail.py").fail("make lint", E501)).is_empty());
    assert!(found_in(|log| log.edit("src/cart/cart.py").run("cat lint.log", E501)).is_empty());
    let repo = shop();
    repo.write("CLAUDE.md", "Keep lines short (E501).\n").commit("Name the rule");
    assert!(found(&scan(&repo, &thrice(story))).is_empty());
}

#[test]
fn a_reported_failure_asks_for_a_line_and_then_for_a_hook() {
    let (repo, logs) = (shop(), thrice(|log| log.say("lint is failing")));
    assert!(fix(&scan(&repo, &logs)).contains("run `make lint`"));
    repo.write("CLAUDE.md", "Run `make lint` before you finish.\n").commit("Ask for lint");
    let hook: Value = serde_json::from_str(fix(&scan(&repo, &logs))).unwrap();
    assert!(hook["hooks"][0]["command"].as_str().unwrap().contains("(make lint) >&2 || exit 2"));
    assert!(found_in(|log| log.say("Implement the following plan: fix lint errors")).is_empty());
}

#[test]
fn a_lint_warning_counts_only_when_it_failed_the_run() {
    let warning = "/home/dev/shop/src/cart/cart.py\n  2:7  warning  Expected '==='  eqeqeq";
    assert_eq!(found_in(|log| log.edit("src/cart/cart.py").fail("make lint", warning)).len(), 1);
    assert!(found_in(|log| log.edit("src/cart/cart.py").run("make lint", warning)).is_empty());
}

#[test]
fn a_report_does_not_count_if_the_check_had_passed_or_the_guide_asks_for_the_tests() {
    let checked = |log: Log| log.edit("src/cart/cart.py").run("make lint", "ok");
    assert!(found_in(|log| checked(log).say("lint is failing")).is_empty());
    assert_eq!(found_in(|log| checked(log).edit("src/cart/cart.py").say("lint is failing")).len(), 1);
    let (repo, logs) = (shop(), thrice(|log| log.say("the tests are failing")));
    assert_eq!(found(&scan(&repo, &logs)), ["reported-check-failure reported:test"]);
    repo.write("CLAUDE.md", "Run `make test` before you finish.\n").commit("Ask for tests");
    assert!(found(&scan(&repo, &logs)).is_empty());
}

#[test]
fn a_cheap_cause_must_be_common_unless_a_guide_is_at_fault() {
    let (repo, mut logs) = (shop(), thrice(|log| log.miss("docs/setup.md").with_tokens()));
    assert_eq!(found(&scan(&repo, &logs)).len(), 1);
    logs.extend((0..100).map(|id| Log::new(&format!("s{id}"))));
    assert!(found(&scan(&repo, &logs)).is_empty());
    repo.write("CLAUDE.md", "Read `docs/setup.md`.\n").commit("Name it");
    assert_eq!(found(&scan(&repo, &logs)).len(), 1);
}

#[test]
fn a_slow_run_of_all_checks_is_fine_once_a_guide_gives_one_of_them() {
    let (repo, logs) = (shop(), thrice(|log| log.run_for("make check", 200)));
    repo.write("Makefile", "check: lint test\n\nlint:\n\truff check\n\ntest:\n\tpytest\n").commit("Add check");
    assert_eq!(found(&scan(&repo, &logs)), ["slow-command duration:make check"]);
    repo.write("CLAUDE.md", "Run `make lint` while you work.\n").commit("Give a faster check");
    assert!(found(&scan(&repo, &logs)).is_empty());
}

#[test]
fn a_denial_is_cited_by_its_error_and_not_by_a_later_warning() {
    let warning = "mise WARN failed to write /home/dev/.cache/mise/a: Operation not permitted";
    let retry = |log: Log| log.run("UV_CACHE_DIR=/tmp/uv uv run pytest", "4 passed");
    let story = |log: Log| {
        retry(retry(log.fail("uv run pytest", &format!("{warning}\n{NO_CACHE}"))).run("uv run pytest", warning))
    };
    let evidence = scan(&shop(), &thrice(story))["findings"][0]["evidence"].to_string();
    assert!(evidence.contains("failed to open") && !evidence.contains("WARN"), "{evidence}");
}

#[test]
fn a_denial_counts_when_the_agent_then_gets_past_the_sandbox() {
    let denied = |log: Log| log.fail("uv run pytest", NO_CACHE);
    let moved = thrice(|log| denied(log).run("UV_CACHE_DIR=/tmp/uv uv run pytest", "4 passed"));
    assert!(fix(&scan(&shop(), &moved)).contains("`UV_CACHE_DIR=/tmp/uv`"));
    assert!(found_in(denied).is_empty());
}

#[test]
fn an_unlisted_error_is_found_by_what_worked_next() {
    let failed = |log: Log| log.fail("cargo build", NO_MANIFEST);
    assert_eq!(
        found_in(|log| failed(log).run("cd src && cargo build", "Finished")),
        ["recurring-detour detour:cargo in another folder"]
    );
    let story =
        |log: Log| log.fail("mvn compile", "error: invalid target release: 21").run("mise exec -- mvn compile", "ok");
    assert!(fix(&scan(&shop(), &thrice(story))).contains("`mise exec -- mvn compile`"));
    // An edit may be what mended it, and a plain retry teaches nothing.
    assert!(found_in(|log| failed(log).edit("src/cart/cart.py").run("cd src && cargo build", "ok")).is_empty());
    assert!(found_in(|log| failed(log).run("cargo build", "Finished")).is_empty());
}

#[test]
fn only_the_shells_own_words_show_a_mismatch() {
    assert_eq!(found_in(|log| log.fail("ls; echo ===", "(eval):1: == not found")), ["shell-mismatch shell:equals"]);
    assert!(found_in(|log| log.run("cat notes", "it said (eval):1: == not found")).is_empty());
    assert!(found_in(|log| log.fail("ls *.rb", "(eval):1: no matches found: *.rb")).is_empty());
}

#[test]
fn a_file_must_be_large_and_paged_through_and_shell_reads_count() {
    let repo = shop();
    repo.write("src/big.py", "total = 1\n".repeat(6000)).commit("Add a large file");
    let paging = |file: &str| {
        let page = |id| {
            Log::new(id).read(file).run(&format!("sed -n 1,90p {file}"), "x").run(&format!("nl {file} | tail"), "x")
        };
        found(&scan(&repo, &["a", "b", "c", "d", "e"].map(page)))
    };
    assert_eq!(paging("src/big.py"), ["large-file-reread size:src/big.py"]);
    assert!(paging("src/cart/cart.py").is_empty());
}

#[test]
fn a_dependency_counts_unless_the_session_upgrades_it() {
    let repo = shop();
    repo.write("package.json", r#"{"dependencies": {"zod": "4"}}"#).commit("Add zod");
    let study = |log: Log| log.read("node_modules/zod/index.js").run("grep -n parse node_modules/zod/core.js", "x");
    assert_eq!(found(&scan(&repo, &thrice(study))), ["dependency-source-read dependency:zod"]);
    assert!(found(&scan(&repo, &thrice(|log| study(log.edit("package.json"))))).is_empty());
}

#[test]
fn a_request_must_be_long_and_repeated_and_a_single_one_is_not_stored() {
    let (repo, request) = (shop(), "Check the branch for migrations that lack a rollback");
    assert!(found(&scan(&repo, &thrice(|log| log.say(request))))[0].starts_with("repeated-request "));
    assert!(found_in(|log| log.say("commit and push")).is_empty());
    scan(&repo, &[Log::new("a").say(request)]);
    assert!(!report(&repo, "local").to_string().contains("rollback"));
}

#[test]
fn an_improvised_call_counts_when_it_was_wrong_and_not_when_the_login_was() {
    let call = "gh api repos/o/r/pulls/12/comments/345";
    let story = |log: Log| log.fail(call, "gh: Not Found (HTTP 404)");
    assert_eq!(found_in(story), ["improvised-helper helper:gh api pulls/comments"]);
    assert!(found_in(|log| log.fail(call, "gh: Bad credentials (HTTP 401)")).is_empty());
    let offered = |retry: &str| {
        let findings = scan(&shop(), &thrice(|log| story(log).run(retry, "[]")));
        findings["findings"][0]["action"]["example_fix"] == retry
    };
    assert!(offered("gh api repos/o/r/pulls/12/comments") && !offered("gh api repos/o/r/pulls/12/comments | head -5"));
}

#[test]
fn advice_goes_to_the_guide_that_the_sessions_load() {
    let repo = shop();
    repo.write("AGENTS.md", format!("# Shop\n\n{}", "The longer guide, for Codex.\n".repeat(50))).commit("Add a guide");
    let findings = scan(&repo, &thrice(|log| log.edit("src/cart/cart.py").fail("make lint", E501)));
    let lint = crate::support::of_rule(&findings, "recurring-lint-failure");
    assert_eq!(lint[0]["action"]["title"], "Say in `CLAUDE.md` how to pass `E501`");
}

#[test]
fn a_warning_counts_only_when_it_is_everywhere() {
    let runs = |times: usize| {
        found_in(|log| (0..times).fold(log, |log, _| log.run("make test", "a.c:2:1: warning: odd [-Wodd]\nok")))
    };
    assert_eq!((runs(10).len(), runs(2).len()), (1, 0));
}

#[test]
fn an_unknown_skill_is_mended_by_the_name_that_worked() {
    let story = |log: Log| {
        let log = log.tool("Skill", json!({"skill": "ship"}), true, "Unknown skill: ship");
        log.tool("Skill", json!({"skill": "tools:ship"}), false, "Launching")
    };
    assert!(fix(&scan(&shop(), &thrice(story))).contains("`tools:ship`"));
}
