//! Which arguments of the common file tools name files.

use crate::find;
use crate::invocation::Invocation;
use crate::launcher::skip_options;

const SEARCH_FLAGS: &str = "-e --regexp -f --file -A -B -C -m --max-count --after-context --before-context --context \
    --include --exclude --exclude-dir";
const RG_FLAGS: &str =
    "-g --glob --iglob -t --type -T --type-not -r --replace -M --max-columns -d --max-depth --sort";

/// The operands that name files or are `-`. A leading pattern or script is skipped.
pub(crate) fn files(call: &Invocation) -> Vec<&str> {
    let operands = |valued: &[&str]| {
        let valued: Vec<&str> = valued.iter().flat_map(|flags| flags.split(' ')).collect();
        let mut operands = call.operands(&valued);
        operands.retain(|operand| !operand.is_empty());
        operands
    };
    let after_script = |valued: &[&str], given_by: &[&str]| {
        operands(valued).into_iter().skip(usize::from(!call.has_flag(given_by))).collect()
    };
    let args = || call.args.iter().map(String::as_str).collect::<Vec<_>>();
    match call.program.as_str() {
        "grep" | "egrep" | "fgrep" => after_script(&[SEARCH_FLAGS], &["-e", "--regexp", "-f", "--file"]),
        "rg" => after_script(&[SEARCH_FLAGS, RG_FLAGS], &["-e", "--regexp", "-f", "--file", "--files"]),
        "sed" | "gsed" => {
            after_script(&["-e --expression -f --file"], &["-e", "--expression", "-f", "--file"])
        }
        "awk" | "gawk" => after_script(&["-F -v -f -i"], &["-f"]),
        "jq" => {
            // `--arg NAME VALUE` takes two words.
            let args = args();
            let values: Vec<&str> =
                args.windows(3).filter(|words| words[0].starts_with("--arg")).map(|words| words[2]).collect();
            let operands = operands(&["--arg --argjson --indent"]).into_iter();
            operands.filter(|operand| !values.contains(operand)).skip(1).collect()
        }
        "find" => find::split(&args()).0.to_vec(),
        "head" | "tail" => operands(&["-n -c --lines --bytes"]),
        "cut" | "paste" => operands(&["-d -f -c -b --delimiter --output-delimiter"]),
        "sort" => operands(&["-t -k -T -S -o"]),
        "nl" => operands(&["-b -n -w -s -v -i"]),
        "column" => operands(&["-s -o"]),
        "ls" | "diff" => operands(&["-I -x --ignore --exclude --label"]),
        "stat" => operands(&["-c --format --printf"]),
        "cp" | "mv" | "install" | "ln" | "mkdir" => operands(&["-t --target-directory -S --suffix -m -o -g"]),
        _ => operands(&[]),
    }
}

/// Whether sed, perl or a similar tool is told to edit its files in place.
pub(crate) fn edits_in_place(call: &Invocation) -> bool {
    match call.program.as_str() {
        "sed" | "gsed" | "yq" => call.has_short('i') || call.has_flag(&["--in-place", "--inplace"]),
        "awk" | "gawk" => call.flag_value(&["-i", "--include"]) == Some("inplace"),
        "perl" | "ruby" => {
            let args: Vec<&str> = call.args.iter().map(String::as_str).collect();
            let clusters =
                args[..skip_options(&args, "-e -E")].iter().filter_map(|arg| arg.strip_prefix('-'));
            // Any other letter takes the rest of its word, as in `-Mstrict`.
            clusters
                .map(|letters| letters.trim_start_matches(|c| "0123456789alnpw".contains(c)))
                .any(|rest| rest.starts_with('i'))
        }
        _ => false,
    }
}
