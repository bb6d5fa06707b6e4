//! Every recording goes through the same checks.

use std::fs;

use rtk_filters::{Layout, Options};

use crate::fixture::{self, Fact, Fixture, default_view_of, requested, text, view_of, view_with};

fn check_all(check: impl Fn(&Fixture) -> Vec<String>) {
    let faults: Vec<String> = fixture::all()
        .iter()
        .flat_map(|fixture| check(fixture).into_iter().map(|fault| format!("{}: {fault}", fixture.name)))
        .collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

fn wrong_facts(fixture: &Fixture, view: &str) -> Vec<String> {
    let lost = fixture.case.keep.iter().filter(|fact| !fact.is_in(view)).map(|fact| format!("lost {fact:?}"));
    let shown =
        fixture.case.absent.iter().filter(|text| view.contains(*text)).map(|text| format!("shows {text:?}"));
    lost.chain(shown).collect()
}

#[test]
fn views_match_their_snapshots() {
    let bless = std::env::var_os("RTK_BLESS").is_some();
    check_all(|Fixture { case, output, folder, .. }| {
        let (view, snapshot) = (view_of(&case.command, output, case.exit), folder.join("view"));
        if fs::read_to_string(&snapshot).is_ok_and(|stored| stored == view) {
            vec![]
        } else if bless {
            fs::write(snapshot, view).unwrap();
            vec![]
        } else {
            vec!["the view changed; RTK_BLESS=1 stores it, for review in git diff".into()]
        }
    });
}

#[test]
fn facts_survive_in_both_layouts() {
    for layout in [Layout::Normal, Layout::Dense] {
        check_all(|fixture| {
            let options = Options { layout, ..Options::default() };
            let view = view_with(
                &requested(&fixture.case.command),
                &fixture.output,
                fixture.case.exit,
                Some("1"),
                options,
            );
            wrong_facts(fixture, &text(&view)).iter().map(|fault| format!("{fault} ({layout:?})")).collect()
        });
    }
}

#[test]
fn facts_survive_under_default_settings() {
    check_all(|Fixture { case, output, .. }| {
        let view = default_view_of(&case.command, output, case.exit);
        let is_lost = |fact: &&Fact| !fact.is_in(&view) && view.as_bytes() != output;
        case.keep.iter().filter(is_lost).map(|fact| format!("lost {fact:?}")).collect()
    });
}

#[test]
fn without_a_raw_log_only_noise_is_left_out() {
    check_all(|Fixture { case, output, .. }| {
        let view = view_with(&requested(&case.command), output, case.exit, None, Options::default());
        let lost = case
            .keep
            .iter()
            .filter(|fact| !fact.is_in(&text(&view)) && fact.is_in(&String::from_utf8_lossy(output)));
        let gaps = (view.omitted_lines > 0).then(|| "left lines out".to_owned());
        lost.map(|fact| format!("lost {fact:?}")).chain(gaps).collect()
    });
}

#[test]
fn content_chooses_the_filter_under_an_unknown_name() {
    check_all(|fixture| {
        let Some(expected) = &fixture.case.detected else { return vec![] };
        // The zero status is that of `| tail` or `|| true`: the facts alone must tell of a failure.
        let view = view_with(&requested("./check.sh"), &fixture.output, 0, Some("1"), Options::default());
        let mut faults = wrong_facts(fixture, &text(&view));
        if !view.filters.iter().any(|filter| filter.name == expected) {
            faults.push(format!("{expected} was not chosen"));
        }
        faults
    });
}

#[test]
fn each_fixture_says_where_it_came_from() {
    check_all(|Fixture { case, .. }| {
        let told = [Some(&case.tool), Some(&case.about), case.not_recorded.as_ref()];
        told.into_iter()
            .flatten()
            .filter(|text| text.is_empty())
            .map(|_| "has an empty description".into())
            .collect()
    });
}
