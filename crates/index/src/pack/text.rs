//! The messages that accompany a pack: its totals, or why none was made.

use rtk_tokens::TOKENIZER;

use super::{DENIED, Form, OVER_LIMIT, OverLimit, Pack};

const MAX_SKIPPED_NAMES: usize = 5;

/// Why no pack was made, and what to try.
pub fn refusal(over: &OverLimit, limit: usize, form: Form, fit: bool) -> String {
    let tokens = over.tokens;
    if fit || over.largest.is_empty() {
        return format!(
            "even a pack of no files has {tokens} tokens ({TOKENIZER}), over the limit of {limit}"
        );
    }
    let line = |(path, tokens): &(String, usize)| format!("{tokens:>9}  {}\n", path.escape_debug());
    let largest: String = over.largest.iter().map(line).collect();
    let denser = if form == Form::Skeleton { "" } else { "--skeleton or " };
    format!(
        "the pack has {tokens} tokens ({TOKENIZER}), over the limit of {limit}. The largest files:\n{largest}\
         Add --fit to meet the limit, or try {denser}a smaller path"
    )
}

/// Names the skipped files, which the document only counts, and gives the totals.
pub fn remarks(pack: &Pack, path: &str, focus: Option<&str>) -> Vec<String> {
    let empty = (pack.forms.is_empty() && pack.skipped.is_empty())
        .then(|| format!("{path} has no files, or only ignored ones"));
    let unfocused = (focus.is_some() && pack.focused == 0).then(|| "the focus matches no file".into());
    let skipped = pack.skipped.iter().filter(|(reason, _)| *reason != OVER_LIMIT).map(|(reason, paths)| {
        let mut names: Vec<_> =
            paths.iter().take(MAX_SKIPPED_NAMES).map(|path| path.escape_debug().to_string()).collect();
        names.extend((paths.len() > names.len()).then(|| format!("and {} more", paths.len() - names.len())));
        let reason = if reason == DENIED { "by a Read rule" } else { reason };
        format!("skipped ({reason}): {}", names.join(", "))
    });
    let total = pack.tokens.map(|tokens| {
        let mut forms: Vec<_> =
            pack.forms.iter().map(|(form, files)| format!("{files} {}", form.name())).collect();
        forms.extend(pack.skipped.get(OVER_LIMIT).map(|paths| format!("{} left out", paths.len())));
        format!(
            "{tokens} tokens ({TOKENIZER}); files: {}",
            if forms.is_empty() { "none".into() } else { forms.join(", ") }
        )
    });
    empty.into_iter().chain(unfocused).chain(skipped).chain(total).collect()
}
