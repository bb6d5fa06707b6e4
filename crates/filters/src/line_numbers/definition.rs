//! Guesses from one line whether it starts a definition, in any common language. A wrong guess costs a token or two.

#[rustfmt::skip]
const MODIFIERS: &[&str] = &[
    "pub", "pub(crate)", "pub(super)", "public", "private", "protected", "internal", "export", "default", "declare",
    "async", "static", "abstract", "final", "sealed", "open", "override", "virtual", "unsafe", "extern", "inline",
    "suspend", "data", "partial", "local", "const",
];
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "def", "defp", "defmodule", "defmacro", "class", "module", "mod", "namespace", "fn", "fun", "func", "function",
    "function*", "sub", "struct", "enum", "union", "trait", "impl", "interface", "protocol", "extension", "object",
    "record", "type", "typedef", "macro_rules!", "#define",
];
/// These define something only at the left margin. Elsewhere they are local variables.
const TOP_LEVEL_OPENINGS: &[&str] = &["const ", "let ", "var ", "val ", "static ", "export ", "pub "];
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "if", "else", "for", "foreach", "while", "switch", "match", "catch", "try", "do", "return", "case", "when", "go",
    "defer", "await", "new", "using", "lock", "synchronized", "with", "import", "from", "select",
];

pub(crate) fn starts_definition(line: &str) -> bool {
    let text = line.trim();
    if !text.starts_with(|c: char| c.is_ascii_alphabetic() || matches!(c, '_' | '#')) {
        return false;
    }
    let is_top_level = !line.starts_with([' ', '\t']);
    if TOP_LEVEL_OPENINGS.iter().any(|opening| line.starts_with(opening)) {
        return true;
    }
    let mut words = text.split([' ', '<']).filter(|word| !word.is_empty()).peekable();
    let has_modifier = std::iter::from_fn(|| words.next_if(|word| MODIFIERS.contains(word))).count() > 0;
    let first = words.next().unwrap_or_default();
    if KEYWORDS.contains(&first) && words.next().is_some_and(|name| !name.starts_with(['=', ':', '+', '|'])) {
        return true;
    }
    // Functions without a keyword, as in C, Java and JavaScript's classes.
    let Some((head, _)) = text.split_once('(') else { return false };
    let is_statement = STATEMENTS.contains(&first.split('(').next().unwrap_or_default());
    let is_signature = !is_statement && !head.contains(['=', '.', '"', '\'', '#']);
    let is_arrow = text.starts_with("const ") && text.ends_with("=> {");
    is_arrow || is_signature && (has_modifier || text.ends_with('{') || is_top_level && !text.ends_with(';'))
}

#[cfg(test)]
mod tests {
    use super::starts_definition;

    #[test]
    fn definitions_are_told_from_statements() {
        for line in [
            "    async def total(self):",
            "func (s *Server) Shutdown() error {",
            "    pub(crate) const fn new() -> Self {",
            "impl<T> Cart<T> {",
            "export const total = 3;",
            "  public List<Item> items(int count)",
            "  render(props) {",
            "static int parse(char *text)",
            "  class Cart < Base",
        ] {
            assert!(starts_definition(line), "{line}");
        }
        for line in
            ["\tif (a) {", "  type = 3", "  cart.add(item) {", "  let x = f(1);", "# def f()", "  f(x)"]
        {
            assert!(!starts_definition(line), "{line}");
        }
    }
}
