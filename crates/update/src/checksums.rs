//! Reads `checksums.txt`, as `sha256sum` writes it.

pub(crate) const FILE: &str = "checksums.txt";

/// The digest listed for exactly this file name, in lower case.
pub(crate) fn listed(text: &str, file: &str) -> Option<String> {
    text.lines().find_map(|line| {
        let (digest, name) = line.split_once(' ')?;
        let name = name.trim_start_matches([' ', '*']).trim_start_matches("./");
        let is_digest = digest.len() == 64 && digest.bytes().all(|byte| byte.is_ascii_hexdigit());
        (is_digest && name == file).then(|| digest.to_ascii_lowercase())
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_whole_digest_of_the_whole_name_counts() {
        let [a, b] = ["a", "B"].map(|digit| digit.repeat(64));
        let text = format!("{a}  x.zip.sig\n{a}  old-x.zip\nabc  x.zip\n\n{b} *x.zip\r\n");
        assert_eq!(super::listed(&text, "x.zip"), Some("b".repeat(64)));
        assert_eq!(super::listed(&text, "zip"), None);
    }
}
