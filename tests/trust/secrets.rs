//! A planted secret is in no output and not in the cache. All of them are made up.

use proptest::prelude::*;

use crate::logs::{self, thrice};
use crate::seeded;
use crate::support::*;

/// `{}` is the secret. `|` keeps scanners from taking this file for a leak.
const SPELLINGS: [&str; 24] = [
    "DB_PASS={}",
    "GH_TOKEN_PROD={}",
    "SECRET_KEY_BASE={}",
    "DB_PASSWORD={}$9",
    "export SMTP_PASSWORD='two {} words'",
    "STRIPE_KEY_LIVE=\"{}\"",
    "clientSecret: {}",
    "{\"apiKey\": \"{}\"}",
    "Server=db;Password={};Timeout=5",
    "curl -s -u kim:{} localhost",
    "curl --user kim:{}! localhost",
    "mysql -u root -p{} shop",
    "docker login -u kim -p {}",
    "deploy --api-token {}",
    "Authorization: token {}",
    "Authorization: Bearer {}",
    "postgres://app:{}!@db/shop",
    "https://kim:ab/{}@git.example/shop",
    "redis://:{}@cache",
    "https://api.example/v1?key={}&page=2",
    "https://hooks.slack.com/serv|ices/T000/B000/{}",
    "https://discord.com/api/web|hooks/1234/{}",
    "whs|ec_{}{}",
    "the password is {}",
];

fn spelled(spelling: &str, secret: &str) -> String {
    spelling.replace('|', "").replace("{}", secret)
}

/// Each text stands in every source, on a line that a finding cites.
fn planted(texts: &[String]) -> (TestRepo, TestRepo) {
    let all = texts.join(" ");
    let lines = |line: &dyn Fn(&String) -> String| texts.iter().map(line).collect::<String>();
    let hook = serde_json::json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": format!("./gone.sh {all}")}]}]}});
    let step = |text: &String| format!("      - run: |\n          mypy shop # {text}\n          echo {text}\n");
    let repo = TestRepo::with(&[
        ("AGENTS.md", &lines(&|text| format!("- See `shop/old.py` with {text}\n- Run `make gone {text}`\n"))),
        (".claude/skills/ship/SKILL.md", &format!("---\nname: ship\ndescription: >\n  Use {all}\n---\nShip it.\n")),
        (".claude/settings.json", &hook.to_string()),
        (".github/workflows/ci.yml", &format!("on: pull_request\njobs:\n  t:\n    steps:\n{}", lines(&step))),
        ("Makefile", &format!("test:\n\tpytest {all}\n")),
        ("shop/old.py", "OLD = 1\n"),
        ("shop/db.py", "import os\n"),
    ]);
    repo.write("shop/db.py", format!("import os\nURL = os.environ['DB_URL']  # {all}\n")).commit(&format!("Fix {all}"));
    repo.remove("shop/old.py").commit(&format!("Drop {all}"));
    let story = |log: logs::Log| {
        log.fail(&format!("pytest {all}"), &format!("E   KeyError: 'SHOP_HOME' {all}"))
            .run(&format!("SHOP_HOME=. pytest {all}"), "1 passed")
            .say(&format!("No, use pnpm, not npm: {all}"))
    };
    (repo, logs::folder_of(&thrice(story)))
}

proptest! {
    #![proptest_config(seeded::cases(500))]

    #[test]
    fn a_secret_is_redacted_in_every_spelling_and_only_once(
        spelling in prop::sample::select(&SPELLINGS[..]),
        secret in "MadeUp[A-Za-z]{5,12}[0-9][A-Za-z0-9]{0,8}",
        (before, after) in (r"(Run |`|\(|- é )?", r"( now|`|\)|\.)?"),
    ) {
        let once = apex_model::redact::snippet(&format!("{before}{}{after}", spelled(spelling, &secret)));
        prop_assert!(!once.contains("MadeUp"), "{once}");
        prop_assert_eq!(apex_model::redact::snippet(&once), once);
    }
}

proptest! {
    #![proptest_config(seeded::cases(1))]

    #[test]
    fn a_planted_secret_is_in_no_output(
        spellings in Just(SPELLINGS.to_vec()).prop_shuffle(),
        secret in "MadeUp[a-z]{6}[0-9]",
    ) {
        for few in spellings.chunks(3) {
            let (repo, logs) = planted(&Vec::from_iter(few.iter().map(|spelling| spelled(spelling, &secret))));
            let (home, mut printed) = (TestRepo::without_git(), Vec::new());
            for arguments in [
                &["scan", "--offline", "-vv", "--now", NOW, "--logs", logs::text(logs.path())][..],
                &["merge", "--format", "sarif"],
                &["merge", "--format", "markdown"],
                &["show", "1", "--prompt"],
                &["claims", "--format", "json"],
                &["fix"],
            ] {
                let run = command(repo.path(), arguments).env("HOME", home.path()).output().unwrap();
                prop_assert!(run.status.success(), "{arguments:?}");
                printed.push((arguments[0].to_owned(), [run.stdout, run.stderr].concat()));
            }
            let findings = stored(&repo, ".apex/findings.json");
            for rule in ["stale-path", "broken-hook", "ci-gate-unmentioned", "undocumented-env-var", "repeated-correction"] {
                prop_assert!(!of_rule(&findings, rule).is_empty(), "nothing cites the secret for {rule}");
            }
            let cache = contents(home.path());
            prop_assert!(!cache.is_empty());
            for (name, bytes) in contents(&repo.path().join(".apex")).into_iter().chain(cache).chain(printed) {
                let text = String::from_utf8_lossy(&bytes).to_lowercase();
                let around = |at: usize| &text[text.floor_char_boundary(at.saturating_sub(120))..at];
                prop_assert_eq!(text.find("madeup").map(around), None, "in {}", name);
            }
        }
    }
}

#[test]
fn a_secret_that_reads_like_a_path_a_name_or_a_folder_stays_out_of_the_cache() {
    for line in [
        "The password is MadeUp1.md here.",
        "The password is `MadeUpValue1` here.",
        "Run `make test` when the password is MadeUp1x again.",
        "With DB_PASS='go to MadeUp1/' run `make test`.",
        "The password is `MadeUp1x\nand more` here.",
    ] {
        let repo = TestRepo::with(&[("AGENTS.md", line), ("Makefile", "test:\n\tpytest\n")]);
        let home = TestRepo::without_git();
        assert!(
            command(repo.path(), &["scan", "--offline", "-q"]).env("HOME", home.path()).status().unwrap().success()
        );
        let cache =
            String::from_utf8_lossy(&contents(home.path()).into_values().flatten().collect::<Vec<_>>()).to_lowercase();
        assert!(cache.contains("pytest") && !cache.contains("madeup"), "{line}");
    }
}

#[test]
fn turning_quotes_off_covers_the_baseline_and_the_history() {
    let (repo, logs) =
        (logs::shop(), logs::folder_of(&thrice(|log| log.say("Add it").say("No, use acmebank, not npm"))));
    let scan_on = |day, flags: &[&str]| {
        let run = apex(repo.path(), &[&["scan", "--offline", "--now", day], flags].concat());
        assert_eq!(run.code, 0, "{}", run.stderr);
    };
    let holding = || {
        let files = contents(&repo.path().join(".apex")).into_iter();
        Vec::from_iter(
            files.filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains("acmebank")).map(|(file, _)| file),
        )
    };
    scan_on("2025-06-01", &[]);
    scan_on("2025-06-02", &["--logs", logs::text(logs.path())]);
    assert!(holding().iter().any(|file| file.starts_with("history/")));
    repo.write("apex.toml", "logs.quotes = false");
    scan_on("2025-06-03", &["--logs", logs::text(logs.path()), "--baseline", ".apex"]);
    assert_eq!(holding(), [""; 0]);
    assert_eq!(stored(&repo, ".apex/findings.json")["baseline"]["fixed"], serde_json::json!([]));
}
