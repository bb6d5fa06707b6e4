//! Terminal control codes. The input is the text.

use rtk_filters::resolve_terminal_codes;
use rtk_text::without_colour;

use crate::seeds;

const CONTROLS: [char; 3] = ['\x1b', '\r', '\x08'];

pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let resolved = resolve_terminal_codes(&text);
    assert!(resolved.len() <= text.len(), "it grew to {resolved:?}");
    assert!(!resolved.contains(CONTROLS), "a code is left in {resolved:?}");
    assert!(without_colour(&text).len() <= text.len());

    let plain = text.replace(CONTROLS, "");
    assert_eq!(resolve_terminal_codes(&plain), plain, "plain text changed");
    let coloured: String =
        plain.split_inclusive(' ').map(|word| format!("\x1b[1;31m{word}\x1b[m\x1b[K")).collect();
    assert_eq!(without_colour(&coloured), plain, "more than colour was dropped");

    let message = "error: the quorum was lost";
    let drawn_over = resolve_terminal_codes(&format!("{message}\n{text}\n"));
    assert!(drawn_over.contains(message), "an error was drawn over: {drawn_over:?}");
}

pub fn seeds() -> Vec<Vec<u8>> {
    let outputs = seeds::recordings().into_iter().map(|recording| recording.output);
    let moves = "a 10%\r\x1b[2Kb é 20%\x08\x08\n\x1b[1A\x1b[3C\x1b[1K\x1b7c\x1b8\x1b[5G\x1b[J\x1b[2J\x1b[H\x1b[2F\
                 \x1b[E\x1b[B\x1b[2D\x1b]8;;file:a\x1b\\link\x1b]8;;\x07\x1b(B\x1b[?25l\x1b[s\x1b[u";
    outputs.filter(|output| output.contains(&0x1b) || output.contains(&b'\r')).chain([moves.into()]).collect()
}
