//! The rewrite of `sed -i` and `perl -pi`, held against the real tools.
#![cfg(target_os = "linux")]

use fastrand::Rng;

use crate::sandbox::Sandbox;

fn rewritten(line: &str) -> Option<String> {
    rtk_sh::rewrite_with_writes(line, &|_| false, &[])
}

#[test]
fn it_is_off_until_asked_for() {
    let sandbox = Sandbox::new();
    let line = "sed -i 's/a b/c/g' f && ls > x";
    assert_eq!(sandbox.rtk(&["rewrite", line]).code, 1);
    sandbox.global_settings("[hooks]\nrewrite_writes = true\n");
    let expected = "rtk write replace f --from 'a b' --to c --all --like sed && ls > x\n";
    assert_eq!(sandbox.rtk(&["rewrite", line]).stdout, expected);
}

#[test]
fn anything_but_literal_text_in_one_file_is_left_alone() {
    for line in [
        "sed -i 's/a.c/b/' f",
        "sed -i 's/a/&&/' f",
        "sed -i 's/a/b/2' f",
        "sed -i 's/a/b/;s/c/d/' f",
        "sed -i 's/a/b\\n/' f",
        "sed -i '1s/a/b/' f",
        "sed -i \"s/$a/b/\" f",
        "sed -i.bak 's/a/b/' f",
        "sed -i 's/a/b/' f g",
        "sed -i 's/a/b/' *.c",
        "sed -i 's/a/b/' f > log",
        "sed -Ei 's/a+/b/' f",
        "sudo sed -i 's/a/b/' f",
        "sed() { :; }; sed -i 's/a/b/' f",
        "x=$(sed -i 's/a/b/' f)",
        "perl -pi -e 's/a/@b/' f",
        "perl -pie 's/a/b/' f",
    ] {
        assert_eq!(rewritten(line), None, "{line}");
    }
}

fn pieces<'a>(random: &mut Rng, choices: &[&'a str], count: std::ops::Range<usize>) -> Vec<&'a str> {
    (0..random.usize(count)).map(|_| choices[random.usize(..choices.len())]).collect()
}

#[test]
fn a_rewritten_command_gives_the_bytes_and_status_of_the_real_one() {
    let atoms: Vec<&str> = r#"a a a b - = ' " . * + ? ( ) { } | & $ @ ^ [ ] / # , : \. \* \+ \( \{ \| \& \$ \@ \^ \[ \] \/ \# \, \\ \n"#
        .split(' ')
        .chain([" ", "\t"])
        .collect();
    let tools = ["sed -i", "sed -i -e", "sed -Ei", "perl -pi -e", "perl -i -pe"];
    let (real, ours, mut random) = (Sandbox::new(), Sandbox::new(), Rng::with_seed(4));
    let mut scripts = [String::new(), String::new()];
    let mut cases = 0;
    while cases < 300 {
        let [from, to] = [1..4, 0..4].map(|count| pieces(&mut random, &atoms, count).concat());
        let (d, flag) =
            (random.choice(['/', '/', '#', '|', ',', ':']).unwrap(), random.choice(["", "g"]).unwrap());
        let script = rtk_sh::quote(&format!("s{d}{from}{d}{to}{d}{flag}")).into_owned();
        let line = format!("{} {script} f{cases}", random.choice(tools).unwrap());
        let Some(write) = rewritten(&line) else { continue };

        let bare = from.replace("\\\\", "\u{1}").replace('\\', "").replace('\u{1}', "\\");
        // Half of a character makes the file invalid as UTF-8. A match right after it would be refused.
        let other = random.choice(["é", "¤ \n"]).unwrap();
        let text =
            pieces(&mut random, &[&bare, &bare, &from, "a", "\n", "\r\n", "\0", other], 0..14).concat();
        let content: Vec<u8> = text.bytes().filter(|&byte| byte != 0xc2).collect();
        let setups = ["rm F", "rm F; mkdir F", "mv F F.real; ln -s F.real F", "ln F F.twin", "chmod 444 F"];
        let setup = setups.get(random.usize(..20)).unwrap_or(&":").replace('F', &format!("f{cases}"));
        for ((sandbox, command), script) in [(&real, &line), (&ours, &write)].into_iter().zip(&mut scripts) {
            sandbox.write(format!("f{cases}"), &content);
            *script += &format!("{setup}; {command} >/dev/null; echo {} $?\n", rtk_sh::quote(&line));
        }
        cases += 1;
    }
    let state = "find . -mindepth 1 -printf '%p %M %n\\n' | sort; find . -type f | sort | xargs cksum";
    let [expected, actual] = [(&real, &scripts[0]), (&ours, &scripts[1])].map(|(sandbox, script)| {
        sandbox.write(sandbox.home.join("script"), format!("{script}{state}"));
        sandbox.bash("bash ~/script").stdout
    });
    assert!(expected.lines().count() > 2 * cases);
    expected.lines().zip(actual.lines()).for_each(|(expected, actual)| assert_eq!(actual, expected));
    assert_eq!(actual.len(), expected.len());
}
