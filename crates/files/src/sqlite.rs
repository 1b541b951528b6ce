//! Opens another program's database without writing to it, or beside it.

use std::path::{Path, PathBuf};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

pub const MAGIC: &[u8] = b"SQLite format 3\0";

pub fn open(file: &Path) -> rusqlite::Result<Connection> {
    let has = |suffix: &str| PathBuf::from_iter([[file.as_os_str(), suffix.as_ref()].join("".as_ref())]).exists();
    // Even a read-only connection creates the `-wal` and `-shm` files that it misses, and writes to the latter.
    let (options, keeps_own_index) = match (has("-wal"), has("-shm")) {
        (false, _) => ("immutable=1", false),
        (true, true) => ("readonly_shm=1", false),
        (true, false) => (if cfg!(windows) { "vfs=win32-none" } else { "vfs=unix-none" }, true),
    };
    let name = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let name = name.to_string_lossy().replace('%', "%25").replace('?', "%3f").replace('#', "%23");
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let database = Connection::open_with_flags(format!("file:{name}?mode=ro&{options}"), flags)?;
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    // A view under a table's name could run for ever, or show another table.
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    if keeps_own_index {
        database.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    }
    Ok(database)
}

pub fn has_table(database: &Connection, table: &str) -> rusqlite::Result<bool> {
    database.prepare("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?1")?.exists([table])
}
