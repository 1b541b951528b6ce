//! Reads the database, of any version, and never writes to it.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use apex_files::sqlite;
use apex_model::{Availability, Gap, Reason, regex, time, words};
use jiff::Timestamp;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, Row};
use serde::Deserialize;

use super::{Fetch, Log, Resolve};

/// In each table.
const MOST_ROWS: usize = 2_000_000;
const LONGEST_VALUE: usize = 64 << 10;
/// Of the text in the window, which is held in memory.
const MOST_BYTES: usize = 256 << 20;
const LOCK_WAIT: Duration = Duration::from_secs(1);

const AUDIT: [&str; 8] =
    ["id", "ts", "query", "candidates", "latency_ms", "retrieval", "degraded_from", "degradation_reason"];
const FETCH: [&str; 5] = ["id", "ts", "skill_id", "resolve_audit_id", "rank_at_resolve"];
/// The columns after these came with later versions.
const REQUIRED_COLUMNS: usize = 5;

impl Log {
    /// A gap's detail is the end of a sentence about the file.
    pub fn read(file: &Path, since: Timestamp, until: Timestamp) -> Availability<Self> {
        let database = open(file)?;
        if !sqlite::has_table(&database, "audit").map_err(fault)? {
            return Err(Gap::new(Reason::NotSupported, "has no `audit` table"));
        }
        let records_fetches = sqlite::has_table(&database, "fetch").map_err(fault)?;
        let mut log =
            Self { since, until, resolves: Vec::new(), uncorrelated: Vec::new(), damaged_rows: 0, records_fetches };
        let (mut known, mut bytes) = (HashSet::new(), 0);
        log.read_table(&database, "audit", &AUDIT, &mut bytes, |log, row, time| {
            known.insert(row.get::<_, i64>(0).ok()?);
            if (since..=until).contains(&time) {
                log.resolves.push(resolve(row, time)?);
            }
            Some(())
        })?;
        if records_fetches {
            log.read_table(&database, "fetch", &FETCH, &mut bytes, |log, row, time| {
                if !(since..=until).contains(&time) {
                    return Some(());
                }
                let rank = row.get::<_, u32>(4).ok().filter(|rank| *rank > 0);
                let fetch = Fetch { time, skill_id: text(row, 2)?, rank };
                match row.get::<_, i64>(3).ok().filter(|id| known.contains(id)) {
                    Some(id) => log.correlate(id, fetch),
                    None => log.uncorrelated.push(fetch.skill_id),
                }
                Some(())
            })?;
        }
        log.resolves.sort_by_key(|resolve| resolve.time);
        Ok(log)
    }

    /// The resolves are still in the order of their ids.
    fn correlate(&mut self, id: i64, fetch: Fetch) {
        let Ok(at) = self.resolves.binary_search_by_key(&id, |resolve| resolve.id) else { return };
        let first = &mut self.resolves[at].first_fetch;
        if first.as_ref().is_none_or(|first| fetch.time < first.time) {
            *first = Some(fetch);
        }
    }

    /// `take` gives `None` for a damaged row.
    fn read_table(
        &mut self,
        database: &Connection,
        table: &str,
        columns: &[&str],
        bytes: &mut usize,
        mut take: impl FnMut(&mut Self, &Row, Timestamp) -> Option<()>,
    ) -> Availability<()> {
        let whole = database.prepare(&format!("SELECT * FROM \"{table}\"")).map_err(fault)?;
        let has = |column: &str| whole.column_names().any(|name| name == column);
        if let Some(missing) = columns[..REQUIRED_COLUMNS].iter().find(|column| !has(column)) {
            return Err(Gap::new(
                Reason::NotSupported,
                format!("is of a version whose `{table}` table has no `{missing}`"),
            ));
        }
        // An oversized value is never loaded: it becomes a blob, which no column may hold.
        let bounded = |column: &&str| match has(column) {
            true => format!("iif(octet_length(\"{column}\") > {LONGEST_VALUE}, x'', \"{column}\")"),
            false => "NULL".to_owned(),
        };
        let selected = columns.iter().map(bounded).collect::<Vec<_>>().join(", ");
        let mut query = database.prepare(&format!("SELECT {selected} FROM \"{table}\" ORDER BY id")).map_err(fault)?;
        let (mut rows, mut count) = (query.query([]).map_err(fault)?, 0);
        while let Some(row) = rows.next().map_err(fault)? {
            let time = text(row, 1).and_then(|text| time::parse_instant(&text).ok());
            if time.is_some_and(|time| (self.since..=self.until).contains(&time)) {
                *bytes += (2..columns.len())
                    .filter_map(|at| Some(row.get_ref(at).ok()?.as_bytes().ok()?.len()))
                    .sum::<usize>();
            }
            count += 1;
            if count > MOST_ROWS {
                return Err(Gap::new(
                    Reason::TooLarge,
                    format!("has more than {} in `{table}`", words::count(MOST_ROWS, "row")),
                ));
            } else if *bytes > MOST_BYTES {
                return Err(Gap::new(
                    Reason::TooLarge,
                    "has more than 256 MiB in the window; choose a shorter `--since`",
                ));
            }
            self.damaged_rows += usize::from(time.and_then(|time| take(self, row, time)).is_none());
        }
        Ok(())
    }
}

fn open(file: &Path) -> Availability<Connection> {
    // SQLite looks for its side files beside the real one.
    let file =
        file.canonicalize().map_err(|error| Gap::new(Reason::MissingFile, format!("cannot be opened: {error}")))?;
    match file.metadata() {
        Ok(found) if found.is_file() && found.len() > 0 => {}
        Ok(found) if found.is_file() => return Err(Gap::new(Reason::Unreadable, "is empty")),
        _ => return Err(Gap::new(Reason::Unreadable, "is not a regular file")),
    }
    // Outside WAL mode, the file may be half written for as long as there is a journal.
    let mut journal = file.clone().into_os_string();
    journal.push("-journal");
    if Path::new(&journal).metadata().is_ok_and(|journal| journal.len() > 0) {
        return Err(locked());
    }
    let database = sqlite::open(&file).map_err(fault)?;
    database.busy_timeout(LOCK_WAIT).map_err(fault)?;
    // One snapshot for both tables, or a fetch could be read without its request.
    database.execute_batch("BEGIN").map_err(fault)?;
    Ok(database)
}

fn locked() -> Gap {
    Gap::new(Reason::Timeout, "is locked by a program that is writing to it; try again when that has finished")
}

/// SQLite's own message may hold a path of this machine.
fn fault(error: rusqlite::Error) -> Gap {
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked | ErrorCode::FileLockingProtocolFailed) => locked(),
        Some(ErrorCode::NotADatabase) => Gap::new(Reason::NotSupported, "is not a SQLite database"),
        Some(ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => Gap::new(Reason::Unreadable, "cannot be opened"),
        _ => Gap::new(Reason::Unreadable, "is corrupt, and cannot be read"),
    }
}

fn text(row: &Row, column: usize) -> Option<String> {
    let ValueRef::Text(bytes) = row.get_ref(column).ok()? else { return None };
    Some(String::from_utf8_lossy(bytes).into_owned())
}

fn resolve(row: &Row, time: Timestamp) -> Option<Resolve> {
    #[derive(Deserialize)]
    struct Candidate {
        skill_id: String,
    }
    let candidates: Vec<Candidate> = serde_json::from_str(&text(row, 3)?).ok()?;
    let mut seen = HashSet::new();
    let [from, reason] = [6, 7].map(|column| text(row, column).filter(|text| !text.is_empty()));
    // Anything but a code could be an error's body.
    let code = reason.clone().filter(|code| regex!(r"^[a-z_]{1,40}$").is_match(code));
    Some(Resolve {
        id: row.get(0).ok()?,
        time,
        query: text(row, 2)?,
        retrieval: text(row, 5).unwrap_or_else(|| "lexical".to_owned()),
        degradation: from.or(reason).map(|_| code.unwrap_or_else(|| "unknown".to_owned())),
        candidates: candidates.into_iter().map(|one| one.skill_id).filter(|id| seen.insert(id.clone())).collect(),
        latency_ms: row.get(4).ok().filter(|latency: &f64| latency.is_finite())?,
        first_fetch: None,
    })
}
