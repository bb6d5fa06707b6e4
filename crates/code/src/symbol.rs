//! What an outline is made of, and how a definition is found in one.

use serde::{Deserialize, Serialize};

/// Definitions nest no deeper than this, so that code may recurse over them. Deeper ones join the last level.
pub(crate) const MAX_NESTING: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Function,
    Method,
    Class,
    Struct,
    Enum,
    Trait,
    Interface,
    Type,
    Constant,
    Variable,
    Property,
    Module,
    Impl,
    Macro,
    /// A `describe` or `it` block, named by its title.
    Test,
    /// A rule of a Makefile.
    Target,
    /// An SQL table, view or index.
    Table,
}

impl Kind {
    /// The same word as in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Method => "method",
            Self::Class => "class",
            Self::Struct => "struct",
            Self::Enum => "enum",
            Self::Trait => "trait",
            Self::Interface => "interface",
            Self::Type => "type",
            Self::Constant => "constant",
            Self::Variable => "variable",
            Self::Property => "property",
            Self::Module => "module",
            Self::Impl => "impl",
            Self::Macro => "macro",
            Self::Test => "test",
            Self::Target => "target",
            Self::Table => "table",
        }
    }

    /// Whether a function directly inside it is a method.
    pub(crate) fn has_methods(self) -> bool {
        matches!(self, Self::Class | Self::Struct | Self::Enum | Self::Trait | Self::Interface | Self::Impl)
    }
}

/// One definition. Lines count from 1, and `end_line` is inclusive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbol {
    /// A method defined apart from its type carries that type: `Shape.Area` in Go, `Shape::area` in C++.
    pub name: String,
    pub kind: Kind,
    /// Where its doc comment, attributes or decorators begin.
    pub start_line: usize,
    /// The line of its name.
    pub line: usize,
    pub end_line: usize,
    /// Its head, on one line; cut with an ellipsis when very long.
    pub signature: String,
    #[serde(default)]
    pub children: Vec<Symbol>,
}

/// The structure of one file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    pub symbols: Vec<Symbol>,
    /// No grammar parsed the file, so the symbols were guessed from keywords and indentation.
    pub by_pattern: bool,
    /// The grammar could not read all of it, so symbols may be missing.
    pub has_errors: bool,
    /// The first sentence of the file's own documentation.
    pub summary: Option<String>,
    /// The modules or files that it imports, each once.
    pub imports: Vec<String>,
}

impl Outline {
    /// Every definition whose qualified name ends in `name`: `area`, `Shape.area` or `Shape::area`.
    pub fn find(&self, name: &str) -> Vec<(String, &Symbol)> {
        let mut found = Vec::new();
        let wanted = segments(name);
        if !wanted.is_empty() {
            collect(&self.symbols, "", &wanted, &mut found);
        }
        found
    }
}

fn segments(name: &str) -> Vec<&str> {
    name.split(['.', ':', '#', '\\']).filter(|segment| !segment.is_empty()).collect()
}

fn collect<'a>(symbols: &'a [Symbol], scope: &str, wanted: &[&str], found: &mut Vec<(String, &'a Symbol)>) {
    for symbol in symbols {
        let qualified =
            if scope.is_empty() { symbol.name.clone() } else { format!("{scope}.{}", symbol.name) };
        if segments(&qualified).ends_with(wanted) {
            found.push((qualified.clone(), symbol));
        }
        collect(&symbol.children, &qualified, wanted, found);
    }
}

/// Builds the tree of symbols from definitions in file order. `End` is the caller's note of where each one ends.
pub(crate) struct TreeBuilder<End> {
    open: Vec<(Symbol, End)>,
    done: Vec<Symbol>,
}

impl<End> TreeBuilder<End> {
    pub fn new() -> Self {
        Self { open: Vec::new(), done: Vec::new() }
    }

    pub fn innermost(&mut self) -> Option<&mut (Symbol, End)> {
        self.open.last_mut()
    }

    pub fn open(&mut self, mut symbol: Symbol, end: End) {
        if self.open.len() == MAX_NESTING {
            self.close();
        }
        if symbol.kind == Kind::Function
            && self.open.last().is_some_and(|(outer, _)| outer.kind.has_methods())
        {
            symbol.kind = Kind::Method;
        }
        self.open.push((symbol, end));
    }

    pub fn close(&mut self) {
        let Some((symbol, _)) = self.open.pop() else { return };
        match self.open.last_mut() {
            Some((outer, _)) => {
                outer.end_line = outer.end_line.max(symbol.end_line);
                outer.children.push(symbol);
            }
            None => self.done.push(symbol),
        }
    }

    pub fn finish(mut self) -> Vec<Symbol> {
        while !self.open.is_empty() {
            self.close();
        }
        self.done
    }
}
