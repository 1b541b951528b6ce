//! apex's own audit log. It has Skillmux's tables, so one reader serves both.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use apex_model::words::slug;
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};
use serde_json::json;

use crate::router::Routed;

const VERSION: u32 = 1;
/// Several agents may work in one repository.
const LOCK_WAIT: Duration = Duration::from_secs(5);

/// Ids are never used again, so a fetch cannot come to point at another request than its own.
const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS audit (
        id INTEGER PRIMARY KEY AUTOINCREMENT, ts TEXT NOT NULL, request_id TEXT UNIQUE, query TEXT NOT NULL,
        retrieval TEXT NOT NULL, degraded_from TEXT, degradation_reason TEXT, candidates TEXT NOT NULL,
        latency_ms REAL NOT NULL);
    CREATE TABLE IF NOT EXISTS fetch (
        id INTEGER PRIMARY KEY AUTOINCREMENT, ts TEXT NOT NULL, skill_id TEXT NOT NULL, request_id TEXT,
        resolve_audit_id INTEGER, rank_at_resolve INTEGER);";

pub struct Writer(Connection);

impl Writer {
    pub fn open(file: &Path) -> Result<Self> {
        let open = || {
            let mut folders = fs::DirBuilder::new();
            // It holds what people asked for.
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
            folders.recursive(true).create(file.parent().unwrap_or(file))?;
            let database = Connection::open(file)?;
            database.busy_timeout(LOCK_WAIT)?;
            let version: u32 = database.pragma_query_value(None, "user_version", |row| row.get(0))?;
            ensure!(version <= VERSION, "a newer apex wrote it");
            // What is pruned must be gone from the file too.
            database.pragma_update(None, "secure_delete", true)?;
            if version < VERSION {
                database
                    .execute_batch(&format!("BEGIN IMMEDIATE; {TABLES} PRAGMA user_version = {VERSION}; COMMIT"))?;
            }
            Ok(Self(database))
        };
        open().with_context(|| format!("cannot write the audit log {}", file.display()))
    }

    pub fn resolved(
        &self,
        now: Timestamp,
        request_id: &str,
        query: &str,
        Routed { method, candidates }: &Routed,
        took: Duration,
    ) -> Result<()> {
        let candidates: Vec<_> =
            candidates.iter().map(|own| json!({"skill_id": own.skill_id, "score": own.score})).collect();
        self.0.execute(
            "INSERT INTO audit (ts, request_id, query, retrieval, degraded_from, degradation_reason, candidates, latency_ms)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            params![stamp(now), request_id, query, slug(method.retrieval), method.degraded_from.map(slug), method.degradation_reason, json!(candidates).to_string(), took.as_secs_f64() * 1e3],
        )?;
        Ok(())
    }

    /// An unknown `request_id` leaves the fetch uncorrelated.
    pub fn fetched(&self, now: Timestamp, skill_id: &str, request_id: Option<&str>) -> Result<()> {
        let request = "SELECT id, (SELECT key + 1 FROM json_each(candidates) WHERE value ->> 'skill_id' = ?2)
            FROM audit WHERE request_id = ?1";
        let found: Option<(i64, Option<i64>)> = self
            .0
            .query_row(request, params![request_id, skill_id], |row| Ok((row.get(0)?, row.get(1)?)))
            .optional()?;
        let (id, rank) = found.unzip();
        self.0.execute(
            "INSERT INTO fetch (ts, skill_id, request_id, resolve_audit_id, rank_at_resolve) VALUES (?, ?, ?, ?, ?)",
            params![stamp(now), skill_id, request_id.filter(|_| id.is_some()), id, rank.flatten()],
        )?;
        Ok(())
    }

    /// Removes the requests and fetches from before `cutoff`, and says how many of each.
    pub fn prune(&self, cutoff: Timestamp) -> Result<(usize, usize)> {
        let remove = |table: &str| self.0.execute(&format!("DELETE FROM {table} WHERE ts < ?"), [stamp(cutoff)]);
        Ok((remove("audit")?, remove("fetch")?))
    }
}

/// Of one length, so that times sort as text.
fn stamp(time: Timestamp) -> String {
    format!("{time:.3}")
}
