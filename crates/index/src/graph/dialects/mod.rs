//! Each language's rules for resolving names across files, as a `Dialect`.

mod global;
mod go;
mod javascript;
mod python;
mod rust;

use rtk_code::Language;

use super::layout::Layout;

pub struct Dialect {
    /// Languages of one family may use each other's symbols.
    pub family: &'static str,
    /// Resolves an import of `module`, spelled as in the facts, that is made by the file at `from`.
    pub locate: fn(layout: &Layout, from: &str, module: &str) -> Located,
    /// The file of the submodule `name` of the module in `file`, where submodules can be found by path alone.
    pub submodule: fn(layout: &Layout, file: &str, name: &str) -> Option<String>,
    pub sharing: Sharing,
    pub conformance: Conformance,
    /// An override has to fit what it overrides, so a change to one concerns the users of all.
    pub checks_overrides: bool,
    /// A type's members, inherited ones too, are in scope in its methods.
    pub has_implicit_this: bool,
    /// The names of constructor methods. A method with its type's name always counts as one too.
    pub constructors: &'static [&'static str],
    /// The methods that run when an instance is indexed or looped over.
    pub element_methods: &'static [&'static str],
}

pub enum Located {
    /// Paths from the root. The module consists of the top-level names of all these files.
    Files(Vec<String>),
    /// A dotted name, as `ScopeKind::Namespace` has it; empty for the global one.
    Namespace(String),
    /// Not in this project.
    Outside,
}

/// Who sees a file's top-level names without an import.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    Nobody,
    Folder,
    /// Every file does, through the global namespace. Types with the same full name in several files are one type.
    Project,
}

/// What makes a method an override, or the implementation of an interface's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Conformance {
    /// Its type names the base.
    Bases,
    /// The block that holds it names the trait, as in `impl Trait for Type`.
    Block,
    /// Its type has all the interface's methods.
    Methods,
}

impl Dialect {
    pub fn of(language: Language) -> Option<&'static Dialect> {
        match language {
            Language::Python => Some(&python::PYTHON),

            Language::Rust => Some(&rust::RUST),
            Language::JavaScript | Language::TypeScript | Language::Tsx => Some(&javascript::JAVASCRIPT),

            Language::Go => Some(&go::GO),
            Language::Java => Some(&global::JAVA),
            Language::C | Language::Cpp => Some(&global::C),
            Language::CSharp => Some(&global::CSHARP),
            Language::Ruby => Some(&global::RUBY),
            Language::Php => Some(&global::PHP),
        }
    }

    const fn new(family: &'static str, locate: fn(&Layout, &str, &str) -> Located) -> Self {
        Self {
            family,
            locate,
            submodule: |_, _, _| None,
            sharing: Sharing::Nobody,
            conformance: Conformance::Bases,
            checks_overrides: true,
            has_implicit_this: false,
            constructors: &[],
            element_methods: &[],
        }
    }
}

impl From<Option<String>> for Located {
    fn from(file: Option<String>) -> Self {
        file.map_or(Self::Outside, |file| Self::Files(vec![file]))
    }
}
