-- One row for each ledger record that counts, and for each charge of instructions.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    time_ms INTEGER NOT NULL,
    kind TEXT NOT NULL,
    project TEXT NOT NULL,
    agent TEXT NOT NULL,
    command TEXT NOT NULL,
    filter TEXT NOT NULL,
    session TEXT,
    line TEXT NOT NULL,
    status INTEGER NOT NULL,
    duration_ms INTEGER NOT NULL,
    log INTEGER,
    -- A hash of the project and the command's words, by which a re-run finds its run.
    identity INTEGER,
    is_shortened INTEGER NOT NULL,
    runs INTEGER NOT NULL, raw_tokens INTEGER NOT NULL, view_tokens INTEGER NOT NULL,
    recalled_tokens INTEGER NOT NULL, rerun_tokens INTEGER NOT NULL, added_tokens INTEGER NOT NULL,
    estimated_tokens INTEGER NOT NULL, recalls INTEGER NOT NULL, reruns INTEGER NOT NULL,
    additions INTEGER NOT NULL, redactions INTEGER NOT NULL, refusals INTEGER NOT NULL,
    passthroughs INTEGER NOT NULL, cut_bytes INTEGER NOT NULL
) STRICT;
CREATE INDEX entries_by_time ON entries (time_ms);
CREATE INDEX entries_by_project ON entries (project, time_ms);
CREATE INDEX entries_by_log ON entries (log, time_ms) WHERE log IS NOT NULL;
CREATE INDEX entries_by_identity ON entries (identity, time_ms) WHERE identity IS NOT NULL;
CREATE INDEX refusals ON entries (time_ms) WHERE kind = 'refusal';

-- Derived from the entries. Project '' stands for all projects, and day 0 for all time.
CREATE TABLE sums (
    grouping TEXT NOT NULL,
    project TEXT NOT NULL,
    day INTEGER NOT NULL,
    name TEXT NOT NULL,
    runs INTEGER NOT NULL, raw_tokens INTEGER NOT NULL, view_tokens INTEGER NOT NULL,
    recalled_tokens INTEGER NOT NULL, rerun_tokens INTEGER NOT NULL, added_tokens INTEGER NOT NULL,
    estimated_tokens INTEGER NOT NULL, recalls INTEGER NOT NULL, reruns INTEGER NOT NULL,
    additions INTEGER NOT NULL, redactions INTEGER NOT NULL, refusals INTEGER NOT NULL,
    passthroughs INTEGER NOT NULL, cut_bytes INTEGER NOT NULL,
    PRIMARY KEY (grouping, project, day, name)
) STRICT, WITHOUT ROWID;

-- How far each ledger file has been imported. A file is known by a hash of its first record.
CREATE TABLE ledgers (identity INTEGER PRIMARY KEY, folded_bytes INTEGER NOT NULL) STRICT;

-- Hashes of the conversations that have been charged their instructions.
CREATE TABLE conversations (identity INTEGER PRIMARY KEY) STRICT;

CREATE TABLE facts (name TEXT PRIMARY KEY, value INTEGER NOT NULL) STRICT;
