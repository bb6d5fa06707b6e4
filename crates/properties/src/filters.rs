//! Views, with plugins and repeats. Parts: options, status, command, plugin file, output.

use rtk_filters::{
    Content, ENTRY_BYTES, Focus, FoldTarget, Folders, History, Layout, Options, Origin, Plan, PluginFile,
    Status, View, ViewInput, fold_repeats, view,
};

use crate::input::{dice, joined, parts, pick};
use crate::seeds;

const RECALL: &str = "rtk show-log 1";

pub fn check(input: &[u8]) {
    let [options, status, command, plugins, output] = parts(input);
    let [status, command, plugins] = [status, command, plugins].map(String::from_utf8_lossy);
    let dice = &mut dice(options);

    let mut plan = Plan::for_line(&command);
    if dice.u8(..6) == 0 {
        plan.force_filtering();
        plan.focus = pick(dice, &[Focus::Everything, Focus::Problems, Focus::Failures, Focus::Summary]);
    }
    if let Ok(file) = PluginFile::parse(plugins.into_owned()) {
        plan.plugins = file.matching(&plan.producers).unwrap_or_default();
        let _ = file.examples();
    }
    let request = ViewInput {
        plan: &plan,
        output,
        status: status.parse().map_or(Status::Running, Status::Exited),
        recall: (dice.u8(..8) > 0).then_some("1"),
        omitted_before: 0,
        options: Options {
            layout: pick(dice, &[Layout::Normal, Layout::Normal, Layout::Dense]),
            advice_tokens: pick(dice, &[3_000, 3_000, 100]),
            max_bytes: pick(dice, &[29_000, 29_000, 1_000]),
            max_failure_bytes: None,
        },
    };
    let mut made = view(&request);
    keeps_its_promises(&request, &made);

    let mut history = Vec::new();
    if dice.bool() {
        // Simulates an earlier run of the same command that showed most of this output.
        let earlier = &[&output[..output.len() / 2], &output[output.len() * 5 / 8..]].concat();
        let request = ViewInput { output: earlier, ..request };
        history = fold(&request, &mut view(&request), &command, &[]);
    }
    let unfolded = made.text.len();
    fold(&request, &mut made, &command, &history);
    assert!(made.text.len() <= unfolded, "folding repeats made the view longer");
    // A log may also repeat itself.
    let may_repeat = !history.is_empty() || plan.content == Content::Log;
    assert!(made.repeated_lines == 0 || may_repeat, "folded source that was never shown");
    keeps_its_promises(&request, &made);
}

fn fold(request: &ViewInput, view: &mut View, command: &str, history: &[u8]) -> Vec<u8> {
    let origin = &Origin::of_line(command, Folders { start: "/p", home: "/h", real_path: |_| None });
    let target = FoldTarget { history: History::new(history, 100_000), command, origin, limit_bytes: 30_000 };
    let entries = fold_repeats(request, view, &target);
    assert_eq!(entries.len() % ENTRY_BYTES, 0);
    entries
}

fn keeps_its_promises(request: &ViewInput, view: &View) {
    let text = String::from_utf8_lossy(&view.text);
    assert!(!view.panicked, "a filter panicked");
    assert!(view.text.len() <= request.output.len(), "the view is longer than the output:\n{text}");
    if view.omitted_lines > 0 {
        assert!(request.recall.is_some(), "lines were left out that nothing can recall:\n{text}");
        assert!(text.trim_end().ends_with(RECALL), "the view does not say how to recall:\n{text}");
    }
    if let Status::Exited(code) = request.status
        && code != 0
        && view.omitted_lines + view.noise_lines > 0
    {
        assert!(text.contains(&format!("[exit {code}")), "a shortened view hides the status:\n{text}");
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let recorded = seeds::recordings().into_iter().enumerate().map(|(index, recording)| {
        joined(&[&index.to_string(), &recording.exit.to_string(), &recording.command, &"", &recording.output])
    });
    let page = seeds::text("docs/views.md");
    let plugins = page.split("```").find_map(|block| block.strip_prefix("toml"));
    let plugins = plugins.expect("the page shows a plugin file");
    let output = "DEBUG one\nuploading app.tar (40%)\nError: no space\nFound 2\n".repeat(6);
    let with_plugins =
        ["ruff check", "deploy apply"].map(|line| joined(&[&"", &"1", &line, &plugins, &output]));
    recorded.chain(with_plugins).collect()
}
