//! The languages that have a grammar, and detection of a file's language.

use std::path::Path;

/// A language that is read from its syntax tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Language {
    Rust,
    Python,
    JavaScript,
    TypeScript,
    Tsx,
    Go,
    Java,
    C,
    Cpp,
    CSharp,
    Ruby,
    Php,
}

impl Language {
    /// Detects the language from the file's name, then from its first line. A `.h` file is C unless its text is C++.
    pub fn detect(path: &Path, text: &str) -> Option<Language> {
        let part = |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().into_owned();
        let extension = part(path.extension());
        if matches!(extension.as_str(), "C" | "H") {
            return Some(Self::Cpp);
        }
        Some(match extension.to_ascii_lowercase().as_str() {
            "rs" => Self::Rust,
            "py" | "pyi" | "pyw" | "bzl" => Self::Python,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            // Qt keeps its translations, which are XML, under the same extension.
            "ts" if text.starts_with("<?xml") => return None,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "go" => Self::Go,
            "java" => Self::Java,
            "h" if text.lines().any(is_cpp_only) => Self::Cpp,
            "c" | "h" => Self::C,
            "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" | "h++" | "ipp" | "tcc" | "tpp" | "inl"
            | "cppm" | "ixx" | "cu" | "cuh" | "ino" => Self::Cpp,
            "cs" | "csx" => Self::CSharp,
            "rb" | "rake" | "gemspec" | "ru" | "podspec" => Self::Ruby,
            "php" | "phtml" => Self::Php,
            _ => match part(path.file_name()).as_str() {
                "Gemfile" | "Rakefile" | "Vagrantfile" | "Podfile" | "Guardfile" => Self::Ruby,
                "SConstruct" | "SConscript" => Self::Python,
                _ => return Self::from_first_line(text.lines().next()?),
            },
        })
    }

    /// The name for display.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rust => "Rust",
            Self::Python => "Python",
            Self::JavaScript => "JavaScript",
            Self::TypeScript => "TypeScript",
            Self::Tsx => "TSX",
            Self::Go => "Go",
            Self::Java => "Java",
            Self::C => "C",
            Self::Cpp => "C++",
            Self::CSharp => "C#",
            Self::Ruby => "Ruby",
            Self::Php => "PHP",
        }
    }

    fn from_first_line(line: &str) -> Option<Language> {
        if line.starts_with("<?php") {
            return Some(Self::Php);
        }
        if line.starts_with("//") && line.contains("-*- C++ -*-") {
            return Some(Self::Cpp);
        }
        line.strip_prefix("#!")?.split_whitespace().find_map(|word| {
            match word.rsplit('/').next()?.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
                "python" | "pypy" | "uv" => Some(Self::Python),
                "node" | "nodejs" => Some(Self::JavaScript),
                "deno" | "bun" | "ts-node" | "tsx" => Some(Self::TypeScript),
                "ruby" | "jruby" => Some(Self::Ruby),
                "php" => Some(Self::Php),
                "rust-script" => Some(Self::Rust),
                _ => None,
            }
        })
    }
}

fn is_cpp_only(line: &str) -> bool {
    let line = line.trim();
    let opens_block = |keyword| line.starts_with(keyword) && line.ends_with(['{', ';']);
    ["template <", "template<", "using namespace ", "public:", "private:", "protected:", "enum class "]
        .iter()
        .any(|start| line.starts_with(start))
        || opens_block("class ")
        || opens_block("namespace ")
        || (line.starts_with("namespace ") && line.split_whitespace().count() == 2)
        || (line.starts_with("#include <") && line.ends_with('>') && !line.contains('.'))
        || (line.contains("std::") && !line.starts_with(['/', '*']))
}
