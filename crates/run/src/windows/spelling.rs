//! File names for a Windows program, and quoting for Git Bash. These are pure, so every platform tests them.

/// The extensions that run without a file association, in Windows' default order.
const STARTABLE: [&str; 4] = [".com", ".exe", ".bat", ".cmd"];

/// The file names that `program` may have, such as `npm.cmd`, in the order of `PATHEXT`.
pub fn file_names(program: &str, path_extensions: Option<&str>) -> Vec<String> {
    let lower_case = program.to_ascii_lowercase();
    if STARTABLE.iter().any(|extension| lower_case.ends_with(extension)) {
        return vec![program.into()];
    }
    let startable = |listed: &str| STARTABLE.into_iter().find(|known| known.eq_ignore_ascii_case(listed));
    let listed: Vec<_> = path_extensions.unwrap_or_default().split(';').filter_map(startable).collect();
    let extensions = if listed.is_empty() { &STARTABLE[..] } else { &listed };
    extensions.iter().map(|extension| format!("{program}{extension}")).collect()
}

/// Quotes an argument for Git Bash's programs, which split their own command line. Outside quotes they expand wildcards
/// and take `'` as a quote; inside quotes they halve every pair of backslashes.
pub fn msys_argument(argument: &str) -> String {
    format!("\"{}\"", argument.replace('\\', r"\\").replace('"', "\\\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_name_gets_the_extensions_that_can_be_started() {
        assert_eq!(file_names("npm", Some(".CMD;.JS;.Exe;")), ["npm.cmd", "npm.exe"]);
        assert_eq!(file_names("python3.12", Some(".EXE")), ["python3.12.exe"]);
        assert_eq!(file_names("NPM.CMD", Some(".EXE")), ["NPM.CMD"]);
        for unusable in [None, Some(""), Some(".CPL")] {
            assert_eq!(file_names("go", unusable), ["go.com", "go.exe", "go.bat", "go.cmd"]);
        }
    }

    #[test]
    fn an_argument_for_git_bash_is_always_quoted() {
        assert_eq!(msys_argument(""), r#""""#);
        assert_eq!(msys_argument("*.rs"), r#""*.rs""#);
        assert_eq!(msys_argument(r#"echo "a\\b" \"#), r#""echo \"a\\\\b\" \\""#);
    }
}
