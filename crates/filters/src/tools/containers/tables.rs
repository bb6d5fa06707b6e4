//! The tables of docker and kubectl. Every row stays.

use std::collections::HashMap;

use crate::filter::Input;
use crate::report::Report;
use crate::shapes::table::Table;

pub fn docker<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    each_table(input.lines, report, |table, report| match column(&table, "PORTS") {
        Some(ports) => show_containers(table, ports, report),
        None => table.render(report),
    });
}

pub fn kubectl<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    each_table(input.lines, report, show_resources);
}

fn each_table<'a>(lines: &[&'a str], report: &mut Report<'a>, show: impl Fn(Table<'a>, &mut Report<'a>)) {
    let is_header = |line: &str| {
        line.starts_with(|c: char| c.is_ascii_uppercase())
            && line.contains("  ")
            && !line.contains(|c: char| c.is_lowercase() || c == ':')
    };
    for section in lines.chunk_by(|_, next| !is_header(next)) {
        let mut rest = section;
        if let Some((table, used)) = is_header(section[0]).then(|| Table::read(section)).flatten() {
            show(table, report);
            rest = &section[used..];
        }
        report.pass_on(rest);
    }
}

fn column(table: &Table, name: &str) -> Option<usize> {
    table.header.iter().position(|&heading| heading == name)
}

fn show_containers(table: Table, ports: usize, report: &mut Report) {
    let published: Vec<_> = table.rows.iter().map(|row| short_ports(row[ports])).collect();
    let mut table: Table = table;
    table.rows.iter_mut().zip(&published).for_each(|(row, cell)| row[ports] = cell);
    table.render(report);
}

/// Writes a port that is published on all IPv4 and IPv6 addresses once, without an address, as `-p` takes it.
fn short_ports(cell: &str) -> String {
    let mut ports: Vec<&str> = Vec::new();
    for port in cell.split(", ") {
        let on_ipv6 = port.strip_prefix("[::]:").or_else(|| port.strip_prefix(":::"));
        match (ports.last_mut(), on_ipv6) {
            (Some(last), Some(mapping)) if last.strip_prefix("0.0.0.0:") == on_ipv6 => *last = mapping,
            _ => ports.push(port),
        }
    }
    ports.join(", ")
}

/// Healthy pods of one workload that differ only in name share a row: `web-5f9-{abcde,fghij}`.
fn show_resources(table: Table, report: &mut Report) {
    let (Some(name), Some(ready), Some(status)) =
        (column(&table, "NAME"), column(&table, "READY"), column(&table, "STATUS"))
    else {
        return table.render(report);
    };
    let is_healthy = |row: &[&str]| {
        let all_ready = row[ready].split_once('/').is_some_and(|(ready, wanted)| ready == wanted);
        row[status] == "Completed" || row[status] == "Running" && all_ready
    };
    let (mut groups, mut places) = (Vec::<(Vec<&str>, Vec<&str>)>::new(), HashMap::new());
    for row in table.rows {
        let Some((workload, suffix)) = row[name].rsplit_once('-').filter(|_| is_healthy(&row)) else {
            groups.push((row, Vec::new()));
            continue;
        };
        let mut key = row.clone();
        key[name] = workload;
        let place = *places.entry(key).or_insert(groups.len());
        if place == groups.len() {
            groups.push((row, Vec::new()));
        }
        groups[place].1.push(suffix);
    }
    let names: Vec<_> = groups
        .iter()
        .map(|(row, suffixes)| match suffixes[..] {
            [first, _, ..] => {
                format!("{}{{{}}}", &row[name][..row[name].len() - first.len()], suffixes.join(","))
            }
            _ => row[name].to_owned(),
        })
        .collect();
    let mut rows: Vec<Vec<&str>> = groups.into_iter().map(|(row, _)| row).collect();
    rows.iter_mut().zip(&names).for_each(|(row, joined)| row[name] = joined);
    Table { header: table.header, rows }.render(report);
}
