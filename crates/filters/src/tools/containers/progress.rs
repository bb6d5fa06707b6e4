//! Progress that later lines supersede: layers, the classic builder's containers, Compose's states.

use std::collections::HashMap;

use crate::filter::Input;
use crate::report::Report;

#[rustfmt::skip]
const LAYER_STATES: &[&str] = &[
    "Pulling fs layer", "Waiting", "Verifying Checksum", "Download complete", "Pull complete", "Already exists",
    "Preparing", "Pushed", "Layer already exists",
];
/// States that are followed by a bar, a size or a name.
const LAYER_STEPS: &[&str] = &["Downloading", "Extracting", "Pushing", "Mounted from "];
#[rustfmt::skip]
const STATES: &[&str] = &[
    "Creating", "Created", "Recreate", "Recreated", "Starting", "Started", "Running", "Waiting", "Healthy",
    "Stopping", "Stopped", "Removing", "Removed", "Restarting", "Killing", "Killed", "Pulling", "Pulled",
    "Building", "Built", "Error", "Exited",
];
const DEPRECATION: &[&str] = &[
    "DEPRECATED: The legacy builder is deprecated and will be removed in a future release.",
    "Install the buildx component to build images with BuildKit:",
    "https://docs.docker.com/go/buildx/",
    "Getting image source signatures",
    "Writing manifest to image destination",
    "Storing signatures",
];

pub fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| {
        line.starts_with(" ---> Running in ")
            || line.starts_with(" Container ") && state(line).is_some()
            || line.ends_with(": Pulling fs layer") && is_layer(line)
    })
}

pub fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let lines = input.lines;
    let last: HashMap<_, _> =
        lines.iter().enumerate().filter_map(|(at, line)| Some((state(line)?.0, at))).collect();
    // The last image of a failed build is kept, since it is the one to debug.
    let last_image = lines.iter().rposition(|line| is_image(line) || line.starts_with("Successfully built "));
    for (at, &line) in lines.iter().enumerate() {
        if let Some((subject, state)) = state(line) {
            // Failures and `Recreated` are kept, since a later state does not reveal them.
            if last[subject] == at || matches!(state, "Error" | "Exited" | "Recreated") {
                report.show(format!("{subject} {state}"))
            } else {
                report.noise(line)
            }
        } else if is_layer(line) || is_plumbing(line) || is_image(line) && Some(at) != last_image {
            report.noise(line);
        } else if is_step(line) {
            let is_cached = lines.get(at + 1).is_some_and(|next| is_cache_hit(next));
            report.show(format!("{line}{}", if is_cached { " (cached)" } else { "" }));
        } else if is_cache_hit(line) && at > 0 && is_step(lines[at - 1]) {
            report.noise(line);
        } else {
            report.unknown(line);
        }
    }
}

fn is_hex(text: &str) -> bool {
    text.len() >= 11 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_layer(line: &str) -> bool {
    let Some((id, said)) = line.trim().split_once(' ') else { return false };
    let state = said.split(" [").next().unwrap_or(said).trim_end_matches(" 0B");
    is_hex(id.trim_end_matches(':'))
        && (LAYER_STATES.contains(&state) || LAYER_STEPS.iter().any(|step| said.starts_with(step)))
}

/// `Step 2/6 : RUN make`, or Podman's `STEP 2/6: RUN make`.
fn is_step(line: &str) -> bool {
    let rest = line.strip_prefix("Step ").or_else(|| line.strip_prefix("STEP "));
    rest.and_then(|rest| rest.split_once('/')).is_some_and(|(number, _)| number.parse::<u32>().is_ok())
}

fn builder_note(line: &str) -> Option<&str> {
    line.strip_prefix(" ---> ").or_else(|| line.strip_prefix("--> "))
}

fn is_cache_hit(line: &str) -> bool {
    builder_note(line).is_some_and(|note| note.starts_with("Using cache"))
}

fn is_image(line: &str) -> bool {
    builder_note(line).is_some_and(is_hex)
}

fn is_plumbing(line: &str) -> bool {
    let text = builder_note(line).unwrap_or(line);
    let containers = ["Running in ", "Removed intermediate container ", "Removing intermediate container "];
    let copied = line.strip_prefix("Copying blob ").or_else(|| line.strip_prefix("Copying config "));
    containers.iter().any(|start| text.strip_prefix(start).is_some_and(is_hex))
        || copied.and_then(|rest| rest.trim_start_matches("sha256:").split(' ').next()).is_some_and(is_hex)
        // A build context of a megabyte or more is worth showing.
        || line.starts_with("Sending build context to ") && line.trim_end().ends_with("kB")
        || DEPRECATION.contains(&line.trim())
}

/// ` Container shop-db-1  Started`, or ` db Pulled`.
fn state(line: &str) -> Option<(&str, &str)> {
    let (subject, state) = line.strip_prefix(' ')?.trim_end().rsplit_once(' ')?;
    let subject = subject.trim_end();
    let is_named = match subject.split_once(' ') {
        Some((kind, name)) => {
            matches!(kind, "Container" | "Network" | "Volume" | "Image" | "Service") && !name.contains(' ')
        }
        None => matches!(state, "Pulling" | "Pulled" | "Building" | "Built") && !subject.is_empty(),
    };
    (is_named && STATES.contains(&state)).then_some((subject, state))
}
