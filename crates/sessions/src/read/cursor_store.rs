//! The Cursor editor's `state.vscdb`, which unlike its transcripts holds tool results.

use std::collections::BTreeSet;
use std::path::Path;

use apex_model::Agent;
use apex_model::cost::Tokens;
use rusqlite::Connection;

use super::json::{self, Json};
use super::recorder::Recorder;
use super::{sqlite, tools};
use crate::session::Outcome;

/// The conversations of a workspace. Cursor 3 lists them in the `global` database, and earlier versions in its own.
pub fn conversations_of(workspace: &Path, global: &Path) -> BTreeSet<String> {
    let in_global = || -> rusqlite::Result<Vec<String>> {
        let (database, id) = (sqlite::open(global)?, workspace.file_name().unwrap_or_default().to_string_lossy());
        let mut query = database.prepare("SELECT composerId FROM composerHeaders WHERE workspaceId = ?1")?;
        query.query_map([id], |row| row.get(0))?.collect()
    };
    let listed = |database: Connection| lookup(&database, "ItemTable", "composer.composerData");
    let listed = sqlite::open(&workspace.join("state.vscdb")).ok().and_then(listed).unwrap_or_default();
    let in_own = listed["allComposers"].items().iter().filter_map(|item| item["composerId"].as_str());
    in_own.map(str::to_owned).chain(in_global().unwrap_or_default()).collect()
}

/// Reads the conversations that are `wanted`, each with its workspace; or else all of them.
pub fn read(database: &Connection, wanted: Option<&[(String, String)]>, log: &mut Recorder) -> rusqlite::Result<()> {
    if let Some(wanted) = wanted {
        wanted.iter().for_each(|(id, folder)| conversation(database, id, folder, log));
        return Ok(());
    }
    // A range uses the index, where `LIKE` would read the whole table.
    let query =
        "SELECT substr(key, 14) FROM cursorDiskKV WHERE key > 'composerData:' AND key < 'composerData;' ORDER BY key";
    for id in database.prepare(query)?.query_map([], |row| row.get::<_, String>(0))? {
        conversation(database, &id?, "", log);
    }
    Ok(())
}

fn lookup(database: &Connection, table: &str, key: &str) -> Option<Json<'static>> {
    let query = format!("SELECT value FROM {table} WHERE key = ?1");
    database.query_row(&query, [key], |row| Ok(sqlite::record(row, 0))).ok()?
}

fn conversation(database: &Connection, id: &str, folder: &str, log: &mut Recorder) {
    let Some(header) = lookup(database, "cursorDiskKV", &format!("composerData:{id}")) else { return };
    log.begin(Agent::Cursor, id);
    log.enter(folder);
    log.tick(header["createdAt"].time());
    for listed in header["fullConversationHeadersOnly"].items() {
        let name = listed["bubbleId"].str();
        match lookup(database, "cursorDiskKV", &format!("bubbleId:{id}:{name}")) {
            Some(found) => bubble(name, &found, log),
            None => log.tally.malformed += 1,
        }
    }
}

fn bubble(name: &str, bubble: &Json, log: &mut Recorder) {
    log.tally.records += 1;
    log.tick(bubble["createdAt"].time());
    let tool = &bubble["toolFormerData"];
    if bubble["type"].integer() == Some(1) {
        log.prompt(log.local_id(name), bubble["text"].str());
    } else if let Some(tool_name) = tool["name"].as_str() {
        log.call(log.local_id(name), name, tool_name, tool.get("params").unwrap_or(&tool["rawArgs"]));
        let result = json::record(tool["result"].str().as_bytes()).unwrap_or_default();
        let text = result.first_of(&["output", "error"]).unwrap_or(tool["result"].str());
        let outcome = match (tool["status"].str(), result["exitCodeV2"].integer().or(result["exitCode"].integer())) {
            _ if tool["userDecision"] == "rejected" || result["rejected"].is_true() => Outcome::Refused,
            ("cancelled", _) => Outcome::Cancelled,
            (_, Some(code)) => tools::outcome_of_exit(code),
            ("error", _) => tools::outcome(true, text),
            // A command that completed may still have failed.
            _ => Outcome::Unknown,
        };
        log.result(name, outcome, text);
        log.set_duration(name, None);
    }
    let (input, output) = (bubble["tokenCount"]["inputTokens"].amount(), bubble["tokenCount"]["outputTokens"].amount());
    log.use_model(bubble["modelInfo"]["modelName"].str());
    log.total(log.local_id(name), Tokens { input, output, ..Tokens::default() });
}
