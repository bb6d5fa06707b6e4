//! Takes the text of a shell result apart, and puts it together again round a view.

use serde_json::Value;

use crate::hook::is_worth_replacing;

const OPENING: &str = "<untrusted_context";
const CLOSING: &str = "</untrusted_context>";
const ESCAPED_CLOSING: &str = "&lt;/untrusted_context&gt;";
const OUTPUT_LABEL: &str = "Output: ";
/// Gemini shows a replacement as a failure, which a small saving is not worth.
pub const MIN_SAVING_BYTES: usize = 200;
pub const SUCCESS_HEADING: &str = "The command succeeded (Exit Code: 0).\n";

pub struct ShellResult<'r> {
    /// The opening tag, which may name a source.
    opening: &'r str,
    pub output: &'r str,
    /// The lines of Gemini's own after the output, and the closing tag.
    trailer: &'r str,
    pub status: i32,
}

impl<'r> ShellResult<'r> {
    /// `None` for anything but a command that ran to its end: one that was cancelled, or sent to the background.
    pub fn parse(response: &'r Value) -> Option<Self> {
        Self::of_text(response["llmContent"].as_str().filter(|_| response["error"].is_null())?)
    }

    pub fn of_text(text: &'r str) -> Option<Self> {
        let (opening, body) = text.split_once('\n').filter(|(first, _)| first.starts_with(OPENING))?;
        let body = body.strip_prefix(OUTPUT_LABEL)?;
        let mut output = body.rsplit_once(CLOSING)?.0.strip_suffix('\n')?;
        // Each is there at most once, and this is their order from the end.
        let [_, _, signal, code] = ["Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: "]
            .map(|label| {
                let (before, last) = output.rsplit_once('\n')?;
                let value = last.strip_prefix(label)?;
                output = before;
                Some(value)
            });
        let status = match (code, signal) {
            (Some(code), _) => code.parse().ok()?,
            (None, Some(signal)) => 128 + i32::from(signal.parse::<u8>().ok()?),
            (None, None) => 0,
        };
        Some(Self { opening, output, trailer: &body[output.len()..], status })
    }

    /// `None` if the result is better left as it is.
    pub fn replacement(&self, view: &str) -> Option<String> {
        let is_remote = self.opening.contains("source=");
        if !is_worth_replacing(self.output, view, if is_remote { usize::MAX } else { MIN_SAVING_BYTES }) {
            return None;
        }
        // Dropping a control code can join the halves of a closing tag.
        let view = view.strip_suffix('\n').unwrap_or(view).replace(CLOSING, ESCAPED_CLOSING);
        let heading = if self.status == 0 { SUCCESS_HEADING } else { "" };
        Some(format!("{heading}{}\n{OUTPUT_LABEL}{view}{}", self.opening, self.trailer))
    }
}
