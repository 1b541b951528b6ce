use serde_json::{Value, json};

use crate::shop::*;
use crate::support::{TestRepo, apex, contents, json, of_rule, stored};

/// The reasons for which the one item is refused.
#[track_caller]
fn refusal(repo: &TestRepo, item: Value) -> String {
    let run = send(repo, answer(&[item]).to_string(), &["--format", "json"]);
    let outcome = json(&run);
    assert_eq!((run.code, &outcome["kept"]), (1, &json!([])), "{outcome}");
    assert!(!repo.path().join(".apex").exists());
    outcome["refused"][0]["reasons"].to_string()
}

#[test]
fn a_quote_that_is_not_at_its_place_is_refused_with_the_reason() {
    let (repo, outside) = (shop(), TestRepo::without_git());
    let secret = outside.write("notes.txt", "kept outside of it\n").path().join("notes.txt");
    repo.write(".gitignore", "local.txt\n").write("local.txt", "kept outside of it\n");
    repo.write("apex.toml", "exclude = ['old']").write("old/a.py", "kept outside of it\n");
    repo.link("link.txt", secret.to_str().unwrap());
    let absolute = format!("{}:1", secret.display());
    let climbing = format!("../{}/notes.txt:1", outside.path().file_name().unwrap().to_str().unwrap());
    for (location, snippet, reason) in [
        ("src/app.py:3", "ROUTES = [cart, tax]", "is not in that file"),
        ("src/app.py:3-4", "serve(ROUTES) … registry.discover()", "is not in that file"),
        ("src/app.py:1", "ROUTES = registry.discover()", "the snippet is at line 3"),
        ("src/app.py:99", "registry.discover()\nserve(ROUTES)", "the snippet is at line 3-4"),
        ("src/app.py:1-9999", "ROUTES = registry.discover()", "the snippet is at line 3"),
        ("src/app.py", "ROUTES = registry.discover()", "needs a `location`"),
        ("src/app.py:0", "import registry", "needs a `location`"),
        ("src/app.py:3", "", "has no `snippet`"),
        ("src/app.py:3", "…", "too short"),
        ("src/app.py:3", "R…S…d", "too short"),
        ("src/app.py:3", "[redacted]", "too short"),
        ("src:1", "import registry", "is a folder"),
        ("src/gone.py:1", "import registry", "names no file"),
        ("AGENTS.md:6", "the `ROUTES` list", "shares a line"),
        (&absolute, "kept outside of it", "outside the repository"),
        (&climbing, "kept outside of it", "outside the repository"),
        ("link.txt:1", "kept outside of it", "link out of the repository"),
        ("local.txt:1", "kept outside of it", "names no file"),
        ("old/a.py:1", "kept outside of it", "the settings exclude"),
    ] {
        let said = refusal(&repo, item_with(&[quote("AGENTS.md:6", STEP), quote(location, snippet)]));
        assert!(said.contains("evidence 2") && said.contains(reason), "{location} {snippet}: {said}");
    }
}

#[test]
fn one_quote_is_not_enough_whatever_else_is_cited() {
    let (repo, claim) = (shop(), quote("AGENTS.md:6", STEP));
    assert!(refusal(&repo, item_with(std::slice::from_ref(&claim))).contains("it has 1 quote, and needs at least 2"));
    let count =
        json!({"type": "statistical", "location": "src/app.py:3", "snippet": "ROUTES = registry", "detail": "9 of 10"});
    assert!(refusal(&repo, item_with(&[claim, count])).contains("is not a quote from a file"));
}

#[test]
fn a_malformed_item_is_refused_with_all_its_faults_and_the_others_are_kept() {
    let repo = shop();
    let items = [
        with(item(), json!({"key": "routes", "rule": "Bad Rule", "title": "x".repeat(201), "description": " "})),
        item(),
        with(item(), json!({"key": "review:other", "impact": {"score": 11, "reasoning": "A"}})),
        item(),
        json!("text"),
    ];
    let run = send(&repo, answer(&items).to_string(), &[]);
    assert_eq!(run.code, 1);
    for said in [
        "`title` has over 200 characters",
        "`description` is empty",
        "`rule` must be",
        "`key` must be",
        "kept      item 2, review:routes: AGENTS.md says",
        "impact.score: a score is 1 to 10, not 11",
        "item 2 has the same `key`",
        "refused   item 5\n",
        "1 item kept, 4 refused.",
    ] {
        assert!(run.stdout.contains(said), "{said} is not in\n{}", run.stdout);
    }
    assert_eq!(judged(&scan(&repo, &[])), ["AGENTS.md:6 src/app.py:3"]);
}

#[test]
fn a_quote_may_be_rewrapped_shortened_or_cited_through_a_link_and_gets_its_exact_lines() {
    let repo = shop();
    repo.link("CLAUDE.md", "AGENTS.md").write(".nvmrc", "22\r\n");
    let quotes = [
        quote("./CLAUDE.md:1-7", "Add the handler … list"),
        quote("src/cart.py:6", "def tax(): return in_cents(total)"),
        quote(".nvmrc:1", "22"),
    ];
    submit(&repo, &[with(item_with(&quotes), json!({"rule": RULE}))]);
    let findings = scan(&repo, &[]);
    assert_eq!(judged(&findings), ["AGENTS.md:6 src/cart.py:6-7 .nvmrc:1"]);
    assert_eq!(of_rule(&findings, RULE).len(), 1);
}

#[test]
fn a_broken_answer_changes_nothing_that_is_stored() {
    let repo = shop();
    submit(&repo, &[item()]);
    let (before, whole) = (contents(&repo.path().join(".apex")), answer(&[item()]));
    let withdrawing = |fields| with(with(whole.clone(), json!({"withdrawn": ["review:routes"]})), fields).to_string();
    for (broken, cause) in [
        (String::new(), "not a report"),
        (whole.to_string()[..200].to_owned(), "not a report"),
        (format!("```json\n{whole}\n```"), "not a report"),
        ("[".repeat(100_000), "not a report"),
        (withdrawing(json!({"schema_version": 2})), "format version 2"),
        (withdrawing(json!({"insights": vec![item(); 101]})), "over 100 items"),
        (withdrawing(json!({"note": "x".repeat(1 << 20)})), "larger than 1 MiB"),
    ] {
        let run = send(&repo, broken, &[]);
        assert!(run.code == 2 && run.stderr.contains(cause), "{cause}: {}", run.stderr);
        assert_eq!(contents(&repo.path().join(".apex")), before);
    }
}

#[test]
fn submissions_add_up_and_an_item_keeps_the_key_that_it_first_had() {
    let repo = shop();
    let cents = [quote("src/cart.py:3", "in_cents(total)"), quote("src/cart.py:7", "in_cents(total)")];
    submit(&repo, &[item()]);
    submit(&repo, &[with(item_with(&cents), json!({"key": "review:cents"}))]);
    submit(&repo, &[with(item(), json!({"key": "review:renamed", "title": "In other words"}))]);
    let items = || {
        let review = stored(&repo, ".apex/reports/review/local.json");
        Vec::from_iter(
            review["items"].as_array().unwrap().iter().map(|item| format!("{} {}", item["key"], item["title"])),
        )
    };
    assert_eq!(
        items(),
        [r#""review:routes" "In other words""#, r#""review:cents" "AGENTS.md says to list routes by hand""#]
    );

    let run = send(&repo, with(answer(&[]), json!({"withdrawn": ["review:cents", "review:never"]})).to_string(), &[]);
    assert!(run.code == 0 && run.stdout.starts_with("withdrawn review:cents\n0 items kept"), "{}", run.stdout);
    assert_eq!(items().len(), 1);
}

#[test]
fn another_repository_and_output_folder_can_be_named() {
    let (repo, elsewhere) = (shop(), TestRepo::without_git());
    let flags = ["--repo", repo.path().to_str().unwrap(), "--out", "out", "--contributor", "kim"];
    for title in ["First", "Second"] {
        assert_eq!(send(&elsewhere, answer(&[with(item(), json!({"title": title}))]).to_string(), &flags).code, 0);
    }
    assert_eq!(stored(&elsewhere, "out/reports/review/kim.json")["schema_version"], 1);
    let findings = scan(&repo, &["--out", elsewhere.path().join("out").to_str().unwrap()]);
    assert_eq!(of_rule(&findings, RULE)[0]["title"], "Second");
}

#[test]
fn secrets_are_not_stored_and_text_stays_text() {
    let (repo, token) = (shop(), format!("ghp_{}", "a1B2".repeat(9)));
    repo.write("src/keys.py", format!("client = connect('{token}')\n"));
    let half = item_with(&[quote("AGENTS.md:6", STEP), quote("src/keys.py:1", &token[4..])]);
    assert!(refusal(&repo, half).contains("looks like a secret"));

    let hostile = format!("{token} <script>alert(1)</script> \u{1b}[2J @kim\n::error::x");
    let quotes = [quote("AGENTS.md:6", STEP), quote("src/keys.py:1", &format!("client = connect('{token}')"))];
    let run = send(
        &repo,
        answer(&[with(item_with(&quotes), json!({"title": hostile, "description": hostile}))]).to_string(),
        &[],
    );
    assert_eq!(judged(&scan(&repo, &[])), ["AGENTS.md:6 src/keys.py:1"]);
    let merged = |format| apex(repo.path(), &["merge", "--format", format]).stdout;
    for printed in
        [run.stdout, merged("text"), merged("markdown"), apex(repo.path(), &["review", "brief", "--offline"]).stdout]
    {
        assert!(
            printed.contains("alert(1)") && !printed.contains(['\u{1b}']) && !printed.contains("\n::"),
            "{printed}"
        );
    }
    assert!(!repo.read(".apex/report.html").contains("<script>alert"));
    assert!(
        contents(&repo.path().join(".apex"))
            .values()
            .all(|bytes| !String::from_utf8_lossy(bytes).contains(&token[4..]))
    );
}
