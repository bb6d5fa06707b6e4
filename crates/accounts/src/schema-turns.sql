ALTER TABLE entries ADD COLUMN turn_tokens INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sums ADD COLUMN turn_tokens INTEGER NOT NULL DEFAULT 0;

-- The files of the last day's summaries. `credit` is the part of an entry's raw tokens that no later read took back.
CREATE TABLE summaries (
    entry INTEGER NOT NULL,
    time_ms INTEGER NOT NULL,
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    credit INTEGER NOT NULL,
    is_followed INTEGER NOT NULL
) STRICT;
CREATE INDEX summaries_by_name ON summaries (name);
