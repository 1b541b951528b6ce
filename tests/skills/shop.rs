//! A repository with two skills, and audit logs for it.

use std::path::Path;

use rusqlite::{Connection, params};
use serde_json::{Value, json};

use crate::support::{TestRepo, apex, of_rule};

pub const AUDIT: &str = "audit.sqlite3";
pub const TIME: &str = "2025-05-20T10:00:00.000Z";

pub fn skill(repo: &TestRepo, folder: &str, description: &str) {
    let name = folder.rsplit('/').next().unwrap();
    repo.write(&format!("{folder}/SKILL.md"), format!("---\nname: {name}\ndescription: {description}\n---\nSteps.\n"));
}

pub fn shop() -> TestRepo {
    let repo = TestRepo::new();
    skill(&repo, ".claude/skills/refunds", "Refund an order through the payment provider");
    skill(&repo, ".claude/skills/translate", "Translate a page into the shop's languages");
    repo
}

pub fn json_of(repo: &TestRepo, arguments: &[&str]) -> Value {
    let run = apex(repo.path(), &[&["skills"], arguments, &["--json"]].concat());
    assert_eq!(run.code, 0, "{}", run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}

pub fn keys(findings: &Value, rule: &str) -> Vec<String> {
    let keys = of_rule(findings, rule).into_iter().flat_map(|found| found["keys"].as_array().unwrap());
    keys.map(|key| key.as_str().unwrap().split_once(':').unwrap().1.to_owned()).collect()
}

pub struct Audit(pub Connection);

impl Audit {
    pub fn create(folder: &Path) -> Self {
        std::fs::create_dir_all(folder).unwrap();
        let database = Connection::open(folder.join(AUDIT)).unwrap();
        let tables = "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
            CREATE TABLE audit (id INTEGER PRIMARY KEY, ts, request_id, query, retrieval, degraded_from,
                degradation_reason, candidates, latency_ms);
            CREATE TABLE fetch (id INTEGER PRIMARY KEY, ts, skill_id, request_id, resolve_audit_id, rank_at_resolve);";
        database.execute_batch(tables).unwrap();
        Self(database)
    }

    /// `taken` is the rank of the skill that was fetched.
    pub fn ask(&self, times: usize, query: &str, offered: &[&str], taken: Option<u32>) -> &Self {
        let candidates = Value::from_iter(offered.iter().map(|id| json!({"skill_id": id, "score": null}))).to_string();
        for _ in 0..times {
            let insert = "INSERT INTO audit VALUES (NULL, ?1, NULL, ?2, 'lexical', NULL, NULL, ?3, 10)";
            self.0.execute(insert, [TIME, query, &candidates]).unwrap();
            if let Some(rank) = taken {
                let values = params![TIME, offered[rank as usize - 1], self.0.last_insert_rowid(), rank];
                self.0.execute("INSERT INTO fetch VALUES (NULL, ?1, ?2, NULL, ?3, ?4)", values).unwrap();
            }
        }
        self
    }

    pub fn run(&self, statements: &str) -> &Self {
        self.0.execute_batch(statements).unwrap();
        self
    }
}
