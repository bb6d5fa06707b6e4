//! Finds nodes by their value or by words.

use rtk_values::Value;
use rusqlite::Row;

use crate::node::JOINED;
use crate::{Node, Result, Store};

#[derive(Debug)]
pub struct Matches {
    /// Active nodes, then stale ones, each in the order of recording.
    pub nodes: Vec<Node>,
    /// The number of matches, including those beyond the limit.
    pub total: usize,
}

impl Store {
    /// If the query is a value, finds the nodes with that value or that text. Otherwise finds the nodes that have every
    /// word of the query in their names, source or label (ignoring case), or as their value or id.
    pub fn find(&self, query: &str, limit: usize) -> Result<Matches> {
        let query = query.trim();
        let mut found: Vec<(bool, i64)> = Vec::new();
        let head = "SELECT coalesce(r.stale, d.stale) IS NOT NULL, n.id";
        let rank = |row: &Row| Ok((row.get(0)?, row.get(1)?));
        if let Some(value) = self.as_value(query)? {
            let sql = format!("{head} FROM {JOINED} WHERE n.value = ? OR n.text = ?");
            found = self.all(&sql, (value.canonical(), query), rank)?;
        } else {
            let sql = format!(
                "{head}, concat_ws(' ', s.name, words, path, row_name, column_name, sheet || '!' || cell, label),
                 n.value, n.text, n.name FROM {JOINED}"
            );
            let words: Vec<_> = query.split_whitespace().map(str::to_lowercase).collect();
            let mut statement = self.db.prepare(&sql)?;
            let mut rows = statement.query([])?;
            while let Some(row) = rows.next()? {
                let names = row.get::<_, String>(2)?.to_lowercase();
                let whole: [String; 3] = [row.get(3)?, row.get(4)?, row.get(5)?];
                if words.iter().all(|word| names.contains(word) || whole.contains(word)) {
                    found.push(rank(row)?);
                }
            }
        }
        found.sort_unstable();
        let nodes = found.iter().take(limit).map(|&(_, row)| self.node_at(row)).collect::<Result<_>>()?;
        Ok(Matches { nodes, total: found.len() })
    }

    fn as_value(&self, query: &str) -> Result<Option<Value>> {
        if let Ok(value) = query.parse() {
            return Ok(Some(value));
        }
        let read =
            rtk_values::extract("query.txt", query.as_bytes(), self.number_format()?).unwrap_or_default();
        Ok(read.values.into_iter().find(|found| found.text == query).map(|found| found.value))
    }
}
