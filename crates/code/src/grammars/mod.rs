//! What each language's syntax tree means. A language is one file with one `Grammar`.

mod c;
mod c_branches;
mod c_macros;
mod csharp;
mod go;
mod java;
pub(crate) mod javascript;
mod php;
mod python;
mod ruby;
mod rust;
mod rust_macros;

use std::borrow::Cow;

use crate::language::Language;
use crate::site::{Definition, Site};
pub(crate) use c::declared as c_declarator;

/// How to read one language's syntax tree. The lists hold node kinds, as the tree-sitter grammar names them.
pub(crate) struct Grammar {
    pub parser: fn() -> tree_sitter::Language,
    /// Rewrites the text for the parser, keeping every byte offset. `None` if the text is unsafe to parse.
    pub prepare: fn(&str) -> Option<Cow<'_, [u8]>>,
    pub define: fn(&Site) -> Option<Definition>,
    /// The modules that an import node names. Empty for other header lines, such as `package`; else `None`.
    pub imports: for<'a> fn(&Site<'a>) -> Option<Vec<&'a str>>,
    pub is_docstring: fn(&Site) -> bool,
    /// Parent nodes that count as part of the definition inside them, such as `export`.
    pub wrappers: &'static [&'static str],
    /// Attributes and decorators: they belong to a definition, but not to its signature.
    pub attributes: &'static [&'static str],
    /// Blocks and literals that a view of signatures elides when they are among a type's members.
    pub bulk: &'static [&'static str],
    /// Blocks that begin with their first statement, not with a bracket or keyword.
    pub bare_blocks: &'static [&'static str],
    /// The prefixes of comments that instruct a tool, with or without the comment marker.
    pub directives: &'static [&'static str],
    /// Whether `//!` comments document the enclosing item rather than the next one.
    pub has_inner_docs: bool,
}

impl Grammar {
    pub fn of(language: Language) -> &'static Grammar {
        match language {
            Language::Rust => &rust::RUST,
            Language::Python => &python::PYTHON,
            Language::JavaScript => &javascript::JAVASCRIPT,
            Language::TypeScript => &javascript::TYPESCRIPT,
            Language::Tsx => &javascript::TSX,
            Language::Go => &go::GO,
            Language::Java => &java::JAVA,
            Language::C => &c::C,
            Language::Cpp => &c::CPP,
            Language::CSharp => &csharp::CSHARP,
            Language::Ruby => &ruby::RUBY,
            Language::Php => &php::PHP,
        }
    }

    const fn new(
        parser: fn() -> tree_sitter::Language,
        define: fn(&Site) -> Option<Definition>,
        imports: for<'a> fn(&Site<'a>) -> Option<Vec<&'a str>>,
    ) -> Grammar {
        Grammar {
            parser,
            prepare: |text| Some(Cow::Borrowed(text.as_bytes())),
            define,
            imports,
            is_docstring: |_| false,
            wrappers: &[],
            attributes: &[],
            bulk: &[],
            bare_blocks: &[],
            directives: &[],
            has_inner_docs: false,
        }
    }
}
