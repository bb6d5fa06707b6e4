//! Finds the line among a shell's arguments. They all go to the real shell as they are.

use std::ffi::OsString;

pub struct Arguments {
    /// The line of `-c`. Without one, the shell reads a script or its stdin.
    pub command: Option<String>,
    pub is_interactive: bool,
}

/// `-c` is only a flag: the line is the first word after all the options, as in `-c -l LINE`.
pub fn parse(args: &[OsString]) -> Arguments {
    let (mut has_c, mut is_interactive) = (false, false);
    let mut words = args.iter().map(|arg| arg.to_string_lossy());
    let text = loop {
        let Some(word) = words.next() else { break None };
        match &*word {
            "--" | "-" => break words.next(),
            "--rcfile" | "--init-file" | "--emulate" => _ = words.next(),
            "--interactive" => is_interactive = true,
            long if long.starts_with("--") => {}
            letters if letters.starts_with(['-', '+']) => {
                has_c |= letters.contains('c');
                is_interactive |= letters.starts_with('-') && letters.contains('i');
                words.by_ref().take(letters.matches(['o', 'O']).count()).for_each(drop);
            }
            _ => break Some(word),
        }
    };
    Arguments { command: text.filter(|_| has_c).map(String::from), is_interactive }
}
