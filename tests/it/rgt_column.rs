//! Derivations from whole columns.

use crate::rgt_derive::{derive, record};
use crate::sandbox::{Ran, Sandbox};

const COSTS: &str =
    "item,site,amount\nRent,N,1200\nFood,S,0.1\nTax,N,\nFees,N,see note 3\nBus,N,300\nTotal,,1500.1\n";

fn from(sandbox: &Sandbox, rest: &str) -> Ran {
    let args = format!("derive --from b.csv --column Amount --operation {rest}");
    sandbox.rgt(&args.split(' ').collect::<Vec<_>>())
}

#[test]
fn a_column_is_exact_and_names_what_it_leaves_out() {
    let sandbox = Sandbox::with(&[(".git/HEAD", ""), ("b.csv", COSTS)]);
    for rest in ["SUM 1500.1", "MEAN 15001/30", "MEDIAN 300", "MIN 0.1", "MAX 1200", "COUNT 3"] {
        let ran = from(&sandbox, &rest.replace(' ', " --result "));
        assert!(
            ran.code == 0 && ["Total", "Tax", "note 3"].iter().all(|it| ran.stderr.contains(it)),
            "{ran:?}"
        );
    }
    assert_eq!(from(&sandbox, "MEDIAN --where site=n --result 750").code, 0);
    assert_eq!(from(&sandbox, "SUM --result 3000.2").code, 1);
    assert_eq!(from(&sandbox, "SUM --where site=W --result 0").code, 2);
}

#[test]
fn refresh_takes_new_rows_into_a_column_and_names_those_that_a_sum_misses() {
    let sandbox = Sandbox::with(&[(".git/HEAD", "")]);
    let cells = record(&sandbox, "b.csv", "item,amount\nRent,1200\nFood,450\n");
    derive(&sandbox, &cells, "a + b", "1650");
    from(&sandbox, "SUM --result 1650").succeeded();
    sandbox.write("b.csv", "item,amount\nRent,1200\nPower,500\nFood,450\n");
    let said = sandbox.rgt(&["refresh"]).succeeded();
    for part in ["was 1650, is 2150", "new rows taken in: Power (500)", "is still 1650", "has gained rows"] {
        assert!(said.contains(part), "{said}");
    }
}
