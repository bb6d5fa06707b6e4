//! Grows a tree of functions, always by the most promising step.

use std::collections::{BinaryHeap, HashMap};

use rtk_text::paths::folder_of;

use super::calls::{Calls, Link, Step, Steps};
use crate::graph::project::Bound;
use crate::graph::values::distinct;

/// What is left of a function's score after one call, and after one into another folder.
const DECAY: f32 = 0.97;
const OTHER_FOLDER: f32 = 0.85;
/// The more a function calls, the less each callee matters: its score is divided by their number to this power.
const SHARING: f32 = 0.17;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Callees,
    Callers,
}

#[derive(Clone)]
pub struct Node {
    pub step: Step,
    pub parent: Option<usize>,
    pub direction: Direction,
    pub depth: usize,
    /// How likely the reader is to want it, from 0 to 1.
    pub score: f32,
    pub next: Steps,
    pub is_on_path: bool,
}

pub struct Walk<'w> {
    calls: &'w Calls<'w>,
    max_depth: usize,
    is_of_calls_only: bool,
    /// In the order found, so a parent comes before its children.
    pub nodes: Vec<Node>,
    places: HashMap<(Bound, bool), usize>,
    offered: Vec<Node>,
    /// Each entry: the bits of a score, which sort as the score does; the offer; whether its interest is counted.
    queue: BinaryHeap<(u32, std::cmp::Reverse<usize>, bool)>,
}

impl<'w> Walk<'w> {
    pub fn new(calls: &'w Calls<'w>, max_depth: usize) -> Self {
        let (nodes, offered) = (Vec::new(), Vec::new());
        Self {
            calls,
            max_depth,
            is_of_calls_only: false,
            nodes,
            places: HashMap::new(),
            offered,
            queue: BinaryHeap::new(),
        }
    }

    /// Takes no step to a function that is only related, and not run.
    pub fn of_calls_only(self) -> Self {
        Self { is_of_calls_only: true, ..self }
    }

    pub fn place(&self, function: Bound, direction: Direction) -> Option<usize> {
        self.places.get(&(function, direction == Direction::Callers)).copied()
    }

    pub fn start(&mut self, function: Bound, direction: Direction, score: f32) -> usize {
        self.attach(None, Step::new(function, Link::Start, 0, 1.0), direction, score)
    }

    /// Adds a node whatever its merit. The scores of its own steps start from `score`.
    pub fn attach(&mut self, parent: Option<usize>, step: Step, direction: Direction, score: f32) -> usize {
        let depth = parent.map_or(0, |parent| self.nodes[parent].depth + 1);
        self.add(Node { step, parent, direction, depth, score, next: Steps::default(), is_on_path: false })
    }

    /// Adds the best node on offer, unless its score is below `floor`.
    pub fn grow(&mut self, floor: f32) -> Option<usize> {
        loop {
            let (bits, offer, is_weighed) = self.queue.pop()?;
            let (mut node, mut score) = (self.offered[offer.0].clone(), f32::from_bits(bits));
            if score < floor {
                return None;
            }
            if self.place(node.step.to, node.direction).is_some() {
                continue;
            }
            if is_weighed {
                node.score = score;
                return Some(self.add(node));
            }
            if node.direction == Direction::Callees
                && !matches!(
                    node.step.link,
                    Link::Override | Link::Stored | Link::SameTable | Link::Hook | Link::Inside
                )
            {
                score *= if self.calls.is_declaration(node.step.to) {
                    1.0
                } else {
                    self.calls.interest(node.step.to)
                };
            }
            self.queue.push((score.to_bits(), offer, true));
        }
    }

    fn add(&mut self, mut node: Node) -> usize {
        let (at, function) = (self.nodes.len(), node.step.to);
        if self.place(function, node.direction).is_none() {
            self.places.insert((function, node.direction == Direction::Callers), at);
            node.next = self.steps(node.step, node.direction);
            if node.depth < self.max_depth {
                self.offer(at, &node);
            }
        }
        self.nodes.push(node);
        at
    }

    fn steps(&self, taken: Step, direction: Direction) -> Steps {
        let (calls, function) = (self.calls, taken.to);
        let mut next = match direction {
            Direction::Callees => calls.callees(function, taken.receiver),
            Direction::Callers => calls.callers(function, taken.link == Link::Start),
        };
        // A folder named `test` may be part of the product, so a sure call into one is followed.
        let is_wanted = |step: &Step| {
            calls.is_source(step.to) || direction == Direction::Callees && step.link == Link::Call
        };
        next.steps.retain(|step| step.to != function && is_wanted(step) && calls.may_read(step.to.file));
        next.steps.retain(|step| !self.is_of_calls_only || step.link != Link::SameTable);
        next.steps.sort_by(|one, other| one.to.cmp(&other.to).then(other.weight.total_cmp(&one.weight)));
        next.steps.dedup_by_key(|step| step.to);
        next.lost = distinct(next.lost);
        next
    }

    fn offer(&mut self, at: usize, node: &Node) {
        let folder = |bound: Bound| folder_of(&self.calls.project.files[bound.file].path);
        let shares =
            node.next.steps.iter().filter(|it| it.link != Link::SameTable).map(|it| it.weight * it.weight);
        let score = node.score * DECAY / shares.sum::<f32>().max(1.0).powf(SHARING);
        for &step in &node.next.steps {
            let score = score
                * step.weight
                * if folder(step.to) == folder(node.step.to) { 1.0 } else { OTHER_FOLDER };
            self.queue.push((score.to_bits(), std::cmp::Reverse(self.offered.len()), false));
            let (parent, direction, depth) = (Some(at), node.direction, node.depth + 1);
            self.offered.push(Node {
                step,
                parent,
                direction,
                depth,
                score,
                next: Steps::default(),
                is_on_path: false,
            });
        }
    }

    /// The steps from a start down to the node `at`, the start's own included.
    pub fn path(&self, at: usize) -> Vec<Step> {
        let upward = std::iter::successors(Some(at), |&at| self.nodes[at].parent);
        let mut steps: Vec<_> = upward.map(|at| self.nodes[at].step).collect();
        steps.reverse();
        steps
    }
}
