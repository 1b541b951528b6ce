//! The rules across sources about what a machine needs.

use serde_json::json;

use crate::shop::{outline, places, scan, shop, workflow};
use crate::support::{self, of_rule};

const CI: &str = ".github/workflows/ci.yml";
const DATABASE: &str = "    services:\n      db:\n        image: postgres:16\n";

#[test]
fn what_ci_sets_up_for_the_tests_is_hidden_until_a_doc_mentions_it() {
    let settings = format!(
        "{DATABASE}    env:\n      QUEUE_URL: amqp://localhost\n      STAGE_URL: ${{{{ secrets.URL }}}}\n      FORCE_COLOR: 1\n"
    );
    let ci = workflow(&settings, &["sudo apt-get install -y tmux libssl-dev", "buf generate", "pytest"]);
    let repo =
        shop(&[(CI, &ci), ("tests/test_a.py", "run(['tmux'])\n"), ("queue.py", "url = os.environ['QUEUE_URL']\n")]);
    assert_eq!(
        of_rule(&scan(&repo), "hidden-prerequisite")[0]["keys"],
        json!(["QUEUE_URL", "buf generate", "postgres", "tmux"].map(|name| format!("prerequisite:{name}")))
    );
    repo.write("CONTRIBUTING.md", "Start PostgreSQL, install tmux, set `QUEUE_URL` and run `buf generate`.");
    assert_eq!(outline(&scan(&repo)), [""; 0]);
}

#[test]
fn only_a_required_variable_must_be_documented() {
    let repo = shop(&[
        (
            "app.py",
            "a = os.environ['BILLING_KEY']\nb = os.environ.get('OPTIONAL')\nos.environ['WRITTEN'] = 'x'\nc = os.environ['LISTED']\n",
        ),
        ("app.rb", "ENV.fetch('MAIL_HOST')\nENV.fetch('PORT', 80)\n"),
        ("app.ts", "if (!process.env.API_URL) throw new Error('Set it');"),
        ("lib.rs", "fn f() { env::var(\"POOL_SIZE\").unwrap(); env::var(\"HOME\").unwrap(); }"),
        (".env.example", "LISTED="),
    ]);
    assert_eq!(
        of_rule(&scan(&repo), "undocumented-env-var")[0]["keys"],
        json!(["API_URL", "BILLING_KEY", "MAIL_HOST", "POOL_SIZE"].map(|name| format!("prerequisite:{name}")))
    );
}

#[test]
fn settings_and_comments_reach_a_rule_across_sources_also_in_a_later_merge() {
    let ci = workflow(DATABASE, &["make test"]);
    let commented = ci.replace("postgres:16", "postgres:16 # apex-accept hidden-prerequisite: the tests start it");
    for (file, content, impact, accepted) in [
        ("apex.toml", "[rules.hidden-prerequisite]\nimpact = 2\n", json!(2), 0),
        ("apex.toml", "[rules.hidden-prerequisite]\nenabled = false\n", json!(null), 0),
        ("apex.toml", "exclude = ['.github']\n", json!(null), 0),
        ("apex.toml", "[[accept]]\nkey = 'prerequisite:postgres'\nreason = 'known'\n", json!(null), 1),
        (CI, &commented, json!(null), 1),
    ] {
        let repo = shop(&[(CI, &ci), (file, content)]);
        for findings in [scan(&repo), support::json(&support::apex(repo.path(), &["merge", "--format", "json"]))] {
            assert_eq!(findings["findings"][0]["impact"]["score"], impact, "{content}");
            assert_eq!(findings["summary"]["accepted_findings"], accepted, "{content}");
        }
    }
}

#[test]
fn evidence_cites_the_line_of_the_step_however_it_is_written() {
    for (step, line) in [
        ("mypy", 6),
        ("'mypy'", 6),
        ("|\n\n          echo mypy\n          mypy", 9),
        (">-\n          mypy\n          --strict", 7),
        ("\"echo a\\n\\n\\nmypy\"", 6),
        ("\n          mypy", 7),
    ] {
        let repo = shop(&[(CI, &workflow("", &["pip install mypy # run: mypy", step]))]);
        assert_eq!(places(of_rule(&scan(&repo), "ci-gate-unmentioned")[0]), [format!("{CI}:{line}")], "{step}");
    }
}

#[test]
fn a_task_that_is_named_like_a_secret_keeps_its_name_and_its_key() {
    let guide = "Run `make test`, `npm run token:rotate-v2`, then `npm run token:revoke-v2`.\n";
    let findings = scan(&shop(&[("AGENTS.md", guide), ("package.json", r#"{"scripts": {"build": "tsc"}}"#)]));
    assert_eq!(outline(&findings), ["stale-command | command:token:revoke-v2 command:token:rotate-v2 | agent_context"]);
    assert!(!findings.to_string().contains("[redacted]"));
}
