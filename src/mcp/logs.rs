//! `artifact_get`, which is `rtk show-log`.

use anyhow::Context as _;
use rtk_engine::recall::{Selection, none_chosen, pattern};
use rtk_mcp::{Arguments, Effect, Kind, Parameter};

use super::page::{OFFSET, Page};
use super::{Tool, Workspace};
use crate::recall;

pub const ARTIFACT_GET: Tool = Tool {
    name: "artifact_get",
    description: "Raw output of a command that rtk shortened; saves a rerun.",
    effect: Effect::Reads,
    queue: None,
    parameters: &[
        Parameter::required("id", Kind::Id, "From `rtk show-log ID`, or last"),
        Parameter::optional("pattern", Kind::Text, "Regex or text"),
        Parameter::optional("from", Kind::From(1), "Line"),
        Parameter::optional("to", Kind::From(1), ""),
        Parameter::optional("tail", Kind::From(1), ""),
        OFFSET,
    ],
    run: artifact_get,
};

fn artifact_get(Workspace { app, .. }: &Workspace, arguments: &Arguments) -> anyhow::Result<String> {
    let [from, to, tail] = ["from", "to", "tail"].map(|name| arguments.number(name));
    let grep = arguments.text("pattern").map(pattern).transpose().context("`pattern`")?;
    let selection = Selection { grep, from: from.unwrap_or(1), to, tail };
    anyhow::ensure!(to.is_none_or(|to| to >= selection.from), "`to` lies before `from`");
    let typed = arguments.needed("id")?;
    let (id, log) = recall::open(app, typed).context("`id`")?;

    let mut page = Page::new(arguments);
    let lines = selection.print(log, &mut |text| {
        page.push(text);
        Ok(())
    })?;
    let text = page.finish()?;

    let mut words = vec![typed.to_owned()];
    words.extend(arguments.text("pattern").into_iter().flat_map(|pattern| ["--grep".into(), pattern.into()]));
    for (flag, number) in [("--from", from), ("--to", to), ("--tail", tail)] {
        words.extend(number.into_iter().flat_map(|number| [flag.into(), number.to_string()]));
    }
    recall::record(app, id, &rtk_sh::join(&words), text.len() as u64);
    Ok(if text.is_empty() { none_chosen(id, lines) } else { text })
}
