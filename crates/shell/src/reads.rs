//! Finds the files that a line prints, in whole or in part.

use crate::calls::{self, Call, Calls};
use crate::expand::{HOME, QUOTED_STAR};
use crate::invocation::Invocation;
use crate::{named_files, operands};

/// The operands of `cat`, `head`, `grep`, `rtk read` and the like, as absolute paths for a line that starts in
/// `folder`. Wildcards stay as they are, and a flag's value may be among them.
pub fn files_read(line: &str, folder: &str, home: &str) -> Vec<String> {
    let mut files = Vec::new();
    for call in Calls::of_line_in(line, folder).all {
        let Some(invocation) = Invocation::from_argv(&call.argv) else { continue };
        let paths = printed_files(&invocation).into_iter().filter(|path| !path.contains(QUOTED_STAR));
        let paths = paths.filter_map(|path| calls::resolve(path, call.directory.as_deref()));
        files.extend(paths.map(|path| path.replace(HOME, home)));
    }
    files
}

/// The one folder in which all the commands of a line run, `cd` aside, if the line shows it.
pub fn working_folder(line: &str, start: &str, home: &str) -> Option<String> {
    let calls = Calls::of_line_in(line, start).all;
    let works =
        |call: &&Call| !matches!(call.argv.first().map(String::as_str), Some("cd" | "pushd" | "popd"));
    let mut folders = calls.iter().filter(works).map(|call| call.directory.as_deref());
    let first = folders.next().unwrap_or(Some(start))?;
    let is_known = !first.contains(['$', '`']) && folders.all(|folder| folder == Some(first));
    is_known.then(|| first.replace(HOME, home))
}

/// The operands that name the files which a command prints, as they were typed.
pub fn printed_files(call: &Invocation) -> Vec<&str> {
    let has_any = |letters: &str| letters.chars().any(|letter| call.has_short(letter));
    let shows_no_lines =
        || has_any("qlc") || call.has_flag(&["--quiet", "--count", "--files", "--files-with-matches"]);
    match call.program.as_str() {
        "cat" | "tac" | "nl" | "bat" | "less" | "more" | "head" | "tail" | "awk" | "gawk" => {
            operands::files(call)
        }
        "grep" | "egrep" | "fgrep" | "rg" if !shows_no_lines() => operands::files(call),
        "sed" if !operands::edits_in_place(call) => operands::files(call),
        "rtk" if matches!(call.operands(&[]).first(), Some(&("read" | "json"))) => {
            let named = named_files::named_to_own(call).into_iter();
            named.filter_map(|(word, _)| word).collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::files_read;

    #[test]
    fn readers_are_found_behind_launchers_and_changes_of_folder() {
        for (line, files) in [
            ("cat a.csv 'b c.csv' | head -n 3", &["/p/a.csv", "/p/b c.csv"][..]),
            ("cd data && rtk tail -n 5 a.csv", &["/p/data/a.csv"]),
            ("(cd x; ls); /opt/rtk read a.csv", &["/p/a.csv"]),
            ("grep -A 2 b.csv a.csv", &["/p/a.csv"]),
            ("rtk grep -e rent ~/a.csv", &["/h/a.csv"]),
            ("F=a.csv; bash -c \"sed -n 1,5p $F\"", &["/p/a.csv"]),
            ("sed -i s/1/2/ a.csv; grep -q x a.csv; echo cat a.csv; rm a.csv", &[]),
            ("cd -; cat a.csv", &[]),
        ] {
            assert_eq!(files_read(line, "/p", "/h"), files, "{line}");
        }
    }
}
