//! Tables as spreadsheets save them and people type them.

use rtk_data::table::{Table, date};

use crate::digest::digest;

/// What the digest says of a column with these cells.
fn column(cells: &[&str]) -> String {
    let rows: String = cells.iter().map(|cell| format!("x;{cell}\n")).collect();
    let digest = digest("a.csv", &format!("a;b\n{rows}"));
    digest.lines().find_map(|line| line.strip_prefix("  b (")?.strip_suffix(')')).unwrap().into()
}

#[test]
fn every_way_to_save_a_table_gives_its_cells() {
    for text in [
        "name,qty,note\nAda,2,\"a, b\"\nBo,10,c",
        "name;qty;note\r\nAda;2;a, b\r\nBo;10;c\r\n",
        "name\tqty\tnote\nAda\t2\ta, b\n\t\t\nBo\t10\tc\n\n",
        "```csv\nname,qty,note\nAda,2,\"a, b\"\nBo,10,c\n```\n",
        "name,qty,note\n,kg,\nAda,2,\"a, b\"\nBo,10,c\n",
        "sep=|\nname|qty|note\nAda|2|a, b\nBo|10|c\n",
        "Stock, by name\n\nname;qty;note\nAda;2;a, b\nBo;10;c\n",
        "Stock,,\nExported,2024-01-01,\n,,\nname,qty,note\nAda,2,\"a, b\"\nBo,10,c\n",
        "# a, b, c\n\"name\", \"qty\", \"note\",\nAda , 2, \"a, b\",\nBo, =\"10\", c,\n",
        "name,qty,note\nAda,2,\"a, b\"\nname,qty,note\nBo,10,c\nTotal,12,\n\nSource: us\n",
    ] {
        let table = Table::read(text);
        let rows = table.header.iter().chain(&table.rows);
        let cells: Vec<_> = rows.map(|row| [0, 1, 2].map(|column| row.cell(column))).collect();
        assert_eq!(cells, [["name", "qty", "note"], ["Ada", "2", "a, b"], ["Bo", "10", "c"]], "{text}");
        assert_eq!(table.width, 3, "{text}");
    }
}

#[test]
fn a_header_is_told_from_a_row() {
    let shape = |text| {
        let table = Table::read(text);
        (table.header.map(|header| header.line), table.rows.len(), table.width)
    };
    assert_eq!(shape("Ada,2\nBo,3\n"), (None, 2, 2));
    assert_eq!(shape("land,2019,2020\nPeru,2,3\n"), (Some(1), 1, 3));
    assert_eq!(shape("price\n1,5\n2,25\n"), (Some(1), 2, 1));
    assert_eq!(shape("a,b\n1,2,3\n4,5,6\n"), (Some(1), 2, 3));
    assert_eq!(shape(""), (None, 0, 0));
}

#[test]
fn odd_rows_are_named_by_their_true_lines() {
    let text = "Title\na,b,c\n1,\"x\n\"\"y\"\"\",p\n\n2,y\n3,\"5 in,q\n4,z,q,extra\n";
    let expected = "4 rows, 3 columns, separated by \",\", header on line 2, 1 empty row skipped
  a (integer, 1 to 4)
  b (text, all different)
  c (text, 2 \"q\", 1 \"p\"; 1 blank)
1 row with too few cells: line 6
1 row with too many cells: line 8
1 row with a stray quote: line 7
above the table, by line:
  1: Title
rows, by line:
  3: 1,\"x⏎\"\"y\"\"\",p
  6: 2,y
  7: 3,\"5 in,q
  8: 4,z,q,extra
";
    assert_eq!(digest("a.csv", text), expected);
    let long: String = (1..=100).map(|row| format!("{row}\n")).collect();
    assert!(digest("a.csv", &long).ends_with("  5: 5\n  … 92 more\n  98: 98\n  99: 99\n  100: 100\n"));
}

#[test]
fn a_range_is_given_only_where_it_is_certain() {
    for (cells, expected) in [
        (&["9", "10", "-2", "", "NA"][..], "integer, -2 to 10; 1 \"NA\"; 1 blank"),
        (&["1.234", "9,5"], "number with decimal comma, 9,5 to 1.234"),
        (&["1.234", "9.5"], "number, 1.234 to 9.5"),
        (&["1.234", "9"], "number, ambiguous: 1.234 may have decimals or thousands"),
        (&["1.5", "2,5"], "number in mixed notations, such as 1.5 and 2,5"),
        (&["$1,200.50", "($3.00)", "$99"], "number, ($3.00) to $1,200.50"),
        (&["1\u{a0}200", "−5", "1e2"], "number, −5 to 1\u{a0}200"),
        (&["１２", "9"], "integer, 9 to １２"),
        (&["o\u{308}", "o\u{308}"], "text, 2 \"o\u{308}\""),
        (&["5%", "0.5"], "number in mixed units"),
        (&["1", "2", "3", "ten"], "integer, 1 to 3; 1 other, first \"ten\" on line 5"),
        (&["10115", "20095", "80331", "01067"], "text, all different"),
        (&["01/02/2024", "02/01/2024"], "date, ambiguous: 01/02/2024 may have day or month first"),
        (&["01/02/2024", "13/01/2024"], "date with day first, 13/01/2024 to 01/02/2024"),
        (&["1/2/24", "1/13/24"], "date, ambiguous: 1/2/24 has a two-digit year"),
        (&["Mar 1st, 2024", "2024-02-29", "5-Jan-2025"], "date, 2024-02-29 to 5-Jan-2025"),
        (&["1.2.10", "1.2.11"], "text, all different"),
    ] {
        assert_eq!(column(cells), expected);
    }
}

#[test]
fn a_date_knows_its_calendar_and_zone() {
    let seconds = |cell| date::read(cell).and_then(|date| date.month_first);
    assert_eq!(seconds("2001-09-09T03:46:40+02:00"), Some(1e9));
    assert_eq!(seconds("9/9/2001 1:46:40 AM"), Some(1e9));
    assert_eq!([seconds("2100-02-29"), seconds("2024-13-01"), seconds("1/1/99999999")], [None; 3]);
}

#[test]
fn a_table_too_large_to_hold_is_summed_up_to_its_end() {
    // Each row takes two lines, so that what is held at a time ends inside some quoted cell.
    let row = |id: usize| format!("{id},\"{0}\n{0}\"\n", "x".repeat(1500));
    let rows: String = (1..=3000).map(row).collect();
    let text = format!("Stock\n\nid,note\n{rows}id,note\n-5\nTotal,9\n");
    let digest = rtk_data::digest::Format::of("a.csv".as_ref()).unwrap().digest(text.as_bytes()).unwrap();
    let start = "3001 rows, 2 columns, separated by \",\", header on line 3, 1 empty row skipped
  id (integer, -5 to 3000)
  note (text, 1 different; 1 blank)
1 row with too few cells: line 6005
";
    assert!(digest.starts_with(start), "{digest}");
    assert!(
        digest.ends_with("  6005: -5\nnot counted as rows, by line:\n  6004: id,note\n  6006: Total,9\n"),
        "{digest}"
    );
}

#[test]
fn past_what_can_be_told_apart_a_count_is_a_floor() {
    let header: String = (0..100).map(|column| format!("c{column},")).collect();
    let rows: String = (0..5_001).map(|row| format!("id{row}\n")).collect();
    let digest = digest("a.csv", &format!("sep=,\n{header}\n{rows}"));
    assert!(digest.contains("  c0 (text, more than 5000 different)"), "{digest}");
}
