//! Removes stale nodes that nothing depends on.

use std::collections::HashSet;

use crate::{Result, Store};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Collected {
    pub raw: usize,
    pub derived: usize,
}

impl Store {
    /// A chain of derivations that a refresh replaced is removed whole. Any other removed derivation keeps its parents
    /// until the next run, so that one run cannot delete a whole chain of work.
    pub fn collect(&self) -> Result<Collected> {
        self.atomically(|| {
            let derived: Vec<(i64, bool, bool)> = self.all(
                "SELECT node, stale IS NOT NULL, replaced_by IS NOT NULL FROM derivations ORDER BY node DESC",
                [],
                |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)),
            )?;
            let (mut needed, mut collected) = (HashSet::new(), Collected::default());
            for (row, is_stale, is_replaced) in derived {
                let goes = is_stale && !needed.contains(&row);
                if !(goes && is_replaced) {
                    needed.extend(self.parent_rows(row)?);
                }
                if goes {
                    self.run("DELETE FROM edges WHERE child = ?", [row])?;
                    self.run("DELETE FROM told WHERE node = ?", [row])?;
                    self.run("DELETE FROM derivations WHERE node = ?", [row])?;
                    collected.derived += self.run("DELETE FROM nodes WHERE id = ?", [row])?;
                }
            }
            let sql = "SELECT id FROM nodes WHERE reading IN (SELECT id FROM readings WHERE stale IS NOT NULL)";
            let raw: Vec<i64> = self.all(sql, [], |row| row.get(0))?;
            for row in raw.into_iter().filter(|row| !needed.contains(row)) {
                collected.raw += self.run("DELETE FROM nodes WHERE id = ?", [row])?;
            }
            // An existing file keeps its latest reading, which tells a refresh to read it, and in which format.
            self.db.execute_batch(
                "UPDATE derivations SET replaced_by = NULL WHERE replaced_by NOT IN (SELECT node FROM derivations);
                 DELETE FROM readings AS r WHERE stale IS NOT NULL AND NOT EXISTS (SELECT 1 FROM nodes WHERE reading = r.id)
                     AND (piped OR stale = 'FILE_DELETED'
                         OR recorded < (SELECT max(recorded) FROM readings WHERE source = r.source AND NOT piped));
                 DELETE FROM sources WHERE id NOT IN (SELECT source FROM readings);",
            )?;
            Ok(collected)
        })
    }

    /// Gives the free space back to the disk.
    pub fn vacuum(&self) -> Result<()> {
        // VACUUM makes a temporary copy as large as the store, so that copy goes on disk.
        Ok(self.db.execute_batch("PRAGMA temp_store = FILE; VACUUM")?)
    }
}
