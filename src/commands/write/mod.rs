//! `rtk write`: turns the arguments into edits, and has them made.

mod args;
mod report;

use std::io;
use std::path::Path;

use anyhow::{Context as _, ensure};
use rtk_cli::output;
use rtk_edit::{Cause, Change, Durability, Edit, Occurrences, Writer};
use rtk_run::Exit;

use self::args::{Action, Args, Tool};
use crate::app::App;
use crate::cli::{Command, command};

pub const COMMAND: Command = command!("write", Args, run);

fn run(app: &App, args: Args) -> anyhow::Result<Exit> {
    let writer = Writer {
        redactor: app.redactor(),
        durability: match args.durability {
            args::Durability::Durable => Durability::Durable,
            args::Durability::Fast => Durability::Fast,
        },
        data: app.tracking_folder().ok().map(|folder| folder.as_path()),
        notify: &|note| output::warn(note),
    };
    let result = edits(&args).and_then(|edits| {
        Ok((edits.len(), if args.dry_run { writer.preview(&edits) } else { writer.write(&edits) }?))
    });
    match result {
        Ok((count, outcomes)) => {
            // The edit is made, and a status that denied it would have it made twice.
            let printed = report::success(&args, count, &outcomes, app.redactor());
            printed.or_else(|error| if args.dry_run { Err(error) } else { Ok(()) })?;
            Ok(Exit::SUCCESS)
        }
        Err(error) => {
            report::failure(&args, &error, app.redactor());
            Ok(failure_status(&args.action, &error))
        }
    }
}

fn failure_status(action: &Action, error: &anyhow::Error) -> Exit {
    let Action::Replace { like: Some(tool), .. } = action else { return Exit::Code(1) };
    let cause = error.downcast_ref::<rtk_edit::Error>().map(|error| &error.cause);
    Exit::Code(match (tool, cause) {
        (Tool::Sed, Some(Cause::Unreadable(_))) => 2,
        (Tool::Sed, Some(Cause::NotAFile | Cause::Io(..))) => 4,
        // perl only warns of a file that it cannot start on, and dies with the number of any later error.
        (Tool::Perl, Some(Cause::Unreadable(_) | Cause::NotAFile)) => 0,
        (Tool::Perl, Some(Cause::Io(_, error))) if error.kind() == io::ErrorKind::PermissionDenied => 0,
        (Tool::Perl, Some(Cause::Io(_, error))) => error.raw_os_error().unwrap_or(1),
        _ => 1,
    })
}

fn edits(args: &Args) -> anyhow::Result<Vec<Edit>> {
    let which = |all: &bool| if *all { Occurrences::All } else { Occurrences::One };
    let (file, change) = match &args.action {
        Action::Replace { file, from, to, all, like: None } => {
            (file, Change::Replace { from: from.clone(), to: to.clone(), occurrences: which(all) })
        }
        Action::Replace { file, from, to, all, like: Some(_) } => {
            ensure!(!from.contains('\n'), "--like works line by line, so --from cannot hold a line end");
            (file, Change::Substitute { from: from.clone(), to: to.clone(), per_line: which(all) })
        }
        Action::Patch { file, old, new, old_file, new_file, all } => {
            let is_stdin = |file: &Option<_>| file.as_deref() == Some(Path::new("-"));
            ensure!(!(is_stdin(old_file) && is_stdin(new_file)), "only one block can come from stdin");
            let block = |text: &Option<String>, file: Option<&Path>| {
                file.map_or_else(|| Ok(text.clone().unwrap_or_default()), read_text)
            };
            let (from, to) = (block(old, old_file.as_deref())?, block(new, new_file.as_deref())?);
            (file, Change::Replace { from, to, occurrences: which(all) })
        }
        Action::Set { file, key, value } => (file, Change::Set { key: key.clone(), value: value.clone() }),
        Action::Batch { plan } => return planned(plan, args),
    };
    Ok(vec![Edit {
        file: file.clone(),
        change,
        if_hash: args.if_hash.clone(),
        if_mtime: args.if_mtime.clone(),
    }])
}

fn planned(plan: &str, args: &Args) -> anyhow::Result<Vec<Edit>> {
    let source = plan.strip_prefix('@').or((plan == "-").then_some(plan));
    let json = source.map_or_else(|| Ok(plan.to_owned()), |file| read_text(Path::new(file)))?;
    let mut edits = rtk_edit::parse_plan(&json)?;
    if args.if_hash.is_some() || args.if_mtime.is_some() {
        let is_open =
            |edit: &Edit| edit.file == edits[0].file && edit.if_hash.is_none() && edit.if_mtime.is_none();
        ensure!(
            edits.iter().all(is_open),
            "--if-hash and --if-mtime need a plan with one file and no conditions; give the ops `if_hash` or `if_mtime`"
        );
        if let Some(first) = edits.first_mut() {
            (first.if_hash, first.if_mtime) = (args.if_hash.clone(), args.if_mtime.clone());
        }
    }
    Ok(edits)
}

fn read_text(file: &Path) -> anyhow::Result<String> {
    let bytes = rtk_files::input::whole(file).with_context(|| file.display().to_string())?;
    rtk_edit::text_of(&bytes).with_context(|| file.display().to_string())
}
