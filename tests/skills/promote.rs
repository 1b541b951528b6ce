use std::process::Stdio;
use std::time::Instant;

use serde_json::{Value, json};

use crate::shop::{AUDIT, Audit, TIME, json_of, shop};
use crate::support::{NOW, TestRepo, apex, command};

const TARGET: &str = "skills-observed.json";
const PROMOTE: [&str; 6] = ["skills", "promote", "--audit", AUDIT, "--now", NOW];
const KEPT: &str = "[ {\"relevant_skill_ids\": [\"translate\"], \"query\": \"REFUND  it\", \"weight\": 1.50}";

fn cases(repo: &TestRepo) -> Vec<Value> {
    serde_json::from_str(&repo.read(TARGET)).unwrap()
}

#[test]
fn accepted_requests_are_added_once_and_old_cases_stay_byte_for_byte() {
    let repo = shop();
    repo.write(TARGET, format!("{KEPT} ]\n"));
    let audit = Audit::create(repo.path());
    audit.ask(2, "refund it", &["refunds"], Some(1)).ask(
        2,
        "page for kim@example.org",
        &["refunds", "translate"],
        Some(2),
    );
    audit.ask(1, "unused", &["refunds"], None).ask(1, "elsewhere", &["foreign"], Some(1));
    let counts = |flags: &[&str]| {
        let result = json_of(&repo, &[&PROMOTE[1..], flags].concat());
        json!([result["dry_run"], result["promoted"], result["skipped_existing"]])
    };
    assert_eq!((counts(&["--dry-run"]), cases(&repo).len()), (json!([true, 1, 1]), 1));
    assert_eq!([counts(&[]), counts(&[])], [json!([false, 1, 1]), json!([false, 0, 2])]);
    assert!(repo.read(TARGET).starts_with(KEPT));
    assert_eq!(
        cases(&repo)[1..],
        [json!({"query": "page for [redacted]", "split": "observed", "relevant_skill_ids": ["translate"]})]
    );
    assert!(apex(repo.path(), &PROMOTE).stderr.contains("raw user text"));
}

#[test]
fn a_skill_that_an_agent_chose_in_a_session_becomes_a_case() {
    let (repo, logs) = (shop(), TestRepo::without_git());
    let turns = [
        ("give the customer their money back", "refunds"),
        ("please run /translate on it", "translate"),
        ("make a slide deck", "slides"),
    ];
    let mut log = String::new();
    for (number, (request, skill)) in turns.into_iter().enumerate() {
        let call =
            json!([{"type": "tool_use", "id": format!("t{number}"), "name": "Skill", "input": {"skill": skill}}]);
        for (role, content) in [("user", json!(request)), ("assistant", call)] {
            let (id, message) = (format!("{role}{number}"), json!({"role": role, "content": content}));
            log += &format!(
                "{}\n",
                json!({"type": role, "uuid": id, "sessionId": "s", "timestamp": TIME, "message": message})
            );
        }
    }
    logs.write("session.jsonl", log);
    json_of(&repo, &["promote", "--now", NOW, "--logs", logs.path().to_str().unwrap()]);
    assert_eq!(cases(&repo), [json!({"query": turns[0].0, "split": "observed", "relevant_skill_ids": ["refunds"]})]);
}

#[test]
fn a_target_that_is_broken_or_a_link_is_left_alone_and_so_is_any_with_quotes_off() {
    let repo = shop();
    Audit::create(repo.path()).ask(1, "page", &["translate"], Some(1));
    let assert_refused = |cause: &str, content: &str| {
        let run = apex(repo.path(), &PROMOTE);
        assert!(run.code == 2 && run.stderr.contains(cause), "{}", run.stderr);
        assert_eq!(repo.read(TARGET), content);
    };
    repo.write(TARGET, KEPT);
    assert_refused(TARGET, KEPT);
    #[cfg(unix)]
    {
        std::fs::remove_file(repo.path().join(TARGET)).unwrap();
        repo.write("other.json", "[]").link(TARGET, "other.json");
        assert_refused("symlink", "[]");
    }
    repo.write(TARGET, "[]").write("apex.toml", "[logs]\nquotes = false\n");
    assert_refused("logs.quotes", "[]");
}

#[test]
fn promotions_that_are_killed_or_run_together_lose_no_case() {
    let repo = shop();
    let start = |audit: &str| {
        let arguments = ["skills", "promote", "--now", NOW, "--audit", &format!("{audit}/{AUDIT}")];
        command(repo.path(), &arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    let names = ["a", "b", "c", "d"];
    names.iter().for_each(|name| _ = Audit::create(&repo.path().join(name)).ask(1, name, &["refunds"], Some(1)));
    let began = Instant::now();
    start("a").wait().unwrap();
    let whole = began.elapsed();
    for tenths in 5..=12 {
        repo.write(TARGET, format!("{KEPT}]"));
        let mut child = start("a");
        std::thread::sleep(whole * tenths / 10);
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(repo.read(TARGET).starts_with(KEPT) && cases(&repo).len() <= 2);
    }
    names.map(start).iter_mut().for_each(|child| assert!(child.wait().unwrap().success()));
    assert_eq!(cases(&repo).len(), 5);
}
