//! Code mode, where the model runs its commands from JavaScript. Hooks see each command, and never the script's result.
//!
//! A hook can only stop the script, with a text that the model then reads. That loses nothing if all that was left to
//! do was to print the command's result.

use serde_json::Value;

/// A view comes labelled as a script error, which a small saving is not worth.
pub const MIN_SAVING_BYTES: usize = 2_000;
pub const VIEW_HEADING: &str =
    "rtk: Not an error. The script ran to its end, and this is its last command's result.\n";
pub const SECRET_HEADING: &str = "rtk: The command ran, and its output below held a secret. So the script was stopped \
    there, and did nothing after that command.\n";

const CALL: &str = "await tools.exec_command(";

pub fn is_its_call(id: &str) -> bool {
    id.starts_with("exec-")
}

/// The command, if the script ends by running one that it spells out and printing the whole result.
pub fn printed_last(source: &str) -> Option<String> {
    let (before, rest) = source.rsplit_once(CALL)?;
    let (arguments, after) = rest.split_at(rest.rfind('}')? + 1);
    let (earlier, statement) = before.split_at(statement_start(before));
    let [statement, after] =
        [statement, after].map(|code| code.replace(|c: char| c.is_whitespace() || c == ';', ""));
    let name = ["const", "let"].iter().find_map(|keyword| statement.strip_prefix(keyword)?.strip_suffix('='));
    let is_printed = match (name, statement.as_str()) {
        (Some(name), _) => ["{}", "{}.output", "JSON.stringify({})"]
            .iter()
            .any(|form| after == format!(")text({})", form.replace("{}", name))),
        (_, "text(") => after == "))",
        (_, "text((") => after == ")).output)",
        _ => false,
    };
    let arguments = jsonc_parser::parse_to_serde_value::<Value>(arguments, &Default::default()).ok()?;
    let (line, literal) = (arguments["cmd"].as_str()?, arguments["cmd"].to_string());
    // A hook could not tell an earlier run of the same command from this one.
    let is_repeated = earlier.contains(line) || earlier.contains(&literal);
    (is_printed && !is_repeated).then(|| line.into())
}

/// After the last semicolon, or after the first line if that holds the script's options.
fn statement_start(code: &str) -> usize {
    let after_options = code.find('\n').filter(|_| code.starts_with("//"));
    code.rfind(';').max(after_options).map_or(0, |end| end + 1)
}

#[cfg(test)]
mod tests {
    use super::printed_last;

    #[test]
    fn a_command_counts_only_if_its_whole_result_is_printed_last() {
        let call = r#"await tools.exec_command({cmd: "make; echo }", 'yield_time_ms': 1000,})"#;
        let line = |script: &str| printed_last(&script.replace("CALL", call));
        for script in [
            "text(CALL)",
            "text((CALL).output);\n",
            "// @exec: {\"max_output_tokens\": 900}\nconst r = CALL;\ntext(r.output);",
            "text(await tools.exec_command({cmd: 'ls'}));\nlet out = CALL\ntext(JSON.stringify(out))",
        ] {
            assert_eq!(line(script).as_deref(), Some("make; echo }"), "{script}");
        }
        for script in [
            "const r = CALL; text(r.output.length)",
            "const r = CALL; text(other)",
            "const r = CALL; text(r); await tools.apply_patch(patch)",
            "text(CALL); text(CALL)",
            "for (const n of [1, 2])\n text(CALL)",
            "try { text(CALL) } catch (error) {}",
            "text(await tools.exec_command({cmd: `make ${goal}`}))",
            "text(await tools.exec_command({cmd: \"make\" + goal}))",
        ] {
            assert_eq!(line(script), None, "{script}");
        }
    }
}
