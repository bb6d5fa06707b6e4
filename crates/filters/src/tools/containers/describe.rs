//! `kubectl describe`: fields without their padding, and without what every pod has.

use crate::filter::Input;
use crate::report::Report;
use crate::shapes::table::Table;

/// Fields that are noise when empty. Others are not: `Endpoints: <none>` is why a service does not answer.
#[rustfmt::skip]
const OPTIONAL: &[&str] = &[
    "Annotations", "Labels", "Node-Selectors", "Tolerations", "Port", "Host Port", "Host Ports", "IP", "IPs",
    "Container ID", "Image ID", "Medium", "SizeLimit", "OldReplicaSets", "ConfigMapOptional", "Mounts", "Volumes",
];
const DEFAULTS: &[(&str, &str)] =
    &[("Priority", "0"), ("Host Port", "0/TCP"), ("Optional", "false"), ("MinReadySeconds", "0")];
const DIGESTS: &[&str] = &["Container ID", "Image ID", "Machine ID", "System UUID", "Boot ID"];
const USUAL_TOLERATIONS: &[&str] = &[
    "node.kubernetes.io/not-ready:NoExecute op=Exists for 300s",
    "node.kubernetes.io/unreachable:NoExecute op=Exists for 300s",
];

pub fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut lines = input.lines;
    let mut is_describing = false;
    while let Some(&line) = lines.first() {
        // A description starts with a padded name; before one, the lines may be any tool's.
        is_describing |= line.starts_with("Name:  ");
        let mut used = 1;
        if !is_describing {
            report.unknown(line);
        } else if lines.starts_with(&["Data", "===="]) {
            used = lines.iter().position(|line| line.starts_with("Events:")).unwrap_or(lines.len());
            lines[..used].iter().for_each(|&line| report.show(line));
        } else if let Some((key, value)) = field(line) {
            used = show_field(lines, key, value, report);
        } else if line.is_empty() || line.starts_with(' ') {
            report.show(line);
        } else {
            is_describing = false;
            report.unknown(line);
        }
        lines = &lines[used..];
    }
}

/// Whether the event only repeats the container's own state.
fn is_routine_event(row: &[&str]) -> bool {
    match row {
        ["Normal", "Created" | "Started", .., message] => message.to_lowercase().contains("container"),
        ["Normal", "Pulled", .., message] => message.contains("already present on machine"),
        _ => false,
    }
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

fn field(line: &str) -> Option<(&str, &str)> {
    let text = line.trim();
    let (key, value) = text.split_once(": ").or_else(|| Some((text.strip_suffix(':')?, "")))?;
    Some((key, value.trim_start()))
}

/// Shows a field, and returns how many lines it took. Nested lines are usually left to be read as fields.
fn show_field<'a>(lines: &[&'a str], key: &str, value: &'a str, report: &mut Report<'a>) -> usize {
    let (line, margin) = (lines[0], indent(lines[0]));
    let below = || {
        let count = lines[1..].iter().take_while(|next| indent(next).len() > margin.len()).count();
        &lines[1..=count]
    };
    let show = |report: &mut Report, value: &str| {
        report.show(format!("{margin}{key}: {value}").trim_end().to_owned());
    };
    match (key, value) {
        // The user's own scripts and values.
        ("Command" | "Args", "") => {
            lines[..=below().len()].iter().for_each(|&line| report.show(line));
            return 1 + below().len();
        }
        ("Environment", "") => {
            report.show(line);
            let variable = below().first().map(|first| indent(first));
            for &line in below() {
                match field(line).filter(|_| Some(indent(line)) == variable) {
                    Some((name, value)) => report.show(format!("{}{name}: {value}", indent(line))),
                    None => report.show(line),
                }
            }
            return 1 + below().len();
        }
        ("Tolerations", _) if USUAL_TOLERATIONS.contains(&value) => {
            let rest: Vec<_> = below()
                .iter()
                .map(|line| line.trim())
                .filter(|line| !USUAL_TOLERATIONS.contains(line))
                .collect();
            if !rest.is_empty() {
                show(report, &rest.join(", "));
            }
            return 1 + below().len();
        }
        // It repeats the field `IP`.
        ("IPs", "") if below().len() == 1 => {
            lines[..2].iter().for_each(|line| report.noise(line));
            return 2;
        }
        (_, "") if key.starts_with("kube-api-access-") => {
            below().iter().for_each(|line| report.noise(line));
            show(report, "service account token");
            return 1 + below().len();
        }
        ("Conditions" | "Events", "") => {
            report.show(line);
            let Some((mut table, used)) = Table::read(below()).filter(|(table, _)| table.header[0] == "Type")
            else {
                return 1;
            };
            if report.may_omit && table.rows.iter().any(|row| row[0] == "Warning") {
                let all = table.rows.len();
                table.rows.retain(|row| !is_routine_event(row));
                report.omit(all - table.rows.len());
            }
            table.render(report);
            return 1 + used;
        }
        (_, "<none>" | "<unset>" | "<nil>") if OPTIONAL.contains(&key) => report.noise(line),
        (_, "") if DIGESTS.contains(&key) => report.noise(line),
        _ if DEFAULTS.contains(&(key, value)) => report.noise(line),
        _ if report.may_omit && DIGESTS.contains(&key) => report.omit(1),
        ("Type", _) => show(report, value.split(" (a ").next().unwrap_or(value)),
        _ => show(report, value),
    }
    1
}
