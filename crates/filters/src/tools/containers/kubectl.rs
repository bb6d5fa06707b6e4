//! What each call to kubectl changes and prints.

use rtk_sh::Invocation;

use super::{DESCRIBE, KUBECTL_TABLE, inner};
use crate::tool::{Call, Prints};

#[rustfmt::skip]
const FLAGS_WITH_VALUE: &[&str] = &[
    "-n", "--namespace", "--context", "--cluster", "--user", "--kubeconfig", "-s", "--server", "--token", "--as",
    "--as-group", "--request-timeout", "--certificate-authority", "--client-certificate", "--client-key",
    "--cache-dir", "-v", "-l", "--selector", "-o", "--output", "-c", "--container",
];

pub fn classify(command: &Invocation) -> Option<Call> {
    let is_exact = command.flag_value(&["-o", "--output"]).is_some_and(|format| format != "wide")
        || command.has_flag(&["--raw", "--template"]);
    let unless_exact = |prints| if is_exact { Prints::Machine } else { prints };
    Some(match command.operands(FLAGS_WITH_VALUE)[..] {
        ["get" | "top" | "events" | "api-resources" | "pods" | "services", ..]
        | ["config", "get-contexts", ..] => {
            Call::read_only(unless_exact(Prints::Formats(const { &[&KUBECTL_TABLE] })))
        }
        // Describing a config map prints the files that it holds.
        ["describe", kind, ..] if kind.starts_with("configmap") || kind.split('/').next() == Some("cm") => {
            Call::read_only(Prints::Files)
        }
        ["describe", ..] => Call::read_only(Prints::Formats(const { &[&DESCRIBE] })),
        ["logs" | "wait", ..] | ["rollout", "status", ..] => Call::read_only(unless_exact(Prints::Anything)),
        ["cluster-info", "dump", ..] => Call::mutating(Prints::Machine),
        []
        | ["version" | "explain" | "api-versions" | "cluster-info" | "diff" | "completion" | "help", ..]
        | ["config", "view" | "current-context" | "get-clusters" | "get-users", ..]
        | ["auth", "can-i" | "whoami", ..]
        | ["rollout", "history", ..] => Call::read_only(Prints::Machine),
        ["kustomize", ..] => Call::mutating(Prints::Machine),
        ["edit" | "attach" | "rsh" | "login", ..] => Call::mutating(Prints::Anything).interactive(),
        ["delete", ..] if command.has_flag(&["-i", "--interactive"]) => {
            Call::mutating(Prints::Anything).interactive()
        }
        ["exec" | "run" | "debug", ..] => {
            let argv = command.args.splitn(2, |arg| arg == "--").nth(1).unwrap_or_default();
            let call = Call::mutating(unless_exact(inner::prints(argv)));
            if command.has_flag(&["-t", "-it", "-ti", "--tty"]) { call.interactive() } else { call }
        }
        _ => Call::mutating(unless_exact(Prints::Anything)),
    })
}
