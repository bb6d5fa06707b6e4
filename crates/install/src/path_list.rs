//! A setting that lists folders as `PATH` does, of which one is the installer's. The others keep their exact text.

pub(crate) const SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

pub(crate) fn has(list: &str, is_ours: fn(&str) -> bool) -> bool {
    list.split(SEPARATOR).any(is_ours)
}

/// The list with `own` in the place of the installer's folder, or else at the end.
pub(crate) fn with(list: &str, own: &str, is_ours: fn(&str) -> bool) -> String {
    match list {
        "" => own.into(),
        _ if has(list, is_ours) => {
            let folders = list.split(SEPARATOR).map(|folder| if is_ours(folder) { own } else { folder });
            folders.collect::<Vec<_>>().join(SEPARATOR)
        }
        _ => format!("{list}{SEPARATOR}{own}"),
    }
}

pub(crate) fn without(list: &str, is_ours: fn(&str) -> bool) -> String {
    list.split(SEPARATOR).filter(|folder| !is_ours(folder)).collect::<Vec<_>>().join(SEPARATOR)
}
