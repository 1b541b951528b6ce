//! OpenCode's three stores. Of a database only the session tables are read: it also holds credentials.

use std::path::Path;

use apex_model::Agent;
use rusqlite::Connection;

use super::json::{self, Json, LONGEST_RECORD};
use super::opencode::{self, Message};
use super::recorder::Recorder;
use super::sqlite;

pub fn is_database(database: &Connection) -> rusqlite::Result<bool> {
    Ok(sqlite::has_table(database, "session_v2")? || sqlite::has_table(database, "part")?)
}

pub fn read_database(database: &Connection, log: &mut Recorder) -> rusqlite::Result<()> {
    // The 2.x tables include the migrated 1.x rows.
    let is_v2 = sqlite::has_table(database, "session_v2")?
        && (database.prepare("SELECT 1 FROM session_v2")?.exists([])? || !sqlite::has_table(database, "part")?);
    let table = if is_v2 { "session_v2" } else { "session" };
    let mut sessions = database.prepare(&format!("SELECT id, parent_id, directory FROM {table} ORDER BY id"))?;
    let mut messages = database.prepare(match is_v2 {
        true => "SELECT CAST(seq AS TEXT), data, type FROM session_message WHERE session_id = ?1 ORDER BY seq",
        false => "SELECT id, data, NULL FROM message WHERE session_id = ?1 ORDER BY id",
    })?;
    let parts = (!is_v2).then(|| database.prepare("SELECT data FROM part WHERE message_id = ?1 ORDER BY id"));
    let mut parts = parts.transpose()?;
    for session in sessions.query_map([], |row| <(String, Option<String>, Option<String>)>::try_from(row))? {
        let (id, parent, folder) = session?;
        log.begin(Agent::OpenCode, parent.as_ref().unwrap_or(&id));
        log.enter(&folder.unwrap_or_default());
        let mut rows = messages.query([&id])?;
        while let Some(row) = if log.is_unwanted() { None } else { rows.next()? } {
            let Some(data) = log.tally.count(sqlite::record(row, 1)) else { continue };
            let (name, role): (String, Option<String>) = (row.get(0)?, row.get(2)?);
            let mut own = Vec::new();
            if let Some(parts) = &mut parts {
                for part in parts.query_map([&name], |row| Ok(sqlite::record(row, 0)))? {
                    own.extend(log.tally.count(part?));
                }
            }
            let role = role.as_deref().unwrap_or(data["role"].str());
            let parts = if is_v2 { data["content"].items() } else { &own };
            opencode::read(&Message { id: &name, role, data: &data, parts }, parent.is_some(), log);
        }
    }
    Ok(())
}

/// Reads the session whose entry is `storage/session/<project>/<id>.json`.
pub fn read_files(storage: &Path, session: &Json, log: &mut Recorder) {
    let parent = session["parentID"].as_str();
    log.begin(Agent::OpenCode, parent.unwrap_or(session["id"].str()));
    log.enter(session["directory"].str());
    if log.is_unwanted() {
        return;
    }
    // The earliest releases kept all parts in one folder.
    let loose_parts = records(storage, "part", "", log);
    let mut messages = records(storage, "message", session["id"].str(), log);
    messages.sort_by_key(|message| message["time"]["created"].integer());
    for data in &messages {
        let id = data["id"].str();
        let mut parts = records(storage, "part", id, log);
        parts.extend(loose_parts.iter().filter(|part| part["messageID"] == id).cloned());
        opencode::read(&Message { id, role: data["role"].str(), data, parts: &parts }, parent.is_some(), log);
    }
}

fn records(storage: &Path, kind: &str, owner: &str, log: &mut Recorder) -> Vec<Json<'static>> {
    // The id comes from the log, and must not lead out of the store.
    if owner.contains(['/', '\\', '.', ':']) {
        return Vec::new();
    }
    let entries = walkdir::WalkDir::new(storage.join(kind).join(owner)).max_depth(1).sort_by_file_name();
    let files = entries.into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let read = |file: walkdir::DirEntry| {
        let is_small = file.metadata().is_ok_and(|found| found.len() <= LONGEST_RECORD as u64);
        let bytes = is_small.then(|| std::fs::read(file.path()).ok()).flatten().unwrap_or_default();
        log.tally.bytes += bytes.len();
        log.tally.count(json::record(&bytes).map(Json::into_owned))
    };
    files.filter_map(read).collect()
}
