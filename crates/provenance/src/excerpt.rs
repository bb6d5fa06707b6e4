//! Which nodes a picture of the graph shows, and in what order.

use std::collections::HashSet;

use crate::store::count;
use crate::{Node, Result, Store};

#[derive(Debug, Clone, Copy)]
pub struct Bounds {
    pub nodes: usize,
    /// The limit on raw values that nothing was derived from.
    pub unused: usize,
}

impl Bounds {
    pub const READABLE: Self = Self { nodes: 1000, unused: 100 };
    pub const NONE: Self = Self { nodes: usize::MAX, unused: usize::MAX };
}

/// A part of the graph, with the most relevant nodes first.
#[derive(Debug)]
pub struct Excerpt {
    pub nodes: Vec<Node>,
    pub left_out: usize,
}

impl Store {
    /// Derived values, newest first and each with its parents, and then the values that nothing uses.
    pub fn overview(&self, bounds: Bounds) -> Result<Excerpt> {
        let sql = "SELECT child, parent FROM edges ORDER BY child DESC, position";
        let edges: Vec<[i64; 2]> = self.all(sql, [], |row| Ok([row.get(0)?, row.get(1)?]))?;
        let mut listed = HashSet::new();
        let mut rows: Vec<i64> = edges.into_iter().flatten().filter(|row| listed.insert(*row)).collect();
        let sql = "SELECT n.id FROM nodes n JOIN readings r ON r.id = n.reading
            WHERE n.id NOT IN (SELECT parent FROM edges) ORDER BY r.stale IS NOT NULL, n.id LIMIT ?";
        let unused: Vec<i64> =
            self.all(sql, [bounds.unused.try_into().unwrap_or(i64::MAX)], |row| row.get(0))?;
        rows.extend(unused);
        let total = self.one("SELECT count(*) FROM nodes", [], |row| count(row, 0))?.unwrap_or_default();
        self.excerpt(&rows, total, bounds)
    }

    /// A node, then its ancestors, nearest first, then its descendants, oldest first.
    pub fn family(&self, id: &str, bounds: Bounds) -> Result<Excerpt> {
        let first = self.node(id)?.row;
        let (mut rows, mut listed, mut next) = (vec![first], HashSet::from([first]), 0);
        while let Some(&row) = rows.get(next) {
            rows.extend(self.parent_rows(row)?.into_iter().filter(|parent| listed.insert(*parent)));
            next += 1;
        }
        let sql = "SELECT child, parent FROM edges WHERE child > ? ORDER BY child";
        let later: Vec<(i64, i64)> = self.all(sql, [first], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let mut descendants = HashSet::from([first]);
        for (child, parent) in later {
            if descendants.contains(&parent) && descendants.insert(child) {
                rows.push(child);
            }
        }
        self.excerpt(&rows, rows.len(), bounds)
    }

    fn excerpt(&self, rows: &[i64], total: usize, bounds: Bounds) -> Result<Excerpt> {
        let nodes: Vec<Node> =
            rows.iter().take(bounds.nodes).map(|row| self.node_at(*row)).collect::<Result<_>>()?;
        Ok(Excerpt { left_out: total.saturating_sub(nodes.len()), nodes })
    }
}
