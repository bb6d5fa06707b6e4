//! Transactions that know which rows they changed, and moving rows between the store and its copy.

use rusqlite::types::Value;
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior, params_from_iter};

use super::schema::BACKED_UP_TABLES;
use crate::notes::{self, first};
use crate::{Result, search};

/// How many revisions are remembered. A copy that is further behind is merged, which is slower but as safe.
const MAX_REVISIONS: i64 = 1_000;

/// The changed rows, as table name and id.
pub type Changed = Vec<(String, i64)>;
/// A transaction's number, and a random stamp that tells it from the same number in another store.
pub type Revision = (i64, i64);

fn begin(db: &Connection) -> Result<Transaction<'_>> {
    Ok(Transaction::new_unchecked(db, TransactionBehavior::Immediate)?)
}

/// Runs `change` as one transaction, which also updates the search index and adds a revision.
pub fn transact<T>(db: &Connection, change: impl FnOnce(&Connection) -> Result<T>) -> Result<(T, Changed)> {
    let mut watch = "CREATE TEMP TABLE IF NOT EXISTS changed (name, id); DELETE FROM changed;".to_owned();
    for table in BACKED_UP_TABLES {
        for (event, row) in [("INSERT", "new"), ("UPDATE", "new"), ("DELETE", "old")] {
            watch += &format!(
                "CREATE TEMP TRIGGER IF NOT EXISTS {table}_{event} AFTER {event} ON {table}
                 BEGIN INSERT INTO changed VALUES ('{table}', {row}.id); END;"
            );
        }
    }
    db.execute_batch(&watch)?;
    let transaction = begin(db)?;
    let result = change(db)?;
    if db.query_row("SELECT EXISTS (SELECT 1 FROM changed)", [], first)? {
        db.execute("INSERT INTO revisions (stamp) VALUES (random())", [])?;
        db.execute("DELETE FROM revisions WHERE id <= ?", [db.last_insert_rowid() - MAX_REVISIONS])?;
    }
    let mut rows = db.prepare("SELECT DISTINCT name, id FROM changed ORDER BY name, id")?;
    let changed: Changed = rows.query_map([], |row| row.try_into())?.collect::<rusqlite::Result<_>>()?;
    changed.iter().try_for_each(|(table, id)| search::reindex(db, table, *id))?;
    transaction.commit()?;
    Ok((result, changed))
}

pub fn latest(db: &Connection) -> Result<Option<Revision>> {
    let select = "SELECT id, stamp FROM revisions ORDER BY id DESC LIMIT 1";
    Ok(db.query_row(select, [], |row| row.try_into()).optional()?)
}

pub fn has_revision(db: &Connection, revision: Revision) -> Result<bool> {
    Ok(db.prepare("SELECT 1 FROM revisions WHERE id = ? AND stamp = ?")?.exists(revision)?)
}

/// Runs `insert` for each row that `select` gives. A `(?*)` in it expands to one placeholder per column.
fn copy_rows(
    from: &Connection,
    select: &str,
    parameters: &[i64],
    to: &Connection,
    insert: &str,
) -> Result<()> {
    let mut select = from.prepare_cached(select)?;
    let columns = select.column_count();
    let mut insert =
        to.prepare_cached(&insert.replace("(?*)", &format!("({})", vec!["?"; columns].join(","))))?;
    let mut rows = select.query(params_from_iter(parameters))?;
    while let Some(row) = rows.next()? {
        let values = (0..columns).map(|column| row.get(column)).collect::<rusqlite::Result<Vec<Value>>>()?;
        insert.execute(params_from_iter(values))?;
    }
    Ok(())
}

/// Makes the tables of `to` the same as those of `from`, within the caller's transaction.
pub fn copy_all(from: &Connection, to: &Connection) -> Result<()> {
    BACKED_UP_TABLES.iter().try_for_each(|table| {
        to.execute(&format!("DELETE FROM {table}"), [])?;
        copy_rows(
            from,
            &format!("SELECT * FROM {table}"),
            &[],
            to,
            &format!("INSERT INTO {table} VALUES (?*)"),
        )
    })
}

pub fn refresh(store: &Connection, copy: &Connection, is_own: bool) -> Result<()> {
    let transaction = begin(copy)?;
    copy_all(store, copy)?;
    copy.execute("REPLACE INTO meta VALUES ('own', ?)", [is_own])?;
    Ok(transaction.commit()?)
}

/// Whether the store that this copy was made from was the user's own.
pub fn was_own(copy: &Connection) -> Result<bool> {
    Ok(copy.prepare("SELECT 1 FROM meta WHERE key = 'own' AND value")?.exists([])?)
}

pub fn replay(store: &Connection, copy: &Connection, changed: &Changed) -> Result<()> {
    let transaction = begin(copy)?;
    for (table, id) in changed {
        copy.prepare_cached(&format!("DELETE FROM {table} WHERE id = ?"))?.execute([id])?;
        let select = format!("SELECT * FROM {table} WHERE id = ?");
        copy_rows(store, &select, &[*id], copy, &format!("REPLACE INTO {table} VALUES (?*)"))?;
    }
    Ok(transaction.commit()?)
}

/// Adds the rows that only `from` has. Of two values for a key the later one wins, and the other goes to the history.
pub fn merge(from: &Connection, to: &Connection) -> Result<()> {
    for note in from.prepare(notes::SELECT)?.query_map([], notes::note_from)? {
        let note = note?;
        let version = (&note.key, &note.value, note.updated);
        if to
            .prepare_cached("SELECT 1 FROM history WHERE (key, value, updated) = (?, ?, ?)")?
            .exists(version)?
        {
            continue;
        }
        match notes::find(to, &note.key)? {
            Some(ours) if ours.updated > note.updated && ours.value == note.value => {}
            Some(ours) if ours.updated > note.updated => {
                let insert =
                    "INSERT INTO history (key, value, updated, ended, deleted) VALUES (?, ?, ?, ?, 0)";
                to.execute(insert, (&note.key, &note.value, note.updated, ours.updated))?;
            }
            _ => _ = notes::put(to, &note)?,
        }
    }
    for (table, columns, same) in [
        ("history", "key, value, updated, ended, deleted", "(key, value, updated) = (?1, ?2, ?3)"),
        ("thoughts", "text, created", "(text, created) = (?1, ?2)"),
        ("items", "kind, text, created, done, archived", "(kind, text, created) = (?1, ?2, ?3)"),
    ] {
        let insert = format!(
            "WITH row AS (VALUES (?*)) INSERT INTO {table} ({columns})
             SELECT * FROM row WHERE NOT EXISTS (SELECT 1 FROM {table} WHERE {same})"
        );
        copy_rows(from, &format!("SELECT {columns} FROM {table} ORDER BY id"), &[], to, &insert)?;
    }
    Ok(())
}
