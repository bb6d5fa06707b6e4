//! Derivations. Parts: expression, claimed result, parents between spaces.

use rtk_values::Value;
use rtk_values::arithmetic::{
    Claim, Invalid, MAX_EXPRESSION_BYTES, Operation, Verdict, compute, unused_parents,
};

use crate::input::texts;
use crate::numbers::parses_back;
use crate::seeds;

/// Larger denominators are skipped, since each check would take the fuzzer seconds.
const MAX_BITS_CHECKED: u64 = 4_096;

pub fn check(input: &[u8]) {
    let [expression, claim, parents] = texts(input);
    let parents: Vec<Value> = parents.split_whitespace().filter_map(|parent| parent.parse().ok()).collect();
    let claim = claim.parse::<Claim>();
    if let Ok(claim) = &claim {
        assert_eq!(claim.judge(&claim.value()), Verdict::Exact);
    }
    if let Ok(days) = compute(Operation::DateDiff, None, &parents) {
        parses_back(&days);
    }

    let evaluate =
        |expression: &str, parents: &[Value]| compute(Operation::Expression, Some(expression), parents);
    let Ok(result) = evaluate(&expression, &parents) else { return };
    let number = result.as_number().expect("a result is a number");
    if number.denom().bits() > MAX_BITS_CHECKED {
        return;
    }
    parses_back(&result);
    let negated = Value::Number(-number);
    match evaluate(&format!("-({expression})"), &parents) {
        Err(Invalid::TooLong(_) | Invalid::TooDeep | Invalid::TooLarge) => {}
        other => assert_eq!(other, Ok(negated), "parentheses changed the result"),
    }
    if let Some(&unused) = unused_parents(&expression, parents.len()).first() {
        let mut changed = parents.clone();
        changed[unused] = result.clone();
        assert_eq!(evaluate(&expression, &changed).as_ref(), Ok(&result), "an unused parent counts");
    }

    let canonical = result.canonical();
    if canonical.len() <= MAX_EXPRESSION_BYTES {
        assert_eq!(canonical.parse::<Claim>().map(|claim| claim.judge(&result)), Ok(Verdict::Exact));
    }
    if let Ok(claim) = claim {
        let is_right = claim.corrected(&result) == claim.value();
        assert!(!is_right || claim.judge(&result) != Verdict::Mismatch, "a right rounding is refused");
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    seeds::written("expressions")
}
