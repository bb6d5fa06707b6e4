use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

use fastrand::Rng;

use super::*;

fn value(text: &str) -> Value {
    text.parse().unwrap()
}

fn result(expression: &str) -> Result<Value, Invalid> {
    compute(Operation::Expression, Some(expression), &["0.1", "0.2", "-8", "2024-01-31"].map(value))
}

fn verdict(claim: &str, exact: &Value) -> Verdict {
    claim.parse::<Claim>().unwrap().judge(exact)
}

#[test]
fn expressions_have_their_exact_values() {
    let cases = "a + b = 0.3; 1/3*3 = 1; -2^2 = -4; (-2)^2 = 4; c^2 = 64; 2^3^2 = 512; 2^-2 = 0.25; \
        2^-1*4 = 2; 8/4/2 = 1; 8-4-2 = 2; 1+2*3 = 7; --a = 0.1; 1 − +a = 0.9; -7 % 3 = 2; 7 % -3 = -2; \
        7%-3 = -2; 5.5 % 2 = 1.5; -6 % 3 = 0; 0^0 = 1; 1.21^0.5 = 1.1; c^(1/3) = -2; c^(-2/3) = 0.25; \
        .5 + 5. = 5.5; 1e3 + 25E-2 = 1000.25; 1^(9^99) = 1; (-1)^(9^99) = -1; 0^(9^99) = 0; \
        9007199254740993 + 1 = 9007199254740994";
    for (expression, expected) in cases.split("; ").map(|case| case.split_once(" = ").unwrap()) {
        assert_eq!(result(expression), Ok(value(expected)), "{expression}");
    }
    let daily_interest = result("1000 * (1 + 0.05/365)^3650").unwrap();
    assert!(daily_interest.to_string().starts_with("1648.6648"));
}

#[test]
fn inexact_powers_are_checked_to_the_digits_claimed() {
    for (expression, right, wrong) in [
        ("(180/100)^(1/5)-1", "12.47%", "12.48%"),
        ("2^0.5", "1.414213562373095048801688724210", "1.414213562373095048801688724209"),
        ("(-2)^(1/3)", "-1.259921", "1.259921"),
        ("a^-2.5", "316.227766", "316.227767"),
        ("(1.05^(1/365))^3650", "1.628894627", "1.628894626"),
        ("(2^0.5)^2 - 2", "0", "0.1"),
    ] {
        let value = result(expression).unwrap();
        assert_ne!(verdict(right, &value), Verdict::Mismatch, "{expression}");
        assert_eq!(verdict(wrong, &value), Verdict::Mismatch, "{expression}");
    }
    assert!(is_approximate("a^0.5", &[value("2")]) && !is_approximate("a^0.5", &[value("1.21")]));
}

#[test]
fn what_has_no_value_says_why() {
    for (why, expressions) in [
        ("division by zero", &["a / 0", "a % (b - 0.2)", "0^-1"][..]),
        ("too large", &["9^9^9", "10^2000", "a^999999", "1e9999999999", "2^-2147483648", "(9^999)^999"]),
        ("loses too many", &["4^(1/9^99) - 1"]),
        ("no even root", &["c^0.5", "(-1)^0.5"]),
        ("`d` is a date", &["d + 1"]),
        ("uses `e`, but the last parent is `d`", &["a + e"]),
        ("there are no functions", &["sqrt(a)", "A", "ab", "a1", "é"]),
        ("column 3: expected an operator", &["a b", "2 (a)", "a = b", "a \0"]),
        ("expected a number", &["", "a +", "()", "a * / b"]),
        ("`%` is the remainder", &["a * 15%", "a * 15% - b", "15% * a"]),
        ("write a power with `^`", &["a ** 2"]),
        ("no thousands marks", &["1,000"]),
        ("is not a number", &["1.2.3", "."]),
        ("column 5: this `(` is never closed", &["a + (b"]),
        ("closes nothing", &["a)"]),
    ] {
        for expression in expressions {
            let error = result(expression).unwrap_err().to_string();
            assert!(error.contains(why), "{expression}: {error}");
        }
    }
}

#[test]
fn limits_are_exact() {
    let nested = |open: &str, levels| result(&format!("{}a{}", open.repeat(levels), ")".repeat(levels)));
    for open in ["(", "-(", "0+("] {
        assert_eq!((nested(open, 256), nested(open, 257)), (Ok(value("0.1")), Err(Invalid::TooDeep)));
    }
    assert_eq!(result(&("-".repeat(4000) + "a")), Err(Invalid::TooDeep));
    assert_eq!(result(&("1^".repeat(2000) + "1")), Err(Invalid::TooDeep));
    let longest = "a+".repeat(2047) + "a ";
    assert_eq!(result(&longest), Ok(value("204.8")));
    assert_eq!(result(&(longest + " ")), Err(Invalid::TooLong(4097)));
    let last_of = |parents| compute(Operation::Expression, Some("z"), &vec![value("1"); parents]);
    assert_eq!((last_of(26), last_of(27)), (Ok(value("1")), Err(Invalid::ParentCount(27))));
    // Each step is within bounds, but not all of them together.
    assert_eq!(result(&("1.01^9000*0+".repeat(300) + "1")), Err(Invalid::TooLarge));
}

#[test]
fn days_run_from_the_first_date_to_the_second() {
    let days = |expression, parents: [&str; 2]| compute(Operation::DateDiff, expression, &parents.map(value));
    for expression in [None, Some("date2 - date1"), Some("b-a")] {
        assert_eq!(days(expression, ["2023-12-31", "2024-03-01"]), Ok(value("61")));
    }
    assert_eq!(days(None, ["2024-03-01", "2024-03-01"]), Ok(value("0")));
    assert!(matches!(days(None, ["2024-03-01", "2024-02-29"]), Err(Invalid::SwappedDates { .. })));
    assert_eq!(days(Some("date1 - date2"), ["2024-01-01", "2024-03-01"]), Err(Invalid::DateExpression));
    assert_eq!(days(None, ["2024-01-01", "5"]), Err(Invalid::NotTwoDates));
}

#[test]
fn results_are_read_as_people_write_them() {
    use Verdict::{Exact, Mismatch, Rounded};
    for (exact, expected, claims) in [
        (
            "1234.5",
            Exact,
            &["1,234.50", "$1,234.5", "1.234,5 €", "1 234,5", "1'234.5", "+1.2345e3", "2469/2"][..],
        ),
        ("1234.5", Rounded, &["1,234", "1235", "1.2e3", "1.23E+3"]),
        ("1234.5", Mismatch, &["1230", "1234.0", "1.234", "1e3", "0.1e4", "0.0e9", "-1234.5"]),
        ("-1234567", Exact, &["(1,234,567)", "−12,34,567", "-$1.234.567", "$-1234567", "($1234567)"]),
        ("1/3", Rounded, &["0.33", ".333", "0,333", "33.3%", "33 %", "0.3"]),
        ("1/3", Mismatch, &["0", "0.34", "0.330", "33.3", "1/4"]),
        ("2/3", Mismatch, &["0.66", "1"]),
        ("-3.5", Rounded, &["-4"]),
        ("-3.5", Mismatch, &["-3"]),
    ] {
        for claim in claims {
            assert_eq!(verdict(claim, &value(exact)), expected, "{claim} for {exact}");
        }
    }
    for text in ["", ".", "NaN", "inf", "--5", "1.2.3", "1,23,4", "1/0", "1e", "1e99999", "5k", "2024-01-31"]
    {
        assert_eq!(text.parse::<Claim>(), Err(Invalid::NotAResult(text.into())));
    }
}

fn pick<'a>(rng: &mut Rng, words: &'a str) -> &'a str {
    rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
}

/// Text with few parentheses, so that each side's own rules of precedence decide what it means.
fn random_expression(rng: &mut Rng, depth: u8) -> String {
    let mut text = String::new();
    for position in 0..rng.usize(1..4) {
        if position > 0 {
            text += &format!(" {} ", pick(rng, "+ - * / %"));
        }
        text += ["", "", "", "-", "+", "--"][rng.usize(..6)];
        text += &match rng.u8(..8) {
            0 | 1 if depth > 0 => format!("({})", random_expression(rng, depth - 1)),
            2 => format!("{}.{}", rng.u16(..500), rng.u8(..)),
            3 | 4 => pick(rng, "0 1 2 4 8 64 0.25 .5 1.21 1e3 5e-2").to_owned(),
            _ => pick(rng, "a b c").to_owned(),
        };
        if rng.u8(..6) == 0 {
            text += pick(rng, "^2 ^3 ^0 ^-1 ^-2 ^2^2 ^-1^2 ^0.5 ^(2/3)");
        }
    }
    text
}

#[test]
fn python_agrees_on_values_and_roundings() {
    let mut rng = Rng::with_seed(9);
    let case = |_| {
        let parents =
            [rng.i32(-9..10).to_string(), format!("{}.5", rng.i64(..)), format!("{}/8", rng.i8(..))];
        (random_expression(&mut rng, 2), parents, rng.i32(0..5))
    };
    let cases: Vec<_> = (0..2000).map(case).collect();
    let mut python = Command::new("python3");
    python.args(["-c", include_str!("oracle.py")]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let Ok(mut python) = python.spawn() else {
        // Written past the harness, which hides what a passing test prints.
        return writeln!(std::io::stderr(), "SKIPPED: arithmetic against Python: no python3").unwrap();
    };
    for (expression, parents, decimals) in &cases {
        writeln!(python.stdin.as_mut().unwrap(), "{expression};{};{decimals}", parents.join(",")).unwrap();
    }
    let answers = String::from_utf8(python.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(answers.lines().count(), cases.len());

    let mut kinds = BTreeMap::<&str, usize>::new();
    for (case @ (expression, parents, decimals), answer) in cases.iter().zip(answers.lines()) {
        let ours =
            compute(Operation::Expression, Some(expression), &parents.each_ref().map(|text| value(text)));
        let [exact, away, even] = answer.split(' ').collect::<Vec<_>>()[..] else {
            let exact_only = value_at(expression, &parents.each_ref().map(|text| value(text)), None);
            assert_eq!(format!("{exact_only:?}"), format!("Err({answer})"), "{case:?}");
            *kinds.entry(answer).or_default() += 1;
            continue;
        };
        let exact = value(exact);
        assert_eq!(ours.as_ref(), Ok(&exact), "{case:?}");
        *kinds.entry(if away == even { "value" } else { "tie" }).or_default() += 1;
        let verdict = |claim: &str, exact| claim.parse::<Claim>().unwrap().judge_digits(exact);
        assert_ne!(verdict(away, &exact), Verdict::Mismatch, "{away} for {case:?}");
        assert_ne!(verdict(even, &exact), Verdict::Mismatch, "{even} for {case:?}");
        for step in [-1, 1] {
            let next = value(away).as_number().unwrap() + power_of_ten(-decimals) * crate::BigInt::from(step);
            let written = format!("{}e-{decimals}", &next * power_of_ten(*decimals));
            let is_refused = verdict(&written, &exact) == Verdict::Mismatch;
            assert_eq!(is_refused, Value::Number(next) != value(even), "{written} for {case:?}");
        }
    }
    assert!(
        kinds.len() == 5 && kinds.values().all(|count| *count >= 5) && kinds["value"] > 1000,
        "{kinds:?}"
    );
    println!("{kinds:?}");
}
