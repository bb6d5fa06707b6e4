use rtk_sh::{Line, Place};

const PLACE: Place = Place { folder: Some("/p"), home: Some("/h"), ..Place::UNKNOWN };

#[test]
fn a_line_of_very_many_writes_is_followed_only_so_far() {
    for step in ["cat a a >> a; ", "tee a | ", "cp a b; cat b >> a; ", "sed -i s/a/b/ a; "] {
        let line = step.repeat(20_000) + "true";
        let contents = Line::new(&line, PLACE).new_contents();
        let size: usize = contents.iter().map(|content| content.parts.len() + content.edits.len()).sum();
        assert!((1..1_000_000).contains(&size), "{step}: {size}");
    }
}
