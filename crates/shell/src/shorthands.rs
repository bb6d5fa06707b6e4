//! The commands that rtk's shorthands may run, judged from the words alone. The binary does the real expansion.

/// Whether rtk would read these words as one of its shorthands, and so run something else.
pub(crate) fn changes(words: &[&str]) -> bool {
    match words {
        ["grep", pattern, place] => !pattern.starts_with('-') && !place.starts_with('-'),
        ["find", first, ..] => !first.starts_with('-') && first.contains(['*', '?', '[']),
        ["kubectl", "pods" | "services", ..] => true,
        _ => false,
    }
}

/// The other commands that these words may run after a typed `rtk`. Deny and ask rules apply to each.
pub(crate) fn meanings(words: &[&str]) -> Vec<String> {
    let (names, args): (&[&str], _) = match words {
        ["go_test", args @ ..] => (&["go test"], args),
        ["lint", "eslint" | "biome", ..] => return vec![words[1..].join(" ")],
        ["lint", args @ ..] => (&["eslint", "biome lint"], args),
        ["kubectl", "pods" | "services", ..] => (&["kubectl get"], &words[1..]),
        ["grep", args @ ..] if changes(words) => (&["rg"], args),
        ["pip", ..] => (&["uv"], words),
        _ => return Vec::new(),
    };
    names.iter().map(|name| [&[*name], args].concat().join(" ")).collect()
}
