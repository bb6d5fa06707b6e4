//! The one walk over a syntax tree, which finds all that outlines and reduced views need.

use std::ops::{Range, RangeInclusive};

use tree_sitter::{Node, Tree};

use crate::grammars::Grammar;
use crate::language::Language;
use crate::parse::parse;
use crate::site::{Content, Definition, Site, children, inside};

/// A definition and its extent in the file.
pub(crate) struct Found {
    pub definition: Definition,
    /// From its first word, after any attributes, to its end.
    pub bytes: Range<usize>,
    /// Its lines, including its comments and attributes.
    pub lines: RangeInclusive<usize>,
}

pub(crate) struct Comment {
    pub bytes: Range<usize>,
    /// It lies in a literal or among errors, where the grammar may have taken text for a comment.
    pub is_doubtful: bool,
}

/// Each list is in the order of the file.
#[derive(Default)]
pub(crate) struct Survey {
    pub has_errors: bool,
    pub definitions: Vec<Found>,
    pub imports: Vec<String>,
    pub comments: Vec<Comment>,
    /// Strings, and text that did not parse: blank lines may matter there. They do not overlap.
    pub literals: Vec<Range<usize>>,
    pub docstrings: Vec<Range<usize>>,
    /// The long initialisers and blocks among a type's members.
    pub bulk: Vec<Range<usize>>,
    /// The lines of imports, of definitions and of what encloses them. In no order.
    pub skeleton: Vec<RangeInclusive<usize>>,
}

pub(crate) fn survey(language: Language, source: &str) -> Option<Survey> {
    Some(survey_tree(language, &parse(Grammar::of(language), source)?, source))
}

pub(crate) fn survey_tree(language: Language, tree: &Tree, source: &str) -> Survey {
    let grammar = Grammar::of(language);
    let survey = Survey { has_errors: tree.root_node().has_error(), ..Survey::default() };
    let mut walk = Walk { grammar, source, survey, path: Vec::new(), frames: Vec::new(), preamble: None };
    let mut cursor = tree.walk();
    loop {
        if walk.enter(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        loop {
            walk.path.pop();
            walk.frames.pop();
            if cursor.goto_next_sibling() {
                break;
            }
            if !cursor.goto_parent() {
                return walk.survey;
            }
        }
    }
}

struct Walk<'a> {
    grammar: &'static Grammar,
    source: &'a str,
    survey: Survey,
    path: Vec<Node<'a>>,
    frames: Vec<Frame>,
    /// The latest run of comments and attributes: its first line, and the offset of the code directly below it.
    preamble: Option<(usize, usize)>,
}

/// The state for one node on the path from the root.
#[derive(Clone, Copy, Default)]
struct Frame {
    first_line: usize,
    /// The index of the nearest definition, which may be this node.
    owner: Option<usize>,
    in_error: bool,
    is_literal: bool,
    in_skeleton: bool,
}

impl<'a> Walk<'a> {
    /// Pushes a node on the path, and returns whether to visit its children.
    fn enter(&mut self, node: Node<'a>) -> bool {
        let kind = node.kind();
        let parent = self.frames.last().copied().unwrap_or_default();
        let attached = self.preamble.filter(|&(_, next)| next == node.start_byte());
        let first_line = attached.map_or(node.start_position().row + 1, |(line, _)| line);
        let is_literal = node.is_named() && is_literal(kind);
        let in_error = parent.in_error || node.is_error();
        self.path.push(node);
        self.frames.push(Frame { first_line, owner: parent.owner, in_error, is_literal, in_skeleton: false });

        if node.is_named() && matches!(kind, "comment" | "line_comment" | "block_comment") {
            let bytes = self.trimmed(node);
            self.extend_preamble(&bytes, first_line, attached.is_some());
            self.survey.comments.push(Comment { bytes, is_doubtful: in_error || parent.is_literal });
            return false;
        }
        if (is_literal || node.is_error())
            && self.survey.literals.last().is_none_or(|last| last.end <= node.start_byte())
        {
            self.survey.literals.push(node.byte_range());
        }
        // A here-document follows, in the tree, the definition whose last line opened it.
        if kind == "heredoc_body" {
            let (opened, closed) = (node.start_position().row + 1, self.last_line(node));
            if let Some(found) =
                self.survey.definitions.last_mut().filter(|found| *found.lines.end() == opened)
            {
                found.lines = *found.lines.start()..=closed;
            }
        }
        // Text that did not parse may be a signature, so it is kept in the skeleton.
        if self.path.iter().nth_back(1).is_some_and(Node::is_error) {
            let line = node.start_position().row + 1;
            self.survey.skeleton.push(line..=line);
        }
        if self.grammar.attributes.contains(&kind) {
            self.extend_preamble(&self.trimmed(node), first_line, attached.is_some());
        } else if node.is_named() && node.child_count() > 0 {
            self.classify(node, kind, parent.owner);
        }
        true
    }

    fn classify(&mut self, node: Node<'a>, kind: &'a str, owner: Option<usize>) {
        let depth = self.path.len() - 1;
        let owner = owner.map(|index| &self.survey.definitions[index].definition);
        let among_members = owner.is_some_and(|owner| matches!(owner.content, Content::Members));
        let is_own_body = owner.is_some_and(|owner| owner.head_end == node.start_byte());
        let within = owner.map(|owner| owner.kind);
        let site = Site { node, kind, ancestors: &self.path[..depth], within, source: self.source };
        if let Some(imports) = (self.grammar.imports)(&site) {
            self.survey.imports.extend(imports.into_iter().map(crate::prose::one_line));
            let lines = self.frames[depth].first_line..=self.last_line(node);
            self.add_to_skeleton(lines, depth);
        } else if let Some(definition) = (self.grammar.define)(&site) {
            self.add_definition(definition, depth);
        } else if (self.grammar.is_docstring)(&site) {
            self.survey.docstrings.push(node.byte_range());
        } else if among_members
            && self.grammar.bulk.contains(&kind)
            && !is_own_body
            && node.start_position().row < node.end_position().row
        {
            self.survey.bulk.push(inside(node));
        }
    }

    fn add_definition(&mut self, definition: Definition, depth: usize) {
        let mut top = depth;
        while top > 0 && self.wraps(self.path[top - 1], self.path[top]) {
            top -= 1;
        }
        let outer = self.path[top];
        let (first, last) = (self.frames[top].first_line, self.last_line(outer));
        if matches!(definition.content, Content::Scope) {
            self.add_to_skeleton(first..=definition.line, depth + 1);
        } else {
            self.add_to_skeleton(first..=last, top);
        }
        let bytes = self.first_word(outer).min(definition.head_end)..outer.end_byte();
        self.frames[depth].owner = Some(self.survey.definitions.len());
        self.survey.definitions.push(Found { definition, bytes, lines: first..=last });
    }

    /// Whether `outer` only adds `export`, `template` or decorators to `inner`.
    fn wraps(&self, outer: Node, inner: Node) -> bool {
        self.grammar.wrappers.contains(&outer.kind())
            && !children(outer)
                .any(|child| child.kind() == "(" || (child.kind() == inner.kind() && child != inner))
    }

    /// Adds `lines`, and the lines that open and close each of the first `depth` nodes of the path.
    fn add_to_skeleton(&mut self, lines: RangeInclusive<usize>, depth: usize) {
        self.survey.skeleton.push(lines);
        for level in (1..depth).rev() {
            let node = self.path[level];
            if std::mem::replace(&mut self.frames[level].in_skeleton, true) {
                break;
            }
            if self.grammar.bare_blocks.contains(&node.kind()) {
                continue;
            }
            let (first, last) = (node.start_position().row + 1, self.last_line(node));
            self.survey.skeleton.push(first..=first);
            if children(node)
                .last()
                .is_some_and(|child| matches!(child.kind(), "}" | ")" | "]" | "end" | "#endif"))
            {
                self.survey.skeleton.push(last..=last);
            }
        }
    }

    fn extend_preamble(&mut self, bytes: &Range<usize>, first_line: usize, is_attached: bool) {
        let before = self.source.get(..bytes.start).unwrap_or_default().trim_end_matches([' ', '\t']);
        let text = self.source.get(bytes.clone()).unwrap_or_default();
        let is_about_file =
            text.starts_with("#!") || (text.starts_with("//!") && self.grammar.has_inner_docs);
        let leads = (is_attached || before.is_empty() || before.ends_with('\n')) && !is_about_file;
        let after = self.source.get(bytes.end..).unwrap_or_default();
        let gap = &after[..after.len() - after.trim_start().len()];
        self.preamble =
            (leads && gap.matches('\n').count() < 2).then_some((first_line, bytes.end + gap.len()));
    }

    fn first_word(&self, node: Node) -> usize {
        let mut cursor = node.walk();
        loop {
            let here = cursor.node();
            if here.is_extra() || self.grammar.attributes.contains(&here.kind()) {
                while !cursor.goto_next_sibling() {
                    if !cursor.goto_parent() {
                        return node.start_byte();
                    }
                }
            } else if !cursor.goto_first_child() {
                return here.start_byte();
            }
        }
    }

    /// A node's bytes without trailing white space, which some nodes include.
    fn trimmed(&self, node: Node) -> Range<usize> {
        let text = self.source.get(node.byte_range()).unwrap_or_default();
        node.start_byte()..node.start_byte() + text.trim_end().len()
    }

    fn last_line(&self, node: Node) -> usize {
        let tail = self.source.get(self.trimmed(node).end..node.end_byte()).unwrap_or_default();
        node.end_position().row + 1 - tail.matches('\n').count()
    }
}

fn is_literal(kind: &str) -> bool {
    kind.contains("string")
        || kind.starts_with("heredoc")
        || matches!(
            kind,
            "nowdoc"
                | "text"
                | "jsx_text"
                | "regex"
                | "subshell"
                | "shell_command_expression"
                | "uninterpreted"
                | "delimited_symbol"
                | "template_literal_type"
        )
}
