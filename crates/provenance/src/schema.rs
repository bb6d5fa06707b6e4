//! The tables. Times are in nanoseconds since 1970, and a `stale` column holds a reason's code or NULL.

use rtk_database::Format;

/// The id is "rgtP".
pub const FORMAT: Format = Format { application_id: 0x7267_7450, migrations: MIGRATIONS };

/// Append new migrations, and never edit an existing one.
const MIGRATIONS: &[&str] = &["
    CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL);
    -- `name` is a file's path from the root, or any label. `hash` is NULL while the file is gone.
    CREATE TABLE sources (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL, is_file INTEGER NOT NULL,
        size INTEGER, modified INTEGER, hash TEXT, hashed INTEGER, UNIQUE (name, is_file));
    -- `hash` is the file's at the time. `format` is NULL unless a flag chose it.
    CREATE TABLE readings (
        id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, source INTEGER NOT NULL, hash TEXT,
        piped INTEGER NOT NULL, format TEXT, recorded INTEGER NOT NULL, superseded INTEGER NOT NULL DEFAULT 0,
        count INTEGER NOT NULL DEFAULT 0, stale TEXT);
    CREATE INDEX readings_by_source ON readings (source);
    -- `key` is a hash of the value's names, or NULL if another value of the reading has the same.
    CREATE TABLE nodes (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, value TEXT NOT NULL, text TEXT NOT NULL,
        reading INTEGER, key INTEGER, line INTEGER, col INTEGER,
        words TEXT, path TEXT, row_name TEXT, column_name TEXT, sheet TEXT, cell TEXT);
    CREATE INDEX nodes_by_reading ON nodes (reading);
    CREATE TABLE derivations (
        node INTEGER PRIMARY KEY, operation TEXT NOT NULL, expression TEXT, label TEXT,
        stale TEXT, replaced_by INTEGER);
    CREATE TABLE edges (
        child INTEGER NOT NULL, position INTEGER NOT NULL, parent INTEGER NOT NULL,
        PRIMARY KEY (child, position)) WITHOUT ROWID;
    -- Who has been told that a derived value is stale.
    CREATE TABLE told (node INTEGER NOT NULL, conversation TEXT NOT NULL, PRIMARY KEY (node, conversation)) WITHOUT ROWID;",
    // The column and rows that a derivation was made from, if it was.
    "ALTER TABLE derivations ADD COLUMN selection TEXT;",
    "-- All that names a raw value, as hashes. NULL until a value of an older store is recorded again.
    ALTER TABLE nodes ADD COLUMN identity BLOB;
    -- The user's word that one value took another's place. Ids, which outlast `collect`.
    CREATE TABLE rebindings (old TEXT PRIMARY KEY, new TEXT NOT NULL);"];
