//! `-v` and `-u` after the name of one of rtk's own commands.

use crate::sandbox::Sandbox;

#[test]
fn every_command_takes_them_after_its_name() {
    let sandbox = Sandbox::new();
    for name in rtk_sh::OWN_COMMANDS.iter().filter(|name| !matches!(**name, "help" | "claude-shell")) {
        let ran = sandbox.rtk(&[name, "-uv", "--verbose", "--help"]);
        assert!(ran.code == 0 && ran.stdout.contains("Usage: rtk "), "{name}: {ran:?}");
    }
    sandbox.write("f", "x\n");
    assert_eq!(sandbox.rtk(&["read", "f", "-nv"]).stdout, sandbox.rtk(&["read", "-n", "f"]).stdout);
    assert_eq!(sandbox.rtk(&["memory", "set", "-u", "key", "value", "-v"]).code, 0);
    assert!(sandbox.rtk(&["env", "-f", "LANG", "-u"]).stdout.starts_with("LANG="));
}

#[test]
fn they_mean_the_same_as_before_the_name() {
    let sandbox = Sandbox::new();
    let explained = |args: &[&str]| sandbox.rtk_with_input(args, "a\n").stderr;
    assert_ne!(explained(&["-v", "pipe"]), "");
    assert_eq!(explained(&["pipe", "-v"]), explained(&["-v", "pipe"]));
    assert_eq!(explained(&["proxy", "-v", "cat"]), explained(&["-v", "proxy", "cat"]));
}

#[test]
fn a_value_or_a_programs_flag_stays_what_it_is() {
    let sandbox = Sandbox::with(&[("f", "ls -v\n")]);
    let ran = sandbox.rtk(&["write", "replace", "f", "--from", "-v", "--to", "-u"]);
    assert_eq!((ran.stderr.as_str(), sandbox.read("f").as_str()), ("", "ls -u\n"));
    let ran = sandbox.rtk(&["proxy", "echo", "a", "-v", "-u"]);
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("a -v -u\n", ""));
    assert_eq!(sandbox.rtk(&["env", "-u", "LANG", "printenv", "LANG"]).code, 1);
}
