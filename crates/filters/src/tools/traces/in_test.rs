//! The stack traces in a failed test's detail, where the runner's own frames explain nothing.

use std::borrow::Cow;

use super::frames::frame;
use crate::shapes::stack::{Frame, Owner, Raised, Stack};
use crate::shapes::test_report::Failure;

/// Assertion libraries. Their frames add nothing to the failure's message.
const ASSERTIONS: &[&str] = &[
    "org.junit.",
    "junit.framework.",
    "org.opentest4j.",
    "org.assertj.",
    "org.testng.",
    "kotlin.test.",
    "Xunit.",
    "NUnit.",
    "Microsoft.VisualStudio.TestTools.",
];

pub(crate) fn is_frame(line: &str) -> bool {
    frame(&[line]).is_some()
}

/// The JVM's `... 12 more`, and .NET's rulers between the parts of a trace.
pub(crate) fn is_seam(line: &str) -> bool {
    let text = line.trim();
    let count = text.strip_prefix("... ").and_then(|text| text.strip_suffix(" more"));
    count.is_some_and(|count| count.parse::<u32>().is_ok())
        || text == "--- End of stack trace from previous location ---"
}

/// Adds the lines to the failure's detail, with their JVM or .NET stacks collapsed.
pub(crate) fn add_detail<'a>(lines: &[&'a str], failure: &mut Failure<'a>, may_omit: bool) {
    let (mut frames, mut blanks) = (Vec::new(), 0);
    for &line in lines.iter().filter(|line| !is_seam(line)) {
        if let Some(found) = frame(&[line]) {
            let owner = if is_in_test_class(line, &failure.name) { Owner::User } else { found.owner };
            frames.push(Frame { lines: vec![line.trim().into()], owner });
        } else if line.trim().is_empty() {
            blanks += 1;
        } else {
            // Inside a message, an empty line may be part of an expected value.
            if frames.is_empty() && !failure.detail.is_empty() {
                failure.detail.extend(std::iter::repeat_n("".into(), blanks));
            }
            blanks = 0;
            add_stack(std::mem::take(&mut frames), failure, may_omit);
            failure.gist.get_or_insert(line.into());
            failure.detail.push(line.into());
        }
    }
    add_stack(frames, failure, may_omit);
}

/// Whether the frame is in the test's own class, even in a package that looks like a library's (`org.apache`).
fn is_in_test_class(line: &str, test: &str) -> bool {
    let method = line.split('(').next().unwrap_or(line);
    let class = method.rsplit('.').nth(1).and_then(|class| class.split(['$', '+']).next());
    test.split(['.', ' ', '(', ')', '$', '+']).any(|word| Some(word) == class)
}

fn add_stack<'a>(mut frames: Vec<Frame<'a>>, failure: &mut Failure<'a>, may_omit: bool) {
    let before = frames.len();
    if let Some(last) = frames.iter().rposition(|frame| frame.owner == Owner::User).filter(|_| may_omit) {
        frames.truncate(last + 1);
        let asserts = |line: &Cow<str>| ASSERTIONS.iter().any(|library| line.contains(library));
        let leading =
            frames.iter().take_while(|frame| frame.owner == Owner::Library && asserts(&frame.lines[0]));
        frames.drain(..leading.count());
    }
    failure.omitted += before - frames.len();
    failure.omitted += Stack { frames, raised: Raised::First }.collapse_into(&mut failure.detail, may_omit);
}
