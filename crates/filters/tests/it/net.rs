//! How calls to gh, curl, wget and ssh are classed, and the edges of bodies that no recording reaches.

use rtk_filters::{Access, Plan, Treatment, wraps};

use crate::fixture::{self, view_of};

fn each(lines: &str, check: impl Fn(&Plan) -> bool) {
    for line in lines.split(" ; ") {
        assert!(check(&Plan::for_line(line)), "{line}");
    }
}

#[test]
fn requests_that_send_or_save_are_mutating() {
    each(
        "curl -sSL u ; curl -I u ; curl -XGET u ; curl -G -d a=1 u ; curl -so /dev/null -w %{http_code} u ; \
         curl -H 'X-Do: it' u ; wget -qO- u ; wget -nv --spider u ; gh pr list ; gh -R a/b run view 1 --log ; \
         gh api user ; gh api -X GET search/issues -f q=a",
        |plan| plan.access == Access::ReadOnly,
    );
    each(
        "curl -sXPOST u ; curl --request DELETE u ; curl -X GET -X PUT u ; curl -sd a u ; curl --data-raw a u ; \
         curl --json {} u ; curl -F f=@a u ; curl -T a u ; curl -sLo a u ; curl -LO u ; curl -c jar u ; wget u ; \
         wget -O a u ; wget -qO- --post-data=a u ; gh pr merge 1 -s ; gh api -X DELETE a ; gh api a -f b=c ; \
         gh run download 1 ; ssh host ls",
        |plan| plan.access == Access::Mutating,
    );
}

#[test]
fn gh_formats_for_programs_are_left_alone() {
    for line in
        ["gh pr list --json number", "gh api user -q .login", "gh api user --jq=.id", "gh run list -t x"]
    {
        assert_eq!(Plan::for_line(line).treatment, Treatment::Capped, "{line}");
        assert!(!wraps(&rtk_sh::commands(line).unwrap()[0]), "{line}");
    }
    each("gh pr create -t Title -b Body", |plan| plan.treatment == Treatment::Filtered && !plan.interactive);
}

#[test]
fn a_login_gets_the_terminal_and_remote_files_stay_verbatim() {
    each(
        "ssh host ; ssh -p 22 -i key host ; ssh host -l ada ; ssh -t host top ; ssh host git commit",
        |plan| plan.interactive,
    );
    each(
        "ssh host cat f ; ssh -vp22 host -- 'cd app && sed -n 1,9p f' ; ssh a ssh b cat f ; ssh host cat f | tail",
        |plan| plan.treatment == Treatment::Verbatim && !plan.interactive,
    );
    each("ssh host git status --porcelain", |plan| plan.treatment == Treatment::Capped);
}

#[test]
fn a_remote_command_gets_its_own_view() {
    for fixture::Fixture { name, case, output, .. } in fixture::all() {
        if !case.command.contains("RTK_DISABLED") && !case.command.contains("rtk ") {
            let remote = format!("ssh -o BatchMode=yes host {}", rtk_sh::quote(&case.command));
            assert_eq!(
                view_of(&remote, &output, case.exit),
                view_of(&case.command, &output, case.exit),
                "{name}"
            );
        }
    }
}

#[test]
fn table_cells_keep_their_type_and_spelling() {
    let item = |id: usize| {
        format!(r#"{{"id": 1234567890123456789{id}, "code": "{id}", "gone": null, "note": "a\tb {id}"}}"#)
    };
    let body = format!("[{}]\n", (0..8).map(item).collect::<Vec<_>>().join(", "));
    let view = view_of("curl -s u", body, 0);
    assert!(view.contains("12345678901234567897\t\"7\"\t\"a\\tb 7\"\nevery row: gone null\n"), "{view}");
}

#[test]
fn broken_or_deep_json_and_footnotes_stay_verbatim() {
    let cut = "{\n  \"items\": [\n    {\n      \"id\": 1\n    },\n    {\n      \"id\"".to_owned();
    for body in [cut, "[".repeat(20_000), "[1] see   above\n[2, 3] and below\n".to_owned()] {
        assert_eq!(view_of("curl -s u", &body, 0), body);
    }
}

#[test]
fn a_raw_file_keeps_its_json_layout() {
    let file = "{\n  \"name\": \"shop\",\n  \"version\": \"1.0.0\"\n}\n";
    assert_eq!(view_of("curl -s https://git.example.org/a/b/raw/main/package.json", file, 0), file);
    assert_eq!(
        view_of("curl -s https://example.org/api", file, 0),
        "{\"name\":\"shop\",\"version\":\"1.0.0\"}\n"
    );
}

#[test]
fn a_run_log_loses_spelled_colour_codes_but_not_a_pattern() {
    let line = |text: &str| format!("lint\tUNKNOWN STEP\t2026-12-25T03:01:00.1234567Z {text}\n");
    let log = line("^[[31;1mtrailing space^[[0m") + &line("no match for ^[[:space:]]+$");
    assert_eq!(
        view_of("gh run view 1 --log", log, 0),
        "== lint\ntrailing space\nno match for ^[[:space:]]+$\n[… the times of 2 lines]\n[1 line left out] rtk show-log 1\n"
    );
}
