//! The tables. The store and its copy share them.

use rtk_database::Format;

/// The id is "rtkN".
pub const FORMAT: Format = Format { application_id: 0x7274_6b4e, migrations: MIGRATIONS };

/// The tables that are backed up in the copy. Each has an integer `id`.
pub const BACKED_UP_TABLES: [&str; 5] = ["notes", "history", "thoughts", "items", "revisions"];

/// Append new migrations, and never edit an existing one. Times are in milliseconds.
const MIGRATIONS: &[&str] = &["
    CREATE TABLE notes (
        id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, value TEXT NOT NULL, updated INTEGER NOT NULL,
        about TEXT NOT NULL);
    CREATE TABLE history (
        id INTEGER PRIMARY KEY, key TEXT NOT NULL, value TEXT NOT NULL, updated INTEGER NOT NULL,
        ended INTEGER NOT NULL, deleted INTEGER NOT NULL);
    CREATE INDEX history_by_key ON history (key);
    CREATE TABLE thoughts (id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL, created INTEGER NOT NULL);
    CREATE INDEX thoughts_by_time ON thoughts (created);
    CREATE TABLE items (
        id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL CHECK (kind IN ('task', 'decision')),
        text TEXT NOT NULL, created INTEGER NOT NULL, done INTEGER, archived INTEGER);
    CREATE INDEX items_by_archived ON items (archived);
    CREATE TABLE revisions (id INTEGER PRIMARY KEY, stamp INTEGER NOT NULL);
    CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL);
    INSERT INTO meta VALUES ('id', lower(hex(randomblob(16))));
    CREATE TABLE vectors (entry INTEGER PRIMARY KEY, edition TEXT NOT NULL, vector BLOB NOT NULL);
    CREATE VIRTUAL TABLE search USING fts5 (
        title, body, content = '', contentless_delete = 1,
        tokenize = \"unicode61 remove_diacritics 2 categories 'L* N* M* S* Co'\");"];
